"""Least squares from the triangular factor R of the data, one block of rows at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import EPSILON, Bools, Floats, blocks
from core.regression.surface import Surface

DEPENDENT = 1e-7
"""A predictor is a combination of earlier ones if they leave less than this share of its spread."""
SAFE_PIVOT = 1e-4
"""If each column keeps this share of its variance, cross-products cost about 4 digits of 16."""


@dataclass(frozen=True, eq=False)
class Factorisation:
    surface: Surface  # with a slope of 0 for each predictor that is not `independent`
    root: Floats  # upper triangular; rootᵀ·root is the scatter of the independent predictors
    constant: Bools  # (p,)
    independent: Bools  # (p,)


def factorise(x: Floats, y: Floats) -> Factorisation:
    rows, predictors = x.shape
    mean, centred = _centred_triangle(x, y)
    spread = np.linalg.norm(centred[:, :-1], axis=0)
    rounding = EPSILON * np.abs(mean[:-1]) * math.sqrt(rows)
    independent = _independent(centred[:, :-1], np.maximum(DEPENDENT * spread, rounding))
    rank = int(independent.sum())
    if rank < predictors:
        centred = _triangle(centred[:, np.append(independent, True)])
    root, explained, unexplained = centred[:rank, :rank], centred[:rank, -1], centred[rank:, -1]

    slopes, scatter = np.zeros(predictors), np.zeros((predictors, predictors))
    slopes[independent] = np.linalg.solve(root, explained)
    scatter[np.ix_(independent, independent)] = root.T @ root
    minimum = np.append(slopes, mean[-1] - slopes @ mean[:-1])
    surface = Surface(rows, mean[:-1], scatter, minimum, float(unexplained @ unexplained))
    return Factorisation(surface, root, spread <= rounding, independent)


def _centred_triangle(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The means of (x, y), and R from the QR factorisation of the centred columns."""
    shift = np.append(x[:256].mean(axis=0), y[:256].mean())
    triangle = _cholesky_if_safe(sum(block.T @ block for block in _shifted(x, y, shift)))
    if triangle is None:
        triangle = np.empty((0, len(shift) + 1))
        for block in _shifted(x, y, shift):
            triangle = _triangle(np.vstack([triangle, block]))
    # The column of ones takes up whatever part of the mean the shift missed.
    return shift + triangle[0, 1:] / triangle[0, 0], triangle[1:, 1:]


def _shifted(x: Floats, y: Floats, shift: Floats) -> Iterator[Floats]:
    """Blocks of the rows of (1, x, y) − (0, shift). Each overwrites the last."""
    width, buffer = len(shift) + 1, None
    for rows in blocks(len(x), 2 * width, at_least=4 * width):
        if buffer is None:
            buffer = np.ones((rows.stop, width), order="F" if width < 8 else "C")
        block = buffer[: rows.stop - rows.start]
        np.subtract(x[rows], shift[:-1], out=block[:, 1:-1])
        np.subtract(y[rows], shift[-1], out=block[:, -1])
        yield block


def _cholesky_if_safe(products: Any) -> Floats | None:
    """R from the cross-products, which is several times faster, unless that would lose digits."""
    try:
        triangle = np.linalg.cholesky(products).T
    except np.linalg.LinAlgError:
        return None
    return triangle if (triangle.diagonal() ** 2 > SAFE_PIVOT * products.diagonal()).all() else None


def _triangle(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _independent(triangle: Floats, negligible: Floats) -> Bools:
    """Which columns add more than a negligible direction to those kept before them."""
    height, width = triangle.shape
    if height >= width and (np.abs(np.diag(triangle)) > negligible).all():
        return np.ones(width, dtype=bool)
    kept = np.zeros(width, dtype=bool)
    basis, rank = np.empty((height, height)), 0
    for index, column in enumerate(triangle.T):
        if rank == height:
            break
        for _ in range(2):  # Gram-Schmidt is stable when done twice
            column = column - (basis[:rank] @ column) @ basis[:rank]
        if (length := np.linalg.norm(column)) > negligible[index]:
            kept[index], basis[rank] = True, column / length
            rank += 1
    return kept
