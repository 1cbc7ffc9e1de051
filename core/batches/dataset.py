"""A table in one or more files, read a batch at a time under one plan."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from core.arrays import Ints
from core.batches.files import DataFile, Span, files_at
from core.batches.workers import Workers
from core.findings import InputError, UnreadableError, named
from core.reading.formats.delimited import Delimited
from core.reading.formats.parquet import typed_grid
from core.reading.grid import Grid
from core.reading.opened import OpenFile
from core.reading.plan import Format, ReadPlan
from core.reading.read import Rows
from core.reading.sniff.layout import without_notes
from core.reading.sniff.phases import bare_plan, layout_of
from core.reading.source import Source, as_utf8, damaged
from core.reading.table import Table
from core.settings.lines import among
from core.settings.reading import PlanSettings

BATCH_CELLS = 2**20


class Origin(NamedTuple):
    """As much of a file as `Rows` needs."""

    source: Source
    format: Format
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Batch:
    """All that a worker needs in order to read some lines."""

    file: DataFile
    span: Span
    layout: ReadPlan
    """Its own file's, whose header may be on another line than the first file's."""
    settings: PlanSettings
    lines_before: int
    """In earlier files."""
    every_row: bool
    is_last: bool

    def places(self, lines: Ints) -> Ints:
        """Where these lines are in the whole table."""
        return lines + self.lines_before

    def grids(self) -> Iterator[Grid]:
        """Its rows of data."""
        for grid in (
            self._parquet_grids() if self.layout.format == "Parquet" else self._text_grids()
        ):
            plan = self.layout
            if plan.header_row is not None and len(grid.lines):
                plan = without_notes(grid, plan, self.every_row or not self.is_last)
            skipped = among(grid.lines, plan.lines_skipped()) & ~among(
                grid.lines, self.settings.keep_lines
            )
            grid = grid.only(~(grid.blank | skipped | among(grid.lines, self.settings.skip_lines)))
            if len(grid.lines):
                yield grid

    def tables(self, plan: ReadPlan) -> Iterator[Table]:
        for grid in self.grids():
            yield Rows(Origin(self.file.source, plan.format), grid, plan).table(plan)

    def _text_grids(self) -> Iterator[Grid]:
        layout, source = self.layout, self.file.source
        for line, text in self.file.texts(self.span):
            if not text.isascii():
                text = as_utf8(Source(source.name, text), layout.encoding)[1]
            sheet = Delimited(
                source, text, str(layout.separator), bool(layout.multiline_cells), line
            )
            yield sheet.grid(max(line, (layout.header_row or 0) + 1), len(layout.columns))

    def _parquet_grids(self) -> Iterator[Grid]:
        rows, line = BATCH_CELLS // len(self.layout.columns) + 1, self.span.first_line
        with parquet.ParquetFile(self.file.path, buffer_size=2**16, pre_buffer=False) as file:
            try:
                for part in file.iter_batches(rows, [self.span.start], use_threads=False):
                    grid = typed_grid(pa.Table.from_batches([part]), line - 1)
                    yield replace(grid, lines=line + np.arange(len(part)))
                    line += len(part)
            except (pa.ArrowException, OSError):
                raise damaged(self.file.source, "Parquet file") from None


@dataclass(frozen=True)
class Dataset:
    name: str
    batches: list[Batch]

    @property
    def lines(self) -> int:
        return sum(batch.span.lines for batch in self.batches)

    @property
    def layout(self) -> ReadPlan:
        return self.batches[0].layout


def open_dataset(
    path: str | os.PathLike[str],
    settings: PlanSettings,
    workers: Workers,
    main: ReadPlan | None = None,
    every_row: bool = False,
) -> Dataset:
    """`main` and `every_row` are as for `sniff`."""
    files = files_at(path)
    refused = ["transpose", *(["skip_lines", "keep_lines"] if len(files) > 1 else [])]
    for name in filter(partial(getattr, settings), refused):
        raise needs_memory(name, "several files" if len(files) > 1 else "a table this large")
    settings = settings.changed(transpose=False)
    layouts = [_layout(file, settings, main) for file in files]
    for file, layout in zip(files, layouts, strict=True):
        if _headings(layout) != _headings(layouts[0]) or layout.format != layouts[0].format:
            raise InputError(
                f"{file.source.title} has the columns {named(_headings(layout))}, but "
                f"{files[0].source.title} has {named(_headings(layouts[0]))}.",
                "Give every file the same format and columns, or use a glob that leaves it out.",
            )
    batches, before = [], 0
    every_span = workers.map(DataFile.spans, files, "Counting lines")
    for file, layout, spans in zip(files, layouts, every_span, strict=True):
        batches += [
            Batch(file, s, layout, settings, before, every_row, s is spans[-1]) for s in spans
        ]
        before += sum(span.lines for span in spans)
    if not batches:
        raise InputError(f"{files[0].source.title} has no rows of data.", "Choose another file.")
    return Dataset(Path(path).name or str(path), batches)


def needs_memory(setting: str, what: str = "a table this large") -> InputError:
    return InputError(
        f"--{setting.replace('_', '-')} needs every row in memory at once, so it cannot be used on "
        f"{what}.",
        "Leave it out, or use it on one smaller file.",
    )


def _layout(file: DataFile, settings: PlanSettings, main: ReadPlan | None) -> ReadPlan:
    if file.is_parquet:
        try:
            empty = parquet.read_schema(file.path).empty_table()
        except (pa.ArrowException, OSError):
            raise damaged(file.source, "Parquet file") from None
        return bare_plan("Parquet", None, settings).headed(typed_grid(empty).headings or [])
    head = OpenFile(file.head(), settings.encoding)
    if head.format != "delimited text" or (head.encoding or "").startswith(("utf-16", "utf-32")):
        raise UnreadableError(
            f"{file.source.title} is {head.encoding if head.format == 'delimited text' else head.format}"
            ", and only CSV and Parquet files are read in batches.",
            "Save it as CSV (UTF-8) or as Parquet.",
        )
    return layout_of(head, settings, main)[0]


def _headings(layout: ReadPlan) -> list[str]:
    return [column.name for column in layout.columns]
