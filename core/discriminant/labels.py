"""What makes a column of labels fit to be classes, and settings that name a class."""

from collections.abc import Sequence

from core import limits
from core.arrays import Floats, Ints
from core.findings import Fix, InputError, named, quoted
from core.settings.classification import DiscriminantSettings


def is_measurement(values: Floats, counts: Ints) -> bool:
    """Whether numeric labels, each with its count of rows, are really amounts of something."""
    whole, singles = bool((values == values.round()).all()), int((counts == 1).sum())
    if whole and len(values) <= 30:
        return len(values) > 10 and singles > len(values) / 2
    return len(values) > (10 if singles > len(values) / 10 else limits.CLASSES.value)


def check_classes(name: str, labels: list[object], counts: Ints, values: Floats | None) -> None:
    """Refuse labels that cannot be learnt. `values` are the labels as numbers, if all are."""
    classes, rows = len(labels), int(counts.sum())
    if classes < 2:
        raise InputError(
            f"{name} has only one class, {quoted(labels[0])}.", "At least two are needed."
        )
    if values is not None and is_measurement(values, counts):
        raise InputError(
            f"{name} is a continuous measurement, not a class: it has {classes:,} different "
            f"numbers in {rows:,} rows.",
            "Choose a column of classes, or fit a line to this one.",
        )
    if rows <= classes:
        raise InputError(
            f"{name} has {classes:,} classes in {rows:,} rows, so no class has a second row to "
            "show its spread.",
            "Choose a column whose values repeat, or add rows.",
        )
    limits.CLASSES.check(classes, f"{name}, with {classes:,} classes,", "Merge rare classes.")


def in_class_order(
    settings: DiscriminantSettings, classes: Sequence[str], positive: str | None = None
) -> DiscriminantSettings:
    """With the priors by place, and the threshold as that of the second class."""
    priors, threshold = settings.priors, settings.threshold
    if isinstance(priors, tuple) and isinstance(priors[0], tuple):
        by_place = {place_of(name, classes, "priors"): share for name, share in priors}
        if lacking := [name for place, name in enumerate(classes) if place not in by_place]:
            fix = Fix("Use equal priors", {"priors": "equal"})
            raise InputError(
                f"There is no prior for {named(lacking)}.", "Give one for each class.", fix
            )
        priors = tuple(by_place[place] for place in range(len(classes)))
    if positive is not None and place_of(positive, classes, "positive") == 0 and threshold:
        threshold = 1 - threshold
    return settings.changed(priors=priors, threshold=threshold)


def place_of(name: str, classes: Sequence[str], setting: str) -> int:
    """Case is ignored unless that is ambiguous."""
    alike = [place for place, other in enumerate(classes) if other.casefold() == name.casefold()]
    if name in classes or len(alike) == 1:
        return classes.index(name) if name in classes else alike[0]
    raise InputError(
        f"There is no class {quoted(name)}.",
        f"The classes: {named(classes)}.",
        Fix("Forget that setting", {setting: None}),
    )
