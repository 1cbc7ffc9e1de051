"""What a score does not say by itself: that it is no better than guessing, or misses a class."""

import numpy as np

from core.analysis.evaluation import Evaluation
from core.findings import Finding, Fix, quoted
from core.settings.classification import DiscriminantSettings

FEWEST_ROWS = 10
"""Below this, a class is too small for its recall to mean much, which `tiny_class` says."""


def no_better_than_guessing(
    evaluation: Evaluation, baseline: float, settings: DiscriminantSettings
) -> tuple[Finding, ...]:
    """Priors and thresholds give up accuracy on purpose, so then every class counts alike."""
    score, guess = f"An accuracy of {evaluation.accuracy:.1%}", "always guessing the largest class"
    if balanced := settings.priors is not None or settings.threshold is not None:
        score = f"A balanced accuracy of {evaluation.balanced_accuracy:.1%}"
        guess = "guessing"
        baseline = 1 / np.count_nonzero(evaluation.confusion.sum(axis=1))
    if evaluation.at_least(balanced) > baseline:
        return ()
    message = f"{score} is not clearly better than the {baseline:.1%} from {guess}."
    remedy = "Look at each class's recall. More rows or other features may be needed."
    return (Finding("no_better_than_baseline", message, remedy, serious=True),)


def missed_class(evaluation: Evaluation) -> str | None:
    """The least found of the classes that are mostly missed and under half the largest's size."""
    sizes = evaluation.confusion.sum(axis=1)
    recalls = evaluation.confusion.diagonal() / np.maximum(sizes, 1)
    missed = (sizes >= FEWEST_ROWS) & (sizes < sizes.max() / 2) & (recalls < 0.5)
    return (
        evaluation.scored.classes[int(np.where(missed, recalls, 1).argmin())]
        if missed.any()
        else None
    )


def rare_class_missed(
    evaluation: Evaluation, settings: DiscriminantSettings
) -> tuple[Finding, ...]:
    if (name := missed_class(evaluation)) is None:
        return ()
    cells = evaluation.per_class[name]
    message = (
        f"The model misses {cells.fn:,} of the {cells.fn + cells.tp:,} rows of {quoted(name)}. "
        "The accuracy hides that, because the class is small."
    )
    ways = "equal priors" + ", or a lower threshold," * (len(evaluation.scored.classes) == 2)
    remedy = f"If that class matters, {ways} will find more of it, with more false alarms."
    if settings.priors == "equal":
        return (
            Finding("rare_class_missed", message, "Other features may be needed.", serious=True),
        )
    fix = Fix("Use equal priors", {"priors": "equal"})
    return (Finding("rare_class_missed", message, remedy, fix, serious=True),)
