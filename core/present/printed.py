"""A table as it fits on paper: cut to a usable size, and in blocks no wider than a page."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from core.present.text import cell

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 100, 40, 800
FIRST_ROWS = {
    "Separating features": 30,
    "Influential rows": 30,
    "Kept features": 200,
    "Scores per class": 1000,
    "Predictions": 1000,
    "Columns": 1000,
}
"""Tables whose first rows are of use without the rest. Any other is whole or left out."""
PAGE_CHARACTERS, PADDING, WIDEST = 92, 2, 30


@dataclass(frozen=True)
class PrintedTable:
    blocks: list[pd.DataFrame]
    """Of text. Each starts with the table's first column."""
    omission: str
    """What is not shown, if anything."""

    @classmethod
    def of(cls, title: str, table: pd.DataFrame) -> Self:
        rows, columns = table.shape
        is_large = rows > MOST_ROWS or columns > MOST_COLUMNS or table.size > MOST_CELLS
        if is_large and title not in FIRST_ROWS:
            return cls([], f"Left out: {rows:,} rows by {columns:,} columns is too much to read.")
        shown = table.iloc[: FIRST_ROWS.get(title), :MOST_COLUMNS]
        cuts = [
            f"the first {kept:,} of {whole:,} {noun}"
            for kept, whole, noun in zip(shown.shape, table.shape, ("rows", "columns"), strict=True)
            if kept < whole
        ]
        omission = f"Cut short to {' and '.join(cuts)}." if cuts else ""
        return cls(_blocks(shown.astype(object).map(cell)), omission)


def _blocks(table: pd.DataFrame) -> list[pd.DataFrame]:
    first, *widths = (_width(str(name), cells) for name, cells in table.items())
    blocks, used = [[0]], first
    for place, width in enumerate(widths, 1):
        if used + width > PAGE_CHARACTERS:
            blocks.append([0])
            used = first
        blocks[-1].append(place)
        used += width
    return [table.iloc[:, places] for places in blocks]


def _width(heading: str, cells: "pd.Series[str]") -> int:
    """In characters. A heading wraps between its words, and long text wraps anywhere."""
    return min(max(map(len, [*heading.split(), *cells])), WIDEST) + PADDING
