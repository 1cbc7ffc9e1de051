"""A fitted line: its answers for a table, and the x that it reads back from a y."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import LARGEST, Bools, Floats
from core.findings import Finding, Fix, InputError, listed, on_lines, quoted
from core.models.base import Model
from core.preparing.recipe import Term
from core.preparing.transforms import IDENTITY, SQRT, SQUARE, Transform
from core.reading.table import Table
from core.regression.inference import CONFIDENCE, LeastSquares
from core.regression.robust import Robust
from core.regression.surface import predict

_GUESSES = "Nothing shows that the line holds out there, so treat those as guesses."
_NO_INVERSE = Fix("Do not read x back", {"inverse": ()})


@dataclass(frozen=True, eq=False)
class LinePredictions:
    """Arrays have a place for every row of the table, with NaN where there is no prediction."""

    model: "LineModel"
    table: Table
    values: Floats
    mean_interval: Floats  # (m, 2)
    prediction_interval: Floats  # (m, 2)
    findings: tuple[Finding, ...]


class Inverse(NamedTuple):
    """The x at which the line gives `y`. Both are in their own units, and a date is in days."""

    y: float
    value: float
    interval: tuple[float, float]


@dataclass(frozen=True, eq=False)
class LineModel(Model):
    used: Bools
    """Which of the recipe's terms have a slope."""
    point: Floats
    """The slopes, then the intercept."""
    least_squares: LeastSquares
    ranges: Floats  # (2, p): each predictor's lowest and highest in training
    highest_leverage: float
    robust: Robust | None = None
    y_scale: Transform = IDENTITY

    def bands(self, x: Floats) -> tuple[Floats, Floats]:
        """Half-widths for the mean of y and one new y, on the fitted scale; robust if need be."""
        exact = self.least_squares
        return self.robust.bands(exact, x) if self.robust else exact.bands(x)

    def predict(self, table: Table) -> LinePredictions:
        """In y's own units.

        Where a descent stopped short of least squares, each interval spans those about both
        lines. So it keeps its confidence, and holds the prediction.
        """
        new, exact = self.design(table), self.least_squares
        x, results = new.x[:, self.used], np.full((table.rows, 5), np.nan)
        values, (mean, single) = predict(self.point, x), self.bands(x)
        low, high = np.sort([values, exact.predict(x)], axis=0)
        results[new.rows] = self.y_scale.restore(
            np.column_stack([values, low - mean, high + mean, low - single, high + single])
        )
        findings = new.findings
        if (outside := self._is_beyond(x)).any():
            message = (
                f"In {table.title}, the predictors on {on_lines(new.lines[outside])} are beyond "
                "those of the training rows."
            )
            findings += (Finding("extrapolation", message, _GUESSES, serious=True),)
        return LinePredictions(
            self, table, results[:, 0], results[:, 1:3], results[:, 3:], findings
        )

    def inverse(self, ys: Sequence[float]) -> list[Inverse]:
        """From the least-squares line, with the classical calibration interval."""
        if not ys:
            return []
        term, x = self._only_term(), self._read_back(ys)
        half = self.least_squares.bands(x)[1][:, None] / abs(self.least_squares.slopes[0])
        rows = term.transform.restore(np.hstack([x, x - half, x + half])) + term.centre
        return [
            Inverse(y, value, (low, high))
            for y, (value, low, high) in zip(ys, rows.tolist(), strict=True)
        ]

    def inverse_findings(self, ys: Sequence[float]) -> tuple[Finding, ...]:
        if not ys:
            return ()
        findings = []
        if (outside := self._is_beyond(self._read_back(ys))).any():
            message = (
                f"For {quoted(self.response)} of {_numbers(ys, outside)}, the x read back is "
                "beyond those of the training rows."
            )
            findings.append(Finding("extrapolation", message, _GUESSES, serious=True))
        if (self.robust or self.least_squares).p_values[0] > 1 - CONFIDENCE:
            message = "The slope cannot be told from 0, so y says next to nothing about x."
            remedy = "Do not rely on the x read back: its interval is far too narrow."
            findings.append(Finding("weak_calibration", message, remedy, serious=True))
        return tuple(findings)

    def _is_beyond(self, x: Floats) -> Bools:
        slack = 1e-9 * (self.ranges[1] - self.ranges[0])
        outside = ((x < self.ranges[0] - slack) | (x > self.ranges[1] + slack)).any(axis=1)
        remote = self.least_squares.leverage(x) > self.highest_leverage * (1 + 1e-9)
        return np.asarray(outside | remote)

    def _only_term(self) -> Term:
        terms = [self.recipe.terms[place] for place in np.flatnonzero(self.used).tolist()]
        if len(terms) != 1:
            problem = f"this line has {len(terms)} predictors"
        elif terms[0].level is not None:
            problem = f"{quoted(terms[0].column)} is text"
        elif terms[0].transform == SQUARE:
            problem = f"two values give each {quoted(terms[0].name)}"
        else:
            return terms[0]
        raise _no_inverse(problem, "Fit one column of numbers, or its log or square root.")

    def _read_back(self, ys: Sequence[float]) -> Floats:
        """The design rows at which the least-squares line gives these values."""
        term, exact = self._only_term(), self.least_squares
        rise = abs(exact.slopes[0]) * (self.ranges[1, 0] - self.ranges[0, 0])
        if rise <= 1e-12 * exact.surface.sd_y + exact.surface.rounding:
            raise _no_inverse("the slope is 0", "Choose an x that y depends on.")
        with np.errstate(over="ignore"):
            x = (self.y_scale.apply(np.array(ys, float)) - exact.intercept) / exact.slopes[0]
        unreached = ~(np.abs(x) <= LARGEST) | ((x < 0) & (term.transform == SQRT))
        if unreached.any():
            problem = f"the line never gives {quoted(self.response)} of {_numbers(ys, unreached)}"
            raise _no_inverse(problem, "Give a value like those that it was fitted to.")
        return np.asarray(x[:, None])


def _no_inverse(cause: str, remedy: str) -> InputError:
    return InputError(f"x cannot be read back from y: {cause}.", remedy, _NO_INVERSE)


def _numbers(values: Sequence[float], chosen: Bools) -> str:
    return listed(f"{value:g}" for value in np.array(values)[chosen])
