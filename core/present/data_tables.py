"""Tables about a table: a profile of its columns, and views of its rows."""

from collections.abc import Container
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from core.arrays import Ints
from core.findings import counted, listed
from core.preparing.roles import Unsuitable, is_identifier, why_unsuitable
from core.present import plan_words
from core.present.words import number
from core.reading.table import Column, Table
from core.settings.lines import among

if TYPE_CHECKING:
    from core.reading.grid import Grid

BARS = 12
LONGEST_ID = 40


def profile(table: Table, columns: slice = slice(None)) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Column": column.name,
            "Kind": column.kind,
            "Decimal mark": column.plan.decimal or "",
            "Unit": column.unit,
            "Missing": table.rows - column.present,
            "Missing codes": ", ".join(plan_words.missing_codes(column.plan)),
            "Range": _range(column),
            "Histogram": _histogram(column),
            "Left out as": why_unsuitable(table, column) or "",
        }
        for column in table.columns[columns]
    )


def rows_of(table: Table, rows: Ints) -> pd.DataFrame:
    """Every named column, with its cells as written."""
    columns = _named_columns(table)
    cells = pd.DataFrame({column.name: column.text.take(rows).to_pandas() for column in columns})
    return side_by_side(pd.DataFrame({"Line": table.lines[rows]}), cells)


def id_column(table: Table, taken: Container[str]) -> Column | None:
    """A column named like an ID, else the first that gives each row a short name of its own."""
    columns = [column for column in table.columns if column.name not in taken]
    named = (c for c in columns if why_unsuitable(table, c) == Unsuitable.IDENTIFIER)
    return next(named, None) or next((c for c in columns if _names_each_row(table, c)), None)


def answered_rows(
    table: Table, rows: Ints, answers: pd.DataFrame, taken: Container[str]
) -> pd.DataFrame:
    """The user's ID, the answers, then the other cells. `taken` are columns that are no ID."""
    frame = side_by_side(answers, rows_of(table, rows))
    if column := id_column(table, taken):
        place = len(answers.columns) + 1 + _named_columns(table).index(column)
        return frame[[frame.columns[place], *frame.columns.delete(place)]]
    return frame


def lines_of(table: Table, grid: "Grid", rows: Ints, most_columns: int) -> pd.DataFrame:
    """Some of the grid's lines as written, with whether each is in the table, and if not, why."""
    lines = grid.lines[rows]
    reasons = np.full(len(rows), "", dtype=object)
    for skip in table.plan.skipped:
        reasons[among(lines, skip.lines)] = plan_words.REASONS[skip.reason]
    status = pd.DataFrame({"Use": reasons == "", "Line": lines, "Left out as": reasons})
    cells = {
        column.name: written.take(rows).cast("string").to_pandas()
        for column, written in zip(table.plan.columns[:most_columns], grid.columns, strict=False)
        if column.name
    }
    return side_by_side(status, pd.DataFrame(cells))


def side_by_side(*frames: pd.DataFrame) -> pd.DataFrame:
    """The frames as one. A user's column may share a name with ours, so later ones are marked."""
    joined, names = pd.concat(frames, axis=1), dict[str, None]()
    for name in joined.columns:
        while name in names:
            name += "′"
        names[name] = None
    return joined.set_axis(list(names), axis=1)


def _named_columns(table: Table) -> list[Column]:
    return sorted(table.columns + table.empty_columns, key=lambda column: column.place)


def _names_each_row(table: Table, column: Column) -> bool:
    if column.kind == "date" or column.present < table.rows or not is_identifier(column):
        return False
    cells = column.text.cast("string").to_pandas()
    return bool(cells.is_unique and cells.str.len().max() <= LONGEST_ID)


def _range(column: Column) -> str:
    if column.kind == "number":
        ends = " to ".join(number(end, 6) for end in column.extremes)
        return f"{ends} {column.unit}".strip()
    if column.kind == "date" or column.has_many_values:
        return f"{column.cell(int(column.missing.argmin()))[:40]}, …"
    levels = column.labels.levels
    return f"{counted(len(levels), 'value')}: {listed((level[:20] for level in levels), 3)}"


def _histogram(column: Column) -> list[int]:
    if column.kind != "number":
        return [] if column.has_many_values else column.labels.counts[:BARS].tolist()
    low, high = column.extremes
    if not low < high:
        return [column.present]
    places = (column.numbers[~np.isnan(column.numbers)] - low) / (high - low) * (BARS - 1e-9)
    counts: list[int] = np.bincount(places.astype(np.intp), minlength=BARS).tolist()
    return counts
