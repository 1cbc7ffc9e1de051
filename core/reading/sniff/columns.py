"""Decide, over all its rows, each column's name, kind, decimal mark and unit."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from core.arrays import Bools
from core.findings import Fix, InputError, named, quoted
from core.reading import number_formats as formats
from core.reading.grid import Declared
from core.reading.parse import Distinct
from core.reading.plan import ColumnKind, ColumnPlan, ReadPlan
from core.reading.read import Rows
from core.reading.table import folded
from core.settings.reading import PlanSettings

MOSTLY = 0.8
"""The share of filled cells that makes a column one of numbers, or of dates."""
MOST_TREATMENTS = 30

_OTHER = {"point": "comma", "comma": "point"}


def with_columns(
    rows: Rows, plan: ReadPlan, settings: PlanSettings, main: ReadPlan | None
) -> ReadPlan:
    """`main` is the plan of the table that this one goes with, if any."""
    headings = [str(c.name if c.heading is None else c.heading) for c in plan.columns]
    headings += [""] * (len(rows.parsed) - len(headings))
    names = _unique_names(headings, rows.is_empty)
    if main and main.header_row == plan.header_row == 0:
        names = _named_by_place(names, main)
    kinds, marks, units = (
        _by_column(settings, setting, names, rows.file.source.title, strict=main is None)
        for setting in ("column_kinds", "column_decimals", "column_units")
    )
    found = [
        _Evidence(parsed) if isinstance(parsed, Distinct) else parsed for parsed in rows.parsed
    ]
    file_marks = {column.decimal for column in found} - {None}
    if main and not file_marks and (plan.separator == main.separator or len(names) == 1):
        file_marks = {column.decimal for column in main.columns} - {None}
    known = {folded(column.name): column for column in main.columns} if main else {}

    columns = []
    for place, (name, heading, cells) in enumerate(zip(names, headings, found, strict=True)):
        declared = rows.grid.declared.get(place, Declared())
        mark = marks.get(name) or declared.decimal or settings.decimal
        column = ColumnPlan(
            name, "number", cells.decimal, heading=None if heading == name else heading
        )
        if isinstance(cells, _Evidence):
            column = cells.planned(column, mark, file_marks, plan.separator, rows.file.source.title)
        elif mark and cells.decimal:
            column = replace(column, decimal=mark)
        expected = known[folded(name)].kind if known and folded(name) in known else None
        if kind := kinds.get(name) or ("number" if expected == "number" else declared.kind):
            literal = kind == declared.kind == "text" and settings.missing_values is None
            column = replace(column, kind=kind, literal=literal)
        if (unit := units.get(name, declared.unit or None)) is not None:
            unit, kind = formats.plain_unit(unit), kind or "number"
            column = replace(column, kind=kind, unit=unit, unit_optional=True)
        columns.append(column)
    return replace(plan, columns=tuple(columns))


class _Evidence:
    """What the cells of a column that is not plain numbers say about it."""

    def __init__(self, cells: Distinct) -> None:
        self.cells = cells
        self.counts = np.bincount(cells.codes, minlength=len(cells.missing))
        self.is_number = {mark: ~np.isnan(numbers) for mark, numbers in cells.numbers.items()}

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark under which more cells are numbers, if the column is one of numbers."""
        point, comma = (self.counts @ self.is_number[mark] for mark in ("point", "comma"))
        best = "point" if point > comma else "comma"
        return best if point != comma and self._mostly(self.is_number[best], 0.5) else None

    def planned(
        self,
        column: ColumnPlan,
        mark: str | None,
        clues: set[str | None],
        separator: str | None,
        title: str,
    ) -> ColumnPlan:
        cells = self.cells
        mark = mark or self.decimal
        ambiguous = np.abs(cells.numbers["point"] - cells.numbers["comma"]) > 0
        if mark is None and ambiguous.any() and self._mostly(self.is_number["point"], 0.5):
            example = str(cells.cells[int(ambiguous.argmax())])
            sign = "point" if "." in example else "comma"
            if (mark := self._mark_of_ambiguous(ambiguous, sign, clues, separator)) is None:
                raise _ambiguous(title, column.name, example, sign)
            column = replace(column, assumed_thousands=example * (mark != sign))
        is_number = self.is_number[mark or "point"]
        unit = ""
        if is_number.any():
            units, kinds = np.unique(cells.units[is_number], return_inverse=True)
            unit = str(units[np.bincount(kinds, self.counts[is_number]).argmax()])
        # Among dollars a bare 5 is five dollars; among percentages 0.15 may not be 0.15%.
        optional = bool(re.fullmatch(formats.CURRENCY, unit))
        bare = (cells.units == "") & (optional | (cells.numbers[mark or "point"] == 0))
        kind = self._kind(is_number & ((cells.units == unit) | bare), unit)
        return replace(column, kind=kind, decimal=mark, unit=unit, unit_optional=optional)

    def _kind(self, is_number: Bools, unit: str) -> ColumnKind:
        cells = self.cells
        # A word that recurs among a few amounts, as `control` beside 5 mg, is a treatment.
        recurs = (self.counts[~is_number & ~cells.missing_number] > 1).any()
        few = len(self.counts) <= min(MOST_TREATMENTS, len(cells.codes) / 2)
        is_treatments = recurs and few and re.fullmatch(formats.MEASURE, unit)
        has_values = (is_number & ~cells.censored).any()
        if has_values and self._mostly(is_number | cells.censored) and not is_treatments:
            return "number"
        return (
            "number" if cells.missing.all() else "date" if self._mostly(cells.is_date) else "text"
        )

    def _mostly(self, which: Bools, share: float = MOSTLY) -> bool:
        return bool(0 < self.counts @ which >= share * (self.counts @ ~self.cells.missing_number))

    def _mark_of_ambiguous(
        self, ambiguous: Bools, sign: str, clues: set[str | None], separator: str | None
    ) -> str | None:
        """For cells such as 1.110, whose mark is `sign`; None if both readings are plausible."""
        sizes, thousands = np.abs(self.cells.numbers[sign]), _OTHER[sign]
        clue = next(iter(clues)) if len(clues) == 1 else None
        if (whole := ~ambiguous & (sizes > 0)).any():
            # How many factors of ten lie between these cells and the column's whole numbers.
            gap = np.log10(np.median(sizes[whole]) / np.median(sizes[ambiguous]))
            if gap > (2 if clue == sign else 1.5):
                return thousands if clue == thousands or (gap > 2 and clue is None) else None
            # A program that writes 25 for 25.000 would not write 25.500.
            ends_in_zero = (np.round(sizes[ambiguous] * 1000) % 10 == 0).any()
            if clue is None and ends_in_zero and (sign, separator) != ("comma", "comma"):
                return None
        if clue or sign == "point":
            return clue or "point"
        return {"comma": "point", "semicolon": "comma"}.get(separator or "")


def _ambiguous(title: str, name: str, example: str, sign: str) -> InputError:
    return InputError(
        f"In {title}, column {quoted(name)}, the {sign} in {quoted(example)} could be a decimal "
        "mark or a thousands separator.",
        "Say which it is.",
        Fix(f"It is a decimal {sign}", {"column_decimals": {name: sign}}),
        Fix("It separates thousands", {"column_decimals": {name: _OTHER[sign]}}),
    )


def _by_column(
    settings: PlanSettings, setting: str, names: list[str], title: str, strict: bool
) -> dict[str, Any]:
    given: dict[str, str] = dict(getattr(settings, setting))
    if not given:
        return {}
    spelled = {folded(name): name for name in names} | {name: name for name in names}
    chosen = {spelled.get(name) or spelled.get(folded(name), name): given[name] for name in given}
    if strict and (unknown := [name for name in chosen if name not in spelled]):
        raise InputError(
            f"{title} has no column {named(unknown)}.",
            f"Its columns: {named(filter(None, names))}.",
            Fix("Forget what was set for columns", {setting: ()}),
        )
    return chosen


def _unique_names(headings: list[str], is_empty: list[bool]) -> list[str]:
    """Blank names become c1, c2 … by position among the filled columns; repeats gain _2, _3 …"""
    names = [" ".join(name.split()) for name in headings]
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


def _named_by_place(names: list[str], main: ReadPlan) -> list[str]:
    """With no names to go by, a column that is empty here must still hold its place."""
    known = [column.name for column in main.columns]
    if sum(map(bool, names)) == sum(map(bool, known)):
        return names
    return [
        known[i] if i < len(known) else name and f"extra {i + 1}" for i, name in enumerate(names)
    ]
