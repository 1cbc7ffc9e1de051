"""Columns of words, dates, or numbers as people write them. Each distinct cell is read once."""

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
        encoded = joined(columns).dictionary_encode(null_encoding="encode").combine_chunks()
        self.codes: Ints = encoded.indices.to_numpy().reshape(len(columns), -1)
        self.cells = pc.utf8_trim_whitespace(encoded.dictionary.fill_null(""))
        self.missing = _among(self.cells, {"", *missing})
        self.missing_number = _among(
            pc.utf8_lower(self.cells), {"", "-", ".", "–", "—", *map(str.lower, missing)}
        )
        if "#N/A" in missing:  # then so are its translations
            errors = _matching(self.cells, spellings.SPREADSHEET_ERROR)
            self.missing, self.missing_number = self.missing | errors, self.missing_number | errors
        self.is_date = _matching(self.cells, spellings.DATE)

        bare = pc.replace_substring_regex(self.cells, *spellings.NEGATIVE)
        self.units = None
        if _matching(bare, spellings.HAS_UNIT).any():
            bare, self.units = _without_units(bare)
        self.values = {decimal: _numbers(bare, decimal) for decimal in spellings.MARKS}
        self.is_number = {decimal: ~np.isnan(values) for decimal, values in self.values.items()}
        self.is_ambiguous: Bools = np.abs(self.values["point"] - self.values["comma"]) > 0


def joined(columns: list[Any]) -> Any:
    """The columns one after another, so that one Arrow call serves them all."""
    return pa.chunked_array(
        [chunk for column in columns for chunk in column.chunks], columns[0].type
    )


def _among(cells: Any, tokens: Collection[str]) -> Bools:
    return np.asarray(pc.is_in(cells, pa.array(list(tokens), pa.string())))


def _matching(cells: Any, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(cells, pattern))


def _without_units(cells: Any) -> tuple[Any, Any]:
    """The bare numbers, and their units as a dictionary array. Days are a day, and mL is ml."""
    cells = pc.replace_substring_regex(cells, spellings.CODE, "")
    cells = pc.replace_substring_regex(cells, *spellings.ZERO)
    sign, prefix, number, suffix = pc.extract_regex(cells, spellings.AROUND_A_NUMBER).flatten()
    suffix = pc.replace_substring_regex(pc.replace_substring(suffix, "L", "l"), r"(\w\w)s$", r"\1")
    units = pc.binary_join_element_wise(prefix, suffix, "").dictionary_encode()
    return pc.binary_join_element_wise(sign, number, ""), units


def _numbers(cells: Any, decimal: str) -> Floats:
    matches = _matching(cells, f"^(?:{spellings.number_pattern(decimal)})$")
    plain = pc.replace_substring_regex(cells.filter(matches), spellings.GROUPERS[decimal], "")
    plain = pc.replace_substring(pc.replace_substring(plain, "−", "-"), ",", ".")
    numbers = np.full(len(cells), np.nan)
    numbers[matches] = plain.cast(pa.float64())
    return np.where(np.abs(numbers) <= LARGEST, numbers, np.nan)
