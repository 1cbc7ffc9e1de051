"""What to say beside a line's intervals, coefficients and lists."""

from typing import TYPE_CHECKING

from core.findings import counted, quoted

if TYPE_CHECKING:
    from core.analysis.regression import Regression
    from core.models.line import LinePredictions

MARKS = {True: "Holds", False: "Fails", None: "Cannot tell"}
INVERSE = "The x at which the least-squares line gives each y, with its 95% calibration interval."
_ALLOWS_FOR = {
    "HC3": "errors of unequal spread",
    "Newey-West": "errors that follow one another in file order",
}


def standard_errors(result: "Regression") -> str:
    if (robust := result.line.trust.robust) is None:
        return "Standard errors, intervals and p-values are the classical ones of least squares."
    return (
        f"Standard errors, intervals and p-values are robust ({robust.kind}): they allow for "
        f"{_ALLOWS_FOR[robust.kind]}."
    )


def predictions(new: "LinePredictions") -> str:
    """Nothing while the intervals are classical."""
    if (robust := new.model.robust) is None:
        return ""
    return f"The intervals are robust ({robust.kind}). That for single rows has the average spread."


def reference_levels(result: "Regression") -> str:
    return " ".join(
        f"Each level of {quoted(feature.name)} is compared with {quoted(feature.reference)}, "
        "the reference level."
        for feature in result.line.data.design.recipe.features
        if feature.reference
    )


def coefficients(result: "Regression") -> str:
    return f"{standard_errors(result)} {reference_levels(result)}".strip()


def inverse(result: "Regression") -> str:
    if result.line.trust.robust is None:
        return INVERSE
    return f"{INVERSE} That interval assumes independent errors of one spread, which these are not."


def influential(result: "Regression") -> str:
    count = counted(len(result.line.influential), "row")
    among = ", among a sample and the most influential of all" if result.line.is_sampled else ""
    return f"{count} with a Cook's distance above 4/n{among}, the largest first."
