"""A line's x and y as the user names them: a column, or a term such as log(price)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.findings import Fix, InputError, on_lines, quoted
from core.preparing.chosen import column_named, columns_named
from core.preparing.recipe import Feature, Recipe
from core.preparing.transforms import IDENTITY, Transform, parsed
from core.reading.table import Column, Table
from core.settings.lines import ranges_of

DISTINCT = 1e-5
"""Powers are centred if the highest differs from the lower ones by less than this share."""
_MOST_LINES = 20
"""That a fix leaves out. More values than this are not slips."""


class Variable(NamedTuple):
    column: Column
    transform: Transform = IDENTITY

    @property
    def name(self) -> str:
        return self.transform.name(self.column.name)


def split(table: Table, term: str) -> tuple[str, Transform]:
    """The column's name in a term, and its transform. A column named like the term wins."""
    name, transform = (term, IDENTITY) if table.has(term) else parsed(term)
    return (
        (transform.name(name), IDENTITY) if table.has(transform.name(name)) else (name, transform)
    )


def variable_named(table: Table, term: str, setting: str) -> Variable:
    name, transform = split(table, term)
    return Variable(column_named(table, name, setting), transform)


def variables_named(table: Table, terms: Sequence[str], setting: str) -> list[Variable]:
    if all(split(table, term) == (term, IDENTITY) for term in terms):
        return list(map(Variable, columns_named(table, terms, setting)))
    return list(dict.fromkeys(variable_named(table, term, setting) for term in terms))


def scaled(table: Table, variable: Variable, values: Floats, rows: Ints) -> Floats:
    """The variable in training `rows`, where its column has `values`. All must be in its domain."""
    result = variable.transform.apply(values)
    if not len(outside := rows[np.isnan(result)]):
        return result
    column, lines = variable.column, table.lines[outside]
    those = "that line" if len(lines) == 1 else "those lines"
    fixes = [Fix(f"Leave {those} out", {"skip_lines": ranges_of(lines)})]
    raise InputError(
        f"{quoted(variable.name)} needs {variable.transform.domain}, which {table.title} does not "
        f"have on {on_lines(lines)}: line {lines[0]} holds {quoted(column.cell(int(outside[0])))}"
        f"{', which is day 0' if column.kind == 'date' else ''}.",
        f"Use {quoted(column.name)} as it is, or leave {those} out.",
        *(fixes if len(lines) <= _MOST_LINES and column.kind != "date" else ()),
    )


def with_terms(recipe: Recipe, variables: Sequence[Variable], table: Table, rows: Ints) -> Recipe:
    """A recipe of plain columns, with the terms that `variables` ask for and in their order."""
    if all(variable.transform == IDENTITY for variable in variables):
        return recipe
    features = tuple(
        _transformed(feature, [v for v in variables if v.column.name == feature.name], table, rows)
        for feature in recipe.features
    )
    places = {(v.column.name, v.transform): place for place, v in enumerate(variables)}
    wanted = [places[term.column, term.transform] for term in Recipe(features).terms]
    return Recipe(features, order=tuple(np.argsort(wanted, kind="stable").tolist()))


def _transformed(feature: Feature, variables: list[Variable], table: Table, rows: Ints) -> Feature:
    if feature.levels:
        return feature
    values = feature.read(table).numbers[rows]
    for variable in variables:
        scaled(table, variable, values, rows)
    transforms = tuple(variable.transform for variable in variables)
    return replace(feature, transforms=transforms, centre=_centre(values, transforms))


def _centre(values: Floats, transforms: Sequence[Transform]) -> float:
    """A round number among values so far from 0 that their powers are nearly collinear, or 0.

    Centring leaves the curve as it is only if every lower power is there too.
    """
    powers = sorted(transform.power for transform in transforms if transform.power)
    mean, sd = float(values.mean()), float(values.std())
    if powers not in ([1, 2], [1, 2, 3]) or sd >= abs(mean) * DISTINCT ** (1 / (len(powers) - 1)):
        return 0.0
    return round(mean, -int(np.floor(np.log10(sd))))
