"""A table in one or more files, read a batch at a time under one plan."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from core.arrays import Ints
from core.batches import inspection
from core.batches.files import BATCH_CELLS, DataFile, Span, files_at
from core.batches.workers import Workers
from core.findings import Finding, Fix, InputError, named, on_lines
from core.reading.formats.delimited import Delimited
from core.reading.formats.parquet import typed_grid
from core.reading.grid import Grid, is_text
from core.reading.opened import OpenFile
from core.reading.plan import Format, ReadPlan
from core.reading.read import Rows
from core.reading.sniff.layout import without_notes
from core.reading.sniff.phases import bare_plan, layout_of
from core.reading.source import Source, as_utf8, damaged, empty
from core.reading.table import Table
from core.settings.lines import among, ranges_of
from core.settings.reading import PlanSettings

MOST_FOLDS = 20
"""Every batch gives moments for each fold, so many more would be as large as its rows."""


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

    def places(self, lines: Ints) -> Ints:
        """Where these lines are in the whole table."""
        return lines + self.lines_before

    def grids(self) -> Iterator[Grid]:
        """Its rows of data."""
        return (grid for grid, _ in self._data())

    def tables(self, plan: ReadPlan) -> Iterator[Table]:
        for grid, ends_file in self._data():
            table = self.table(grid, plan)
            if self.settings.missing_values is None:
                inspection.check_codes(table)
            if ends_file and not self.every_row:
                inspection.check_foot(table, self.settings)
            yield table

    def table(self, grid: Grid, plan: ReadPlan) -> Table:
        plan = replace(plan, skipped=())
        return Rows(Origin(self.file.source, plan.format), grid, plan).table(plan)

    def _data(self) -> Iterator[tuple[Grid, bool]]:
        """Each grid, and whether it ends a text file, where a footer may be."""
        is_parquet = self.layout.format == "Parquet"
        for grid, ends_file in self._parquet_grids() if is_parquet else self._text_grids():
            plan, lines = self.layout, grid.lines
            if not is_parquet and len(lines):
                plan = without_notes(grid, plan, self.every_row, ends_file)
                inspection.check_one_table(self.file.source, self.layout, plan)
            plan = plan.keeping(lines[among(lines, self.settings.keep_lines)])
            if len(notes := lines[among(lines, plan.lines_skipped("note"))]):
                grid = replace(grid, findings=(*grid.findings, _skipped(self.file.source, notes)))
            skipped = among(lines, plan.lines_skipped()) | among(lines, self.settings.skip_lines)
            if len((grid := grid.only(~(grid.blank | skipped))).lines):
                yield grid, ends_file

    def _text_grids(self) -> Iterator[tuple[Grid, bool]]:
        layout, source = self.layout, self.file.source
        separator, multiline = str(layout.separator), bool(layout.multiline_cells)
        for text, line, _, ends_file in self.file.texts(self.span):
            if not text.isascii() or b"\0" in text:
                text = as_utf8(Source(source.name, text), layout.encoding)[1]
            sheet = Delimited(source, text, separator, multiline, line)
            grid = sheet.grid(max(line, (layout.header_row or 0) + 1), len(layout.columns))
            if self.settings.multiline_cells is None:
                inspection.check_quotes(sheet)
            yield grid, ends_file

    def _parquet_grids(self) -> Iterator[tuple[Grid, bool]]:
        rows, line = BATCH_CELLS // len(self.layout.columns) + 1, self.span.first_line
        groups = range(self.span.start, self.span.end or 0)
        with self.file.parquet_file() as file:
            try:
                for part in file.iter_batches(rows, groups, use_threads=False):
                    part.validate(full=True)
                    grid = typed_grid(pa.Table.from_batches([part]), line - 1)
                    yield replace(grid, lines=line + np.arange(len(part))), False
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
    first = _layout(files[0], settings, main)
    batches, before = [], 0
    survey = partial(DataFile.survey, encoding=settings.encoding)
    for file, found in zip(files, workers.map(survey, files, "Counting lines"), strict=True):
        its_settings = settings.changed(encoding=found.encoding)
        layout = _layout(file, its_settings, main if file is files[0] else main or first)
        if every_row and main and not main.lines_skipped("units"):
            layout = replace(
                layout, skipped=tuple(s for s in layout.skipped if s.reason != "units")
            )
        if file is files[0]:
            first = layout
        _check_alike(file, layout, files[0], first)
        batches += [Batch(file, span, layout, settings, before, every_row) for span in found.spans]
        before += sum(span.lines for span in found.spans)
    if not before:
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
        if not (headings := _no_rows(file).headings):
            raise empty(file.source)
        return bare_plan("Parquet", None, settings).headed(headings)
    head = OpenFile(file.head(), settings.encoding)
    if head.format != "delimited text" or (head.encoding or "").startswith(("utf-16", "utf-32")):
        raise file.not_for_batches()
    return layout_of(head, settings, main)[0]


def _no_rows(file: DataFile) -> Grid:
    with file.parquet_file() as opened:
        return typed_grid(opened.schema_arrow.empty_table())


def _check_alike(file: DataFile, layout: ReadPlan, other: DataFile, others: ReadPlan) -> None:
    names, expected = ([column.name for column in plan.columns] for plan in (layout, others))
    title, other_title = file.source.title, other.source.title
    if layout.format != others.format:
        problem = f"{title} is {layout.format}, but {other_title} is {others.format}."
    elif names != expected:
        problem = (
            f"{title} has the columns {named(names)}, but {other_title} has {named(expected)}."
        )
    elif layout.format == "Parquet" and (unlike := _unlike_types(file, other, names)):
        problem = f"{title} and {other_title} store {named(unlike)} as different types."
    else:
        return
    remedy = "Give every file the same format and columns, or use a glob that leaves it out."
    raise InputError(problem, remedy)


def _unlike_types(file: DataFile, other: DataFile, names: list[str]) -> list[str]:
    columns = zip(names, _no_rows(file).columns, _no_rows(other).columns, strict=True)
    return [name for name, its, others in columns if is_text(its) != is_text(others)]


def _skipped(source: Source, lines: Ints) -> Finding:
    return Finding(
        "lines_skipped",
        f"Skipped in {source.title}, as a note or a repeated header: {on_lines(lines)}.",
        "If that is data, put it back.",
        Fix("Put it back", {"keep_lines": ranges_of(lines)}),
    )
