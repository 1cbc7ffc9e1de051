"""Least squares by QR factorisation, one block of rows at a time."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import EPSILON, Bools, Floats, blocks
from core.regression.surface import Surface

DEPENDENT = 1e-7
"""A predictor is a combination of earlier ones if they leave less than this share of its spread."""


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
        centred = np.linalg.qr(centred[:, np.append(independent, True)], mode="r")
    root, explained, unexplained = centred[:rank, :rank], centred[:rank, -1], centred[rank:, -1]

    slopes, scatter = np.zeros(predictors), np.zeros((predictors, predictors))
    slopes[independent] = np.linalg.solve(root, explained)
    scatter[np.ix_(independent, independent)] = root.T @ root
    minimum = np.append(slopes, mean[-1] - slopes @ mean[:-1])
    surface = Surface(rows, mean[:-1], scatter, minimum, float(unexplained @ unexplained))
    return Factorisation(surface, root, spread <= rounding, independent)


def _centred_triangle(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The means of (x, y), and R from the QR factorisation of the centred columns."""
    rows, width = len(x), x.shape[1] + 2
    shift = np.append(x[:256].mean(axis=0), y[:256].mean())
    triangle = np.empty((0, width))
    for block in blocks(rows, 4 * width, at_least=10 * width):
        stacked = np.empty((len(triangle) + block.stop - block.start, width), order="F")
        stacked[: len(triangle)] = triangle
        new = stacked[len(triangle) :]
        new[:, 0], new[:, 1:-1], new[:, -1] = 1.0, x[block] - shift[:-1], y[block] - shift[-1]
        triangle = np.linalg.qr(stacked, mode="r")
    # The column of ones takes up whatever part of the mean the shift missed.
    return shift + triangle[0, 1:] / triangle[0, 0], triangle[1:, 1:]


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
