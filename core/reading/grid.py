"""Cells not yet typed, which every format is first read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from core import limits
from core.arrays import Ints
from core.findings import Fix, InputError, counted
from core.progress import tracked
from core.reading.records import Record
from core.reading.source import Source


@dataclass(frozen=True, eq=False)
class Rows:
    cells: pa.Table
    """Its columns are named by their places: 0, 1, 2 …"""
    lines: Ints
    short_lines: list[int] = field(default_factory=list)


@dataclass(eq=False)
class Grid:
    names: list[str]
    columns: list[Any]
    """Chunked Arrow arrays of text, or of numbers where the format knows. Empty cells are null."""
    lines: Ints
    short_lines: list[int] = field(default_factory=list)
    declared_text: frozenset[int] = frozenset()
    decimal: str | None = None
    """The mark that the columns of numbers were written with, if they were written."""

    @classmethod
    def of(cls, names: list[str], parts: list[Rows], decimal: str | None = None) -> "Grid":
        columns = pa.concat_tables(part.cells for part in parts).columns
        lines = np.concatenate([part.lines for part in parts])
        short_lines = [line for part in parts for line in part.short_lines]
        return cls(names, columns, lines, short_lines, decimal=decimal)


def is_text(cells: Any) -> bool:
    return bool(pa.types.is_string(cells.type))


def rows_of(
    source: Source, names: list[str], rows: Iterable[Record], separator: str, expected: int
) -> Rows:
    """Gather records that may be ragged. Short ones are padded; long ones are refused."""
    width = len(names)
    needed = max((i + 1 for i, name in enumerate(names) if name), default=width)
    chunks: list[list[Any]] = [[] for _ in names]
    lines: list[int] = []
    short_lines: list[int] = []
    size = 20_000 // width + 100
    for batch in tracked(_batches(iter(rows), size), expected // size + 1, "Reading rows"):
        for row in batch:
            if row.is_comment:
                del row.cells[1:]
            elif any(row.cells[width:]):
                raise _too_long(source, row, width, separator)
            if len(row.cells) < needed:
                short_lines.append(row.line)
            row.cells.extend([""] * (width - len(row.cells)))
        lines += [row.line for row in batch]
        limits.check_table(source.title, len(lines), width)
        transposed = zip(*(row.cells for row in batch), strict=False)
        for chunk, cells in zip(chunks, transposed, strict=False):
            chunk.append(pa.array([cell or None for cell in cells], pa.string()))
    columns = {str(i): pa.chunked_array(chunk, pa.string()) for i, chunk in enumerate(chunks)}
    return Rows(pa.table(columns), np.array(lines, dtype=np.intp), short_lines)


def _batches(rows: Iterator[Record], size: int) -> Iterator[list[Record]]:
    while batch := list(islice(rows, size)):
        yield batch


def _too_long(source: Source, row: Record, width: int, separator: str) -> InputError:
    problem = (
        f"{source.title}, line {row.line} has {counted(len(row.cells), 'cell')}, "
        f"and the table has {counted(width, 'column')}."
    )
    if separator == "tab" and sum(map(bool, row.cells)) == width:
        fix = Fix("Split on runs of white space", {"separator": "whitespace"})
        return InputError(problem, "Some cells are set off by more than one tab.", fix)
    if separator == "comma" and row.is_whole_numbers:
        remedy = "If some commas are within numbers, put semicolons between the cells."
        return InputError(problem, f"{remedy} Otherwise give each column a name.")
    return InputError(
        problem, f"Put quotes around cells that hold a {separator}, or set the separator."
    )
