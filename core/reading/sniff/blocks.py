"""Tell a file's tables apart, and what the rows of one look like."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import compress, groupby, pairwise

from core.reading.grid import Record
from core.reading.number_formats import CENSORED, is_amount, is_number
from core.reading.sniff.dialect import usual_width

SAMPLE_CELLS = 5000

_CENSORED = re.compile(CENSORED)


def has_numbers(row: Record) -> bool:
    return not row.is_comment and any(map(is_amount, row.cells[:50]))


def later_tables(rows: list[Record], missing: Collection[str]) -> Iterator[tuple[int, int]]:
    """Where each table after the first has its title, and its header.

    A table starts with names between rows of numbers. They stand after a blank line or a title, or
    else the rows below them have another shape than those above.
    """
    step = min((below.line - above.line for above, below in pairwise(rows)), default=1)
    runs = [list(run) for _, run in groupby(range(len(rows)), lambda i: has_numbers(rows[i]))]
    for run in runs[1:-1]:
        if has_numbers(rows[run[0]]):
            continue
        above, below = rows[run[0] - 1], rows[run[-1] + 1]
        names = {i: {*rows[i].cells} - {"", *missing} for i in run if not rows[i].is_comment}
        header = next((i for i in names if len(names[i]) >= max(2, below.filled * 0.75)), None)
        if header is None:
            continue
        set_off = rows[header].line - above.line > step
        if set_off or _shape(above) != _shape(below):
            yield run[0], header


def _shape(row: Record) -> tuple[int, bool]:
    return len(row.cells), is_amount(row.cells[0])


def size_of(rows: list[Record]) -> float:
    """How much of a table the rows are: their numbers, less so where these stand among words."""
    widths = Counter[int]()
    for row in rows:
        widths[len(row.cells)] += sum(map(is_amount, row.cells[:50])) ** 2 * 100 // row.filled
    return max(widths.values())


class Body:
    """A table's rows of data, so that other lines can be told from them."""

    def __init__(self, rows: list[Record], missing: Collection[str], spaced: bool) -> None:
        self.spaced = spaced
        """Whether white space separates the cells, so that any sentence looks like a row."""
        self.width = usual_width(rows)
        self.missing = {"", "-", ".", *(token.casefold() for token in missing)}
        sample = [row.cells for row in rows[len(rows) // 2 :] if not row.is_comment]
        self.columns = [[row[i] for row in sample if i < len(row)] for i in range(self.width)]
        self.filled = sum(map(any, self.columns))
        depth = min(SAMPLE_CELLS // self.width + 2, 50)
        tallies = (
            self._tally(c for c in column[:depth] if not _CENSORED.match(c))
            for column in self.columns
        )
        self.numeric = [numbers >= max(words, 1) for numbers, words in tallies]
        self._tallies: dict[tuple[str, ...], tuple[int, int]] = {}
        self._texts = {
            i: Counter(row.cells[i] for row in rows if i < len(row.cells) and row.cells[i])
            for i in range(self.width)
            if not self.numeric[i]
        }

    def in_number_columns(self, row: Record) -> list[str]:
        return list(compress(row.cells, self.numeric))

    def numbers_and_words(self, row: Record) -> tuple[int, int]:
        """How many of each the row has where numbers belong."""
        if (cells := tuple(self.in_number_columns(row))) not in self._tallies:
            self._tallies[cells] = self._tally(cells)
        return self._tallies[cells]

    def recurs(self, row: Record) -> bool:
        """Whether the row's text cells come again and again, as labels do and names do not."""
        seen = [cells[row.cells[i]] for i, cells in self._texts.items() if i < len(row.cells)]
        return sum(count > 1 for count in seen) > len(seen) / 2

    def is_full(self, row: Record) -> bool:
        return row.filled > self.filled / 2 and not row.is_comment

    def is_data(self, row: Record) -> bool:
        numbers, words = self.numbers_and_words(row)
        return self.is_full(row) and numbers > words and self.filled <= len(row.cells)

    def _tally(self, cells: Iterable[str]) -> tuple[int, int]:
        kinds = [is_number(c) for c in cells if c.casefold() not in self.missing or is_number(c)]
        return sum(kinds), len(kinds) - sum(kinds)
