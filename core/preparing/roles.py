"""What each column is probably for, when the user has not said."""

import re
from collections.abc import Container
from enum import StrEnum
from weakref import WeakKeyDictionary

import numpy as np

from core import limits
from core.arrays import Floats
from core.reading.notes import beside_the_table
from core.reading.table import Column, Table

_LABEL_NAME = re.compile(r"(class|label|target|species|diagnosis|outcome)(e?s)?", re.IGNORECASE)
_NAMED_LIKE_A_LABEL = re.compile(rf"(?<![^\W_]){_LABEL_NAME.pattern}(?![^\W_])", re.IGNORECASE)
_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid)|id[ _.-].*|row([ _.]?(names?|number|no))?|unnamed: \d+|#"
    r"|__index_level_\d+__)|.*[a-z](Id|ID)"
)
_COUNTER_NAME = re.compile(
    r"index|idx|(\w+ )?(no|nr)\.?|obs|sample|case|subject|patient|participant",
    re.IGNORECASE,
)
_MADE_UP_NAME = re.compile(r"c1|x|\.\.\.1", re.IGNORECASE)
"""What Foldline and R call a first column that has no name."""
_SUBJECT_NAME = re.compile(
    r"(?i)(subj(ect)?|patient|participant|donor|animal|mouse|rat|plant|tree|plot|specimen"
    r"|individual|family|batch)[ _.]?(no|nr|num|number|code)?"
)
_MEASURED_NAME = re.compile(
    r"year|month|week|day|hour|time|t|age|dose|ph|wavelength|conc(entration)?|temp(erature)?"
    r"|.+[(\[].+[)\]]",
    re.IGNORECASE,
)
_SAMPLE_ROWS = 5000
_beside: WeakKeyDictionary[Table, set[Column]] = WeakKeyDictionary()


class Unsuitable(StrEnum):
    """Why a column is no feature by default, worded to follow "it is"."""

    MOSTLY_EMPTY = "more than half empty"
    OTHER_TABLE = "part of another table"
    DATE = "a date or time"
    IDENTIFIER = "an identifier"
    CONSTANT = "constant"
    ROW_NUMBER = "a row number"
    FREE_TEXT = "free text or an identifier"
    NOTE = "a note beside the table"


def why_unsuitable(table: Table, column: Column) -> Unsuitable | None:
    if column.present < table.rows / 2:
        return Unsuitable.MOSTLY_EMPTY
    if column in _columns_beside(table):
        return Unsuitable.OTHER_TABLE
    if column.kind == "date":
        return Unsuitable.DATE
    if _IDENTIFIER_NAME.fullmatch(column.name):
        return Unsuitable.IDENTIFIER
    if table.plan.header_row and column.plan.heading == "" and (why := _why_unnamed(table, column)):
        return why
    if column.kind == "number":
        if column.extremes[0] == column.extremes[1]:
            return Unsuitable.CONSTANT
        return Unsuitable.ROW_NUMBER if len(table.columns) > 2 and _counts_rows(column) else None
    levels = _distinct(column)
    if levels == 1:
        return Unsuitable.CONSTANT
    if levels > limits.LEVELS.value or levels > max(column.present / 2, min(column.present - 1, 5)):
        return Unsuitable.FREE_TEXT
    return None


def is_identifier(column: Column) -> bool:
    """Whether the values of a column that marks replicates name things, and measure nothing."""
    if is_named_as_identifier(column):
        return True
    if is_named_as_measurement(column) or (column.numbers % 1 > 0).any():
        return False
    low, high = column.extremes
    return len(column.labels.levels) >= 0.9 * (high - low + 1)  # numbered off


def is_named_as_identifier(column: Column) -> bool:
    if column.kind != "number" or _IDENTIFIER_NAME.fullmatch(column.name):
        return True
    named = _COUNTER_NAME.fullmatch(column.name) or _SUBJECT_NAME.fullmatch(column.name)
    return bool(named) and not (column.numbers % 1 > 0).any()


def is_named_as_measurement(column: Column) -> bool:
    return bool(_MEASURED_NAME.fullmatch(column.name))


def rival_labels(table: Table, label: Column, taken: Container[Column]) -> list[Column]:
    """The other columns that could be the label, unless its name settles the matter."""
    if _NAMED_LIKE_A_LABEL.search(label.name):
        return []
    others = (column for column in table.columns if column is not label and column not in taken)
    return [c for c in others if _has_few_values(c) and not why_unsuitable(table, c)]


def default_label(table: Table, taken: Container[Column] = ()) -> Column | None:
    """A column named like a label, else the last with few distinct values."""
    columns = [column for column in reversed(table.columns) if column not in taken]
    for column in columns:
        if _LABEL_NAME.fullmatch(column.name) and column.present:
            return column
    columns.sort(key=lambda column: not _NAMED_LIKE_A_LABEL.search(column.name))
    return next((c for c in columns if _has_few_values(c) and not why_unsuitable(table, c)), None)


def usable_numbers(table: Table) -> list[Column]:
    """The columns that a line is fitted to by default. A table of two uses both."""
    numbers = [column for column in table.columns if column.kind == "number"]
    names = {column.name for column in numbers}
    x = next((x for x, y in (("x", "y"), ("X", "Y")) if {x, y} <= names), None)
    usable = [c for c in numbers if c.name == x or not why_unsuitable(table, c)]
    return usable if len(usable) >= 2 or len(numbers) != 2 else numbers


def _columns_beside(table: Table) -> set[Column]:
    """Found once for each table, as it is asked about each of its columns."""
    if table not in _beside:
        _beside[table] = set(beside_the_table(table))
    return _beside[table]


def _why_unnamed(table: Table, column: Column) -> Unsuitable | None:
    """R and pandas put row numbers under a blank name; people jot results beside their table."""
    if column is table.columns[0]:
        return Unsuitable.ROW_NUMBER if _is_an_index(column.numbers) else None
    if column.present == table.rows:
        return None
    after_a_gap = column.place - table.columns[0].place > table.columns.index(column)
    return Unsuitable.NOTE if after_a_gap else None


def _is_an_index(numbers: Floats) -> bool:
    """Shuffled, or with many gaps from filtering, unlike the years or doses that head rows."""
    steps = np.diff(numbers)
    if not len(steps) or (numbers % 1 != 0).any():
        return False
    filtered = len(steps) > 30 and 0 < steps.min() < steps.max()
    restarts = numbers[0] == 0 and np.median(steps) == 1  # as when frames are joined
    shuffled = steps.min() < 0 < steps.max() and (restarts or len(np.unique(numbers)) > len(steps))
    return bool(filtered or shuffled)


def _counts_rows(column: Column) -> bool:
    """Whether the numbers count from 0 or 1, or count or rise under a counter's name."""
    if column.counts_rows:  # in the whole table, of which this is a sample
        return not _MEASURED_NAME.fullmatch(column.name)
    (low, high), numbers = column.extremes, column.numbers
    run, long = high - low == len(numbers) - 1, len(numbers) >= 10
    from_the_start = low in (0, 1) and len(numbers) >= 3
    filtered = _MADE_UP_NAME.fullmatch(column.name) and not run and low < len(numbers) / 2
    named = long and (filtered or _COUNTER_NAME.fullmatch(column.name))
    is_measured = _MEASURED_NAME.fullmatch(column.name) or 1800 < low < high < 2100
    if not ((run and from_the_start) or named) or is_measured or (numbers % 1 != 0).any():
        return False
    if run:
        return len(np.unique(numbers)) == len(numbers) and (
            long or bool((np.diff(numbers) == 1).all())
        )
    return high - low < 2 * len(numbers) and bool((np.diff(numbers) > 0).all())


def _distinct(column: Column) -> int:
    return column.present if column.has_many_values else len(column.labels.levels)


def _has_few_values(column: Column) -> bool:
    if column.kind != "number":
        most = min(limits.CLASSES.value, max(column.present / 2, 2))
    else:
        first = column.numbers[:_SAMPLE_ROWS]
        most = min(10, max(column.present / 3, 2))
        if not (first % 1 > 0).any():
            most = max(most, min(30, column.present / 10))
        if len(np.unique(first)) > most + 1:
            return False
    return 2 <= _distinct(column) <= most
