"""The ways to open a table: by itself, beside another, or under a stored plan."""

from dataclasses import replace
from typing import Any

from core.findings import Finding, InputError, counted
from core.reading.formats.assignment import read_assignment
from core.reading.opened import OpenFile
from core.reading.plan import ReadPlan
from core.reading.source import Source
from core.reading.table import Table, folded
from core.settings.reading import PlanSettings

_SHARED = (
    *("decimal", "missing_values", "censored", "match_case"),
    *("column_kinds", "column_decimals", "column_units"),
)
"""The settings that say what cells mean, and so hold for a test or prediction file too."""


def meanings_in(settings: PlanSettings) -> PlanSettings:
    return PlanSettings(**{name: getattr(settings, name) for name in _SHARED})


def open_table(source: Source, settings: PlanSettings) -> Table:
    return _sniffed(OpenFile(source, settings.encoding), settings)


def open_planned(source: Source, plan: ReadPlan, settings: PlanSettings) -> Table:
    file = OpenFile(source, plan.encoding)
    if file.format == "assignment":
        return _sniffed(file, settings)
    from core.reading.read import read

    return _noted(read(file, plan), settings)


def open_like(
    source: Source, main: ReadPlan, settings: PlanSettings, every_row: bool, **layout: Any
) -> Table:
    """A test or prediction file, whose cells mean what `main`'s do, in its own `layout`."""
    legacy = "cp1252" if (main.encoding or "utf").startswith("utf") else str(main.encoding)
    shared = meanings_in(settings).changed(**{"transpose": False} | layout)
    file = OpenFile(source, shared.encoding, legacy)
    if main.transposed and "transpose" not in layout:
        table = _sniffed(file, shared.changed(transpose=True), main, every_row)
        shown = {folded(column.name) for column in table.columns}
        if sum(folded(column.name) in shown for column in main.columns) > 1:
            return table
    table = _sniffed(file, shared, main, every_row)
    known = sum(bool(column.name) for column in main.columns)
    if table.plan.header_row == main.header_row == 0 and len(table.columns) != known:
        message = (
            f"{table.title} has {counted(len(table.columns), 'column')} and the training table has "
            f"{known}. Neither has a header, so they are matched by position."
        )
        finding = Finding("matched_by_position", message, "Give both files a header to be sure.")
        return replace(table, findings=(*table.findings, finding))
    return table


def _sniffed(
    file: OpenFile, settings: PlanSettings, main: ReadPlan | None = None, every_row: bool = False
) -> Table:
    if file.format == "assignment":
        return read_assignment(file.source, file.text).table(file.encoding, settings)
    from core.reading.sniff.phases import sniff

    return _noted(sniff(file, settings, main, every_row), settings)


def _noted(table: Table, settings: PlanSettings) -> Table:
    from core.reading.notes import findings_of

    return replace(table, findings=findings_of(table, settings) + table.findings)


def sheets_of(source: Source) -> tuple[str, ...]:
    """A workbook's sheets, whether or not they can be read."""
    try:
        return OpenFile(source).sheets if source.data.startswith((b"PK", b"\xd0\xcf")) else ()
    except InputError:
        return ()


def parameters_in(source: Source) -> dict[str, object] | None:
    """The settings in an assignment's parameter file; None for a file that may hold data."""
    try:
        file = OpenFile(source) if len(source.data) <= 10_000 else None
    except InputError:  # which is said when it is read as data
        return None
    if file is None or file.format != "assignment":
        return None
    assignment = read_assignment(source, file.text)
    return None if assignment.samples else assignment.parameters or None
