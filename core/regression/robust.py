"""Standard errors that hold when the spread is unequal (HC3) or rows are related (Newey-West)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Literal, Self

import numpy as np

from core.arrays import Floats, blocks
from core.regression.inference import Diagnostics, LeastSquares, critical_t, two_sided_p

Kind = Literal["HC3", "Newey-West"]


@dataclass(frozen=True, eq=False)
class Scores:
    """What a run of rows adds to the robust covariance. Runs add up in file order."""

    lags: int
    covariance: Floats
    head: Floats
    tail: Floats
    """The scores of its first and last `lags` rows, which neighbouring runs reach."""

    @classmethod
    def of(cls, kind: Kind, exact: LeastSquares, x: Floats, diagnostics: Diagnostics) -> "Scores":
        """In HC3, a row that fixes a parameter alone has no residual, so gets the usual spread."""
        lags, errors = newey_west_lags(exact.surface.rows), diagnostics.residuals
        if kind == "HC3":
            lags, errors = 0, np.full(len(x), exact.residual_sd)
            free = 1 - diagnostics.leverage
            np.divide(diagnostics.residuals, free, out=errors, where=free > 1e-9)
        runs = (exact.basis(x[rows]) * errors[rows, None] for rows in _blocks(x))
        return reduce(add, (cls._with_ends(lags, _bartlett(s, lags), s, s) for s in runs))

    @classmethod
    def _with_ends(cls, lags: int, covariance: Floats, head: Floats, tail: Floats) -> "Scores":
        return cls(lags, covariance, head[:lags].copy(), tail[max(len(tail) - lags, 0) :].copy())

    def __add__(self, later: "Scores") -> "Scores":
        lags, covariance = self.lags, self.covariance + later.covariance
        if lags:
            covariance += _bartlett(np.vstack([self.tail, later.head]), lags)
            covariance -= _bartlett(self.tail, lags) + _bartlett(later.head, lags)
        head, tail = np.vstack([self.head, later.head]), np.vstack([self.tail, later.tail])
        return self._with_ends(lags, covariance, head, tail)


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
        return cls.of("HC3", exact, Scores.of("HC3", exact, x, diagnostics))

    @classmethod
    def newey_west(cls, exact: LeastSquares, x: Floats, diagnostics: Diagnostics) -> Self:
        return cls.of("Newey-West", exact, Scores.of("Newey-West", exact, x, diagnostics))

    @classmethod
    def of(cls, kind: Kind, exact: LeastSquares, scores: Scores) -> Self:
        """`scores` are those of every row that was fitted."""
        p, covariance = len(exact.slopes), scores.covariance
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


def _bartlett(scores: Floats, lags: int) -> Floats:
    """Bartlett's weights arise from moving sums of the scores, at one product for all lags."""
    if lags:
        totals = np.pad(scores, ((lags + 1, lags), (0, 0))).cumsum(axis=0)
        scores = totals[lags + 1 :] - totals[: -lags - 1]
    return scores.T @ scores / (lags + 1)


def _blocks(x: Floats) -> Iterable[slice]:
    return blocks(len(x), x.shape[1], at_least=1024)


def _spread(combinations: Floats, covariance: Floats) -> Floats:
    variances = np.einsum("ij,ij->i", combinations @ covariance, combinations)
    return np.asarray(np.sqrt(np.maximum(variances, 0)))
