"""What a file's rows of data look like, so that other lines can be told from them."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import compress

from core.reading.records import Record, usual_width
from core.reading.spellings import is_number

SAMPLE_CELLS = 40_000

_FIRST_NAME = re.compile(r"(?!inf$)[^\W\d]", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d]{4}")
"""Too long for a cell such as ND or inf."""


class Body:
    """Judged from the later half of the first records, which is past any title."""

    def __init__(self, rows: list[Record], missing: Collection[str], spaced: bool) -> None:
        self.spaced = spaced
        """Whether white space separates the cells, so that any sentence looks like a row."""
        self.width = usual_width(rows)
        self._missing = {"", "-", ".", *(token.casefold() for token in missing)}
        sample = [row.cells for row in rows[len(rows) // 2 :] if not row.is_comment]
        self.columns = [[row[i] for row in sample if i < len(row)] for i in range(self.width)]
        self.filled = sum(map(any, self.columns))
        depth = min(SAMPLE_CELLS // self.width + 1, 50)
        self.numeric = [self._mostly_numbers(column[:depth]) for column in self.columns]
        self._texts = {
            i: Counter(row.cells[i] for row in rows if i < len(row.cells) and row.cells[i])
            for i in range(self.width)
            if not self.numeric[i]
        }

    def in_number_columns(self, row: Record) -> list[str]:
        return [cell for cell, numeric in zip(row.cells, self.numeric, strict=False) if numeric]

    def numbers_and_words(self, row: Record) -> tuple[int, int]:
        """How many of each the row has where numbers belong."""
        return self._tally(self.in_number_columns(row))

    def recurs(self, row: Record) -> bool:
        """Whether the row's text cells come again and again, as labels do and names do not."""
        seen = [cells[row.cells[i]] for i, cells in self._texts.items() if i < len(row.cells)]
        return sum(count > 1 for count in seen) > len(seen) / 2

    def has_a_name(self, row: Record) -> bool:
        """Whether a word stands over a column of numbers, as in `Time, 0.5, 1.0`."""
        cells = enumerate(row.cells[: self.width])
        words = ((i, cell) for i, cell in cells if (_NAME if i else _FIRST_NAME).match(cell))
        return any(
            self.numeric[i] and word not in self.columns[i] and word.casefold() not in self._missing
            for i, word in words
        )

    def is_full(self, row: Record) -> bool:
        return row.filled > self.filled / 2 and not row.is_comment

    def is_data(self, row: Record) -> bool:
        numbers, words = self.numbers_and_words(row)
        return self.is_full(row) and numbers > words and self.filled <= len(row.cells)

    def is_title(self, row: Record) -> bool:
        words = bool(row.cells[0]) and not is_number(row.cells[0]) and not self.recurs(row)
        fits = self.is_full(row) and len(row.cells) == self.width
        return row.is_comment or (words and not fits and not self.is_data(row))

    def could_be_names(self, row: Record) -> bool:
        numbers, words = self.numbers_and_words(row)
        if not words or row.is_comment or (numbers and self.recurs(row)):
            return False
        over_data = compress(row.cells, map(any, self.columns))
        if any(is_number(cell) and not cell.isdigit() for cell in over_data):
            return self.has_a_name(row) and row.filled >= self.filled
        if self.spaced:
            return len(row.cells) == self.width or self.lacks_row_heading(row)
        lone_title = self.filled == 2 and row.filled == 1 and bool(row.cells[0])
        return row.filled >= self.filled / 2 and not lone_title

    def lacks_row_heading(self, row: Record) -> bool:
        """Whether it names every column but the first, as R does when that holds row names."""
        if not (1 < len(row.cells) == self.width - 1 and all(row.cells)):
            return False
        first, last = self.columns[0], self.columns[-1]
        are_names = all(cell.isdigit() or not is_number(cell) for cell in first)
        return are_names and len(set(first)) == len(first) == len(last) and all(last)

    def _mostly_numbers(self, cells: list[str]) -> bool:
        numbers, words = self._tally(cells)
        return numbers > 0 and numbers >= words

    def _tally(self, cells: list[str]) -> tuple[int, int]:
        others = [cell for cell in cells if not is_number(cell)]
        words = sum(cell.casefold() not in self._missing for cell in others)
        return len(cells) - len(others), words
