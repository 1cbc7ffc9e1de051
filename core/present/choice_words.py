"""What a discriminant analysis chose, how, and what that gained, in plain words."""

from typing import TYPE_CHECKING

import numpy as np

from core.findings import counted
from core.preparing.recipe import Recipe
from core.present.words import number, percent

if TYPE_CHECKING:
    from core.analysis.classification import Classification

FEWEST_TIES = 4


def family(alpha: float, recipe: Recipe) -> str:
    """Such as "curved boundaries, 3 columns on a log scale"."""
    parts = ["curved boundaries" if alpha else "straight boundaries"]
    if recipe.steps.kept is not None:
        parts.append(f"{counted(len(recipe.inputs), 'feature')} kept")
    if recipe.transformed:
        parts.append(f"{counted(len(recipe.transformed), 'column')} on a log scale")
    return ", ".join(parts)


def choice_and_gain(result: "Classification") -> str:
    evaluation = result.evaluation
    gain = round((evaluation.accuracy - result.plain_accuracy) * evaluation.rows)
    outcome = "gains nothing over"
    if gain:
        rows = counted(abs(gain), "more row" if gain > 0 else "fewer row")
        outcome = f"gets {rows} right than"
    chosen = family(result.classifier.alpha, result.recipe)
    return f"This model ({chosen}) {outcome} plain LDA."


def method(result: "Classification") -> str:
    """How γ and α came about."""
    model, settings, path = result.classifier, result.settings, result.path
    gamma, alpha = f"γ = {model.gamma:g}", f" and α = {model.alpha:g}" * bool(settings.alpha)
    if path is None or result.fit.search is None:
        return f"{gamma} (pinned){alpha}."
    tried = sum(int(each.seen.sum()) for each in result.fit.search.results.values())
    how = "an 80/20 split" if settings.tuning == "holdout" else f"{settings.folds} folds"
    if settings.tuning != "holdout" and path.rows < result.rows_used:
        how += f" of a sample of {path.rows:,} rows, then fitted to all {result.rows_used:,}"
    search = f"chosen from {counted(tried, 'candidate')} on {how}."
    if settings.gamma is not None:
        return f"{gamma} (pinned){alpha}; the rest was {search}"
    return f"{gamma}{alpha}, {search} {ties(result)}".strip()


def ties(result: "Classification") -> str:
    """Empty unless many γ make as many errors as the chosen one."""
    if result.path is None:
        return ""
    errors = dict(result.path.points(result.classifier.alpha))
    own = errors[result.classifier.gamma]
    if (tied := list(errors.values()).count(own)) < max(FEWEST_TIES, len(errors) / 10):
        return ""
    return f"{tied:,} of the {len(errors):,} γ tried tie at {counted(own, 'error')}."


def spread(result: "Classification") -> str:
    """Empty without repeats."""
    if len(scores := result.repeats) < 2:
        return ""
    low, high = percent(min(scores)), percent(max(scores))
    deals = f"Over {len(scores)} deals of the folds, accuracy"
    if low == high:
        return f"{deals} is always {low}."
    return f"{deals} runs from {low} to {high}, with a mean of {percent(float(np.mean(scores)))}."


def using_equations(result: "Classification") -> str:
    how = (
        "For each class, multiply every term by its number and add the constant. The largest "
        "total wins. A class's probability is exp(its total) over the sum of those of all classes."
    )
    if shift := float(result.training.decision_shift[-1]):
        how += (
            f" The second constant includes {number(shift, 8)} for the threshold: subtract that "
            "before working out probabilities."
        )
    return how


def reliability(result: "Classification") -> str:
    how = "Where the points follow the diagonal, the probabilities can be taken at their word."
    if result.settings.priors is None:
        return how
    return (
        f"{how} Yours assume the priors that you set, so they stray if these rows' shares differ."
    )


LOG_ODDS = "The probability is 1 / (1 + exp(−log-odds)). The threshold does not change it."
PREPARATION = (
    "An empty cell takes its fill value. A value beyond a limit is held at that limit, the end of "
    "the training rows, before its natural logarithm is taken."
)
SHORTLIST = (
    "Features are ranked again inside each fold, so one that is chosen in every fold is a steady "
    "choice. The list sizes are compared at the model's own α and γ, which flatters them a little."
)
