"""The assignment's own formats: its output, and its parameter file."""

from core.analysis.regression import Regression
from core.course.experiments import output_rows
from core.settings.regression import PARAMETER_KEYS, RegressionSettings


def assignment_output(result: Regression) -> str:
    digits, rule = result.settings.precision, "-" * 81
    lines = [
        " ".join(f"{value:{digits + 4}.{digits}f}" for value in row)
        for row in output_rows(result.fit, result.settings.histograms)
    ]
    return "\n".join([rule, "Output of the validation", rule, *lines])


def parameter_file(settings: RegressionSettings) -> str:
    rule, definitions = "-" * 60, settings.definitions()
    lines = [
        f"{key + ':':<20} {definitions[name].kind.spell(getattr(settings, name)):>18}"
        for key, name in PARAMETER_KEYS.items()
    ]
    return "\n".join([rule, "Training and Validation Parameters", rule, *lines, ""])
