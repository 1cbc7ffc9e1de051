"""What makes a column of labels fit to be classes."""

from core import limits
from core.arrays import Floats, Ints
from core.findings import InputError, quoted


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
