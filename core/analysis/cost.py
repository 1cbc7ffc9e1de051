"""Estimates of an analysis's seconds on two cores, so that a shared server can refuse long ones."""

from core import limits
from core.analysis.class_data import ClassData
from core.analysis.line_data import LineData
from core.discriminant.grid import Grid, variants
from core.discriminant.tuning import SAMPLE_ROWS
from core.settings.classification import DiscriminantSettings
from core.settings.regression import LineSettings
from core.stats.folds import DEFAULT_FOLDS

MULTIPLY_ADD = 5e-11
"""Seconds for one, inside a matrix product."""
NUMBER = 2e-9
"""Seconds for one pass over one number."""
CALLS = 5e-4
"""Seconds of Python around one small fit."""


def check_regression(data: LineData, settings: LineSettings) -> None:
    rows, width = data.design.x.shape
    folds, rank = min(settings.folds or DEFAULT_FOLDS, rows), min(rows, width)
    steps = settings.iterations if settings.method == "fixed" else 0
    step = 4e-7 if width == 1 else 4e-6 + 4 * MULTIPLY_ADD * width**2
    passes = folds if settings.train_on_fold or width >= rows / 2 else 1
    fold = CALLS + steps * step + MULTIPLY_ADD * width**2 * rank + 10 * NUMBER * width**2
    seconds = (folds + 1) * fold + passes * rows * width * (10 * NUMBER + 4 * MULTIPLY_ADD * rank)
    _check(seconds, "iterations, folds or predictors")


def check_classification(data: ClassData, settings: DiscriminantSettings, has_test: bool) -> None:
    rows, width = data.design.x.shape
    _check(
        classification_seconds(rows, width, len(data.classes), settings, has_test),
        "folds, gamma steps or features" + (", or set alpha to 0" if settings.alpha else ""),
    )


def classification_seconds(
    rows: int, width: int, classes: int, settings: DiscriminantSettings, has_test: bool
) -> float:
    folds, rank = min(settings.folds or DEFAULT_FOLDS, rows), min(rows, width)
    grid = Grid.of(settings, rank, classes)
    gammas = float(grid.tried.sum(axis=1).mean())
    eigen = CALLS + 3 * MULTIPLY_ADD * rank**3 + 40 * NUMBER * rank**2
    fit = eigen + (rows * width * (5 * NUMBER + 2 * MULTIPLY_ADD * rows) if width > rows else 0)
    row = width * (3 * NUMBER + MULTIPLY_ADD * rank)
    per_score = 5 * NUMBER if settings.criterion == "log-loss" else NUMBER / 2
    scoring = classes * gammas * (per_score + MULTIPLY_ADD * rank)
    if grid.alphas.any():
        alphas = len(grid.alphas)
        fit += 1.5 * alphas * classes * eigen + rows * row
        scoring = alphas * (3 * scoring + classes * (row + gammas * NUMBER))

    outer = 0 if has_test else folds
    fits, rows_scored = 2.0 * (outer + 1), 3.0 * rows  # the refits, and plain LDA beside them
    tuned_rows = 0.0
    if settings.searches and settings.tuning == "kfold":
        fits, tuned_rows = fits + folds + outer * (folds - 1) / 2, rows * max(outer, 1)
    elif settings.searches:
        fits, tuned_rows = fits + outer + 1, rows * (outer + 1) / 5
    if settings.preset == "recommended":
        tuned_rows *= min(1, SAMPLE_ROWS / rows)
    scales = len({variant.logs for variant in variants(settings, width)})
    return scales * (fits * fit + tuned_rows * (row + scoring)) + rows_scored * row


def _check(seconds: float, what_to_lower: str) -> None:
    limits.SECONDS.check(
        seconds,
        f"This analysis, at an estimated {seconds:,.0f} seconds,",
        f"Use fewer {what_to_lower}; or run it on your own computer with the command under Share.",
    )
