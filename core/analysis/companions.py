"""Check that a test or prediction file is on the scale of the table that it goes with."""

import numpy as np

from core.findings import InputError, quoted
from core.reading.table import Table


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
