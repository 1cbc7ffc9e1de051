"""Choose a table's x and y, and turn them into arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.arrays import Floats
from core.findings import InputError, named, quoted
from core.preparing.chosen import TRANSPOSE, column_named, columns_named, guessed
from core.preparing.design import (
    Design,
    numbers_read_as_text,
    training_design,
)
from core.preparing.profile import Profile
from core.preparing.roles import usable_numbers, why_unsuitable
from core.preparing.unparsable import as_text
from core.reading.table import Column, Table
from core.settings.reading import CellSettings
from core.settings.regression import LineColumns


@dataclass(frozen=True, eq=False)
class LineData:
    columns: LineColumns
    design: Design
    y: Floats

    @cached_property
    def profile(self) -> Profile:
        return Profile.of(self.design)


def line_data(analysis: Analysis, memo: Memo = afresh) -> LineData:
    columns, cells = analysis.regression.part(LineColumns), analysis.reading.part(CellSettings)
    return memo(_prepare, analysis.table(memo), columns, cells)


def choose_columns(table: Table, chosen: LineColumns) -> tuple[list[Column], Column]:
    """x and y as chosen; otherwise the first and the last usable column of numbers."""
    x = None if chosen.x is None else columns_named(table, chosen.x, "x")
    y = None if chosen.y is None else column_named(table, chosen.y, "y")
    if x is not None and y is not None:
        return x, y
    spare = [column for column in usable_numbers(table) if column not in (*(x or ()), y)]
    names_run_down = table.plan.header_row == 0 and table.columns[0].kind == "text"
    if names_run_down and table.rows <= 3 < len(spare):
        raise InputError(
            f"{table.title} seems to have a row for each variable, and Foldline needs a column.",
            "Swap rows and columns with --transpose, or choose x and y by name.",
            TRANSPOSE,
        )
    if len(spare) < (x is None) + (y is None):
        raise _too_few_numbers(table)
    return spare[:1] if x is None else x, y or spare[-1]


def _prepare(table: Table, chosen: LineColumns, cells: CellSettings) -> LineData:
    x, y = choose_columns(table, chosen)
    if not x or y in x:
        problem = f"{quoted(y.name)} is both x and y." if x else "No column is chosen as x."
        raise InputError(problem, "Choose a column to predict from, other than y.")
    if y.kind != "number":
        raise InputError(f"y must be numbers. {_first_word(table, y)}", "Choose another column.")
    passed_over = _passed_over(table, x, y)
    unsuitable = {c.name: why for c in passed_over if (why := why_unsuitable(table, c))}
    design = training_design(table, x, cells, numbers=[y], unsuitable=unsuitable, leave_out=as_text)
    names = [column.name for column in x]
    if not design.recipe.features:
        raise InputError(
            f"No line can be fitted: the predictor {named(names)} is constant.",
            "Choose a column whose values vary.",
        )
    notes = numbers_read_as_text([c for c in passed_over if c.name not in unsuitable])
    spare = [column for column in usable_numbers(table) if column not in (*x, y)]
    if chosen.x is None and x[0].name.lower() != "x":
        notes += guessed("x", x[0], spare, serious=False)
    if chosen.y is None and y.name.lower() != "y":
        notes += guessed("y", y, spare, serious=False)
    design = replace(design, findings=design.findings + notes)
    return LineData(LineColumns(x=tuple(names), y=y.name), design, y.numbers[design.rows])


def _passed_over(table: Table, x: list[Column], y: Column) -> list[Column]:
    """Columns with numbers in them that would have been the default x or y, had they been fit."""
    usable, columns = usable_numbers(table), table.columns
    before = columns[: columns.index(x[0])] if x[:1] == usable[:1] else ()
    after = columns[columns.index(y) + 1 :] if [y] == usable[-1:] else ()
    return [c for c in (*before, *after) if c not in (*x, y) and _has_numbers(c)]


def _has_numbers(column: Column) -> bool:
    """Be they only in dates, or before a unit that is not known."""
    return not np.isnan(column.extremes[0]) or column.cell(0)[:1].isdigit()


def _too_few_numbers(table: Table) -> InputError:
    texts = [column for column in table.columns if column.kind == "text"]
    nearest = min(texts, key=lambda column: column.unparsable.sum(), default=None)
    others = [column for column in table.columns if column.kind != "text"]
    causes = [f"{quoted(c.name)} is {why}." for c in others if (why := why_unsuitable(table, c))]
    causes += [
        f"{quoted(c.name)} is empty, or has formulas with no saved results."
        for c in table.empty_columns
    ]
    causes = [*causes[:3], *([_first_word(table, nearest)] if nearest else [])]
    problem = f"A line needs two usable columns of numbers, and {table.title} has fewer."
    return InputError(
        " ".join([problem, *causes]),
        "Choose x and y by name, or check how the file was read.",
    )


def _first_word(table: Table, column: Column) -> str:
    row = int(column.unparsable.argmax())
    return (
        f"{quoted(column.name)} is read as {column.kind}: line {table.lines[row]} holds "
        f"{quoted(column.cell(row))}."
    )
