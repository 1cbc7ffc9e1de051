"""What line fits? The analysis of a table, stage by stage."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysis.design import Design
from core.analysis.line_data import LineData, line_data
from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.arrays import Floats, Ints
from core.findings import Finding, on_lines
from core.reading.formats.assignment import missing_keys
from core.reading.table import Table
from core.regression.inference import Diagnostics
from core.regression.validation import LineFit, fit_line
from core.settings.reading import CellSettings
from core.settings.regression import LineSettings, RegressionSettings


@dataclass(frozen=True, eq=False)
class FittedLine:
    """A fit together with the rows that it was fitted to."""

    data: LineData
    fit: LineFit

    @cached_property
    def x(self) -> Floats:
        return self.predictors_of(self.data.design)

    def predictors_of(self, rows: Design) -> Floats:
        return rows.x if self.fit.used.all() else rows.x[:, self.fit.used]

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return self.fit.least_squares.diagnose(self.x, self.data.y)

    @cached_property
    def influential(self) -> Ints:
        """Up to ten rows whose Cook's distance is above the customary 4/n, the largest first."""
        distance = self.diagnostics.cooks_distance
        rows = np.flatnonzero(distance > 4 / len(distance))
        return rows[np.argsort(-distance[rows])[:10]]


@dataclass(frozen=True, eq=False)
class LinePredictions:
    """Arrays have a place for every row of the file, with NaN where there is no prediction."""

    design: Design
    values: Floats
    mean_interval: Floats  # (m, 2)
    prediction_interval: Floats  # (m, 2)
    findings: tuple[Finding, ...]


@dataclass(frozen=True, eq=False)
class Regression:
    settings: RegressionSettings
    """With the columns and the number of folds spelled out."""
    line: FittedLine
    is_assignment: bool
    predictions: LinePredictions | None
    findings: tuple[Finding, ...]

    @property
    def fit(self) -> LineFit:
        return self.line.fit

    @property
    def y_name(self) -> str:
        return str(self.settings.y)

    @property
    def rows_used(self) -> int:
        return len(self.line.data.y)


def run_regression(analysis: Analysis, memo: Memo = afresh) -> Regression:
    settings, data = analysis.regression, line_data(analysis, memo)
    line = memo(_fit, data, settings.part(LineSettings))
    findings = line.fit.findings + _dominant_rows(line) + data.design.findings
    if analysis.parameters is not None:
        findings += missing_keys(analysis.parameters, settings)
    predictions = None
    if analysis.predict is not None:
        new = analysis.predict_table(memo)
        predictions = memo(_predict, line, new, analysis.reading.bad_cells)
        findings += predictions.findings
    return Regression(
        settings.changed(**data.columns.values(), folds=len(line.fit.folds)),
        line,
        analysis.parameters is not None and len(line.fit.slopes) == 1,
        predictions,
        findings,
    )


def _fit(data: LineData, settings: LineSettings) -> FittedLine:
    return FittedLine(data, fit_line(data.design.x, data.y, data.design.names, settings))


def _predict(line: FittedLine, table: Table, bad_cells: str) -> LinePredictions:
    new = line.data.design.matched(table, CellSettings(bad_cells=bad_cells))
    x, least_squares = line.predictors_of(new), line.fit.least_squares
    results = np.full((table.rows, 5), np.nan)
    centre, (mean, single) = least_squares.predict(x), least_squares.bands(x)
    results[new.rows] = np.column_stack(
        [line.fit.predict(x), centre - mean, centre + mean, centre - single, centre + single]
    )
    outside = ((x < line.x.min(axis=0)) | (x > line.x.max(axis=0))).any(axis=1)
    outside |= least_squares.leverage(x) > line.diagnostics.leverage.max() * (1 + 1e-9)
    findings = new.findings
    if outside.any():
        message = (
            f"In {table.title}, the predictors on {on_lines(new.lines[outside])} are beyond "
            "those of the training rows."
        )
        remedy = "Nothing shows that the line holds out there, so treat those as guesses."
        findings += (Finding("extrapolation", message, remedy, serious=True),)
    return LinePredictions(new, results[:, 0], results[:, 1:3], results[:, 3:], findings)


def _dominant_rows(line: FittedLine) -> tuple[Finding, ...]:
    rows = line.influential[line.diagnostics.cooks_distance[line.influential] > 1]
    if not len(rows) or len(line.data.y) < 10:
        return ()
    message = (
        f"The line depends heavily on {on_lines(line.data.design.lines[rows])} of the file "
        "(Cook's distance above 1)."
    )
    remedy = "Check those values for a slip, or for a code such as -999 that means “missing”."
    return (Finding("influential_rows", message, remedy, serious=True),)
