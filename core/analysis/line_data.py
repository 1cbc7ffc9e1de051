"""Choose a table's x and y, and turn them into arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.arrays import Floats
from core.findings import Finding, InputError, named, quoted
from core.preparing.chosen import TRANSPOSE, guessed
from core.preparing.dates import Calendar, has_days
from core.preparing.design import (
    Design,
    numbers_read_as_text,
    require_dates,
    training_design,
)
from core.preparing.profile import Profile
from core.preparing.recipe import Feature, Recipe
from core.preparing.roles import usable_numbers, why_unsuitable
from core.preparing.transforms import IDENTITY, Transform
from core.preparing.unparsable import as_text
from core.preparing.variables import Variable, scaled, variable_named, variables_named, with_terms
from core.reading.table import Column, Table
from core.settings.reading import CellSettings
from core.settings.regression import LineColumns


@dataclass(frozen=True, eq=False)
class LineData:
    columns: LineColumns
    """With terms as they are written: log(price)."""
    design: Design
    y: Floats
    """On the scale that is fitted."""
    y_scale: Transform = IDENTITY

    @cached_property
    def profile(self) -> Profile:
        return Profile.of(self.design)

    @property
    def only_feature(self) -> Feature | None:
        """The column of numbers or dates that every term comes from, if there is one."""
        first, *others = self.design.recipe.features
        return None if others or first.levels else first

    @cached_property
    def along(self) -> Floats | None:
        """The value of the `only_feature` in each row used."""
        return self.values_of(self.only_feature) if self.only_feature else None

    def values_of(self, feature: Feature) -> Floats:
        """In each row used, before any transform. Dates are days."""
        return feature.read(self.design.table).numbers[self.design.rows]

    def curve(self, points: int) -> tuple[Floats, Floats] | None:
        """Evenly spaced values of the `only_feature`, and their rows of the design matrix."""
        if self.along is None:
            return None
        along = np.linspace(self.along.min(), self.along.max(), points)
        return along, np.column_stack([term.of(along) for term in self.design.recipe.terms])


def line_data(analysis: Analysis, memo: Memo = afresh) -> LineData:
    columns, cells = analysis.regression.part(LineColumns), analysis.reading.part(CellSettings)
    return memo(prepare, analysis.table(memo), columns, cells)


def choose_columns(table: Table, chosen: LineColumns) -> tuple[list[Variable], Variable]:
    """x and y as chosen; otherwise the first and the last usable column of numbers.

    Dates are x if the only column of numbers is needed for y.
    """
    x = None if chosen.x is None else variables_named(table, chosen.x, "x")
    y = None if chosen.y is None else variable_named(table, chosen.y, "y")
    if x is not None and y is not None:
        return x, y
    taken = [variable.column for variable in (*(x or ()), y) if variable]
    spare = [column for column in usable_numbers(table) if column not in taken]
    names_run_down = table.plan.header_row == 0 and table.columns[0].kind == "text"
    if names_run_down and table.rows <= 3 < len(spare):
        raise InputError(
            f"{table.title} seems to have a row for each variable, and Foldline needs a column.",
            "Swap rows and columns with --transpose, or choose x and y by name.",
            TRANSPOSE,
        )
    if x is None and len(spare) == (y is None):
        spare = [*[c for c in table.columns if c not in taken and has_days(c)][:1], *spare]
    if len(spare) < (x is None) + (y is None):
        raise _too_few_numbers(table)
    return [Variable(spare[0])] if x is None else x, y or Variable(spare[-1])


def prepare(
    table: Table, chosen: LineColumns, cells: CellSettings, resolved: LineColumns | None = None
) -> LineData:
    """`resolved` is what was made of `chosen`, if that was done on other rows."""
    terms, response = choose_columns(table, resolved or chosen)
    require_usable(table, terms, response)
    x, y = list(dict.fromkeys(term.column for term in terms)), response.column
    passed_over = _passed_over(table, x, y)
    unsuitable = {c.name: why for c in passed_over if (why := why_unsuitable(table, c))}
    days = {c: Calendar.of(c).counted(c) for c in x if c.kind == "date"}
    require_dates(table, [*days.values()], cells)
    features = [days.get(column, column) for column in x]
    design = training_design(
        table, features, cells, numbers=[y], unsuitable=unsuitable, leave_out=as_text
    )
    if not design.recipe.features:
        raise InputError(
            f"No line can be fitted: the predictor {named(c.name for c in x)} is constant.",
            "Choose a column whose values vary.",
        )
    dated, notes = _with_calendars(design)
    notes += numbers_read_as_text([c for c in passed_over if c.name not in unsuitable])
    spare = [column for column in usable_numbers(table) if column not in (*x, y)]
    if chosen.x is None and x[0].name.lower() != "x":
        dates = [c for c in table.columns if days and c not in x and has_days(c)]
        notes += guessed("x", x[0], spare + dates, serious=False)
    if chosen.y is None and y.name.lower() != "y":
        notes += guessed("y", y, spare, serious=False)
    recipe = with_terms(dated, terms, table, design.rows)
    return LineData(
        LineColumns(x=tuple(term.name for term in terms), y=response.name),
        replace(design, recipe=recipe, findings=design.findings + notes),
        scaled(table, response, y.numbers[design.rows], design.rows),
        response.transform,
    )


def require_usable(table: Table, x: list[Variable], y: Variable) -> None:
    if not x or any(term.column is y.column for term in x):
        problem = f"{quoted(y.column.name)} is both x and y." if x else "No column is chosen as x."
        raise InputError(problem, "Choose a column to predict from, other than y.")
    if y.column.kind != "number":
        problem = f"y must be numbers. {_first_word(table, y.column)}"
        raise InputError(problem, "Choose another column.")
    if y.transform.power in (2, 3):
        raise InputError(
            f"y cannot be a power such as {quoted(y.name)}.",
            "Use the column as it is, or its log or sqrt.",
        )
    for term in x:
        if term.column.kind == "text" and term.transform != IDENTITY:
            problem = f"{quoted(term.name)} needs numbers. {_first_word(table, term.column)}"
            raise InputError(problem, "Use the column as it is, or read it as numbers.")
        if term.column.kind == "date" and not has_days(term.column):
            raise InputError(
                f"{quoted(term.name)} has no whole dates. {_first_word(table, term.column)}",
                "Write dates like 2024-03-31, and turn times alone into numbers, such as minutes.",
            )


def _with_calendars(design: Design) -> tuple[Recipe, tuple[Finding, ...]]:
    """The recipe, counting each column of dates from its first in the rows used."""
    features, findings = [], list[Finding]()
    for feature in design.recipe.features:
        column = design.table.column(feature.name)
        calendar = Calendar.of(column, design.rows) if column.kind == "date" else None
        features.append(replace(feature, calendar=calendar) if calendar else feature)
        if calendar:
            message = f"{quoted(column.name)} is counted in days from {calendar.written(0)}."
            remedy = "Read its slope as the change in one day."
            findings += [*calendar.doubts(column), Finding("dates_as_days", message, remedy)]
    return Recipe(tuple(features)), tuple(findings)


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
