"""A fitted line, and its answers for a table."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.findings import Finding, on_lines
from core.models.base import Model
from core.reading.table import Table
from core.regression.inference import LeastSquares
from core.regression.surface import predict


@dataclass(frozen=True, eq=False)
class LinePredictions:
    """Arrays have a place for every row of the table, with NaN where there is no prediction."""

    model: "LineModel"
    table: Table
    values: Floats
    mean_interval: Floats  # (m, 2)
    prediction_interval: Floats  # (m, 2)
    findings: tuple[Finding, ...]


@dataclass(frozen=True, eq=False)
class LineModel(Model):
    used: Bools
    """Which of the recipe's terms have a slope."""
    point: Floats
    """The slopes, then the intercept."""
    least_squares: LeastSquares
    ranges: Floats  # (2, p): each predictor's lowest and highest in training
    highest_leverage: float

    def predict(self, table: Table) -> LinePredictions:
        new, exact = self.design(table), self.least_squares
        x, results = new.x[:, self.used], np.full((table.rows, 5), np.nan)
        centre, (mean, single) = exact.predict(x), exact.bands(x)
        results[new.rows] = np.column_stack(
            [predict(self.point, x), centre - mean, centre + mean, centre - single, centre + single]
        )
        outside = ((x < self.ranges[0]) | (x > self.ranges[1])).any(axis=1)
        outside |= exact.leverage(x) > self.highest_leverage * (1 + 1e-9)
        findings = new.findings
        if outside.any():
            message = (
                f"In {table.title}, the predictors on {on_lines(new.lines[outside])} are beyond "
                "those of the training rows."
            )
            remedy = "Nothing shows that the line holds out there, so treat those as guesses."
            findings += (Finding("extrapolation", message, remedy, serious=True),)
        return LinePredictions(
            self, table, results[:, 0], results[:, 1:3], results[:, 3:], findings
        )
