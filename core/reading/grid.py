"""Cells not yet typed, which every format is first read into."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Ints
from core.findings import Finding
from core.reading.plan import ColumnKind


class Record(NamedTuple):
    line: int
    cells: list[str]
    """Trimmed."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def is_whole_numbers(self) -> bool:
        return all(cell.removeprefix("-").isdigit() for cell in self.cells)

    @property
    def is_comment(self) -> bool:
        first = self.cells[0] if self.cells else ""
        return first.startswith("# ") or (first.startswith("#") and self.filled == 1)


class Declared(NamedTuple):
    """What a format itself says of a column. It is obeyed, and not guessed again."""

    kind: ColumnKind | None = None
    decimal: str | None = None
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[Any]
    """Chunked Arrow arrays of text, or of int64 or float64. Empty cells are null."""
    lines: Ints
    """Each row's line in the file, from 1."""
    headings: list[str] | None = None
    """For a format that names its columns itself."""
    declared: Mapping[int, Declared] = field(default_factory=dict)
    ragged: Mapping[int, Record] = field(default_factory=dict)
    """By line, the records that have too few cells, or too many to fit."""
    findings: tuple[Finding, ...] = ()
    """What the format has to report, such as hidden rows."""

    def only(self, rows: Bools) -> "Grid":
        count = int(np.count_nonzero(rows))
        if count == len(rows):
            return self
        first, mask = int(rows.argmax()), pa.array(rows)
        if rows[first : first + count].all():
            columns = [column[first : first + count] for column in self.columns]
        else:
            columns = [column.filter(mask) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows])

    def records(self, rows: Ints, most_cells: int = 50) -> list[Record]:
        columns = [texts(column, rows) for column in self.columns[:most_cells]]
        found = zip(self.lines[rows].tolist(), zip(*columns, strict=True), strict=True)
        return [Record(line, list(cells)) for line, cells in found]

    @cached_property
    def blank(self) -> Bools:
        """The rows with nothing in any cell."""
        blank = is_blank(self.columns[0]).copy()
        for column in self.columns[1:]:
            if not len(rows := np.flatnonzero(blank)):
                break
            blank[rows] = is_blank(column.take(rows))
        return blank

    def transposed(self, named: bool) -> "Grid":
        """If `named`, the first column gives the headings."""
        grid = self.only(~self.blank)
        rows, width = len(grid.lines), len(grid.columns) - named
        cells = joined([column.cast(pa.string()) for column in grid.columns]).combine_chunks()
        cells = cells.take(np.arange(rows * named, len(cells)).reshape(width, rows).T.ravel())
        columns = [pa.chunked_array([cells[i * width : (i + 1) * width]]) for i in range(rows)]
        names = texts(grid.columns[0], np.arange(rows)) if named else [""] * rows
        if self.headings:
            names, columns = [self.headings[0], *names], [text_column(self.headings[1:]), *columns]
        is_typed = self.declared or not all(map(is_text, self.columns))
        declared = dict.fromkeys(range(len(columns)) if is_typed else (), Declared(decimal="point"))
        return Grid(columns, np.arange(width) + 1 + named, names, declared, findings=self.findings)


class Sheet(Protocol):
    """Cells among which the table has still to be found: delimited text, or a worksheet."""

    def head(self, first_line: int) -> list[Record]:
        """The first records from that line on that are not blank: up to `HEAD_LINES`."""

    def grid(self, first_line: int, width: int) -> Grid:
        """All from that line on, in at least `width` columns."""


HEAD_LINES = 400


def text_column(cells: Iterable[str]) -> Any:
    return pa.chunked_array([[cell or None for cell in cells]], pa.string())


def is_text(cells: Any) -> bool:
    return bool(cells.type == pa.string())


def texts(cells: Any, rows: Ints) -> list[str]:
    """Some of a column's cells, trimmed."""
    taken = cells.take(rows).cast(pa.string()).to_pylist()
    return [(cell or "").strip().lstrip("\ufeff") for cell in taken]


def is_blank(cells: Any) -> Bools:
    return np.asarray(
        pc.utf8_is_space(cells).fill_null(True) if is_text(cells) else cells.is_null()
    )


def joined(columns: list[Any]) -> Any:
    """The columns one after another, so that one Arrow call serves them all."""
    chunks = [chunk for column in columns for chunk in column.chunks]
    return pa.chunked_array(chunks, columns[0].type)
