"""Every way to read the distinct cells of some columns, worked out once for all of them."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import LARGEST, Bools, Floats, Ints
from core.reading import spellings


class Vocabulary:
    """Arrays with an entry per distinct cell. `codes` has a row of such entries per column."""

    def __init__(self, columns: list[Any], missing: Collection[str]) -> None:
        encoded = joined(columns).fill_null("").combine_chunks().dictionary_encode()
        self.codes: Ints = encoded.indices.to_numpy().reshape(len(columns), -1)
        self.cells = pc.utf8_trim_whitespace(encoded.dictionary)
        self.missing = _among(self.cells, {"", *missing})
        self.missing_number = _among(
            pc.utf8_lower(self.cells), {"", "-", ".", "–", "—", *map(str.lower, missing)}
        )
        self.is_date: Bools = np.asarray(pc.match_substring_regex(self.cells, spellings.DATE))

        bare, self.units = self.cells, np.zeros(len(self.cells), dtype=np.intp)
        if pc.any(pc.match_substring_regex(bare, spellings.UNIT)).as_py():
            signs = pc.struct_field(pc.extract_regex(bare, spellings.UNIT), "unit")
            places = pc.index_in(signs, pa.array(list(spellings.SIGNS))).fill_null(-1)
            self.units = places.to_numpy() + 1
            bare = pc.replace_substring_regex(bare, spellings.UNIT_AT_AN_END, r"\1")
        self.values = {decimal: _numbers(bare, decimal) for decimal in spellings.MARKS}
        self.is_number = {decimal: ~np.isnan(values) for decimal, values in self.values.items()}
        self.is_ambiguous: Bools = np.abs(self.values["point"] - self.values["comma"]) > 0


def joined(columns: list[Any]) -> Any:
    """The columns one after another, so that one Arrow call serves them all."""
    return pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())


def _among(cells: Any, tokens: Collection[str]) -> Bools:
    return np.asarray(pc.is_in(cells, pa.array(list(tokens), pa.string())))


def _numbers(cells: Any, decimal: str) -> Floats:
    matches = pc.match_substring_regex(cells, f"^(?:{spellings.number_pattern(decimal)})$")
    plain = pc.replace_substring_regex(cells.filter(matches), spellings.GROUPERS[decimal], "")
    plain = pc.replace_substring(pc.replace_substring(plain, "−", "-"), ",", ".")
    numbers = np.full(len(cells), np.nan)
    numbers[np.asarray(matches)] = plain.cast(pa.float64())
    return np.where(np.abs(numbers) <= LARGEST, numbers, np.nan)
