"""Least squares from the triangular factor R of the data: from moments, or by QR of the rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from core.arrays import EPSILON, Bools, Floats, blocks
from core.regression.bowl import Bowl
from core.regression.surface import FactoredSurface, predict
from core.stats.moments import Moments

DEPENDENT = 1e-7
"""A predictor is a combination of earlier ones if they leave less than this share of its spread."""
SAFE_PIVOT = 1e-4
"""If each column keeps this share of its variance, cross-products cost about 4 digits of 16."""


@dataclass(frozen=True, eq=False)
class Factorisation:
    surface: FactoredSurface  # with a slope of 0 for each predictor that is not `independent`
    root: Floats  # upper triangular; rootᵀ·root is the scatter of the independent predictors
    constant: Bools  # (p,)
    independent: Bools  # (p,)


@dataclass(frozen=True, eq=False)
class Factor:
    """R of some rows of (1, x, y), less an origin. Those with one origin add up.

    QR is several times slower than cross-products and loses half as many digits.
    """

    rows: int
    origin: Floats  # (p + 1,): any place among the data
    triangle: Floats  # (up to p + 2, p + 2)

    @classmethod
    def of(cls, x: Floats, y: Floats, origin: Floats) -> "Factor":
        triangle = np.empty((0, len(origin) + 1))
        for batch in _batches(x, y, origin):
            with_ones = np.column_stack([np.ones(len(batch)), batch])
            triangle = _triangle(np.vstack([triangle, with_ones]))
        return cls(len(y), origin, triangle)

    def __add__(self, other: "Factor") -> "Factor":
        both = np.vstack([self.triangle, other.triangle])
        return Factor(self.rows + other.rows, self.origin, _triangle(both))

    def only(self, predictors: Bools) -> "Factor":
        kept = np.r_[True, predictors, True]
        return Factor(self.rows, self.origin[kept[1:]], _triangle(self.triangle[:, kept]))

    def factorisation(self) -> Factorisation:
        # The column of ones takes up whatever part of the mean the origin missed.
        mean = self.origin + self.triangle[0, 1:] / self.triangle[0, 0]
        return _from_triangle(self.rows, mean, self.triangle[1:, 1:])

    def errors(self, point: Floats) -> Moments:
        """The moments of a line's errors on these rows."""
        at_origin = predict(point, self.origin[:-1]) - self.origin[-1]
        parts = self.triangle @ np.r_[at_origin, point[:-1], -1]
        mean, scatter = parts[0] / self.triangle[0, 0], parts[1:] @ parts[1:]
        return Moments(np.array([self.rows]), np.array([[mean]]), np.array([[scatter]]), None)


def factorise(x: Floats, y: Floats) -> Factorisation:
    origin = np.append(x[:256].mean(axis=0), y[:256].mean())
    moments = reduce(add, map(Moments.of, _batches(x, y, origin)))
    return from_moments(moments, origin) or Factor.of(x, y, origin).factorisation()


def from_moments(moments: Moments, origin: Floats) -> Factorisation | None:
    """The fit from the moments of (x, y) − `origin`. None if they have too few digits for it.

    Any `origin` among the data will do: it keeps a large offset out of the merged means.
    """
    scatter = moments.full_scatter()
    triangle = cholesky_if_safe(scatter, scatter.diagonal())
    if triangle is None:
        return None
    return _from_triangle(int(moments.counts[0]), origin + moments.means[0], triangle)


def side_by_side(x: Floats, y: Floats, origin: Floats) -> Floats:
    """The rows of (x, y) − `origin`, laid out so that NumPy's inner loops are long."""
    table = np.empty((len(y), len(origin)), order="F" if len(origin) < 8 else "C")
    np.subtract(x, origin[:-1], out=table[:, :-1])
    np.subtract(y, origin[-1], out=table[:, -1])
    return table


def cholesky_if_safe(scatter: Floats, full_size: Floats | float) -> Floats | None:
    """R from cross-products, unless a pivot is so far below `full_size` that digits are lost."""
    try:
        triangle = np.asarray(np.linalg.cholesky(scatter).T, dtype=np.float64)
    except np.linalg.LinAlgError:
        return None
    return triangle if (triangle.diagonal() ** 2 > SAFE_PIVOT * full_size).all() else None


def _from_triangle(rows: int, mean: Floats, centred: Floats) -> Factorisation:
    """`mean` is that of (x, y), and `centred` is R of those columns less their means."""
    predictors = len(mean) - 1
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
    sse = float(unexplained @ unexplained)
    sd_y = math.sqrt((explained @ explained + sse) / rows)
    bowl = Bowl(rows, mean[:-1], float(mean[-1]), independent, root, explained, sd_y)
    surface = FactoredSurface(rows, mean[:-1], scatter, minimum, sse, bowl)
    return Factorisation(surface, root, spread <= rounding, independent)


def _batches(x: Floats, y: Floats, origin: Floats) -> Iterator[Floats]:
    for rows in blocks(len(y), 4 * len(origin), at_least=4 * len(origin)):
        yield side_by_side(x[rows], y[rows], origin)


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
