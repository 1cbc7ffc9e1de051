"""Rows among the data that are not data: comments, repeated headers, totals and footnotes."""

import re
from contextlib import suppress
from itertools import pairwise, takewhile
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
    r"((grand |sub)?totals?|sum|mean|average|avg\.?|summe|gesamt|mittelwert|durchschnitt|totale"
    r"|totaal):?",
    re.IGNORECASE,
)
_MAYBE_A_SUMMARY = re.compile(
    rf"(\S+ )?({_SUMMARY.pattern}|somme|moyenne|suma|soma|promedio|m[eé]dia|gemiddelde):?",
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
    if len(notes) <= MOST_ROWS_TO_ADD_UP:
        notes[_interim_summaries(grid, np.flatnonzero(~(blank | notes)))] = True
    rows = np.flatnonzero(~(blank | notes))
    foot = _records(grid, rows[-FOOT_ROWS:]) if len(grid.columns) > 1 else []
    while len(foot) > 2 and (
        count := _footnote(foot) or _summaries(grid, rows, foot) or _afterthought(grid, rows, foot)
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


def _interim_summaries(grid: Grid, rows: Ints) -> Ints:
    """A total at the top, or a mean and its statistics under each group, if they add up."""
    for cells in filter(is_text, grid.columns[:3]):
        labels = [(label or "").strip() for label in cells.take(rows).to_pylist()]
        if not (marks := [i for i, label in enumerate(labels) if _SUMMARY.fullmatch(label)]):
            continue
        if marks == [0] and _adds_up(grid, np.roll(rows, -1), within=0.02, in_columns=1):
            return rows[:1]
        is_data = np.ones(len(rows), np.bool_)
        for mark in marks:
            is_data[mark + 1 : mark + 1 + _leading_statistics(labels[mark + 1 :])] = False
        spans = (slice(above + 1, mark + 1) for above, mark in pairwise([-1, *marks]))
        groups = (rows[span][is_data[span]] for span in spans)
        proven = sum(_adds_up(grid, group, within=0.1, in_columns=1) for group in groups)
        if proven >= max(2, len(marks) / 2):
            return np.union1d(rows[marks], rows[~is_data])
    return rows[:0]


def _footnote(foot: list[Record]) -> int:
    """1 if the last row is a few words with no numbers; otherwise 0."""
    *above, row = foot
    place, text = next(((i, cell) for i, cell in enumerate(row.cells) if cell), (0, ""))
    column = [other.cells[place] for other in above]
    if not text or text in column or any(map(is_number, row.cells)):
        return 0
    is_prose = bool(re.search(r":|\S \S+ \S|^[-=_*]{3}", text))
    stands_apart = is_prose or is_number(column[0]) or row.line > above[-1].line + 1
    return stands_apart and row.filled <= max(other.filled for other in above) / 2


def _summaries(grid: Grid, rows: Ints, foot: list[Record]) -> int:
    """How many of the last rows are a total or a mean, and the statistics that come with it."""
    for place, cells in enumerate(grid.columns[:MOST_COLUMNS]):
        labels = [row.cells[place] for row in foot]
        for start, label in enumerate(labels[2:], start=2):
            if not _MAYBE_A_SUMMARY.fullmatch(label) or not _occurs_once(label, cells):
                continue
            if start + 1 < len(foot):
                is_summary = _leading_statistics(labels[start + 1 :]) > 0
            else:
                is_plain = _SUMMARY.fullmatch(label) and not any(foot[start].cells[:place])
                is_summary = bool(is_plain) or _adds_up(grid, rows, within=0.1, in_columns=1)
            if is_summary:
                before = takewhile(_is_plainly_a_statistic, labels[start - 1 : 1 : -1])
                return len(list(before)) + len(foot) - start
    return 0


def _leading_statistics(labels: list[str]) -> int:
    """How many of the first labels name statistics. One that repeats, as N may, names a group."""
    for count, (label, following) in enumerate(pairwise([*labels, ""])):
        if label == following or not _STATISTIC.fullmatch(label):
            return count
    return len(labels)


def _occurs_once(label: str, cells: Any) -> bool:
    return bool(pc.sum(pc.equal(pc.utf8_trim_whitespace(cells), label)).as_py() == 1)


def _is_plainly_a_statistic(label: str) -> bool:
    """Not SD or N, which may be the last of the states or of the elements."""
    return len(label) > 2 and bool(_STATISTIC.fullmatch(label))


def _afterthought(grid: Grid, rows: Ints, foot: list[Record]) -> int:
    """How many of the last rows are results, set off from the data by a blank line."""
    steps = np.diff([row.line for row in foot])
    count = int(np.argmax(steps[::-1] > steps.min())) + 1
    if steps.min() == steps.max() or count > len(foot) - 2:
        return 0
    above, names = foot[-count - 1], [row.cells[0] for row in foot[-count:]]
    is_named = not re.search(r"\d", names[0]) and all(name[:1].isalpha() for name in names)
    if is_named and is_number(above.cells[0]) and foot[-1].filled < max(above.filled, 3):
        return count
    up_to_it = rows[: len(rows) - count + 1]
    is_short = len(set(names)) == count <= 3
    return count if is_short and _adds_up(grid, up_to_it, within=0.02, in_columns=2) else 0


@np.errstate(all="ignore")
def _adds_up(grid: Grid, rows: Ints, within: float, in_columns: int) -> bool:
    """Whether the last row has the others' sums or means, to `within` standard deviations."""
    if not 3 < len(rows) <= MOST_ROWS_TO_ADD_UP:
        return False
    numbers = np.ma.masked_invalid([list(map(_value, row.cells)) for row in _records(grid, rows)])
    data, claimed = numbers[:-1], numbers[-1]
    misses = (abs(claimed - result) / data.std(axis=0) for result in (data.sum(0), data.mean(0)))
    return any(miss.count() >= in_columns and miss.max() < within for miss in misses)


def _value(cell: str) -> float:
    with suppress(ValueError):
        return float(cell.replace(",", "."))
    return np.nan
