"""The phases of sniffing, in order. Each writes into the plan, and leaves the user's choices be."""

from dataclasses import replace

import numpy as np

from core.reading.formats.delimited import Delimited
from core.reading.grid import Grid
from core.reading.labels import case_variants
from core.reading.opened import OpenFile
from core.reading.parse import Distinct
from core.reading.plan import Format, ReadPlan
from core.reading.read import Rows, grid_of
from core.reading.sniff.codes import missing_codes
from core.reading.sniff.columns import with_columns
from core.reading.sniff.dialect import guess_separator, has_stray_quotes
from core.reading.sniff.layout import line_naming, with_header, without_notes
from core.reading.sniff.summaries import summary_rows
from core.reading.table import Column, Table, folded
from core.settings.lines import among
from core.settings.reading import MISSING_VALUES, PlanSettings


def sniff(
    file: OpenFile, settings: PlanSettings, main: ReadPlan | None = None, every_row: bool = False
) -> Table:
    """The table under its guessed plan: what `read` gives for that plan, without a second parse.

    `main` is the plan of the table that this file goes with. With `every_row`, no row is dropped.
    """
    plan, grid = layout_of(file, settings, main)
    if every_row and main and not main.lines_skipped("units"):
        plan = replace(plan, skipped=tuple(s for s in plan.skipped if s.reason != "units"))
    if plan.header_row is not None and not plan.transposed and len(grid.lines):
        plan = without_notes(grid, plan, every_row)
    # A mean is still a mean once the user has left out one of its rows, so those are added up too.
    ragged = np.fromiter(grid.ragged, np.intp)
    unchosen = plan.skipping("chosen", ragged[among(ragged, settings.skip_lines)])
    rows = Rows(file, grid, unchosen)
    table = rows.table(with_columns(rows, unchosen, settings, main))
    if not every_row and plan.header_row is not None:
        plan = plan.skipping("summary", table.lines[summary_rows(table)])
    plan = plan.keeping(grid.lines[among(grid.lines, settings.keep_lines)])
    plan = plan.skipping("chosen", grid.lines[among(grid.lines, settings.skip_lines)])
    if plan.skipped != unchosen.skipped:
        rows = Rows(file, grid, plan)
        table = rows.table(with_columns(rows, plan, settings, main))
    plan = _with_values(rows, table, settings, main)
    return table if plan == table.plan else rows.table(plan)


def typed(rows: Rows, plan: ReadPlan, settings: PlanSettings, main: ReadPlan | None) -> Table:
    """The rows under the plan, once it says what each column holds."""
    table = rows.table(with_columns(rows, plan, settings, main))
    return rows.table(_with_values(rows, table, settings, main))


def bare_plan(kind: Format, encoding: str | None, settings: PlanSettings) -> ReadPlan:
    missing = MISSING_VALUES if settings.missing_values is None else settings.missing_values
    return ReadPlan(kind, encoding, missing_values=missing, censored=settings.censored)


def layout_of(
    file: OpenFile, settings: PlanSettings, main: ReadPlan | None
) -> tuple[ReadPlan, Grid]:
    plan = bare_plan(file.format, file.encoding, settings)
    if file.format == "workbook":
        from core.reading.sniff.sheet import choose_sheet

        sheet = file.workbook.sheet(settings.sheet or choose_sheet(file.workbook))
        plan = replace(plan, sheet=sheet.name)
    elif file.format == "delimited text":
        first = settings.header_row or 1
        separator = settings.separator or guess_separator(file.source, file.text, first)
        plan = replace(
            plan, separator=separator, multiline_cells=settings.multiline_cells is not False
        )

    if isinstance(cells := file.cells(plan), Grid):
        plan = replace(plan, transposed=bool(settings.transpose))
    else:
        if main and not settings.transpose and settings.header_row is None:
            settings = settings.changed(header_row=line_naming(main, cells.head(1)))
        plan = with_header(file.source, cells, plan, settings)
    grid = grid_of(cells, plan)
    is_guessed = settings.multiline_cells is None
    if is_guessed and isinstance(cells, Delimited) and has_stray_quotes(cells):
        return layout_of(file, settings.changed(multiline_cells=False), main)
    if grid.headings is not None:
        plan = plan.headed(grid.headings)
    return plan, grid


def _with_values(
    rows: Rows, table: Table, settings: PlanSettings, main: ReadPlan | None
) -> ReadPlan:
    """With the codes that mean "missing", and the labels that are one word in several cases."""
    columns = list(table.plan.columns)
    codes = missing_codes(table) if settings.missing_values is None else {}
    known = {folded(c.name): c.missing_codes for c in main.columns} if main else {}
    elsewhere = {code for its in known.values() for code in its}
    for column in table.columns:
        if column.kind == "number" and (elsewhere or column.place in codes):
            found = {*codes.get(column.place, ()), *known.get(folded(column.name), ())}
            found |= elsewhere.intersection(column.extremes)
            columns[column.place] = replace(column.plan, missing_codes=tuple(sorted(found)))
        elif column.kind == "text" and not settings.match_case and _mixes_cases(rows, column):
            columns[column.place] = replace(column.plan, merged=case_variants(column.labels))
    return replace(table.plan, columns=tuple(columns))


def _mixes_cases(rows: Rows, column: Column) -> bool:
    parsed = rows.parsed[column.place]
    if not isinstance(parsed, Distinct) or column.has_many_values:
        return False
    return len({cell.casefold() for cell in parsed.cells.to_pylist()}) < len(parsed.cells)
