"""From a grid to a table: drop what is not data, name the columns, and type them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Ints
from core.findings import Finding, InputError, on_lines
from core.reading.columns import type_columns
from core.reading.grid import Grid, is_text
from core.reading.notes import notes_in
from core.reading.source import Source, empty
from core.reading.table import Layout, Table
from core.settings.reading import LayoutSettings


def table_of(
    source: Source,
    grid: Grid,
    layout: Layout,
    settings: LayoutSettings,
    findings: tuple[Finding, ...] = (),
) -> Table:
    if not grid.columns or not len(grid.lines):
        raise empty(source)
    blank = _blank_rows(grid.columns)
    notes = np.zeros_like(blank) if layout.header_row is None else notes_in(grid, blank)
    keep = ~(blank | notes)
    if not keep.any():
        raise empty(source)
    if notes.any():
        message = f"Skipped as a note, a total or a repeated header: {on_lines(grid.lines[notes])}."
        remedy = "If that is data, reword its label, and leave no blank line above it."
        findings += (Finding("lines_skipped", message, remedy),)
    findings += _short_rows(source, np.setdiff1d(grid.short_lines, grid.lines[~keep]), layout)

    cells = _kept(grid.columns, keep)
    is_empty = [_is_empty(column) for column in cells]
    names = _unique_names(grid.names, is_empty)
    unnamed = {name for name, given in zip(names, grid.names, strict=True) if not given.strip()}
    places = tuple(i for i, blank in enumerate(is_empty) if not blank)
    grid = replace(grid, names=names, columns=cells)
    columns, guesses = type_columns(source, grid, layout, settings)
    return Table(
        source.name,
        tuple(columns[place] for place in places),
        grid.lines if keep.all() else grid.lines[keep],
        replace(layout, places=places),
        findings + guesses,
        tuple(c for c, blank in zip(columns, is_empty, strict=True) if blank and c.name),
        unnamed=frozenset(unnamed if layout.header_row else ()),
    )


def _kept(columns: list[Any], keep: Bools) -> list[Any]:
    count = int(keep.sum())
    if keep[:count].all():
        return columns if count == len(keep) else [column[:count] for column in columns]
    mask = pa.array(keep)
    return [column.filter(mask) for column in columns]


def _is_blank(cells: Any) -> Bools:
    if is_text(cells):
        cells = pc.equal(pc.utf8_trim_whitespace(cells), "")
        return np.asarray(cells.fill_null(True))
    return np.asarray(cells.is_null())


def _is_empty(column: Any) -> bool:
    first = column[0].as_py()
    return (first is None or not str(first).strip()) and bool(_is_blank(column).all())


def _blank_rows(columns: list[Any]) -> Bools:
    first, *others = sorted(columns[:50], key=is_text) + columns[50:]  # numbers are quicker
    blank = _is_blank(first).copy()
    for column in others:
        if not len(rows := np.flatnonzero(blank)):
            break
        blank[rows] = _is_blank(column.take(rows))
    return blank


def _unique_names(names: list[str], is_empty: list[bool]) -> list[str]:
    """Blank names become c1, c2 … by position among the filled columns; repeats gain _2, _3 …"""
    names = [" ".join(name.split()) for name in names]
    taken, copies, unique = set(names), dict[str, int](), []
    for name, blank, position in zip(names, is_empty, np.cumsum(~np.array(is_empty)), strict=True):
        stem = candidate = name or ("" if blank else f"c{position}")
        if stem and (stem in copies or (not name and stem in taken)):
            while candidate in taken:
                copies[stem] = copies.get(stem, 1) + 1
                candidate = f"{stem}_{copies[stem]}"
        copies.setdefault(stem, 1)
        taken.add(candidate)
        unique.append(candidate)
    return unique


def _short_rows(source: Source, lines: Ints, layout: Layout) -> tuple[Finding, ...]:
    if not len(lines) or layout.format == "workbook":
        return ()
    problem = f"{source.title} has fewer cells than columns on {on_lines(lines.astype(int))}"
    if layout.separator == "whitespace":
        raise InputError(
            f"{problem}. With spaces between cells, there is no telling which are missing.",
            "Write NA in each gap.",
        )
    message = f"{problem}. The cells at the end are read as missing."
    return (Finding("short_rows", message, "Check that no separator was lost on those lines."),)
