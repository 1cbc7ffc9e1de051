"""Decide, over all its rows, what kind each column is and how its numbers are written."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.arrays import LARGEST, Floats, Ints
from core.findings import Finding, Fix, InputError, quoted
from core.progress import tracked
from core.reading.source import Source
from core.reading.table import Column, ColumnKind, Layout
from core.reading.vocabulary import Vocabulary, joined
from core.settings.reading import LayoutSettings

BATCH_CELLS = 200_000
MOSTLY = 0.8
"""The share of filled cells that makes a column one of numbers, or of dates."""


def type_columns(
    source: Source,
    names: list[str],
    cells: list[Any],
    declared_text: frozenset[int],
    layout: Layout,
    settings: LayoutSettings,
) -> tuple[list[Column], tuple[Finding, ...]]:
    typed = [i for i, column in enumerate(cells) if not pa.types.is_string(column.type)]
    numbers = {i: np.asarray(cells[i].cast(pa.float64(), safe=False)) for i in typed}
    written = [i for i in range(len(cells)) if i not in numbers]
    plain = {} if settings.decimal == "comma" else _plain_columns(cells, written, settings)
    spelled = _spelled_columns(cells, [i for i in written if i not in plain], settings)
    if any(column.shown_mark == "comma" for column in spelled.values()):
        # In such a file 1.234 may mean 1234, so no column is plain until its cells say so.
        spelled |= _spelled_columns(cells, list(plain), settings)
        plain = {}

    sentinels = _sentinels(settings)
    columns = {
        i: _number_column(names[i], values, cells[i], sentinels)
        for i, values in (numbers | plain).items()
    }
    marks = {column.shown_mark for column in spelled.values()} | {columns[i].decimal for i in plain}
    findings = []
    for i, spelling in spelled.items():
        mark = settings.decimal or spelling.shown_mark
        if mark is None and (example := spelling.ambiguous_cell) and i not in declared_text:
            mark = _guess_mark(source, names[i], example, marks - {None}, layout)
            if ("," if mark == "point" else ".") in example:
                findings.append(_read_as_thousands(names[i], example, mark))
        columns[i] = spelling.column(names[i], cells[i], mark, sentinels)
    for i in declared_text:
        columns[i] = replace(columns[i], kind="text", text=cells[i])
    return [columns[i] for i in range(len(cells))], tuple(findings)


def _batches(cells: list[Any], places: list[int]) -> Iterator[list[int]]:
    size = BATCH_CELLS // len(cells[0]) + 1
    return (places[start : start + size] for start in range(0, len(places), size))


def _plain_columns(
    cells: list[Any], places: list[int], settings: LayoutSettings
) -> dict[int, Floats]:
    """The columns that hold only numbers as programs write them, and missing values."""
    tokens = pa.array(settings.missing_values, pa.string())

    def convert(batch: list[int]) -> dict[int, Floats]:
        text = joined([cells[i] for i in batch])
        numbers = _cast(text)
        if numbers is None and len(batch) > 1:
            return convert(batch[: len(batch) // 2]) | convert(batch[len(batch) // 2 :])
        if numbers is None:
            text = pc.ascii_trim_whitespace(text)
            numbers = _cast(pc.if_else(pc.is_in(text, tokens), None, text))
        return (
            {} if numbers is None else dict(zip(batch, np.split(numbers, len(batch)), strict=True))
        )

    batches = list(_batches(cells, places))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        converted = tracked(pool.map(convert, batches), len(batches), "Reading numbers")
        return {i: numbers for batch in converted for i, numbers in batch.items()}


def _cast(text: Any) -> Floats | None:
    with suppress(pa.ArrowInvalid):
        text[:20].cast(pa.float64())  # Arrow words an error for every bad cell, so try a few first
        numbers: Floats = text.cast(pa.float64()).to_numpy()
        if np.count_nonzero(np.abs(numbers) <= LARGEST) + text.null_count == len(numbers):
            return numbers
    return None


def _sentinels(settings: LayoutSettings) -> list[float]:
    """Missing values that are numbers, so that -200 also matches -200.0."""
    sentinels = []
    for token in settings.missing_values:
        with suppress(ValueError):
            sentinels.append(float(token.replace(",", ".")))
    return [value for value in sentinels if not np.isnan(value)]


def _number_column(name: str, numbers: Floats, cells: Any, sentinels: list[float]) -> Column:
    missing = np.isnan(numbers)
    if sentinels:
        missing |= np.isin(numbers, sentinels)
    usable = np.abs(numbers) <= LARGEST
    strays = not (usable | missing).all()
    if sentinels or strays:
        numbers = np.where(usable & ~missing, numbers, np.nan)
    first = numbers[:1000]
    mark = "point" if (first % 1 > 0).any() else None
    if pa.types.is_string(cells.type):
        return Column(name, "number", numbers, missing, _if_labels(cells, numbers), mark)
    text = cells.cast(pa.string()) if strays or pa.types.is_integer(cells.type) else None
    return Column(name, "number", numbers, missing, text, mark)


def _if_labels(cells: Any, numbers: Floats) -> Any:
    """The cells, if their values are few enough that their spelling might be needed as labels."""
    first = numbers[:2000]
    return cells if len(numbers) < 2000 or len(np.unique(first)) <= limits.CLASSES.value else None


@dataclass(frozen=True, eq=False)
class _Spelled:
    """A column whose cells need a closer look: words, dates, or numbers as people write them."""

    vocabulary: Vocabulary
    codes: Ints

    def _count(self, where: Any) -> int:
        return int(np.count_nonzero(where[self.codes]))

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
        rows = np.flatnonzero(words.is_ambiguous[self.codes])
        if not len(rows):
            return None
        is_numbers = self._mostly(self._count(words.is_number["point"]), words.missing_number)
        return str(words.cells[int(self.codes[rows[0]])]) if is_numbers else None

    def _mostly(self, count: int, missing: Any) -> bool:
        return count > 0 and count >= MOSTLY * (len(self.codes) - self._count(missing))

    def column(self, name: str, cells: Any, mark: str | None, sentinels: list[float]) -> Column:
        words, codes = self.vocabulary, self.codes
        numbers = words.values[mark or "point"][codes]
        units = words.units[codes]
        if units.any():  # the sign that most cells have; a number with another sign is a stray
            numbers[(units > 0) & (units != np.bincount(units).argmax())] = np.nan
        is_numbers = self._mostly(int(np.count_nonzero(~np.isnan(numbers))), words.missing_number)
        if is_numbers or self._count(words.missing) == len(codes):
            missing = words.missing_number[codes] | np.isin(numbers, sentinels)
            numbers[missing] = np.nan
            text = cells if (np.isnan(numbers) & ~missing).any() else _if_labels(cells, numbers)
            return Column(name, "number", numbers, missing, text, mark)
        is_dates = self._mostly(self._count(words.is_date), words.missing)
        kind: ColumnKind = "date" if is_dates else "text"
        return Column(name, kind, numbers, words.missing[codes], cells)


def _spelled_columns(
    cells: list[Any], places: list[int], settings: LayoutSettings
) -> dict[int, _Spelled]:
    def spell(batch: list[int]) -> dict[int, _Spelled]:
        words = Vocabulary([cells[i] for i in batch], settings.missing_values)
        return {i: _Spelled(words, codes) for i, codes in zip(batch, words.codes, strict=True)}

    batches = list(_batches(cells, places))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        spelled = tracked(pool.map(spell, batches), len(batches), "Reading text")
        return {i: column for batch in spelled for i, column in batch.items()}


def _guess_mark(
    source: Source, name: str, example: str, marks: set[str | None], layout: Layout
) -> str:
    """The mark of a column whose cells are all like 1,234 or 1.234, from the rest of the file."""
    if len(marks) == 1:
        return str(next(iter(marks)))
    if "." in example or layout.separator == "comma":
        return "point"
    if layout.separator == "semicolon":
        return "comma"
    raise InputError(
        f"In {source.title}, column {quoted(name)}, the comma in {quoted(example)} could be a "
        "decimal mark or a thousands separator.",
        "Set the decimal mark: comma for the first reading, point for the second.",
        Fix("It is a decimal comma", {"decimal": "comma"}),
    )


def _read_as_thousands(name: str, example: str, mark: str) -> Finding:
    other = "comma" if mark == "point" else "point"
    return Finding(
        "thousands_assumed",
        f"In column {quoted(name)}, the {other} in {quoted(example)} is read as a thousands "
        "separator.",
        f"If it is a decimal mark, set the decimal mark to {other}.",
        Fix(f"It is a decimal {other}", {"decimal": other}),
    )
