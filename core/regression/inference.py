"""How far to trust the least-squares line: the classical standard errors and diagnostics."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, blocks
from core.regression.surface import Surface, describe, predict

CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """Vectors run over (a₁ … aₚ, b). With no more rows than parameters, the errors are NaN."""

    surface: Surface
    root: Floats  # upper triangular; rootᵀ·root is the predictors' scatter

    def __repr__(self) -> str:
        line = describe(self.surface.minimum)
        return f"LeastSquares({line}, r2={self.r2:.4g}, rows={self.surface.rows})"

    @property
    def slopes(self) -> Floats:
        return self.surface.minimum[:-1]

    @property
    def intercept(self) -> float:
        return float(self.surface.minimum[-1])

    @property
    def degrees_of_freedom(self) -> int:
        return self.surface.rows - len(self.surface.minimum)

    @property
    def residual_sd(self) -> float:
        freedom = self.degrees_of_freedom
        return math.sqrt(self.surface.lowest_sse / freedom) if freedom > 0 else math.nan

    @property
    def r2(self) -> float:
        sd_y = self.surface.sd_y
        return 1 - (self.surface.lowest_rmse / sd_y) ** 2 if sd_y else math.nan

    @property
    def is_exact(self) -> bool:
        """Whether the residuals are no more than rounding, in y or in the terms that make it."""
        surface = self.surface
        return surface.lowest_rmse <= 1e-12 * surface.sd_y + surface.rounding

    @cached_property
    def std_errors(self) -> Floats:
        at_origin = self.leverage(np.zeros((1, len(self.slopes))))
        return self.residual_sd * np.sqrt(np.append((self.whitener**2).sum(axis=1), at_origin))

    @property
    def t_values(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.surface.minimum / self.std_errors

    @property
    def p_values(self) -> Floats:
        return two_sided_p(self.t_values, self.degrees_of_freedom)

    @property
    def margins(self) -> Floats:
        """Half the width of each parameter's confidence interval."""
        return critical_t(self.degrees_of_freedom) * self.std_errors

    def predict(self, x: Floats) -> Floats:
        return predict(self.surface.minimum, x)

    def bands(self, x: Floats) -> tuple[Floats, Floats]:
        """Half-widths at `x` of the intervals for the mean of y, and for one new y."""
        reach, leverage = critical_t(self.degrees_of_freedom) * self.residual_sd, self.leverage(x)
        return reach * np.sqrt(leverage), reach * np.sqrt(1 + leverage)

    def leverage(self, x: Floats) -> Floats:
        leverage = np.empty(len(x))
        for block in blocks(*x.shape):
            whitened = (x[block] - self.surface.mean_x).dot(self.whitener)
            leverage[block] = np.einsum("ij,ij->i", whitened, whitened) + 1 / self.surface.rows
        return leverage

    def basis(self, x: Floats) -> Floats:
        """Rows of (x, 1) in the coordinates that make the training columns orthonormal."""
        basis = np.full((len(x), len(self.surface.minimum)), self.surface.rows**-0.5)
        basis[:, :-1] = (x - self.surface.mean_x).dot(self.whitener)
        return basis

    def diagnose(self, x: Floats, y: Floats) -> "Diagnostics":
        """The diagnostics of the rows that the line was fitted to."""
        fitted, leverage = self.predict(x), self.leverage(x)
        free = np.where(leverage < 1 - 1e-12, 1 - leverage, np.nan)
        studentised = (y - fitted) / (
            (np.nan if self.is_exact else self.residual_sd) * np.sqrt(free)
        )
        cooks_distance = studentised**2 * leverage / (free * len(self.surface.minimum))
        return Diagnostics(fitted, y - fitted, studentised, leverage, cooks_distance)

    @cached_property
    def whitener(self) -> Floats:
        """The inverse of `root`: centred predictors times this have the identity as scatter."""
        return np.asarray(np.linalg.solve(self.root, np.eye(len(self.root))), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Diagnostics:
    fitted: Floats
    residuals: Floats  # observed − fitted, as statistics texts have it
    studentised: Floats
    leverage: Floats
    cooks_distance: Floats


def two_sided_p(t_values: Floats, degrees_of_freedom: int) -> Floats:
    from scipy.special import stdtr

    return np.asarray(2 * stdtr(degrees_of_freedom, -np.abs(t_values)))


def critical_t(degrees_of_freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, (1 + CONFIDENCE) / 2))
