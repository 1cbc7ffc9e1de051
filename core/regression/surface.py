"""The energy E = ½ Σ e² of some rows, as a function of the line.

A line is the point `P = (a₁ … aₚ, b)`. E depends on the rows only through their count, means and
centred cross-products, so nothing here costs more for ten million rows than for ten.
"""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import EPSILON, Floats
from core.regression.bowl import Bowl


@dataclass(frozen=True, eq=False)
class Surface:
    rows: int
    mean_x: Floats  # (p,)
    scatter: Floats  # (p, p): Σ (x − mean)(x − mean)ᵀ
    minimum: Floats  # (p + 1,): the least-squares line
    lowest_sse: float  # Σ e² at the minimum

    @property
    def sd_y(self) -> float:
        slopes = self.minimum[:-1]
        return math.sqrt(
            max(float(slopes @ self.scatter @ slopes) + self.lowest_sse, 0) / self.rows
        )

    @property
    def hessian(self) -> Floats:
        """The sums of products of (x, 1), so that the gradient is `hessian @ (P − minimum)`."""
        mean = np.append(self.mean_x, 1.0)
        hessian: Floats = self.rows * np.outer(mean, mean)
        hessian[:-1, :-1] += self.scatter
        return hessian

    def excess(self, points: Floats) -> Floats:
        """How far Σ e² is above its lowest, at one point or at each of an array of points."""
        offset = points - self.minimum
        slopes = offset[..., :-1]
        tilt = ((slopes @ self.scatter) * slopes).sum(axis=-1)
        lift = slopes @ self.mean_x + offset[..., -1]
        excess: Floats = np.maximum(tilt, 0) + self.rows * lift**2
        return excess

    def energy(self, points: Floats) -> Floats:
        return (self.lowest_sse + self.excess(points)) / 2

    def rmse(self, points: Floats) -> Floats:
        return np.sqrt(2 * self.energy(points) / self.rows)

    def gradient(self, points: Floats) -> Floats:
        """(Σ e·x, Σ e)"""
        return (points - self.minimum) @ self.hessian

    @property
    def lowest_rmse(self) -> float:
        return math.sqrt(self.lowest_sse / self.rows)

    @property
    def rounding(self) -> float:
        """How far a prediction can be off merely because its terms are rounded."""
        terms = np.abs(self.minimum) @ np.append(np.abs(self.mean_x), 1) + self.sd_y
        return 4 * EPSILON * (float(terms) or 1.0)

    def converged(self, point: Floats) -> bool:
        return bool(self.rmse(point) <= 1.001 * self.lowest_rmse + 1e-9 * self.sd_y + self.rounding)


@dataclass(frozen=True, eq=False)
class FactoredSurface(Surface):
    """A surface that still has the factor of its rows, and so can be descended adaptively."""

    bowl: Bowl


def predict(point: Floats, x: Floats) -> Floats:
    predicted: Floats = x.dot(point[:-1]) + point[-1]
    return predicted


def describe(point: Floats) -> str:
    """A line's part of a repr, with no more than four slopes."""
    slopes = [f"{slope:.4g}" for slope in point[:-1][:4]] + ["..."] * (len(point) > 5)
    return f"slopes=[{', '.join(slopes)}], intercept={point[-1]:.4g}"
