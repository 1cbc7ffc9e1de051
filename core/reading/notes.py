"""Say what a plan's guesses did to the data, each with the setting that undoes it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from core.findings import Finding, Fix, listed, named, quoted
from core.reading.number_formats import is_number
from core.reading.plan import SkipReason
from core.reading.table import Column, Table
from core.settings.lines import LineRanges, Lines, among, ranges_of
from core.settings.reading import PlanSettings

_SKIPPED: dict[SkipReason, str] = {
    "title": "as a title or comment above the table",
    "units": "as units, types or questions under the header",
    "note": "as a note or a repeated header",
    "summary": "as a total, mean or other summary of the rows beside it",
    "chosen": "as you asked",
}


def findings_of(table: Table, settings: PlanSettings) -> tuple[Finding, ...]:
    return tuple(
        finding
        for describe in (_file, _header, _lines, _values)
        for finding in describe(table, settings)
    )


def beside_the_table(table: Table) -> list[Column]:
    """The columns of a second table: past a blank column, they repeat a name or run longer."""
    for i, (left, right) in enumerate(pairwise(table.columns), start=1):
        gap = table.plan.columns[left.place + 1 : right.place]
        if i > 1 and gap and not any(column.name for column in gap) and table.plan.header_row:
            first, second = table.columns[:i], table.columns[i:]
            repeats = {c.name for c in first} & {c.plan.heading for c in second}
            lengths = {max(c.present for c in part) for part in (first, second)}
            is_headed = len(second) > 1 and all(c.plan.heading != "" for c in second)
            if is_headed and (repeats or len(lengths) > 1):
                return list(second)
    return []


def _on(lines: LineRanges) -> str:
    several = len(lines) > 1 or lines[0][0] < lines[0][1]
    return f"line{'s' * several} {listed(Lines().spell([span]) for span in lines)}"


def _file(table: Table, settings: PlanSettings) -> Iterator[Finding]:
    plan = table.plan
    if plan.encoding == "cp1252" and settings.encoding is None:
        texts = (c for c in table.columns if c.kind == "text" and not c.has_many_values)
        words = [c.name for c in table.columns] + [w for c in texts for w in c.labels.levels]
        if odd := [word for word in words if not word.isascii()]:
            message = f"The file is not Unicode. Read as Windows-1252, it has {named(odd)}."
            remedy = (
                "If that looks wrong, name its encoding with --encoding, such as cp1251 or gbk."
            )
            yield Finding("encoding_assumed", message, remedy)
    if settings.sheet is None and len(table.sheets) > 1:
        others = named(name for name in table.sheets if name != plan.sheet)
        message = f"The sheet {quoted(plan.sheet)} is read, and not {others}."
        code = "more_tables" if plan.sheet == table.sheets[0] else "sheet_skipped"
        yield Finding(code, message, "If that is wrong, choose the sheet.")
    if others_lines := plan.lines_skipped("another table"):
        message = f"The file has more than one table. Left out: {_on(others_lines)}."
        fix = Fix("Read that table instead", {"header_row": others_lines[0][0]})
        yield Finding(
            "more_tables", message, "To join them, put them under one header.", fix, serious=True
        )
    if beside := beside_the_table(table):
        message = f"Another table stands to the right: {named(c.name for c in beside)}."
        yield Finding("more_tables", message, "To use it, choose its columns by name.")


def _header(table: Table, settings: PlanSettings) -> Iterator[Finding]:
    line, first = table.plan.header_row, int(table.lines[0])
    if table.plan.row_names:
        message = (
            f"Line {line} is one name short, so the first column is read as row names, as in R."
        )
        yield Finding("row_names", message, "If it is the last column that lacks a name, add one.")
    if settings.header_row is not None or table.plan.transposed:
        return
    names = [column.name for column in table.columns[:50] if column.kind == "number"]
    if line and sum(map(is_number, names)) > len(names) / 2:
        message = f"Line {line} is read as column names, although it holds numbers."
        fix = Fix("Read it as data", {"header_row": 0})
        yield Finding("numbers_as_names", message, "If it is data, set the header row to 0.", fix)
    if line == 0 and [column.cell(0) for column in table.columns[:3]] == ["0", "1"]:
        message = f"Line {first} is read as data, although pandas calls unnamed columns 0 and 1."
        fix = Fix("Read it as names", {"header_row": first})
        yield Finding(
            "names_as_numbers", message, "If those are names, make it the header row.", fix
        )


def _lines(table: Table, settings: PlanSettings) -> Iterator[Finding]:
    from core.reading.sniff.summaries import doubtful_rows

    for reason, why in _SKIPPED.items():
        if not (lines := table.plan.lines_skipped(reason)):
            continue
        remedy = "If that is data, put it back."
        fix: Fix | None = Fix(
            "Put it back", {"skip_lines": ()} if reason == "chosen" else {"keep_lines": lines}
        )
        if reason == "title" and table.plan.header_row:
            remedy, fix = "If the table starts higher up, set the header row.", None
        yield Finding("lines_skipped", f"Skipped {why}: {_on(lines)}.", remedy, fix)
    doubtful = table.lines[doubtful_rows(table)]
    if lines := ranges_of(doubtful[~among(doubtful, settings.keep_lines)]):
        message = f"Kept as data: {_on(lines)}, named like a summary but not proven to be one."
        fix = Fix("Leave it out", {"skip_lines": lines})
        yield Finding(
            "possible_summary", message, "If it is a summary, leave it out.", fix, serious=True
        )


def _values(table: Table, settings: PlanSettings) -> Iterator[Finding]:
    columns = [column.plan for column in table.columns]
    for column in [column for column in columns if column.assumed_thousands][:3]:
        other = "comma" if column.decimal == "point" else "point"
        yield Finding(
            "thousands_assumed",
            f"In column {quoted(column.name)}, the {other} in {quoted(column.assumed_thousands)} "
            "is read as a thousands separator.",
            f"If it is a decimal mark, set the decimal mark to {other}.",
            Fix(f"It is a decimal {other}", {"column_decimals": {column.name: other}}),
        )
    if coded := [column for column in columns if column.missing_codes]:
        codes = np.unique([code for column in coded for code in column.missing_codes])
        yield Finding(
            "missing_code",
            f"{listed(f'{code:.12g}' for code in codes)} lies far outside the other values, and is "
            f"read as missing in {named(column.name for column in coded)}.",
            "If it is a real value, list the missing values yourself.",
            Fix("It is a real value", {"missing_values": table.plan.missing_values}),
        )
    if merged := [column for column in columns if column.merged]:
        pairs = listed(f"{quoted(a)} as {quoted(b)}" for column in merged for a, b in column.merged)
        yield Finding(
            "labels_merged",
            f"In {named(column.name for column in merged)}, words that differ only in case are "
            f"one: {pairs}.",
            "If the case matters, keep them apart.",
            Fix("Keep them apart", {"match_case": True}),
        )
