"""Find a column that says which rows are replicates of one subject."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.preparing.roles import is_identifier, is_named_as_identifier, is_named_as_measurement
from core.reading.table import Column

FEWEST_SUBJECTS = 10
AGREEMENT = 0.8
"""How far, from chance to always, rows with one value must share their class."""
HEAD_ROWS = 5000


def replicate_column(columns: Sequence[Column], label: Column) -> Column | None:
    """One with many values that recur, each nearly always in one class.

    A good predictor is like that too, but then neighbouring values also share a class. Of several
    such columns, an identifier comes first, and then the one that ties the most rows together.
    """
    if label.has_many_values:
        return None
    found = {
        c: tied for c in _with_repeats(columns) if (tied := _rows_tied(c, label, len(columns)))
    }
    return max(found, key=lambda column: (is_identifier(column), found[column]), default=None)


def group_codes(column: Column, rows: Ints) -> Ints:
    """A row with no value is a group of its own."""
    codes = column.labels.codes[rows].astype(np.intp)
    blank = codes < 0
    codes[blank] = len(column.labels.levels) + np.arange(np.count_nonzero(blank))
    return codes


def _with_repeats(columns: Sequence[Column]) -> list[Column]:
    """Rules out, all at once, measurements whose first values are nearly all different."""
    numbers = [column for column in columns if column.kind == "number"]
    texts = [column for column in columns if column.kind == "text"]
    if not numbers:
        return texts
    head = np.sort([column.numbers[:HEAD_ROWS] for column in numbers], axis=1)
    repeats = (np.diff(head) == 0).mean(axis=1) > 0.25 if head.shape[1] > 1 else False
    may_repeat_later = (len(numbers[0].numbers) > HEAD_ROWS) & ~(head % 1 > 0).any(axis=1)
    return texts + [numbers[i] for i in np.flatnonzero(repeats | may_repeat_later)]


def _rows_tied(column: Column, label: Column, tried: int) -> int:
    """How many rows repeat an earlier row's value, if the column marks replicates; else 0."""
    values = column.numbers if column.kind == "number" else column.labels.codes
    rows = np.flatnonzero(~(column.missing | label.missing | np.isnan(values)))
    values, classes = values[rows], label.labels.codes[rows]
    # Neighbours in a fixed random order, since a file sorted by class would agree by itself.
    lots = np.random.default_rng(0).permutation(len(rows))
    order = lots[np.argsort(values[lots], kind="stable")]
    same_value, same_class = np.diff(values[order]) == 0, np.diff(classes[order]) == 0
    pairs, counts = int(same_value.sum()), np.bincount(classes)
    subjects = len(rows) - pairs
    if subjects < max(FEWEST_SUBJECTS, 2 * len(np.flatnonzero(counts))) or pairs < len(rows) / 4:
        return 0
    if (chance := float(((counts / len(rows)) ** 2).sum())) == 1:
        return 0
    within, between = (
        (float(same_class[which].mean()) - chance) / (1 - chance)
        for which in (same_value, ~same_value)
    )
    shares = counts[np.flatnonzero(counts)] / len(rows)
    surprise = pairs * within**2 * -(shares @ np.log(shares))  # about −log p
    if within < AGREEMENT or surprise < 8 + np.log(tried):
        return 0
    in_no_order = between < within / 2
    by_design = _recur_evenly(values) and not is_named_as_measurement(column)
    return pairs if in_no_order or by_design or is_named_as_identifier(column) else 0


def _recur_evenly(values: Floats | Ints) -> bool:
    """Far more so than a measurement's values, whose repeats vary at least as Poisson counts do."""
    repeats = np.unique(values, return_counts=True)[1] - 1
    return bool(repeats.var() < repeats.mean() / 4)
