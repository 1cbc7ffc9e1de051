"""What to ask about a cell that is not a number, in a column of numbers that is in use."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from core.findings import Fix, InputError, quoted
from core.reading.number_formats import CENSORED
from core.reading.table import Column, Table
from core.settings.lines import ranges_of
from core.settings.reading import CellSettings

LeaveOut = Callable[[Column], Fix]

_LETTERED_NUMBER = re.compile(r"\d+[-_]?[^\W\d_]")
_LIMIT = re.compile(rf"{CENSORED}\W*\d")
_MOST_LINES = 20
"""That a fix lists. More cells than this are not slips."""

_AS_MISSING = Fix("Treat them as missing", {"bad_cells": "skip"})
_CENSORED_AS = (
    Fix("Use half the limit", {"censored": "half"}),
    Fix("Use the limit", {"censored": "limit"}),
    Fix("Treat them as missing", {"censored": "missing"}),
)


def as_text(column: Column) -> Fix:
    return Fix("Read the column as text", {"column_kinds": ((column.name, "text"),)})


def refused(columns: Iterable[Column], cells: CellSettings) -> list[Column]:
    """The columns of numbers that these settings refuse."""
    return [c for c in columns if cells.bad_cells == "error" and c.unparsable.any()]


def unparsable_error(table: Table, column: Column, leave_out: LeaveOut = as_text) -> InputError:
    """For the data file, whose lines and columns the settings can name."""
    if (row := _first_censored(column)) is not None:
        return _censored_error(table, column, row, as_text(column))
    if _holds_identifiers(column):
        fix = leave_out(column)
        how = " with --exclude" if "exclude" in fix.changes else ""
        remedy = f"The column seems to hold identifiers, so leave it out{how}."
        return InputError(_not_a_number(table, column), remedy, fix)
    lines = table.lines[column.unparsable]
    if len(lines) > _MOST_LINES:
        return new_rows_error(table, column)
    those = "that line" if len(lines) == 1 else "those lines"
    return InputError(
        _not_a_number(table, column),
        f"Correct the file, treat such cells as missing, or leave {those} out.",
        _AS_MISSING,
        Fix(f"Leave {those} out", {"skip_lines": ranges_of(lines)}),
    )


def new_rows_error(table: Table, column: Column) -> InputError:
    """With only the fixes that also reach a test file or a file to predict."""
    if (row := _first_censored(column)) is not None:
        return _censored_error(table, column, row)
    remedy = "Correct the file, or treat such cells as missing."
    return InputError(_not_a_number(table, column), remedy, _AS_MISSING)


def _censored_error(table: Table, column: Column, row: int, *others: Fix) -> InputError:
    return InputError(
        f"{_cell(table, column, row)} gives a limit, not a value.",
        "Say what such cells count as, with --censored half, limit or missing.",
        *_CENSORED_AS,
        *others,
    )


def _not_a_number(table: Table, column: Column) -> str:
    rows = np.flatnonzero(column.unparsable)
    more = f" The column has {len(rows):,} such cells." if len(rows) > 1 else ""
    return f"{_cell(table, column, int(rows[0]))} is not a usable number.{more}"


def _cell(table: Table, column: Column, row: int) -> str:
    return (
        f"{table.title}, line {table.lines[row]}, column {quoted(column.name)}: "
        f"{quoted(column.cell(row))}"
    )


def _unparsable(column: Column) -> dict[int, str]:
    """The first thousand, by row."""
    return {row: column.cell(row) for row in np.flatnonzero(column.unparsable)[:1000].tolist()}


def _first_censored(column: Column) -> int | None:
    return next((row for row, c in _unparsable(column).items() if _LIMIT.match(c)), None)


def _holds_identifiers(column: Column) -> bool:
    """Whether it numbers things off, once each or in order, and its other cells are like 136A."""
    numbers = column.numbers[~np.isnan(column.numbers)]
    if (numbers % 1 != 0).any() or not all(
        map(_LETTERED_NUMBER.fullmatch, _unparsable(column).values())
    ):
        return False
    distinct = np.unique(numbers)
    consecutive = len(distinct) >= 10 and len(distinct) > 0.8 * np.ptp(distinct)
    in_order = np.mean(np.diff(numbers) >= 0) > 0.95 if consecutive else False
    return bool(consecutive and (in_order or len(distinct) == len(numbers)))
