"""Excel and OpenDocument workbooks."""

import io
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from core import limits
from core.findings import Finding, Fix, InputError, named, on_lines, quoted
from core.reading.formats.archive import ZIP
from core.reading.formats.xlsx import Formulas, check_extent, unseen_in
from core.reading.grid import HEAD_LINES, Declared, Grid, Record, text_column
from core.reading.source import Source, damaged
from core.settings.lines import ranges_of


class Formula(str):
    """The text of a formula that has no saved value."""


@dataclass(frozen=True, eq=False)
class Worksheet:
    name: str
    rows: list[list[Any]]
    hidden_lines: list[int]
    formula_lines: list[int]
    merged_lines: list[int]

    def head(self, first_line: int) -> list[Record]:
        numbered = enumerate(self.rows[first_line - 1 :], start=first_line)
        records = (Record(line, list(map(_spell, row))) for line, row in numbered)
        return list(islice((record for record in records if record.filled), HEAD_LINES))

    def grid(self, first_line: int, width: int) -> Grid:
        body = self.rows[first_line - 1 :]
        typed = [_column(cells) for cells in zip(*body, strict=True)]
        columns = [column for column, _ in typed]
        columns += [text_column([""] * len(body))] * (width - len(columns))
        declared = {place: kind for place, (_, kind) in enumerate(typed) if any(kind)}
        lines = first_line + np.arange(len(body))
        return Grid(columns, lines, None, declared, findings=tuple(self._findings(first_line)))

    def _findings(self, first_line: int) -> Iterator[Finding]:
        def in_table(lines: list[int]) -> list[int]:
            within = {line for line in lines if first_line <= line <= len(self.rows)}
            return sorted(line for line in within if any(c != "" for c in self.rows[line - 1]))

        if lines := in_table(self.formula_lines):
            message = f"Formulas have no saved value on {on_lines(lines)}."
            remedy = "Open the workbook in a spreadsheet program, recalculate it and save it."
            yield Finding("unsaved_formulas", message, remedy, serious=True)
        if lines := in_table(self.hidden_lines):
            message = f"Rows that are hidden in the sheet are read too: {on_lines(lines)}."
            fix = Fix("Leave out the hidden rows", {"skip_lines": ranges_of(lines)})
            yield Finding("hidden_rows", message, "Leave them out if they are not data.", fix)
        if lines := in_table(self.merged_lines):
            message = f"A merged cell's value is repeated in each of its rows: {on_lines(lines)}."
            yield Finding("merged_cells", message, "If that is wrong, unmerge the cells.")


class Workbook:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._parsed: dict[str, Worksheet] = {}
        if source.data.startswith(ZIP):
            check_extent(source)
        with self._parsing():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        about = self._book.sheets_metadata
        self.sheets = tuple(sheet.name for sheet in about)
        self.hidden = tuple(s.name for s in about if s.visible != SheetVisibleEnum.Visible)
        if not self.sheets:
            raise damaged(source, "workbook")

    def sheet(self, wanted: str | int) -> Worksheet:
        """By name, or by number from 1. Each sheet is parsed once."""
        by_name = {str(number): name for number, name in enumerate(self.sheets, start=1)}
        by_name |= {name.strip().casefold(): name for name in self.sheets}
        if (name := by_name.get(str(wanted).strip().casefold())) is None:
            raise InputError(
                f"{self._source.title} has no sheet {quoted(wanted)}.",
                f"Its sheets: {named(self.sheets)}.",
                Fix("Use the first sheet with data", {"sheet": None}),
            )
        if name not in self._parsed:
            with self._parsing():
                self._parsed[name] = self._parse(name)
        return self._parsed[name]

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except (CalamineError, OSError, RuntimeError):
            raise damaged(self._source, "workbook") from None

    def _parse(self, name: str) -> Worksheet:
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except MergedCellsNotSupported:  # OpenDocument
            sheet, merged = self._book.get_sheet_by_name(name, load_merged_cells=False), []
        zipped = self._source.data.startswith(ZIP)
        hidden, formulas = unseen_in(self._source, name) if zipped else ([], Formulas())
        corners = [sheet.end or (-1, -1), *formulas]
        height, width = (max(places) + 1 for places in zip(*corners, strict=True))
        limits.check_table(self._source.title, height, width)

        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False) if sheet.end else []
        rows += [[] for _ in range(height - len(rows))]
        for row in rows:
            row.extend([""] * (width - len(row)))
        for (top, left), text in formulas.items():
            rows[top][left] = Formula(text)
        filled = []
        for (top, left), (bottom, right) in merged:
            if left == right < width and top < height and rows[top][left] != "":
                for below in range(top + 1, min(bottom + 1, height)):
                    rows[below][left] = rows[top][left]
                    filled.append(below + 1)
        return Worksheet(name, rows, hidden, [top + 1 for top, _ in formulas], filled)


def _column(cells: tuple[Any, ...]) -> tuple[Any, Declared]:
    types = Counter(type(cell) for cell in cells if cell != "")
    if types.keys() <= {float, int}:
        numbers = [None if cell == "" else float(cell) for cell in cells]
        return pa.chunked_array([numbers], pa.float64()), Declared()
    if types.keys() == {timedelta}:
        seconds, _ = _column(tuple(cell if cell == "" else cell.total_seconds() for cell in cells))
        return seconds, Declared(unit="s")
    computed = 0 < types[Formula] >= types[str]
    fractions = any(type(cell) is float and not cell.is_integer() for cell in cells)
    declared = Declared("number" if computed else None, "point" if fractions else None)
    return text_column(map(_spell, cells)), declared


def _spell(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
