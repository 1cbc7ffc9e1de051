"""Rows among the data that are not data: comments, repeated headers, totals and footnotes."""

import re
from contextlib import suppress
from itertools import takewhile
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Ints
from core.reading.grid import Grid, is_text
from core.reading.records import Record
from core.reading.spellings import is_number

FOOT_ROWS, MOST_ROWS_TO_ADD_UP, MOST_COLUMNS = 20, 1000, 50

_SUMMARY = re.compile(
    r"((\S+ )?(sub)?(totals?|mean|average)|sum|avg\.?|summe|gesamt|mittelwert|durchschnitt|somme"
    r"|moyenne|suma|soma|promedio|m[eé]dia|totale|totaal|gemiddelde):?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    r"(%? ?(r?s\.?[de]\.?|cv) ?%?|sem|std\.?|std?\.? ?(dev|err)[\w.]*|standard ?\w+"
    r"|var(iance)?|n|count|median|min(imum)?|max(imum)?|range|\d\d ?% ?ci|uncertainty):?",
    re.IGNORECASE,
)
"""Could be a label, and so counts as a summary only after a total or a mean."""
_BOM = "\ufeff"


def notes_in(grid: Grid, blank: Bools) -> Bools:
    notes = _comments_and_headers(grid)
    rows = np.flatnonzero(~(blank | notes))
    foot = _records(grid, rows[-FOOT_ROWS:]) if len(grid.columns) > 1 else []
    while len(foot) > 2 and (
        count := _footnote(foot) or _summaries(grid, foot) or _afterthought(grid, rows, foot)
    ):
        notes[rows[-count:]], rows = True, rows[:-count]
        if "Grand Total" in (cells := foot[-1].cells):  # as Excel ends a table with subtotals
            labels = grid.columns[cells.index("Grand Total")]
            notes |= np.asarray(pc.ends_with(labels, " Total").fill_null(False))
        del foot[-count:]
    return notes


def _records(grid: Grid, rows: Ints) -> list[Record]:
    def cells(row: int) -> list[str]:
        values = (column[row].as_py() for column in grid.columns[:MOST_COLUMNS])
        return ["" if value is None else str(value).strip().lstrip(_BOM) for value in values]

    return [Record(int(grid.lines[row]), cells(row)) for row in rows.tolist()]


def _comments_and_headers(grid: Grid) -> Bools:
    notes, first, name = np.zeros(len(grid.lines), np.bool_), grid.columns[0], grid.names[0]
    if is_text(first):
        suspect = pc.or_(pc.starts_with(first, "#"), pc.is_in(first, pa.array([name, _BOM + name])))
        suspects = np.flatnonzero(suspect.fill_null(False))
        if len(suspects) <= min(len(notes) / 2, 10_000):
            notes[suspects] = [
                row.is_comment or row.cells == grid.names[:MOST_COLUMNS]
                for row in _records(grid, suspects)
            ]
    return notes


def _footnote(foot: list[Record]) -> int:
    """1 if the last row is a few words with no numbers; otherwise 0."""
    *above, row = foot
    place, text = next(((i, cell) for i, cell in enumerate(row.cells) if cell), (0, ""))
    column = [other.cells[place] for other in above]
    if not text or text in column or any(map(is_number, row.cells)):
        return 0
    is_prose = bool(re.search(r":|\S+ \S+ \S|^[-=_*]{3}", text))
    stands_apart = is_prose or is_number(column[0]) or row.line > above[-1].line + 1
    return stands_apart and row.filled <= max(other.filled for other in above) / 2


def _summaries(grid: Grid, foot: list[Record]) -> int:
    """How many of the last rows are a total or a mean, and the statistics that come with it."""
    for place, cells in enumerate(grid.columns[:MOST_COLUMNS]):
        labels = [row.cells[place] for row in foot]
        for start, label in enumerate(labels[2:], start=2):
            following = labels[start + 1 : start + 2]
            ends_the_data = _SUMMARY.fullmatch(label) and all(map(_STATISTIC.fullmatch, following))
            if ends_the_data and _occurs_once(label, cells):
                before = takewhile(_is_plainly_a_statistic, labels[start - 1 : 1 : -1])
                return len(list(before)) + len(foot) - start
    return 0


def _occurs_once(label: str, cells: Any) -> bool:
    return bool(pc.sum(pc.equal(pc.utf8_trim_whitespace(cells), label)).as_py() == 1)


def _is_plainly_a_statistic(label: str) -> bool:
    """Not SD or N, which may be the last of the states or of the elements."""
    return len(label) > 2 and bool(_STATISTIC.fullmatch(label))


def _afterthought(grid: Grid, rows: Ints, foot: list[Record]) -> int:
    """How many of the last rows are results, set off from the data by a blank line."""
    steps = np.diff([row.line for row in foot])
    count = int(np.argmax(steps[::-1] > steps.min())) + 1
    if steps.min() == steps.max() or count > len(foot) - 3:
        return 0
    above, block = foot[-count - 1], foot[-count:]
    if is_number(above.cells[0]) and all(row.cells[0][:1].isalpha() for row in block):
        return count
    if count > 3 or len(rows) > MOST_ROWS_TO_ADD_UP:
        return 0
    return count if _adds_up(block[0], _records(grid, rows[:-count])) else 0


def _adds_up(row: Record, above: list[Record]) -> bool:
    """Whether its numbers are the sums, or the means, of those above them."""
    numbers = np.ma.masked_invalid([list(map(_value, each.cells)) for each in (*above, row)])
    data, claimed = numbers[:-1], numbers[-1]
    misses = (abs(claimed - result) / data.std(axis=0) for result in (data.sum(0), data.mean(0)))
    return any(miss.count() > 1 and miss.max() < 0.02 for miss in misses)


def _value(cell: str) -> float:
    with suppress(ValueError):
        return float(cell.replace(",", "."))
    return np.nan
