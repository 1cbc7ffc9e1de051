"""What each cell says as a number, under either decimal mark. Nothing is decided here."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import LARGEST, Bools, Floats, Ints
from core.reading import number_formats as formats
from core.reading.grid import is_text, joined
from core.reading.threads import in_threads

BATCH_CELLS, SAMPLE_ROWS = 200_000, 30
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


@dataclass(frozen=True, eq=False)
class Plain:
    """A column of numbers as programs write them, which can be read only one way."""

    numbers: Floats
    missing: Bools
    decimal: str | None


@dataclass(frozen=True, eq=False)
class Distinct:
    """Any other column. But for `codes`, the arrays have an entry for each distinct cell."""

    codes: Ints
    cells: Any
    numbers: dict[str, Floats]
    """By decimal mark; without the unit, or the < of <0.05."""
    units: np.ndarray[Any, Any]
    below: Bools
    censored: Bools
    missing: Bools
    missing_number: Bools
    """Among numbers, a dash or a missing value in any case is missing too."""
    is_date: Bools


Parsed = Plain | Distinct


def parse(columns: list[Any], missing: Collection[str]) -> list[Parsed]:
    """Short columns go together, to save calls; long ones go apart, to use every core."""
    size = BATCH_CELLS // len(columns[0]) + 1

    def parse_batch(start: int) -> list[Parsed]:
        batch = columns[start : start + size]
        plain = _plain(batch, missing)
        rest = [cells for cells, found in zip(batch, plain, strict=True) if found is None]
        others = iter(distinct(rest, missing) if rest else ())
        return [found or next(others) for found in plain]

    return [c for batch in in_threads(parse_batch, range(0, len(columns), size)) for c in batch]


def _plain(columns: list[Any], missing: Collection[str]) -> list[Plain | None]:
    if all(column.type == columns[0].type for column in columns):
        cells = joined(columns).combine_chunks()
        if not is_text(cells):
            return _columns_of(cells.cast(pa.float64(), safe=False), [None] * len(columns))
        for mark in formats.MARKS:
            if (numbers := _cast(cells, mark, missing)) is not None:
                return _columns_of(numbers, _marks_shown(cells, len(columns), mark))
    half = len(columns) // 2
    return _plain(columns[:half], missing) + _plain(columns[half:], missing) if half else [None]


def _cast(cells: Any, mark: str, missing: Collection[str]) -> Any:
    """Arrow words an error for every bad cell, which is slow, so a few are tried first."""
    if mark == "comma":
        nulls, offsets, content = cells.buffers()
        buffers = [nulls, offsets, pa.py_buffer(bytes(content or b"").translate(_SWAP_MARKS))]
        cells = pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)

    def ready(text: Any, tidy: bool) -> Any:
        text = pc.ascii_trim_whitespace(text) if tidy else text
        return pc.if_else(_among(text, {"", *missing}), None, text) if tidy else text

    few = cells.take(np.arange(0, len(cells), len(cells) // 100 + 1))
    for tidy in (False, True):
        with suppress(pa.ArrowInvalid):
            ready(few, tidy).cast(pa.float64())
            numbers = ready(cells, tidy).cast(pa.float64())
            if not pc.any(pc.is_nan(numbers)).as_py():  # whether NaN is missing is a setting
                return numbers
    return None


def _marks_shown(cells: Any, count: int, mark: str) -> list[str | None]:
    """For each of `count` columns: `mark` if a cell proves it, None if none has it, else ""."""
    rows, sign = len(cells) // count, formats.MARKS[mark]
    sample = np.linspace(0, rows - 1, min(rows, SAMPLE_ROWS)).astype(np.intp)
    proven = np.zeros(count, dtype=bool)
    for some in np.split(sample, [2]):  # the first cells settle most columns
        unsure = np.flatnonzero(~proven)
        taken = cells.take((unsure[:, None] * rows + some).ravel()).fill_null("")
        proofs = _matching(taken, formats.not_thousands(mark))
        proven[unsure] = proofs.reshape(len(unsure), len(some)).any(axis=1)
    _, offsets, content = cells.buffers()
    ends = np.frombuffer(offsets, np.int32)[cells.offset :: rows][: count + 1].tolist()
    text = b"" if proven.all() else bytes(content or b"")
    return [
        mark if sure else "" if text.find(sign.encode(), *span) >= 0 else None
        for sure, span in zip(proven.tolist(), pairwise(ends), strict=True)
    ]


def _columns_of(cells: Any, marks: list[str | None]) -> list[Plain | None]:
    numbers = cells.to_numpy(zero_copy_only=False).reshape(len(marks), -1)
    missing = np.isnan(numbers)
    if max(np.fmax.reduce(numbers, None), -np.fmin.reduce(numbers, None)) > LARGEST:
        numbers = np.where(np.abs(numbers) > LARGEST, np.nan, numbers)
    return [None if m == "" else Plain(numbers[i], missing[i], m) for i, m in enumerate(marks)]


def distinct(columns: list[Any], missing: Collection[str]) -> list[Distinct]:
    encoded = [c.dictionary_encode(null_encoding="encode").combine_chunks() for c in columns]
    cells = pa.concat_arrays([column.dictionary for column in encoded])
    cells = pc.utf8_trim_whitespace(cells.fill_null(""))
    errors = _matching(cells, formats.SPREADSHEET_ERROR) & ("#N/A" in missing)
    is_missing = _among(cells, {"", *missing}) | errors
    dashes = {"", "-", ".", "–", "—"}
    missing_number = _among(pc.utf8_lower(cells), {*dashes, *map(str.lower, missing)}) | errors
    bare = pc.replace_substring_regex(cells, formats.CENSORED, "")
    bare, units = _without_units(pc.replace_substring_regex(bare, *formats.NEGATIVE))
    numbers = {mark: _numbers(bare, mark) for mark in formats.MARKS}
    below, censored, is_date = (
        _matching(cells, p) for p in ("^[<≤]", formats.CENSORED, formats.DATE)
    )
    ends = accumulate((len(column.dictionary) for column in encoded), initial=0)
    return [
        Distinct(
            column.indices.to_numpy(),
            cells[own],
            {mark: values[own] for mark, values in numbers.items()},
            *(
                values[own]
                for values in (units, below, censored, is_missing, missing_number, is_date)
            ),
        )
        for column, own in zip(encoded, (slice(*span) for span in pairwise(ends)), strict=True)
    ]


def _among(cells: Any, tokens: Collection[str]) -> Bools:
    return np.asarray(pc.is_in(cells, pa.array(list(tokens), pa.string())))


def _matching(cells: Any, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(cells, pattern))


def _without_units(cells: Any) -> tuple[Any, np.ndarray[Any, Any]]:
    """The bare numbers, and their units."""
    if not _matching(cells, formats.HAS_UNIT).any():
        return cells, np.full(len(cells), "")
    cells = pc.replace_substring_regex(cells, formats.CODE, "")
    cells = pc.replace_substring_regex(cells, *formats.ZERO)
    sign, prefix, number, suffix = pc.extract_regex(cells, formats.AROUND_A_NUMBER).flatten()
    units = pc.binary_join_element_wise(prefix, suffix, "").dictionary_encode()
    names = np.array([formats.plain_unit(unit) for unit in units.dictionary.to_pylist()])
    return pc.binary_join_element_wise(sign, number, ""), names[units.indices.to_numpy()]


def _numbers(cells: Any, decimal: str) -> Floats:
    matches = _matching(cells, f"^(?:{formats.number_pattern(decimal)})$")
    plain = pc.replace_substring_regex(cells.filter(matches), formats.GROUPERS[decimal], "")
    plain = pc.replace_substring(pc.replace_substring(plain, "−", "-"), ",", ".")
    numbers = np.full(len(cells), np.nan)
    numbers[matches] = plain.cast(pa.float64())
    return np.where(np.abs(numbers) <= LARGEST, numbers, np.nan)
