"""A design matrix: some rows of a table under a recipe. Both analyses make theirs here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.findings import Finding, Fix, InputError, named, on_lines, quoted
from core.preparing.label_findings import codes_read_as_missing, similar_levels
from core.preparing.recipe import Feature, Recipe, Term
from core.preparing.roles import Unsuitable
from core.preparing.rows import complete_rows, numbers_and_others, require_rows, rows_to_fill
from core.preparing.transforms import IDENTITY
from core.preparing.unparsable import LeaveOut, new_rows_error, refused, unparsable_error
from core.reading.table import Column, Table
from core.settings.reading import CellSettings


@dataclass(frozen=True, eq=False)
class Design:
    table: Table
    recipe: Recipe
    rows: Ints
    """The rows of the table that `x` holds."""
    findings: tuple[Finding, ...]

    @cached_property
    def x(self) -> Floats:
        return self.recipe.encode(self.table, self.rows)

    @cached_property
    def lines(self) -> Ints:
        return self.table.lines[self.rows]


def training_design(
    table: Table,
    features: Sequence[Column],
    cells: CellSettings,
    *,
    numbers: Sequence[Column] = (),
    labels: Sequence[Column] = (),
    unsuitable: Mapping[str, Unsuitable],
    leave_out: LeaveOut,
) -> Design:
    """Learn a recipe from the rows that have the `numbers` and `labels` which the fit also needs.

    With `numbers` to predict, gaps are never filled. Features that are constant are left out,
    and so the recipe may have none.
    """
    numeric, texts = numbers_and_others(features)
    if bad := refused([*numeric, *numbers], cells):
        raise unparsable_error(table, bad[0], leave_out)
    if cells.missing == "fill" and not numbers:
        complete, gaps = rows_to_fill(table, numeric, texts, labels)
    else:
        complete, gaps = complete_rows(table, [*numeric, *numbers], [*texts, *labels], cells)
    rows = np.flatnonzero(complete)
    require_rows(table, len(rows), gaps)
    learned = {column.name: Feature.of(column, rows) for column in features}
    recipe = Recipe(tuple(filter(None, learned.values())))
    constant = {name: Unsuitable.CONSTANT for name, feature in learned.items() if feature is None}
    findings = (
        *table.findings,
        *codes_read_as_missing(table, [*texts, *labels]),
        *gaps,
        *left_out({**unsuitable, **constant}),
        *(found for f in recipe.features for found in similar_levels(f.name, f.levels or ())),
        *numbers_read_as_text([*features, *map(table.column, unsuitable)]),
    )
    return Design(table, recipe, rows, findings)


def design_for(
    table: Table, recipe: Recipe, cells: CellSettings, label: Column | None = None
) -> Design:
    """A recipe applied to a test or prediction file, whose columns are found by name."""
    columns = {feature: feature.read(table) for feature in recipe.features}
    require_dates(table, [column for f, column in columns.items() if f.calendar], cells)
    numbers = [column for feature, column in columns.items() if feature.levels is None]
    if bad := refused(numbers, cells):
        raise new_rows_error(table, bad[0])
    texts = {feature: column for feature, column in columns.items() if feature.levels}
    labels = [label] if label else []
    if cells.missing == "fill":
        usable, findings = rows_to_fill(table, numbers, [*texts.values()], labels)
    else:
        usable, findings = complete_rows(table, numbers, [*texts.values(), *labels], cells)
    for feature, column in texts.items():
        unseen = (column.labels.codes_in(feature.levels or ()) < 0) & ~column.missing
        if unseen.any():
            usable &= ~unseen
            findings += (_unseen_category(table, column, unseen),)
    for feature, column in columns.items():
        if feature.calendar and feature.calendar.day_first is None:
            findings += feature.calendar.doubts(column)
        for term in (term for term in feature.terms if term.transform != IDENTITY):
            if (outside := usable & np.isnan(term.of(column.numbers))).any():
                usable &= ~outside
                findings += (_outside_domain(table, term, outside),)
    return Design(table, recipe, np.flatnonzero(usable), table.findings + findings)


def require_dates(table: Table, counted: Sequence[Column], cells: CellSettings) -> None:
    """Refuse a cell that is no date, in columns whose dates are counted as days."""
    if bad := refused(counted, cells):
        row = int(bad[0].unparsable.argmax())
        raise InputError(
            f"{table.title}, line {table.lines[row]}, column {quoted(bad[0].name)}: "
            f"{quoted(bad[0].cell(row))} is not a usable date.",
            "Write it like 2024-03-31, or treat such cells as missing.",
            Fix("Treat them as missing", {"bad_cells": "skip"}),
        )


def left_out(reasons: Mapping[str, Unsuitable]) -> tuple[Finding, ...]:
    """A finding for each reason, naming the columns that it applies to."""
    by_reason: dict[Unsuitable, list[str]] = {}
    for name, reason in reasons.items():
        by_reason.setdefault(reason, []).append(name)
    return tuple(
        Finding(
            "column_left_out",
            f"Left out as {reason}: {named(names)}.",
            "It cannot help the fit."
            if reason is Unsuitable.CONSTANT
            else "To use such a column, choose it by name.",
        )
        for reason, names in by_reason.items()
    )


def numbers_read_as_text(columns: Sequence[Column]) -> tuple[Finding, ...]:
    """Columns that are half numbers, which the user probably meant as numbers."""
    return tuple(
        Finding(
            "read_as_text",
            f"{quoted(column.name)} is read as text, not numbers: too many of its "
            f"cells are words, such as {quoted(column.cell(int(column.unparsable.argmax())))}.",
            "If those words mean “no value”, add them to the missing values.",
            Fix("Read it as numbers", {"column_kinds": ((column.name, "number"),)}),
            serious=True,
        )
        for column in columns
        if column.kind == "text" and 0 < column.unparsable.sum() <= column.present / 2
    )


def _outside_domain(table: Table, term: Term, outside: Bools) -> Finding:
    return Finding(
        "outside_domain",
        f"No prediction for {on_lines(table.lines[outside])} of {table.title}: "
        f"{quoted(term.name)} needs {term.transform.domain}.",
        f"Check those values, or fit the line to {quoted(term.column)} as it is.",
    )


def _unseen_category(table: Table, column: Column, unseen: Bools) -> Finding:
    values = named(column.labels.among(np.flatnonzero(unseen)).levels)
    return Finding(
        "unseen_category",
        f"No prediction for {on_lines(table.lines[unseen])} of {table.title}: in column "
        f"{quoted(column.name)}, the training rows never have {values}.",
        "Check the spelling, or add training rows with that value.",
    )
