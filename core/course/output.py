"""The assignment's own formats: its output, and its parameter file."""

from core.analysis.regression import Regression
from core.regression.histogram import BINS
from core.regression.validation import LineFit
from core.settings.regression import PARAMETER_KEYS, RegressionSettings

HEADING = "Output of the validation"
LINE_CELLS = ("a", "b", "error")
CELLS = (*LINE_CELLS, *(f"bin {i + 1}" for i in range(BINS)))


def output_rows(fit: LineFit, histograms: bool = True) -> list[list[float]]:
    """The numbers of the assignment's output: a row per fold."""
    return [
        [*fold.point.tolist(), fold.rmse, *(fold.histogram.frequencies.tolist() * histograms)]
        for fold in fit.folds
    ]


def assignment_output(result: Regression) -> str:
    digits, rule = result.settings.precision, "-" * 81
    lines = [
        " ".join(f"{value:{digits + 4}.{digits}f}" for value in row)
        for row in output_rows(result.fit, result.settings.histograms)
    ]
    return "\n".join([rule, HEADING, rule, *lines])


def parameter_file(settings: RegressionSettings) -> str:
    rule, definitions = "-" * 60, settings.definitions()
    lines = [
        f"{key + ':':<20} {definitions[name].kind.spell(getattr(settings, name)):>18}"
        for key, name in PARAMETER_KEYS.items()
    ]
    return "\n".join([rule, "Training and Validation Parameters", rule, *lines, ""])
