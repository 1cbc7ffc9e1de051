"""The settings of a line fit."""

from dataclasses import dataclass

from core.settings.base import Settings, setting
from core.settings.kinds import Choice, Flag, Name, Names, Number, Numbers, Whole


@dataclass(frozen=True, kw_only=True)
class LineSettings(Settings):
    method: str = setting(
        "adaptive",
        Choice("adaptive", "fixed", "exact"),
        "Method",
        "adaptive: descent whose step adjusts itself, right in any units. "
        "fixed: the assignment's descent, every step the same length. "
        "exact: least squares, with no descent.",
    )
    iterations: int = setting(
        1000, Whole(0), "Iterations", "The number of steps; adaptive stops early at the minimum."
    )
    learning_rate: float = setting(
        0.1,
        Number(0, exclusive=True),
        "Learning rate",
        "The length of every fixed step, or of the first adaptive one.",
    )
    start_a: float = setting(0.0, Number(), "Start a", "The slope that the descent starts from.")
    start_b: float = setting(
        0.0, Number(), "Start b", "The intercept that the descent starts from."
    )
    folds: int | None = setting(
        None,
        Whole(2),
        "Folds",
        "The rows are cut into this many parts (5 unless set), and each is tested on a line "
        "fitted to the others. One fold per row is leave-one-out.",
    )
    shuffle: bool = setting(
        True, Flag(), "Shuffle rows", "Deal rows into folds at random, not in file order."
    )
    seed: int = setting(0, Whole(0), "Seed", "The same seed always gives the same shuffle.")
    train_on_fold: bool = setting(
        False,
        Flag(),
        "Train on the fold",
        "Fit each line to one fold and test it on the rest, as one edition of the course does.",
    )


@dataclass(frozen=True, kw_only=True)
class LineColumns(Settings):
    x: tuple[str, ...] | None = setting(
        None,
        Names(),
        "Predict from (x)",
        "One or more columns, each also as log(NAME), sqrt(NAME), NAME^2 or NAME^3; "
        "otherwise the first of numbers.",
    )
    y: str | None = setting(
        None,
        Name(),
        "Predict (y)",
        "The column to predict, also as log(NAME) or sqrt(NAME); otherwise the last of numbers.",
    )


@dataclass(frozen=True, kw_only=True)
class RegressionSettings(LineSettings, LineColumns):
    inverse: tuple[float, ...] = setting(
        (),
        Numbers(),
        "Read x back from y",
        "Measured values of y. Each is read back through one predictor's line to its x, with a "
        "95% interval, as in a calibration.",
    )
    robust_predictions: bool = setting(
        True,
        Flag(),
        "Robust prediction intervals",
        "Where the coefficients have robust errors, use those for predictions too.",
    )
    precision: int = setting(
        3, Whole(0, 15), "Decimals", "Digits after the point in the assignment's output."
    )
    histograms: bool = setting(
        True,
        Flag(),
        "Print histograms",
        "Include the 10 frequencies in the assignment's output: the parameter file's eval.",
    )


ASSIGNMENT_DEFAULTS = RegressionSettings(method="fixed", iterations=50, folds=3, shuffle=False)

PARAMETER_KEYS = {
    "num_iterations": "iterations",
    "learning_rate": "learning_rate",
    "start_a": "start_a",
    "start_b": "start_b",
    "num_folds": "folds",
    "eval": "histograms",
}
"""The assignment's name for each setting that its parameter file holds."""
