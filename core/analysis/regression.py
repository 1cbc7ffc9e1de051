"""What line fits? The analysis of a table, stage by stage."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from core.analysis.line_data import LineData, line_data
from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.arrays import Floats, Ints
from core.findings import Finding, on_lines
from core.models.line import LineModel, LinePredictions
from core.preparing.recipe import Term
from core.reading.formats.assignment import missing_keys
from core.regression.inference import Diagnostics
from core.regression.validation import LineFit, fit_line
from core.settings.reading import ReadSettings
from core.settings.regression import LineSettings, RegressionSettings


@dataclass(frozen=True, eq=False)
class FittedLine:
    """A fit together with the rows that it was fitted to."""

    data: LineData
    fit: LineFit

    @cached_property
    def x(self) -> Floats:
        x = self.data.design.x
        return x if self.fit.used.all() else x[:, self.fit.used]

    @property
    def terms(self) -> list[Term]:
        return list(compress(self.data.design.recipe.terms, self.fit.used))

    def model(self, reading: ReadSettings) -> LineModel:
        data, fit = self.data, self.fit
        return LineModel(
            str(data.columns.y),
            data.design.recipe,
            data.profile,
            reading,
            fit.used,
            fit.point,
            fit.least_squares,
            np.array([self.x.min(axis=0), self.x.max(axis=0)]),
            float(self.diagnostics.leverage.max()),
        )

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
class Regression:
    settings: RegressionSettings
    """With the columns and the number of folds resolved."""
    reading: ReadSettings
    line: FittedLine
    is_assignment: bool
    predictions: LinePredictions | None
    findings: tuple[Finding, ...]

    @cached_property
    def model(self) -> LineModel:
        return self.line.model(self.reading)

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
    if analysis.parameters.is_assignment:
        findings += missing_keys(analysis.parameters.given, settings)
    predictions = None
    if analysis.predict is not None:
        model = memo(FittedLine.model, line, analysis.reading)
        predictions = memo(LineModel.predict, model, analysis.predict_table(memo))
        findings += predictions.findings
    return Regression(
        settings.changed(**data.columns.values(), folds=len(line.fit.folds)),
        analysis.reading,
        line,
        analysis.parameters.is_assignment and len(line.fit.slopes) == 1,
        predictions,
        findings,
    )


def _fit(data: LineData, settings: LineSettings) -> FittedLine:
    return FittedLine(data, fit_line(data.design.x, data.y, data.design.recipe.names, settings))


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
