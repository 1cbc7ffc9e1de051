"""Decide the kind, decimal mark and unit of a column from the vocabulary of its cells."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import limits
from core.arrays import Bools, Floats, Ints
from core.reading import spellings
from core.reading.table import Column, ColumnKind
from core.reading.vocabulary import Vocabulary

MOSTLY = 0.8
"""The share of filled cells that makes a column one of numbers, or of dates."""
TREATMENTS = 30


@dataclass(frozen=True, eq=False)
class Spelled:
    """A column whose cells need a closer look: words, dates, or numbers as people write them."""

    vocabulary: Vocabulary
    codes: Ints

    def _rows(self, where: Bools) -> Bools:
        """For each row, what `where` says of its cell."""
        is_mixed = where.any() and not where.all()
        return where.take(self.codes) if is_mixed else np.full(len(self.codes), where[0])

    def _count(self, where: Bools) -> int:
        return int(np.count_nonzero(self._rows(where)))

    @property
    def shown_mark(self) -> str | None:
        """The decimal mark under which more cells are numbers, if the column is one of numbers."""
        words = self.vocabulary
        point, comma = (self._count(words.is_number[mark]) for mark in ("point", "comma"))
        if point == comma or not self._mostly(max(point, comma), words.missing_number):
            return None
        return "point" if point > comma else "comma"

    @property
    def ambiguous_cell(self) -> str | None:
        """A cell such as 1,234, if the column is one of numbers and has any."""
        words = self.vocabulary
        if not self._count(words.is_ambiguous):
            return None
        code = int(self.codes[words.is_ambiguous[self.codes].argmax()])
        is_numbers = self._mostly(self._count(words.is_number["point"]), words.missing_number)
        return str(words.cells[code]) if is_numbers else None

    @property
    def passes_a_thousand(self) -> bool:
        """Whether cells such as 1.100 come with others such as 870, and so must be larger."""
        words = self.vocabulary
        numbers, doubtful = words.values["point"][self.codes], self._rows(words.is_ambiguous)
        clear = numbers[~doubtful & ~np.isnan(numbers)]
        return len(clear) > 0 and bool(np.median(numbers[doubtful]) < 10 < np.median(clear) / 10)

    def _mostly(self, count: int, missing: Bools) -> bool:
        return count > 0 and count >= MOSTLY * (len(self.codes) - self._count(missing))

    def column(self, name: str, cells: Any, mark: str | None, sentinels: list[float]) -> Column:
        words, codes = self.vocabulary, self.codes
        numbers = words.values[mark or "point"][codes]
        unit, in_another_unit = self._unit(numbers)
        numbers[in_another_unit] = np.nan
        is_numbers = self._mostly(int(np.count_nonzero(~np.isnan(numbers))), words.missing_number)
        if re.fullmatch(spellings.MEASURE, unit) and self._is_treatments(numbers):
            is_numbers = False
        if is_numbers or self._count(words.missing) == len(codes):
            missing = words.missing_number[codes] | np.isin(numbers, sentinels)
            numbers[missing] = np.nan
            text = cells if (np.isnan(numbers) & ~missing).any() else if_labels(cells, numbers)
            return Column(name, "number", numbers, missing, text, mark, unit)
        is_dates = self._mostly(self._count(words.is_date), words.missing)
        kind: ColumnKind = "date" if is_dates else "text"
        return Column(name, kind, numbers, self._rows(words.missing), cells, unit=unit)

    def _is_treatments(self, numbers: Floats) -> bool:
        """Whether a word recurs among a few amounts, as `control` does beside 5 mg and 10 mg."""
        others = self.codes[np.isnan(numbers) & ~self._rows(self.vocabulary.missing_number)]
        most = min(TREATMENTS, len(self.codes) / 2)
        return len(np.unique(others)) < len(others) and len(np.unique(self.codes)) <= most

    def _unit(self, numbers: Floats) -> tuple[str, Bools]:
        """The unit of most of the numbers, and the rows that have another."""
        if (units := self.vocabulary.units) is None or np.isnan(numbers).all():
            return "", np.zeros(len(numbers), np.bool_)
        kinds = units.indices.to_numpy()[self.codes]
        usual = np.bincount(kinds[~np.isnan(numbers)]).argmax()
        unit, is_bare = str(units.dictionary[usual]), kinds == units.dictionary.index("").as_py()
        # Among dollars a bare 5 is five dollars; among percentages 0.15 may not be 0.15%.
        may_be_bare = (numbers == 0) | bool(re.fullmatch(spellings.CURRENCY, unit))
        return unit, (kinds != usual) & ~(is_bare & may_be_bare)


def if_labels(cells: Any, numbers: Floats) -> Any:
    """The cells, if their values are few enough that their spelling might be needed as labels."""
    first = numbers[:2000]
    return cells if len(numbers) < 2000 or len(np.unique(first)) <= limits.CLASSES.value else None
