"""Make a table of a file as a plan says. Nothing is guessed here."""

from typing import Protocol

import numpy as np

from core import limits
from core.findings import Finding, Fix, InputError, counted, on_lines
from core.reading.grid import Grid, Record, Sheet, is_blank
from core.reading.number_formats import numbers_among
from core.reading.opened import OpenFile
from core.reading.parse import Distinct, Parsed, Plain, distinct, parse
from core.reading.plan import ColumnPlan, Format, ReadPlan
from core.reading.source import Source, empty
from core.reading.table import Column, Table
from core.settings.lines import among


def read(file: OpenFile, plan: ReadPlan) -> Table:
    return Rows(file, grid_of(file.cells(plan), plan), plan).table(plan)


def grid_of(cells: Sheet | Grid, plan: ReadPlan) -> Grid:
    """All that lies under the header."""
    if isinstance(cells, Grid):
        return cells.transposed(named=True) if plan.transposed else cells
    if not plan.transposed:
        return cells.grid((plan.header_row or 0) + 1, len(plan.columns))
    first = plan.header_row or 1
    width = max((len(row.cells) for row in cells.head(first)), default=1)
    return cells.grid(first, width).transposed(named=bool(plan.header_row))


class Origin(Protocol):
    @property
    def source(self) -> Source: ...
    @property
    def format(self) -> Format: ...
    @property
    def sheets(self) -> tuple[str, ...]: ...


class Rows:
    """The rows of a grid that a plan keeps, parsed once however often they are typed."""

    def __init__(self, file: Origin, grid: Grid, plan: ReadPlan) -> None:
        self.file, self.whole = file, grid
        if not grid.columns or not len(grid.lines):
            raise empty(file.source)
        limits.check_table(file.source.title, 1, len(grid.columns))
        self.grid = grid.only(~(grid.blank | among(grid.lines, plan.lines_skipped())))
        if not len(self.grid.lines):
            chosen = plan.lines_skipped("chosen")
            undo = [Fix("Put the lines back", {"skip_lines": ()})] if chosen else []
            raise InputError(empty(file.source).problem, "Check how it is read.", *undo)
        self._findings = grid.findings + self._ragged_rows(plan)
        self.parsed = parse(self.grid.columns, plan.missing_values)
        self.is_empty = [
            isinstance(parsed, Plain) and bool(parsed.missing[0] and is_blank(cells).all())
            for parsed, cells in zip(self.parsed, self.grid.columns, strict=True)
        ]

    def table(self, plan: ReadPlan) -> Table:
        if len(plan.columns) != len(self.parsed) or plan.format != self.file.format:
            raise InputError(f"The plan does not fit the columns of {self.file.source.title}.")
        codes = numbers_among(plan.missing_values)
        columns = [self._column(i, plan, codes) for i in range(len(plan.columns))]
        return Table(
            self.file.source.name,
            tuple(column for column in columns if not self.is_empty[column.place]),
            self.grid.lines,
            plan,
            self._findings,
            tuple(column for column in columns if self.is_empty[column.place] and column.name),
            sheets=self.file.sheets,
            grid=self.whole,
        )

    def _column(self, place: int, plan: ReadPlan, codes: tuple[float, ...]) -> Column:
        column, cells = plan.columns[place], self.grid.columns[place]
        parsed: Parsed = self.parsed[place]
        if isinstance(parsed, Plain) and parsed.decimal not in (None, column.decimal):
            (parsed,) = distinct([cells], plan.missing_values)
        if isinstance(parsed, Distinct):
            parsed = _typed(parsed, column, plan.censored)
        numbers, missing = parsed.numbers, is_blank(cells) if column.literal else parsed.missing
        if (codes := codes + column.missing_codes) and not column.literal:
            missing = missing | np.isin(numbers, codes)
            numbers = np.where(missing, np.nan, numbers)
        return Column(column, place, numbers, missing, cells)

    def _ragged_rows(self, plan: ReadPlan) -> tuple[Finding, ...]:
        """Short rows are padded, if it is known which cells they lack. Long ones are refused."""
        title, width = self.file.source.title, len(self.grid.columns)
        needed = max((i + 1 for i, c in enumerate(plan.columns) if c.heading != ""), default=width)
        lines = np.intersect1d(list(self.grid.ragged), self.grid.lines) if self.grid.ragged else ()
        rows = [self.grid.ragged[line] for line in map(int, lines)]
        if long := next((row for row in rows if len(row.cells) > width), None):
            raise _too_long(title, long, width, plan.separator)
        if not (short := [row.line for row in rows if len(row.cells) < needed]):
            return ()
        problem = f"{title} has fewer cells than columns on {on_lines(short)}"
        if plan.separator == "whitespace":
            problem += ". With spaces between cells, there is no telling which are missing."
            fix = Fix("Leave them out", {"skip_lines": short})
            raise InputError(problem, "Write NA in each gap.", fix)
        message = f"{problem}. The cells at the end are read as missing."
        return (Finding("short_rows", message, "Check that no separator was lost on those lines."),)


def _typed(cells: Distinct, column: ColumnPlan, censored: str | None) -> Plain:
    numbers = cells.numbers[column.decimal or "point"]
    in_its_unit = cells.units == column.unit
    in_its_unit |= (cells.units == "") & ((numbers == 0) | column.unit_optional)
    numbers, missing = np.where(in_its_unit, numbers, np.nan), cells.missing
    if column.kind == "number":
        missing = cells.missing_number | (cells.censored & (censored == "missing"))
    if censored == "half":
        numbers[cells.below] /= 2
    numbers[missing | (cells.censored & (censored is None))] = np.nan
    return Plain(numbers[cells.codes], missing[cells.codes], column.decimal)


def _too_long(title: str, row: Record, width: int, separator: str | None) -> InputError:
    problem = (
        f"{title}, line {row.line} has {counted(len(row.cells), 'cell')}, "
        f"and the table has {counted(width, 'column')}."
    )
    skip = Fix("Leave that line out", {"skip_lines": [row.line]})
    if separator == "tab" and row.filled == width:
        split = Fix("Split on runs of white space", {"separator": "whitespace"})
        return InputError(problem, "Some cells are set off by more than one tab.", split, skip)
    if separator == "comma" and row.is_whole_numbers:
        remedy = "If some commas are within numbers, put semicolons between the cells."
        return InputError(problem, f"{remedy} Otherwise give each column a name.")
    remedy = f"Put quotes around cells that hold the separator ({separator}), or choose another."
    return InputError(problem, remedy, skip)
