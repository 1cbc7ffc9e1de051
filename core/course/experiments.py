"""For the course: compare learning rates, and check a program's output against the right one."""

import re
from dataclasses import dataclass
from decimal import Decimal

from core.analysis.regression import FittedLine
from core.findings import InputError, counted
from core.regression.convergence import Verdict, verdict
from core.regression.descent import Trace, descend
from core.regression.histogram import BINS
from core.regression.validation import LineFit, fit_line

CELL_NAMES = ("a", "b", "error", *(f"bin {i + 1}" for i in range(BINS)))
MOST_COMPARED_STEPS = 20_000

_NUMBER = r"[-+]?(?:(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d{1,3})?|nan(?:\(ind\))?|inf)"
_LINE_OF_NUMBERS = re.compile(rf"\s*{_NUMBER}(?:[\s;|]+{_NUMBER})+\s*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class RateTrial:
    learning_rate: float
    trace: Trace
    verdict: Verdict


def compare_rates(line: FittedLine) -> list[RateTrial]:
    """The fixed descent at the chosen learning rate and at its neighbours by factors of ten."""
    surface, chosen = line.fit.descent.surface, line.fit.settings
    trials = []
    for factor in (0.01, 0.1, 1, 10):
        settings = chosen.changed(
            method="fixed",
            learning_rate=chosen.learning_rate * factor,
            iterations=min(chosen.iterations, MOST_COMPARED_STEPS),
        )
        trace = descend(surface, settings)
        outcome = verdict(surface, trace, settings)
        if outcome == Verdict.CONVERGED and not surface.converged(trace.points[-2:][0]):
            outcome = Verdict.BOUNCING  # it merely stopped on a lucky step
        trials.append(RateTrial(settings.learning_rate, trace, outcome))
    return trials


def output_rows(fit: LineFit, histograms: bool = True) -> list[list[float]]:
    """The numbers of the assignment's output: a row per fold."""
    return [
        [*fold.point.tolist(), fold.rmse, *(fold.histogram.frequencies.tolist() * histograms)]
        for fold in fit.folds
    ]


@dataclass(frozen=True)
class Difference:
    fold: int
    cell: str
    given: str
    right: float


@dataclass(frozen=True)
class OutputCheck:
    cells: int
    differences: list[Difference]
    hint: str | None
    """A usual slip that would give exactly this output."""


def check_output(line: FittedLine, output: str) -> OutputCheck:
    rows = [
        re.findall(_NUMBER, text, re.IGNORECASE)
        for text in output.splitlines()
        if _LINE_OF_NUMBERS.fullmatch(text)
    ]
    if len(rows) != len(line.fit.folds):
        raise InputError(
            f"That output has {counted(len(rows), 'line')} of numbers, and there are "
            f"{len(line.fit.folds)} folds.",
            "Paste all of it, and check that the settings here match your parameter file.",
        )
    for fold, row in enumerate(rows, start=1):
        if len(row) not in (3, len(CELL_NAMES)):
            raise InputError(
                f"The line for fold {fold} has {len(row)} numbers.",
                f"It needs a, b and the error, then either {BINS} frequencies or none.",
            )
    differences = _differences(rows, line.fit)
    return OutputCheck(sum(map(len, rows)), differences, _hint(rows, line) if differences else None)


def _differences(rows: list[list[str]], fit: LineFit) -> list[Difference]:
    return [
        Difference(fold, name, given, right)
        for fold, (row, rights) in enumerate(zip(rows, output_rows(fit), strict=True), start=1)
        for name, given, right in zip(CELL_NAMES, row, rights, strict=False)
        if not _rounds_to(right, given)
    ]


def _rounds_to(right: float, given: str) -> bool:
    number = Decimal(given.replace(",", ".").removesuffix("(ind)"))
    if not isinstance(exponent := number.as_tuple().exponent, int):
        return False
    # A bare 0 or 2 comes from a format that drops zeros, not from rounding to whole numbers.
    last_place = 10.0 ** (-3 if exponent == 0 else min(exponent, 300))
    return abs(float(number) - right) <= last_place / 2 + 1e-9 * max(abs(right), 1e-3)


def _hint(rows: list[list[str]], line: FittedLine) -> str | None:
    settings = line.fit.settings
    slips: dict[str, dict[str, object]] = {
        "takes one step too many": {"iterations": settings.iterations + 1},
        "takes one step too few": {"iterations": max(settings.iterations - 1, 0)},
        "swaps the training and test rows": {"train_on_fold": not settings.train_on_fold},
    }
    for slip, change in slips.items():
        fit = fit_line(line.x, line.data.y, line.fit.predictors, settings.changed(**change))
        if not _differences(rows, fit):
            return f"It is exactly what a program prints if it {slip}."
    return None
