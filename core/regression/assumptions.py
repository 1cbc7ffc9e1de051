"""Tests of what least squares assumes. Each gives the size of a departure, and its p-value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.regression.inference import Diagnostics, LeastSquares, two_sided_p


class Departure(NamedTuple):
    size: float
    p_value: float


@dataclass(frozen=True, eq=False)
class Curve:
    """What powers of the fitted values add to a line. With a degree of 3, it is Ramsey's RESET."""

    directions: Floats  # (k, n): orthonormal, and orthogonal to the predictors
    residuals: Floats  # those that the curve leaves
    share: float  # of the line's squared error that the curve removes
    degrees_of_freedom: int

    @classmethod
    def of(cls, exact: LeastSquares, x: Floats, diagnostics: Diagnostics, degree: int) -> Self:
        powers = _powers(_position(exact, x, diagnostics.fitted), degree)
        sizes = [np.linalg.norm(power) for power in powers]
        slopes = _coordinates(exact, x, powers) @ exact.whitener.T
        for rows in blocks(*x.shape):
            powers[:, rows] -= slopes.dot((x[rows] - exact.surface.mean_x).T)
        directions = _orthonormal(powers, sizes)
        gains = directions @ diagnostics.residuals
        left = diagnostics.residuals - gains.dot(directions)
        share = float(gains @ gains / (gains @ gains + left @ left))
        return cls(directions, left, share, exact.degrees_of_freedom - len(directions))

    def without(self, row: int, diagnostics: Diagnostics) -> Self:
        """With the share that the curve would remove had this row not been there."""
        free = 1 - diagnostics.leverage[row]
        line = _sse_without(row, diagnostics.residuals, free)
        curve = _sse_without(row, self.residuals, free - (self.directions[:, row] ** 2).sum())
        share = max(1 - curve / line, 0.0) if line else 0.0
        return replace(self, share=share, degrees_of_freedom=self.degrees_of_freedom - 1)

    def test(self, inflation: float = 1.0) -> Departure:
        """The F test, where the added terms' variance is `inflation` times the classical one."""
        from scipy.special import fdtrc

        added, freedom = len(self.directions), self.degrees_of_freedom
        f = self.share / added / max(1 - self.share, 1e-300) * freedom / inflation
        return Departure(self.share, float(fdtrc(added, freedom, f)))

    def inflation_by_spread(self) -> float:
        """How much noisier the rows that decide the curve are than the rest, if at all."""
        squares = self.residuals**2
        return max(float((self.directions**2 @ squares).mean() / squares.mean()), 1.0)

    def inflation_by_order(self, correlation: float) -> float:
        """As for first-order autoregressive errors with this correlation."""
        smoothness = np.mean([row[1:] @ row[:-1] for row in self.directions])
        shared = min(float(correlation * smoothness), 0.99)
        return max((1 + shared) / (1 - shared), 1.0)


def breusch_pagan(exact: LeastSquares, x: Floats, residuals: Floats) -> Departure:
    """Koenker's form. The size is the variance's own coefficient of variation along x."""
    from scipy.special import chdtrc

    rows, predictors = x.shape
    excess = residuals**2
    excess /= excess.mean()
    excess -= 1
    total = float(excess @ excess)
    if total < 1e-12 * rows:  # every residual has one size
        return Departure(0.0, 1.0)
    explained = float((_coordinates(exact, x, excess[None]) ** 2).sum())
    beyond_chance = max(explained - total * predictors / rows, 0)
    p_value = float(chdtrc(predictors, rows * explained / total))
    return Departure(math.sqrt(beyond_chance / rows), p_value)


def autocorrelation(residuals: Floats, smooth_terms: int) -> Departure:
    """Between neighbours, corrected for the −1/n that each smooth term of the fit takes away."""
    rows = len(residuals)
    correlation = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals))
    corrected = min(correlation + smooth_terms / rows, 1.0)
    return Departure(corrected, math.erfc(abs(corrected) * math.sqrt(rows / 2)))


def variance_inflation(exact: LeastSquares, groups: Sequence[list[int]]) -> list[Departure]:
    """For each group of terms, 1/(1 − ρ²), where ρ is its canonical correlation with the others.

    For one term that is the usual factor. For several, it does not depend on which level is the
    reference, or on how alike a column's own powers are. The p-value is Bartlett's.
    """
    from scipy.special import chdtrc

    p = len(exact.slopes)
    alone = (np.linalg.norm(exact.root, axis=0) * np.linalg.norm(exact.whitener, axis=1)) ** 2
    departures = []
    for group in groups:
        factors = alone[group]
        if len(group) > 1:
            own = np.linalg.qr(exact.root[:, group], mode="r")
            factors = np.linalg.svd(own @ exact.whitener[group], compute_uv=False) ** 2
        statistic = (exact.surface.rows - 1 - (p + 1) / 2) * max(np.log(factors).sum(), 0)
        p_value = chdtrc(len(group) * (p - len(group)), statistic)
        departures.append(Departure(float(factors.max()), float(p_value)))
    return departures


def outlier_p_values(exact: LeastSquares, diagnostics: Diagnostics, rows: Ints) -> Floats:
    """Of each row against the line through the others, with Bonferroni's correction."""
    freedom, squares = exact.degrees_of_freedom, diagnostics.studentised[rows] ** 2
    t_values = np.sqrt(squares * (freedom - 1) / np.maximum(freedom - squares, 1e-12))
    return np.minimum(two_sided_p(t_values, freedom - 1) * exact.surface.rows, 1)


def _sse_without(row: int, residuals: Floats, free: float) -> float:
    """`free` is 1 less the row's leverage. A sum that is only rounding is given as 0."""
    whole = float(residuals @ residuals)
    rest = whole - float(residuals[row] ** 2 / max(free, 1e-12))
    return rest if rest > 1e-12 * whole else 0.0


def _position(exact: LeastSquares, x: Floats, fitted: Floats) -> Floats:
    """Where each row is along the line. A level line, as through a parabola, runs along x."""
    is_level = np.linalg.norm(exact.root @ exact.slopes) ** 2 < 1e-16 * exact.surface.lowest_sse
    along = x[:, 0] if is_level or x.shape[1] == 1 else fitted
    position: Floats = along - along.mean()
    position /= max(position.max(), -position.min()) or 1.0
    return position


def _powers(position: Floats, degree: int) -> Floats:
    """From the square up, each less its mean."""
    powers, last = np.empty((degree - 1, len(position))), position
    for power in powers:
        last = np.multiply(last, position, out=power)
    powers -= powers.mean(axis=1, keepdims=True)
    return powers


def _coordinates(exact: LeastSquares, x: Floats, vectors: Floats) -> Floats:
    """Of each row of `vectors`, along the whitened predictors."""
    mean = exact.surface.mean_x
    products = sum(vectors[:, rows].dot(x[rows] - mean) for rows in blocks(*x.shape))
    return np.asarray(products @ exact.whitener)


def _orthonormal(vectors: Floats, sizes: Sequence[np.floating]) -> Floats:
    """In place, leaving out any of which only rounding is left."""
    rank = 0
    for vector, size in zip(vectors, sizes, strict=True):
        for earlier in vectors[:rank]:
            vector -= (earlier @ vector) * earlier
        if (length := np.linalg.norm(vector)) > 1e-7 * max(float(size), 1.0):
            np.divide(vector, length, out=vectors[rank])
            rank += 1
    return vectors[:rank]
