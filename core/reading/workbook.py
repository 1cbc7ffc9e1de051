"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections import Counter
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
from core.findings import Finding, Fix, InputError, named, quoted
from core.reading.delimited import HEAD_LINES, no_rows_from
from core.reading.grid import Grid
from core.reading.header import find_header
from core.reading.records import Record
from core.reading.source import Source, damaged, empty
from core.reading.spellings import is_amount
from core.reading.table import Layout, Table
from core.reading.tidy import table_of
from core.settings.reading import LayoutSettings

_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_workbook(source: Source, settings: LayoutSettings) -> Table:
    try:
        if source.data.startswith(b"PK"):
            _check_archive(source)
        with CalamineWorkbook.from_filelike(io.BytesIO(source.data)) as workbook:
            sheets = tuple(workbook.sheet_names)
            sheet, rows = _sheet_with_data(source, workbook, settings.sheet)
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError):
        raise damaged(source, "workbook or zip archive") from None

    first_line = settings.header_row or 1
    numbered = islice(enumerate(rows, start=1), first_line - 1, None)
    spelled = (Record(line, list(map(_spell, row))) for line, row in numbered)
    head = list(islice((row for row in spelled if any(row.cells)), HEAD_LINES))
    if not head:
        raise no_rows_from(source, first_line)
    header = find_header(head, settings.header_row, settings.missing_values)
    body = rows[header.first_data_line - 1 :]
    columns = [_column(cells) for cells in zip(*body, strict=True)]
    names = header.names + [""] * (len(columns) - len(header.names))
    grid = Grid(names, columns, header.first_data_line + np.arange(len(body)))
    layout = Layout("workbook", header_row=header.line, sheet=sheet, sheets=sheets)
    findings = header.findings
    if settings.sheet is None and sheet != sheets[0]:
        passed = named(sheets[: sheets.index(sheet)])
        message = f"The sheet {quoted(sheet)} is read. Skipped as hidden or as no table: {passed}."
        findings += (Finding("sheet_skipped", message, "If that is wrong, choose the sheet."),)
    return table_of(source, grid, layout, settings, findings)


def _check_archive(source: Source) -> None:
    """Refuse before the parser allocates: it makes room for every cell up to the farthest one."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        limits.check_unpacked(source.title, sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            with archive.open(name) as part:
                rows, columns = _extent(_DIMENSION.findall(part.read(4096)))
            if not 1 < rows * columns <= limits.CELLS.value:  # formatting alone can inflate it
                limits.check_table(source.title, *_extent(_FILLED_CELL.findall(archive.read(name))))


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    letters = max({column for column, _ in cells}, key=lambda c: (len(c), c), default=b"")
    columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in cells), default=0), columns


def _sheet_with_data(
    source: Source, workbook: CalamineWorkbook, wanted: str | None
) -> tuple[str, list[list[Any]]]:
    """The chosen sheet; or, up to the first that is plainly a table, the one with most data."""
    if wanted is not None:
        names = [_sheet_named(source, workbook.sheet_names, wanted)]
    else:
        sheets = sorted(
            workbook.sheets_metadata, key=lambda s: s.visible != SheetVisibleEnum.Visible
        )
        names = [sheet.name for sheet in sheets]
    seen = []
    for name in names:
        if rows := _cells_of(source, workbook, name):
            head = [list(map(_spell, row[:50])) for row in rows[:50]]
            seen.append((size := _rows_of_data(head), name, rows))
            if size > 20 or sum(sum(map(is_amount, row)) > 1 for row in head) > 1:
                break
    if not seen:
        raise empty(source)
    return max(seen, key=lambda sheet: (sheet[0], len(sheet[2])))[1:]


def _rows_of_data(rows: list[list[str]]) -> int:
    """Those with a number or with only categories. A cover sheet or a codebook has few."""
    seen = Counter(cell for row in rows for cell in row)
    filled = filter(None, ([cell for cell in row if cell] for row in rows))
    return sum(any(map(is_amount, row)) or all(seen[c] > 1 for c in row) for row in filled)


def _cells_of(source: Source, workbook: CalamineWorkbook, name: str) -> list[list[Any]]:
    """A sheet's rows. A cell merged down a column, as a label often is, fills each of its rows."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # OpenDocument
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), None
    if sheet.end is None:
        return []
    limits.check_table(source.title, sheet.end[0] + 1, sheet.end[1] + 1)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in merged or ():
        if left == right < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _sheet_named(source: Source, names: list[str], wanted: str) -> str:
    by_name = {str(number): name for number, name in enumerate(names, start=1)}
    by_name |= {name.strip().casefold(): name for name in names}
    if (name := by_name.get(wanted.strip().casefold())) is None:
        raise InputError(
            f"{source.title} has no sheet {quoted(wanted)}.",
            f"Its sheets: {named(names)}.",
            Fix("Use the first sheet with data", {"sheet": None}),
        )
    return name


def _column(cells: tuple[Any, ...]) -> Any:
    if all(type(cell) in (float, int) or cell == "" for cell in cells):
        return pa.chunked_array([[None if c == "" else float(c) for c in cells]], pa.float64())
    return pa.chunked_array([[_spell(cell) or None for cell in cells]], pa.string())


def _spell(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if not isinstance(cell, float):
        return str(cell).strip()
    text = repr(cell).removesuffix(".0")
    # A true number must not be taken for thousands, as the text 1.234 might be.
    return text + "0" if text[-4:-3] == "." else text
