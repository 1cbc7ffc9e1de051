"""What a batch shows that the plan did not foresee. Each is refused, and never read amiss."""

import numpy as np

from core.arrays import Ints
from core.findings import Fix, InputError, on_lines, quoted
from core.reading.formats.delimited import Delimited
from core.reading.plan import ReadPlan
from core.reading.sniff.codes import possible_codes
from core.reading.sniff.dialect import has_stray_quotes
from core.reading.sniff.layout import FOOT_ROWS
from core.reading.sniff.summaries import doubtful_rows, summary_rows
from core.reading.source import Source
from core.reading.table import Table
from core.settings.lines import among, ranges_of
from core.settings.reading import PlanSettings

FAR_ABOVE = 10
"""How many times the largest cell above it makes a cell look like a total."""


def check_quotes(sheet: Delimited) -> None:
    if has_stray_quotes(sheet):
        raise InputError(
            f"In {sheet.source.title}, quotation marks on {on_lines(sheet.multiline_records)} "
            "join lines that look like whole rows.",
            "Say whether a cell may run over several lines.",
            Fix("Each line is a row", {"multiline_cells": False}),
            Fix("They are long cells", {"multiline_cells": True}),
        )


def check_one_table(source: Source, layout: ReadPlan, found: ReadPlan) -> None:
    later = set(found.lines_skipped("another table")) - set(layout.lines_skipped("another table"))
    if later:
        raise InputError(
            f"{source.title}, line {min(later)[0]} starts another table.",
            "Give each table a file of its own.",
        )


def check_codes(table: Table) -> None:
    for column, code in possible_codes(table):
        line, usual = table.lines[np.argmax(column.numbers == code)], table.plan.missing_values
        raise InputError(
            f"{table.title}, line {line}, column {quoted(column.name)}: {code:.12g} lies far "
            "outside the other values, and may stand for a missing one.",
            "Say which it is.",
            Fix("It is missing", {"missing_values": (*usual, f"{code:.12g}")}),
            Fix("It is a real value", {"missing_values": usual}),
        )


def check_foot(table: Table, settings: PlanSettings) -> None:
    """For the last rows of a file. The rows that a total would add up are no longer at hand."""
    named = doubtful_rows(table)
    at_foot = len(named) and named[0] >= table.rows - FOOT_ROWS
    rows = np.concatenate([named if at_foot else named[:0], summary_rows(table), _far_above(table)])
    lines = np.unique(table.lines[rows])
    if len(lines := lines[~among(lines, settings.keep_lines)]):
        raise InputError(
            f"{table.title} seems to have a total or other summary on {on_lines(lines)}.",
            "If it is one, leave it out or delete it from the file.",
            Fix("Leave it out", {"skip_lines": ranges_of(lines)}),
            Fix("It is data", {"keep_lines": ranges_of(lines)}),
        )


def _far_above(table: Table) -> Ints:
    """The last row, if most of its numbers dwarf all those above them."""
    sizes = [np.abs(c.numbers) for c in table.columns if not np.isnan(c.numbers[-1])]
    far = sum(size[-1] > FAR_ABOVE * np.fmax.reduce(size[:-1], initial=0) > 0 for size in sizes)
    is_total = table.rows > FOOT_ROWS and far > len(sizes) / 2
    return np.arange(table.rows - is_total, table.rows)
