"""Standard errors that hold when the spread is unequal (HC3) or rows are related (Newey-West)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from core.arrays import Floats, blocks
from core.regression.inference import Diagnostics, LeastSquares, critical_t, two_sided_p

Kind = Literal["HC3", "Newey-West"]


@dataclass(frozen=True, eq=False)
class Robust:
    """Vectors run over (a₁ … aₚ, b)."""

    kind: Kind
    estimates: Floats
    std_errors: Floats
    degrees_of_freedom: int
    covariance: Floats
    """Of the coefficients of `LeastSquares.basis`, where a large offset in x costs no digits."""

    @classmethod
    def hc3(cls, exact: LeastSquares, x: Floats, diagnostics: Diagnostics) -> Self:
        """A row that fixes a parameter alone has no residual, so it is given the usual spread."""
        free = 1 - diagnostics.leverage
        left_out = np.full(len(x), exact.residual_sd)
        np.divide(diagnostics.residuals, free, out=left_out, where=free > 1e-9)
        scores = (exact.basis(x[rows]) * left_out[rows, None] for rows in _blocks(x))
        return cls._of("HC3", exact, scores)

    @classmethod
    def newey_west(cls, exact: LeastSquares, x: Floats, diagnostics: Diagnostics) -> Self:
        """Bartlett's weights arise from moving sums of the scores, at one product for all lags."""
        lags = newey_west_lags(len(x))

        def moving_sums(rows: slice) -> Floats:
            reach = slice(max(rows.start - lags, 0), rows.stop)
            scores = exact.basis(x[reach]) * diagnostics.residuals[reach, None]
            before = lags + 1 - (rows.start - reach.start)
            after = lags if rows.stop == len(x) else 0
            totals = np.pad(scores, ((before, after), (0, 0))).cumsum(axis=0)
            sums: Floats = (totals[lags + 1 :] - totals[: -lags - 1]) / np.sqrt(lags + 1)
            return sums

        return cls._of("Newey-West", exact, map(moving_sums, _blocks(x)))

    @classmethod
    def _of(cls, kind: Kind, exact: LeastSquares, scores: Iterable[Floats]) -> Self:
        p = len(exact.slopes)
        covariance = sum((block.T @ block for block in scores), np.zeros((p + 1, p + 1)))
        parameters = np.vstack(
            [np.column_stack([exact.whitener, np.zeros(p)]), exact.basis(np.zeros((1, p)))]
        )
        errors = _spread(parameters, covariance)
        return cls(kind, exact.surface.minimum, errors, exact.degrees_of_freedom, covariance)

    @property
    def t_values(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.estimates / self.std_errors

    @property
    def p_values(self) -> Floats:
        return two_sided_p(self.t_values, self.degrees_of_freedom)

    @property
    def margins(self) -> Floats:
        """Half the width of each parameter's confidence interval."""
        return critical_t(self.degrees_of_freedom) * self.std_errors

    def bands(self, exact: LeastSquares, x: Floats) -> tuple[Floats, Floats]:
        """As `LeastSquares.bands`. One new y is taken to have the residuals' average spread."""
        mean = np.empty(len(x))
        for rows in _blocks(x):
            mean[rows] = _spread(exact.basis(x[rows]), self.covariance)
        t = critical_t(self.degrees_of_freedom)
        return t * mean, t * np.hypot(mean, exact.residual_sd)


def newey_west_lags(rows: int) -> int:
    """Newey and West's rule of 1994."""
    return int(4 * (rows / 100) ** (2 / 9))


def _blocks(x: Floats) -> Iterable[slice]:
    return blocks(len(x), x.shape[1], at_least=1024)


def _spread(combinations: Floats, covariance: Floats) -> Floats:
    variances = np.einsum("ij,ij->i", combinations @ covariance, combinations)
    return np.asarray(np.sqrt(np.maximum(variances, 0)))
