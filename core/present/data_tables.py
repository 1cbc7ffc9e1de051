"""Tables about a table: a profile of its columns, and views of its rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.arrays import Ints
from core.findings import counted, listed
from core.present.words import number
from core.reading.roles import why_unsuitable
from core.reading.table import Column, Table

BARS = 12
MOST_COLUMNS = 200
"""Shown on a page at once."""


def profile(table: Table, most: int | None = None) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Column": column.name,
            "Kind": column.kind,
            "Missing": table.rows - column.present,
            "Range": _range(column),
            "Histogram": _histogram(column),
            "Left out as": why_unsuitable(table, column) or "",
        }
        for column in table.columns[:most]
    )


def rows_of(table: Table, rows: Ints, columns: Sequence[Column] | None = None) -> pd.DataFrame:
    shown = table.columns[:MOST_COLUMNS] if columns is None else columns
    frame = pd.DataFrame({column.name: column.values(rows) for column in shown})
    return side_by_side(pd.DataFrame({"Line": table.lines[rows]}), frame)


def side_by_side(*frames: pd.DataFrame) -> pd.DataFrame:
    """The frames as one. A user's column may share a name with ours, so later ones are marked."""
    joined, names = pd.concat(frames, axis=1), dict[str, None]()
    for name in joined.columns:
        while name in names:
            name += "′"
        names[name] = None
    return joined.set_axis(list(names), axis=1)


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
