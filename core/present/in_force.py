"""The settings that change what a score means, which must travel with it."""

from typing import TYPE_CHECKING

from core.findings import quoted

if TYPE_CHECKING:
    from pandas import DataFrame

    from core.analysis.classification import Classification

MOST_NAMED_PRIORS = 3


def phrase(result: "Classification") -> str:
    """Such as "equal priors, γ pinned at 0.4". Empty without priors, a threshold or a pin."""
    settings, parts = result.settings, []
    if settings.priors == "equal":
        parts.append("equal priors")
    elif settings.priors and len(result.classes) > MOST_NAMED_PRIORS:
        parts.append("priors set by class")
    elif settings.priors:
        shares = zip(result.classes, result.training.priors, strict=True)
        parts.append("priors " + " and ".join(f"{p:.3g} for {quoted(name)}" for name, p in shares))
    if settings.threshold is not None and result.positive is not None:
        name = quoted(result.classes[result.positive])
        parts.append(f"threshold {settings.threshold:g} for {name}")
    if settings.gamma is not None:
        parts.append(f"γ pinned at {settings.gamma:g}")
    return ", ".join(parts)


def favours_a_class(result: "Classification") -> bool:
    """Priors and thresholds give up accuracy on purpose, so balanced accuracy is the yardstick."""
    return result.settings.priors is not None or result.settings.threshold is not None


def noted(scores: "DataFrame", result: "Classification") -> "DataFrame":
    """With a last column that says what is in force, if anything is."""
    scores = scores.copy()
    if note := phrase(result):
        scores.insert(scores.shape[1], "In force", note, allow_duplicates=True)
    return scores
