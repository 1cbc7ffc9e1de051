"""Read a test or prediction file in the light of the table that it goes with."""

from dataclasses import replace

import numpy as np

from core.findings import Finding, InputError, counted, quoted
from core.reading.files import read
from core.reading.source import Source
from core.reading.table import Column, Table
from core.settings.reading import LayoutSettings


def read_companion(source: Source, main: Table, settings: LayoutSettings) -> Table:
    """It finds its own layout. Where 1.250 could mean two things, it means what `main` does."""
    shared = LayoutSettings(decimal=settings.decimal, missing_values=settings.missing_values)
    table = read(source, shared)
    saved_alike = table.layout.separator == main.layout.separator or len(table.columns) == 1
    marks_differ = len(main.decimal_marks) == 1 and {*table.decimal_marks} - {*main.decimal_marks}
    if saved_alike and marks_differ:
        like_main = read(source, shared.changed(decimal=main.decimal_marks[0]))
        table = like_main if _unread(like_main) == _unread(table) else table
    if table.layout.header_row == main.layout.header_row == 0:
        return _named_by_place(table, main)
    return table


def require_one_unit(name: str, main: Table, other: Table) -> None:
    """Refuse a column of numbers that the two files may give on different scales."""
    first, second = sorted((main.column(name), other.column(name)), key=lambda c: c.unit)
    if first.unit == second.unit:
        return
    may_be_fractions = 0 < max(map(abs, first.extremes)) <= 2
    if first.unit or (second.unit == "%" and may_be_fractions):
        here, there = (_example(table, name) for table in (main, other))
        raise InputError(
            f"Column {quoted(name)} has {here} and {there}, which may not be on one scale.",
            "Write it in the same unit in both files.",
        )


def _example(table: Table, name: str) -> str:
    column = table.column(name)
    number = column.numbers[np.isnan(column.numbers).argmin()]
    return f"{number:g} {column.unit}".strip() + f" in {table.title}"


def _unread(table: Table) -> int:
    return sum(int(column.strays.sum()) for column in table.columns)


def _named_by_place(table: Table, main: Table) -> Table:
    """With no names to go by, a column that is empty here must still hold its place."""
    if len(table.columns) == len(main.columns):
        return table
    names = dict(zip(main.layout.places, (column.name for column in main.columns), strict=True))
    found = dict(zip(table.layout.places, table.columns, strict=True))
    nothing = np.full(table.rows, np.nan)
    gaps = [place for place in names if place not in found and place < max(found)]
    message = (
        f"{table.title} has {counted(len(found), 'column')} and {main.title} has {len(names)}. "
        "Neither has a header, so they are matched by position."
    )
    finding = Finding("matched_by_position", message, "Give both files a header to be sure.")
    return replace(
        table,
        columns=tuple(replace(c, name=names[p]) for p, c in found.items() if p in names),
        empty_columns=tuple(Column(names[p], "number", nothing, np.isnan(nothing)) for p in gaps),
        findings=(*table.findings, finding),
    )
