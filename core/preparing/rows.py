"""Which rows of a table are complete enough to use."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Bools
from core.findings import Finding, Fix, InputError, counted, named, on_lines
from core.reading.table import Column, Table
from core.settings.reading import CellSettings


def numbers_and_others(columns: Sequence[Column]) -> tuple[list[Column], list[Column]]:
    numbers = [column for column in columns if column.kind == "number"]
    return numbers, [column for column in columns if column.kind != "number"]


def complete_rows(
    table: Table, numbers: Sequence[Column], labels: Sequence[Column], cells: CellSettings
) -> tuple[Bools, tuple[Finding, ...]]:
    """The rows with a number in each of `numbers` and a value in each of `labels`."""
    gaps = {column: column.missing for column in labels if column.present < table.rows}
    for column in numbers:
        if (gap := np.isnan(column.numbers)).any():
            gaps[column] = gap
    complete = np.ones(table.rows, dtype=bool)
    for gap in gaps.values():
        complete &= ~gap
    if not gaps:
        return complete, ()

    where = f"in {named(column.name for column in gaps)}, on {on_lines(table.lines[~complete])}"
    if cells.missing == "error":
        raise InputError(
            f"{table.title} has missing values {where}.",
            "Fill them in, or leave those rows out.",
            Fix("Leave those rows out", {"missing": "drop"}),
        )
    left_out = table.rows - int(complete.sum())
    return complete, (
        Finding(
            "rows_left_out",
            f"Left out of {table.title}: {counted(left_out, 'row')} with a missing value {where}.",
            "Fill in those cells, or use other columns, to keep the rows.",
            serious=left_out > table.rows / 5,
        ),
    )


def rows_to_fill(
    table: Table, numbers: Sequence[Column], texts: Sequence[Column], labels: Sequence[Column]
) -> tuple[Bools, tuple[Finding, ...]]:
    """The rows with each of `labels` and at least one feature. Their gaps are to be filled."""
    usable, findings = complete_rows(table, (), labels, CellSettings())
    gaps = {column: np.isnan(column.numbers) for column in numbers}
    gaps |= {column: column.missing for column in texts}
    if not (gaps := {column: gap for column, gap in gaps.items() if gap.any()}):
        return usable, findings
    counts = sum(gaps.values(), np.zeros(table.rows, np.intp)) * usable
    if (blank := counts == len(numbers) + len(texts)).any():
        message = f"Left out of {table.title}, with no feature: {on_lines(table.lines[blank])}."
        findings += (Finding("rows_left_out", message, "Fill in those cells to keep the rows."),)
        usable, counts[blank] = usable & ~blank, 0
    if counts.any():
        message = (
            f"Filled in {table.title}: {counted(int(counts.sum()), 'empty cell')} in "
            f"{named(column.name for column in gaps)}, on {on_lines(table.lines[counts > 0])}. "
            "A number gets the training rows' median, and empty text is a level of its own."
        )
        fix = Fix("Leave those rows out", {"missing": "drop"})
        findings += (Finding("cells_filled", message, "You can leave such rows out instead.", fix),)
    return usable, findings


def require_rows(table: Table, count: int, findings: tuple[Finding, ...]) -> None:
    if not count:
        raise InputError(
            f"No row of {table.title} can be used. {findings[-1].message}", findings[-1].remedy
        )
