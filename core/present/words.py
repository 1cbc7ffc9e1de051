"""Numbers and results in plain words, the same on the page, in the terminal and in the report."""

import math
from typing import TYPE_CHECKING

import numpy as np

from core.findings import counted, quoted
from core.present import in_force
from core.present.rounding import Noise, zeroed
from core.reading.table import Table

if TYPE_CHECKING:
    from core.analysis.classification import Classification
    from core.analysis.regression import Regression

UNDEFINED = "undefined"
MOST_TERMS = 12


def number(value: float | None, digits: int = 4) -> str:
    """So many significant digits, without an exponent where that is easier to read."""
    if value is None or math.isnan(value):
        return UNDEFINED
    if 10**digits <= abs(value) < 1e15:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def percent(share: float | None) -> str:
    if share is None or math.isnan(share):
        return UNDEFINED
    # An imperfect score must not round up to a perfect one.
    return f"{min(share, 0.999) if share < 1 else share:.1%}"


def equation(result: "Regression") -> str:
    fit, surface = result.fit, result.fit.descent.surface
    reach = np.abs(fit.slopes) @ np.abs(surface.mean_x) / (surface.sd_y or math.inf)
    *slopes, intercept = zeroed(fit.point, Noise.of(result.line).parameters).tolist()
    terms = [
        (slope, term.name if term.level is None else f"[{term.name}]")
        for slope, term in zip(slopes, result.line.terms, strict=True)
    ]
    return f"{result.y_name} = {weighted_sum(terms, intercept, reach)}"


def weighted_sum(terms: list[tuple[float, str]], constant: float, reach: float) -> str:
    """With digits enough that rounding does not move a sum whose terms are `reach` times larger."""
    digits = min(4 + int(math.log10(max(reach, 1))), 15)
    products = [(weight, f" × {name}") for weight, name in terms[:MOST_TERMS]]
    parts = [
        f"{'−' if value < 0 else '+'} {number(abs(value), digits)}{factor}"
        for value, factor in [*products, (constant, "")]
    ]
    if len(terms) > MOST_TERMS:
        parts.insert(-1, f"+ … ({counted(len(terms) - MOST_TERMS, 'more term')})")
    total = " ".join(parts)
    return total[2:] if total[0] == "+" else "−" + total[2:]


def line_summary(result: "Regression") -> str:
    fit, line, y = result.fit, result.line, quoted(result.y_name)
    noise = Noise.of(line)
    if len(fit.slopes) > 1:
        effect = f"The line predicts {y} from {len(fit.slopes):,} predictors."
        if line.curve:
            effect = f"The curve predicts {y} from {quoted(line.curve.column)}."
    else:
        slope = float(zeroed(fit.point, noise.parameters)[0])
        is_plain = line.terms[0].name == line.terms[0].column
        unit = "day" if line.curve and line.curve.is_of_dates and is_plain else "unit"
        effect = (
            f"One more {unit} of {quoted(fit.predictors[0])} goes with {number(abs(slope), 3)} "
            f"{'less' if slope < 0 else 'more'} of {y}."
        )
    miss = number(float(zeroed(fit.mean_rmse, noise.error)), 3)
    if line.response != result.y_name:
        miss += f", in the units of {quoted(line.response)}"
    return f"{effect} On rows that it was not fitted to, it typically misses by about {miss}."


def line_method(result: "Regression") -> str:
    fit, settings = result.fit, result.settings
    how = "least squares"
    if settings.method != "exact":
        steps = counted(int(fit.descent.trace.steps[-1]), "step")
        outcome = "converged" if fit.settled else f"did not settle ({fit.verdict})"
        how = f"{steps} of {settings.method} descent, which {outcome}"
    order = f"shuffled with seed {settings.seed}" if settings.shuffle else "in file order"
    roles = ", training on each fold and testing on the rest" * settings.train_on_fold
    return (
        f"Fitted to {counted(result.rows_used, 'row')} by {how}. "
        f"Tested in {len(fit.folds):,} folds, {order}{roles}."
    )


def r_squared(result: "Regression") -> str:
    r2 = result.fit.least_squares.r2
    if math.isnan(r2):
        return f"R² is {UNDEFINED}, because {quoted(result.y_name)} is constant."
    share = f"{percent(r2)} of the variation in {quoted(result.y_name)}"
    return f"R² = {number(r2)}: the least-squares line accounts for {share}."


def class_headline(result: "Classification") -> str:
    from core.analysis.verdicts import missed_class

    evaluation = result.evaluation
    right = evaluation.rows - evaluation.errors
    headline = f"{percent(evaluation.accuracy)} right: {right:,} of {evaluation.rows:,} unseen rows"
    if (name := missed_class(evaluation)) is not None:
        cells = evaluation.per_class[name]
        share = f"{min(cells.fn / (cells.fn + cells.tp), 0.99):.0%}" if cells.tp else "all"
        headline += f", but it misses {share} of {quoted(name)}"
    return f"{headline} ({settings})" if (settings := in_force.phrase(result)) else headline


def class_summary(result: "Classification") -> str:
    evaluation, features = result.evaluation, len({term.column for term in result.recipe.inputs})
    low, high = map(percent, evaluation.interval)
    summary = (
        f"The model predicts {quoted(result.settings.label)} ({len(result.classes)} classes) from "
        f"{counted(features, 'column')}. On new rows like these, expect it to be right {low} to "
        f"{high} of the time (95% interval)."
    )
    mistakes = evaluation.confusion - np.diag(evaluation.confusion.diagonal())
    if not mistakes.any():
        return summary
    actual, predicted = divmod(int(mistakes.argmax()), len(mistakes))
    names = evaluation.scored.classes
    return (
        f"{summary} Its commonest mistake is to take {quoted(names[actual])} for "
        f"{quoted(names[predicted])} ({counted(int(mistakes.max()), 'row')})."
    )


def balanced_baseline(result: "Classification") -> float:
    """The balanced accuracy of any guess."""
    return 1 / int(np.count_nonzero(result.evaluation.confusion.sum(axis=1)))


def yardsticks(result: "Classification") -> str:
    if in_force.favours_a_class(result):
        return (
            "With every class counted alike, its balanced accuracy is "
            f"{percent(result.evaluation.balanced_accuracy)}. Plain LDA gets "
            f"{percent(result.plain_balanced_accuracy)}, and guessing "
            f"{percent(balanced_baseline(result))}."
        )
    return (
        f"Plain LDA gets {percent(result.plain_accuracy)}, and always guessing the largest class "
        f"{percent(result.baseline)}."
    )


def evaluation_method(result: "Classification") -> str:
    return f"{_scoring(result)} {from_a_sample(result)}".strip()


def from_a_sample(result: "Classification") -> str:
    """Empty unless only some of the scored rows were kept."""
    if (rows := result.evaluation.sample_rows) is None:
        return ""
    return (
        "AUC, ROC curves, the map, and scores by threshold or probability are from a sample of "
        f"{rows:,} of the {result.evaluation.rows:,} rows scored."
    )


def _scoring(result: "Classification") -> str:
    settings, evaluation = result.settings, result.evaluation
    if evaluation.kind == "test":
        return f"Scored on the test file {evaluation.scored.design.table.title}."
    groups = f" of whole {quoted(settings.groups)} groups" if result.data.groups else ""
    folds = f"{settings.folds} folds{groups}, each predicted by a model"
    if evaluation.kind == "nested":
        return f"Scored by nested validation: {folds} both tuned and fitted without it."
    return f"Scored on {folds} fitted without it."


def size(table: Table) -> str:
    return f"{counted(table.rows, 'row')}, {counted(len(table.columns), 'column')}"
