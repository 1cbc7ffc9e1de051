"""Decide, over all its rows, what kind each column is and how its numbers are written."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import LARGEST, Floats
from core.findings import Finding, Fix, InputError, quoted
from core.reading.grid import Grid, is_text
from core.reading.source import Source
from core.reading.spelled import Spelled, if_labels
from core.reading.table import Column, Layout
from core.reading.threads import in_threads
from core.reading.vocabulary import Vocabulary, joined
from core.settings.reading import LayoutSettings

T = TypeVar("T")
BATCH_CELLS = 200_000


def type_columns(
    source: Source, grid: Grid, layout: Layout, settings: LayoutSettings
) -> tuple[list[Column], tuple[Finding, ...]]:
    written = [i for i, cells in enumerate(grid.columns) if is_text(cells)]
    typed = sorted(set(range(len(grid.columns))) - set(written))
    columns = _in_batches(_typed_columns, grid, typed, settings)
    marks = {column.decimal for column in columns.values()}
    plain = {}
    may_be_european = layout.separator == "semicolon" and "point" not in {settings.decimal, *marks}
    if "comma" not in {settings.decimal, *marks} and not may_be_european:
        plain = _in_batches(_plain_columns, grid, written, settings)
    spelled = _in_batches(_spelled_columns, grid, [i for i in written if i not in plain], settings)
    marks |= {column.shown_mark for column in spelled.values()}
    if "comma" in marks:  # in such a file 1.234 may mean 1234, so no column is plain after all
        spelled |= _in_batches(_spelled_columns, grid, list(plain), settings)
        plain = {}
    columns |= plain
    marks |= {column.decimal for column in plain.values()}

    findings = []
    for i, spelling in spelled.items():
        name, mark = grid.names[i], settings.decimal or spelling.shown_mark
        if mark is None and (example := spelling.ambiguous_cell):
            clues = marks - {None}
            if may_be_european and not clues and "." in example and spelling.passes_a_thousand:
                clues = {"comma"}
            mark = _guess_mark(source, name, example, clues, layout)
            if ("," if mark == "point" else ".") in example:
                findings.append(_read_as_thousands(name, example, mark))
        columns[i] = spelling.column(name, grid.columns[i], mark, settings.missing_numbers)
    for i in grid.declared_text:
        columns[i] = replace(columns[i], kind="text", text=grid.columns[i])
    return [columns[i] for i in range(len(columns))], tuple(findings)


def _in_batches(
    convert: Callable[[Grid, list[int], LayoutSettings], dict[int, T]],
    grid: Grid,
    places: list[int],
    settings: LayoutSettings,
) -> dict[int, T]:
    """Short columns go together, to save calls; long ones go apart, to use every core."""
    size = BATCH_CELLS // len(grid.columns[0]) + 1
    batches = [places[start : start + size] for start in range(0, len(places), size)]
    parts = in_threads(lambda batch: convert(grid, batch, settings), batches)
    return dict(item for part in parts for item in part.items())


def _typed_columns(grid: Grid, batch: list[int], settings: LayoutSettings) -> dict[int, Column]:
    """Columns that the format or the parser has already made numbers of."""
    cells = [grid.columns[i] for i in batch]
    floats = [c if pa.types.is_float64(c.type) else c.cast(pa.float64(), safe=False) for c in cells]
    return _number_columns(grid, batch, joined(floats).to_numpy(), grid.decimal, settings)


def _plain_columns(grid: Grid, batch: list[int], settings: LayoutSettings) -> dict[int, Column]:
    """Those of the columns that hold only numbers as programs write them, and missing values."""
    text = joined([grid.columns[i] for i in batch])
    numbers = _cast(text)
    if numbers is None and len(batch) > 1:
        left, right = batch[: len(batch) // 2], batch[len(batch) // 2 :]
        return _plain_columns(grid, left, settings) | _plain_columns(grid, right, settings)
    if numbers is None and _cast(_without_missing(text[:20], settings)) is not None:
        numbers = _cast(_without_missing(text, settings))
    return {} if numbers is None else _number_columns(grid, batch, numbers, "point", settings)


def _without_missing(text: Any, settings: LayoutSettings) -> Any:
    text = pc.ascii_trim_whitespace(text)
    return pc.if_else(pc.is_in(text, pa.array(settings.missing_values, pa.string())), None, text)


def _cast(text: Any) -> Floats | None:
    with suppress(pa.ArrowInvalid):
        text[:20].cast(pa.float64())  # Arrow words an error for every bad cell, so try a few first
        numbers: Floats = text.cast(pa.float64()).to_numpy()
        if np.count_nonzero(np.isfinite(numbers)) + text.null_count == len(numbers):
            return numbers
    return None


def _number_columns(
    grid: Grid, batch: list[int], numbers: Floats, mark: str | None, settings: LayoutSettings
) -> dict[int, Column]:
    numbers = numbers.reshape(len(batch), -1)
    missing = np.isnan(numbers)
    if settings.missing_numbers:
        missing |= np.isin(numbers, settings.missing_numbers)
        numbers = np.where(missing, np.nan, numbers)
    has_strays = np.fmax(np.fmax.reduce(numbers, 1), -np.fmin.reduce(numbers, 1)) > LARGEST
    if has_strays.any():
        numbers = np.where(np.abs(numbers) > LARGEST, np.nan, numbers)
    has_fractions = np.asarray((np.floor(numbers[:, :1000]) < numbers[:, :1000]).any(axis=1))
    columns = {}
    for row, i in enumerate(batch):
        cells, text = grid.columns[i], None
        if has_strays[row] or pa.types.is_integer(cells.type):
            text = cells.cast(pa.string())
        elif is_text(cells):
            text = if_labels(cells, numbers[row])
        shown = mark if has_fractions[row] else None
        columns[i] = Column(grid.names[i], "number", numbers[row], missing[row], text, shown)
    return columns


def _spelled_columns(grid: Grid, batch: list[int], settings: LayoutSettings) -> dict[int, Spelled]:
    words = Vocabulary([grid.columns[i] for i in batch], settings.missing_values)
    return {i: Spelled(words, codes) for i, codes in zip(batch, words.codes, strict=True)}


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
