"""Can the line be trusted? A verdict on each assumption, and errors that hold when one fails.

An assumption fails only if the departure is both significant and large enough to matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats, Ints
from core.findings import Finding, listed, on_lines, quoted
from core.preparing.recipe import Term
from core.regression import assumptions
from core.regression.assumptions import Curve, Departure
from core.regression.inference import Diagnostics, LeastSquares
from core.regression.robust import Kind, Robust, Scores

SIGNIFICANT = 0.01
"""For each test, so that together they trouble fewer than 5% of well-behaved lines."""
CURVE_SHARE = 0.05
"""Of the squared error, which a curve must remove."""
SPREAD_VARIATION = 0.25
"""About what a standard deviation gives that grows by half from one end of x to the other."""
CORRELATION = 0.2
"""Between neighbours, which makes a trend's variance half as large again."""
INFLATION = 10
SWAMPED = 0.95
"""If a curve is this much of the squared error, the rest may be only what its polynomial missed."""
FEWEST_SPARE_ROWS = 4
FEWEST_FOR_INFLUENCE = 10


class Verdict(NamedTuple):
    topic: str
    holds: bool | None
    """None if these rows cannot tell."""
    sentence: str


_FINDINGS = {
    "Shape": ("curved", "Add a squared or log term, and compare the held-out error.", True),
    "Spread": (
        "unequal_spread",
        "Intervals and p-values use {kind} errors, which allow for it. The interval for one new "
        "row still has the average spread; fitting the log of y often evens it out.",
        False,
    ),
    "Independence": (
        "autocorrelated",
        "Intervals and p-values use {kind} errors, which allow for it over a few rows. If this is "
        "a series that wanders, fit the changes from row to row instead.",
        True,
    ),
    "Collinearity": (
        "collinear",
        "Predictions are unharmed, but do not read those slopes one by one. Leave one column out.",
        False,
    ),
    "Influence": (
        "influential_rows",
        "Check those values for a slip, or for a code such as -999 that means “missing”.",
        True,
    ),
}
"""For each topic that fails: the finding's code, its remedy, and whether it is serious."""


@dataclass(frozen=True, eq=False)
class Trust:
    verdicts: tuple[Verdict, ...]
    """On shape, spread, independence, collinearity and influence."""
    findings: tuple[Finding, ...]
    robust: Robust | None
    """None while the classical errors hold."""

    @classmethod
    def of(
        cls,
        least_squares: LeastSquares,
        x: Floats,
        y: Floats,
        diagnostics: Diagnostics,
        terms: Sequence[Term],
        lines: Ints,
    ) -> Self:
        """`terms` are the columns of `x`, and `lines` its rows' places in the file, in order."""
        residuals = residual_verdicts(least_squares, x, y, diagnostics)
        kind = robust_kind(residuals)
        robust = kind and Robust.of(
            kind, least_squares, Scores.of(kind, least_squares, x, diagnostics)
        )
        return cls.given(residuals, robust, least_squares, diagnostics, terms, lines)

    @classmethod
    def given(
        cls,
        residuals: Sequence[Verdict],
        robust: Robust | None,
        least_squares: LeastSquares,
        diagnostics: Diagnostics,
        terms: Sequence[Term],
        lines: Ints,
    ) -> Self:
        """`diagnostics` may be of only some rows, if the most influential are among them."""
        collinearity = _collinearity(least_squares, terms)
        verdicts = (*residuals, collinearity, _influence(least_squares, diagnostics, terms, lines))
        findings = tuple(_finding(v, robust) for v in verdicts if v.holds is False)
        return cls(verdicts, findings, robust)

    @property
    def is_curved(self) -> bool:
        return self.verdicts[0].holds is False


def residual_verdicts(
    exact: LeastSquares, x: Floats, y: Floats, diagnostics: Diagnostics
) -> list[Verdict]:
    """On shape, spread and independence. `exact` is fitted to just these rows."""
    return _Residuals(exact, x, y, diagnostics).verdicts()


def robust_kind(residuals: Sequence[Verdict]) -> Kind | None:
    _, spread, independence = residuals
    if independence.holds is False:
        return "Newey-West"
    return "HC3" if spread.holds is False else None


def _finding(verdict: Verdict, robust: Robust | None) -> Finding:
    code, remedy, serious = _FINDINGS[verdict.topic]
    remedy = remedy.format(kind=robust and robust.kind)
    return Finding(code, verdict.sentence, remedy, serious=serious)


@dataclass(frozen=True, eq=False)
class _Residuals:
    """The three tests that read the residuals, each of which must allow for the other two."""

    exact: LeastSquares
    x: Floats
    y: Floats
    diagnostics: Diagnostics

    def verdicts(self) -> list[Verdict]:
        if self.exact.degrees_of_freedom < FEWEST_SPARE_ROWS or not self.x.shape[1]:
            return _untold("There are too few rows to tell.", "Shape", "Spread", "Independence")
        if self.exact.is_exact:
            shape = Verdict("Shape", True, "The fit passes through every row.")
            return [shape, *_untold("An exact fit leaves no residuals.", "Spread", "Independence")]
        if self.curve and self.curve.share > SWAMPED:
            reason = "The curve hides this until it is fitted."
            return [self.shape(1.0), *_untold(reason, "Spread", "Independence")]
        spread, independence, inflation = self.spread(), self.independence(), 1.0
        if self.curve and spread.holds is False:
            inflation *= self.reset.inflation_by_spread()
        if self.curve and independence.holds is False:
            inflation *= self.reset.inflation_by_order(self.correlation.size)
        return [self.shape(inflation), spread, independence]

    @cached_property
    def reset(self) -> Curve:
        """One wild row is not a curve: if the bend goes when that row does, it is left out."""
        curve = Curve.of(self.exact, self.x, self.diagnostics, degree=3)
        distance = self.diagnostics.cooks_distance
        moving = np.flatnonzero(distance > 1)
        if not (len(moving) and len(curve.directions)):
            return curve
        row = moving[[distance[moving].argmax()]]
        if assumptions.outlier_p_values(self.exact, self.diagnostics, row)[0] >= SIGNIFICANT:
            return curve
        rest = curve.without(row.item(), self.diagnostics)
        return curve if _matters(rest.test(), CURVE_SHARE) else rest

    @cached_property
    def curve(self) -> Curve | None:
        """If RESET sees a bend, a curve as supple as the rows allow, to take it out."""
        if not (len(self.reset.directions) and _matters(self.reset.test(), CURVE_SHARE)):
            return None
        degree = min(self.exact.degrees_of_freedom // 4, 6)
        return Curve.of(self.exact, self.x, self.diagnostics, degree) if degree > 3 else self.reset

    @property
    def noise(self) -> Floats:
        return (self.curve or self.diagnostics).residuals

    @cached_property
    def correlation(self) -> Departure:
        added = self.curve.directions if self.curve else ()
        smooth = 1 + _is_sorted(self.diagnostics.fitted) * (1 + len(added))
        return assumptions.autocorrelation(self.noise, smooth)

    def shape(self, inflation: float) -> Verdict:
        if not len(self.reset.directions):
            return Verdict("Shape", None, "The predictors take too few values to show a curve.")
        test = self.reset.test(inflation)
        if not _matters(test, CURVE_SHARE):
            return Verdict("Shape", True, f"No curve that matters shows (RESET, {_p(test)}).")
        sentence = (
            f"The rows follow a curve that the fit misses: bending it removes {test.size:.0%} of "
            f"the squared error (RESET, {_p(test)})."
        )
        return Verdict("Shape", False, sentence)

    def spread(self) -> Verdict:
        test = assumptions.breusch_pagan(self.exact, self.x, self.noise)
        fails = _matters(test, SPREAD_VARIATION)
        state = "changes with the predictors" if fails else "shows no change that matters"
        sentence = f"The spread about the {self._about} {state} (Breusch-Pagan, {_p(test)})."
        return Verdict("Spread", not fails, sentence)

    def independence(self) -> Verdict:
        if _is_sorted(self.y) and not any(map(_is_sorted, self.x.T)):
            return Verdict(
                "Independence", None, "The file is sorted by y, so its order is no test."
            )
        test = self.correlation
        fails = _matters(test, CORRELATION)
        state = "are related" if fails else "show no relation that matters"
        sentence = (
            f"Neighbouring rows of the file {state}: their residuals about the {self._about} have "
            f"a correlation of {test.size:z.2f} ({_p(test)})."
        )
        return Verdict("Independence", not fails, sentence)

    @property
    def _about(self) -> str:
        return "curve" if self.curve else "fit"


def _collinearity(exact: LeastSquares, terms: Sequence[Term]) -> Verdict:
    groups: dict[str, list[int]] = {}
    for place, term in enumerate(terms):
        groups.setdefault(term.column, []).append(place)
    if len(groups) < 2:
        return Verdict("Collinearity", True, "One column has no other to overlap with.")
    tests = dict(
        zip(groups, assumptions.variance_inflation(exact, [*groups.values()]), strict=True)
    )
    ranked = sorted(tests, key=lambda column: -tests[column].size)
    largest = tests[ranked[0]].size
    if inflated := [c for c in ranked if _matters(tests[c], INFLATION, among=len(tests))]:
        factors = listed(f"{tests[column].size:,.0f} for {quoted(column)}" for column in inflated)
        sentence = f"Some predictors nearly repeat others: the variance inflation is {factors}."
        return Verdict("Collinearity", False, sentence)
    if largest >= INFLATION:
        sentence = f"The variance inflation reaches {largest:,.0f}, as it may with so few rows."
        return Verdict("Collinearity", None, sentence)
    sentence = f"No predictor nearly repeats others (variance inflation at most {largest:.1f})."
    return Verdict("Collinearity", True, sentence)


def _influence(
    exact: LeastSquares, diagnostics: Diagnostics, terms: Sequence[Term], lines: Ints
) -> Verdict:
    """A row dominates if it moves the line far, and is far from the others in y or in x."""
    fitted = exact.surface.rows
    if fitted < FEWEST_FOR_INFLUENCE or exact.degrees_of_freedom < FEWEST_SPARE_ROWS:
        return Verdict("Influence", None, "With so few rows, every one has a large say.")
    distance, leverage = diagnostics.cooks_distance, diagnostics.leverage
    remote = max(0.95, 3 * (len(terms) + 1) / fitted)
    moving = np.flatnonzero(distance > 1)
    moving = moving[np.argsort(-distance[moving])]
    outlying = assumptions.outlier_p_values(exact, diagnostics, moving) < SIGNIFICANT
    rows, why = moving[outlying | (leverage[moving] > remote)], "Cook's distance above 1"
    if not (len(rows) or exact.is_exact or any(term.level is not None for term in terms)):
        # Cook's distance is undefined at a leverage of 1, which a level with one row also has.
        rows, why = np.flatnonzero(np.isnan(distance) & (leverage > remote)), "leverage of 1"
    if len(rows):
        sentence = f"The line depends heavily on {on_lines(lines[rows])} of the file ({why})."
        return Verdict("Influence", False, sentence)
    if len(moving):
        sentence = (
            f"Cook's distance is above 1 on {on_lines(lines[moving])}, but the other rows are too "
            "few to show anything amiss there."
        )
        return Verdict("Influence", None, sentence)
    return Verdict("Influence", True, "No one row decides the line (no Cook's distance above 1).")


def _matters(test: Departure, size: float, among: int = 1) -> bool:
    return abs(test.size) >= size and test.p_value * among < SIGNIFICANT


def _untold(reason: str, *topics: str) -> list[Verdict]:
    return [Verdict(topic, None, reason) for topic in topics]


def _is_sorted(values: Floats) -> bool:
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())


def _p(test: Departure) -> str:
    return "p < 0.001" if test.p_value < 0.001 else f"p = {test.p_value:.2g}"
