"""What line fits? The analysis of a table, stage by stage."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis import cures
from core.analysis.line_data import LineData, line_data
from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.analysis.trust import Trust
from core.arrays import Floats, Ints
from core.findings import Finding, quoted
from core.models.line import Inverse, LineModel, LinePredictions
from core.preparing.recipe import Term
from core.preparing.transforms import IDENTITY, parsed
from core.reading.formats.assignment import missing_keys
from core.regression.inference import Diagnostics
from core.regression.surface import predict
from core.regression.validation import LineFit, fit_line
from core.settings.reading import ReadSettings
from core.settings.regression import LineSettings, RegressionSettings

CURVE_POINTS = 120


@dataclass(frozen=True, eq=False)
class Curve:
    """Where to draw a line whose terms all come from one column. Dates are NumPy's datetimes."""

    column: str
    rows: NDArray[Any]
    """The column's value in each row used."""
    along: NDArray[Any]
    """Evenly spaced values of it."""
    x: Floats
    """The predictors at those values."""

    @property
    def is_of_dates(self) -> bool:
        return self.along.dtype.kind == "M"


@dataclass(frozen=True, eq=False)
class FittedLine:
    """A fit together with the rows that it was fitted to, or with a sample of them."""

    data: LineData
    fit: LineFit
    trust_in_all: Trust | None = None
    """Given with a sample, from which it cannot be worked out."""

    @property
    def is_sampled(self) -> bool:
        return self.trust_in_all is not None

    @cached_property
    def x(self) -> Floats:
        x = self.data.design.x
        return x if self.fit.used.all() else x[:, self.fit.used]

    @property
    def terms(self) -> list[Term]:
        return list(compress(self.data.design.recipe.terms, self.fit.used))

    @property
    def response(self) -> str:
        """The name of y's column, without its transform."""
        name = str(self.data.columns.y)
        return name if self.data.y_scale == IDENTITY else parsed(name)[0]

    @cached_property
    def observed(self) -> Floats:
        """y in its own units."""
        return self.data.y_scale.restore(self.data.y)

    def predict(self, point: Floats, x: Floats) -> Floats:
        """In y's own units."""
        return self.data.y_scale.restore(predict(point, x))

    @cached_property
    def ranges(self) -> Floats:
        return np.array([self.x.min(axis=0), self.x.max(axis=0)])

    @cached_property
    def curve(self) -> Curve | None:
        data = self.data
        feature, rows, grid = data.only_feature, data.along, data.curve(CURVE_POINTS)
        if feature and grid and rows is not None:
            placed = feature.calendar.dates if feature.calendar else np.asarray
            return Curve(feature.name, placed(rows), placed(grid[0]), grid[1][:, self.fit.used])
        if len(self.fit.slopes) > 1:
            return None
        x = np.linspace(self.ranges[0], self.ranges[1], CURVE_POINTS)
        return Curve(self.fit.predictors[0], self.x[:, 0], x[:, 0], x)

    def model(self, reading: ReadSettings, robust: bool = True) -> LineModel:
        data, fit = self.data, self.fit
        return LineModel(
            self.response,
            data.design.recipe,
            data.profile,
            reading,
            fit.used,
            fit.point,
            fit.least_squares,
            self.ranges,
            float(self.diagnostics.leverage.max()),
            robust=self.trust.robust if robust else None,
            y_scale=data.y_scale,
        )

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return self.fit.least_squares.diagnose(self.x, self.data.y)

    @cached_property
    def trust(self) -> Trust:
        exact, data = self.fit.least_squares, self.data
        return self.trust_in_all or Trust.of(
            exact, self.x, data.y, self.diagnostics, self.terms, data.design.lines
        )

    @cached_property
    def doubts(self) -> tuple[Finding, ...]:
        """The assumptions that fail. A curve comes with its cure."""
        return tuple(self._with_cure(f) if f.code == "curved" else f for f in self.trust.findings)

    @property
    def dominant_rows(self) -> tuple[Finding, ...]:
        """The one doubt that can be ruled out with no test of significance."""
        if not (self.diagnostics.cooks_distance > 1).any():
            return ()
        return tuple(f for f in self.trust.findings if f.code == "influential_rows")

    def _with_cure(self, curved: Finding) -> Finding:
        if (cure := cures.best(self.data, self.fit)) is None:
            remedy = (
                "No one squared, log or square-root term lowers the held-out error. Look at the "
                "residuals for a step, or for groups of rows that differ."
            )
            return replace(curved, remedy=remedy)
        before, gain = cure.rmse_before, 1 - cure.rmse_after / cure.rmse_before
        after = cure.rmse_after if gain < 1 - cures.NEGLIGIBLE else 0
        remedy = (
            f"With {quoted(cure.term)}, the held-out error falls by {gain:.0%}, from "
            f"{_rounded(before)} to {_rounded(after)}."
        )
        return replace(curved, remedy=remedy, fix=cure.fix)

    @cached_property
    def influential(self) -> Ints:
        """The rows whose Cook's distance is above the customary 4/n, the largest first."""
        distance = self.diagnostics.cooks_distance
        rows = np.flatnonzero(distance > 4 / self.fit.least_squares.surface.rows)
        return rows[np.argsort(-distance[rows])]


@dataclass(frozen=True, eq=False)
class Regression:
    settings: RegressionSettings
    """With the columns and the number of folds resolved."""
    reading: ReadSettings
    line: FittedLine
    is_assignment: bool
    predictions: LinePredictions | None
    inverse: tuple[Inverse, ...]
    """x read back from each y of the setting."""
    findings: tuple[Finding, ...]

    @cached_property
    def model(self) -> LineModel:
        return self.line.model(self.reading, self.settings.robust_predictions)

    @property
    def fit(self) -> LineFit:
        return self.line.fit

    @property
    def y_name(self) -> str:
        return str(self.settings.y)

    @property
    def rows_used(self) -> int:
        return self.fit.least_squares.surface.rows


def run_regression(analysis: Analysis, memo: Memo = afresh, brief: bool = False) -> Regression:
    """`brief` leaves an assignment's assumptions untested: loading SciPy outlasts its whole fit."""
    line = memo(fitted, line_data(analysis, memo), analysis.regression.part(LineSettings))
    return regression_of(line, analysis, memo, brief)


def regression_of(
    line: FittedLine, analysis: Analysis, memo: Memo = afresh, brief: bool = False
) -> Regression:
    settings, data = analysis.regression, line.data
    is_assignment = analysis.parameters.is_assignment and len(line.fit.slopes) == 1
    asks_model = analysis.predict is not None or bool(settings.inverse)
    doubts = line.dominant_rows if brief and is_assignment and not asks_model else line.doubts
    findings = line.fit.findings + doubts + data.design.findings
    if analysis.parameters.is_assignment:
        findings += missing_keys(analysis.parameters.given, settings)
    predictions, inverse = None, []
    if asks_model:
        model = memo(FittedLine.model, line, analysis.reading, settings.robust_predictions)
        inverse = model.inverse(settings.inverse)
        findings += model.inverse_findings(settings.inverse)
        if analysis.predict is not None:
            predictions = memo(LineModel.predict, model, analysis.predict_table(memo))
            findings += predictions.findings
    return Regression(
        settings.changed(**data.columns.values(), folds=len(line.fit.folds)),
        analysis.reading,
        line,
        is_assignment,
        predictions,
        tuple(inverse),
        findings,
    )


def fitted(data: LineData, settings: LineSettings) -> FittedLine:
    design = data.design
    fit = fit_line(design.x, data.y, design.recipe.names, settings, data.y_scale.restore)
    return FittedLine(data, fit)


def _rounded(error: float) -> str:
    return f"{error:,.0f}" if 100 <= error < 1e15 else f"{error:.3g}"
