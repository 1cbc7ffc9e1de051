"""How a table's columns become a matrix: learned from training rows, then applied to any others."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from core import limits
from core.arrays import LARGEST, Floats, Ints, blocks
from core.findings import InputError, quoted
from core.preparing.dates import Calendar
from core.preparing.steps import Steps
from core.preparing.transforms import IDENTITY, Transform
from core.reading.table import Column, Table

EMPTY = ""
"""The level of a text cell with no value. It comes last, so it is never the reference."""


class Term(NamedTuple):
    """A column of the matrix: a column of numbers, or whether a text column has one level."""

    column: str
    level: str | None = None
    transform: Transform = IDENTITY
    centre: float = 0.0
    """What is taken from the column first."""

    @property
    def name(self) -> str:
        if self.level is not None:
            return f"{self.column} = {self.level or '(empty)'}"
        shifted = f"({self.column} {'−' if self.centre > 0 else '+'} {abs(self.centre):.15g})"
        return self.transform.name(shifted if self.centre else self.column)

    def of(self, values: Floats) -> Floats:
        """The term at these values of a column of numbers; NaN outside its domain."""
        return self.transform.apply(values - self.centre if self.centre else values)


@dataclass(frozen=True)
class Feature:
    """A column in use. A text column becomes one 0/1 term for each level after the first."""

    name: str
    levels: tuple[str, ...] | None = None
    unit: str = ""
    transforms: tuple[Transform, ...] = (IDENTITY,)
    """A column of numbers or dates has a term for each."""
    centre: float = 0.0
    """What its square and cube are taken about."""
    calendar: Calendar | None = None
    """For a column of dates."""

    @property
    def terms(self) -> list[Term]:
        if self.levels is not None:
            return [Term(self.name, level) for level in self.levels[1:]]
        return [
            Term(self.name, None, transform, self.centre if transform.power in (2, 3) else 0.0)
            for transform in self.transforms
        ]

    @property
    def reference(self) -> str | None:
        """The level of a text column that the others are compared with."""
        return self.levels[0] if self.levels else None

    def read(self, table: Table) -> Column:
        """Its column in a table, with dates as days."""
        column = table.column(self.name)
        return self.calendar.counted(column) if self.calendar else column

    @classmethod
    def of(cls, column: Column, rows: Ints) -> Self | None:
        """None if the column is constant in these rows."""
        if column.kind == "number":
            whole = len(rows) == len(column.numbers)
            low, high = column.extremes if whole else _extremes(column.numbers[rows])
            if 0 < high - low < 1 / LARGEST:
                problem = (
                    f"The values of {quoted(column.name)} differ by less than {1 / LARGEST:g}."
                )
                raise InputError(problem, "Give them in a smaller unit.")
            return cls(column.name, unit=column.unit) if low < high else None
        if column.kind == "date":
            raise InputError(
                f"{quoted(column.name)} holds dates or times, which cannot be fitted as they are.",
                "Turn them into numbers, such as days since the start.",
            )
        levels = column.labels.among(rows).levels + (EMPTY,) * bool(column.missing[rows].any())
        subject = f"{quoted(column.name)}, with {len(levels):,} different texts,"
        limits.LEVELS.check(len(levels), subject, "Leave it out.")
        return cls(column.name, levels) if len(levels) > 1 else None


@dataclass(frozen=True, eq=False)
class Recipe:
    features: tuple[Feature, ...]
    steps: Steps = field(default_factory=Steps)
    """What follows `encode`."""
    order: tuple[int, ...] | None = None
    """Where each column of the matrix is among the features' terms, if they are rearranged."""

    @cached_property
    def terms(self) -> list[Term]:
        terms = [term for feature in self.features for term in feature.terms]
        return terms if self.order is None else [terms[i] for i in self.order]

    @cached_property
    def names(self) -> list[str]:
        return [term.name for term in self.terms]

    @cached_property
    def inputs(self) -> list[Term]:
        """The terms that the steps keep."""
        kept = self.steps.kept
        return self.terms if kept is None else [self.terms[i] for i in kept.tolist()]

    @cached_property
    def input_names(self) -> list[str]:
        """Those on a log scale are written as such, with the digits to recompute them."""
        names, logs = list(self.names), self.steps.logs
        for i, sign, origin in (
            zip(logs.columns, logs.signs, logs.origins, strict=True) if logs else ()
        ):
            shifted = (
                f"{names[i]} {'−' if origin > 0 else '+'} {abs(origin):.8g}" if origin else names[i]
            )
            names[i] = f"log({shifted})" if sign > 0 else f"−log({origin:.8g} − {names[i]})"
        return names if self.steps.kept is None else [names[i] for i in self.steps.kept.tolist()]

    @property
    def transformed(self) -> list[str]:
        """The kept columns that are on a log scale."""
        logged = (
            {self.terms[i] for i in self.steps.logs.columns.tolist()} if self.steps.logs else ()
        )
        return [term.column for term in self.inputs if term in logged]

    def pruned(self) -> "Recipe":
        """Without the features that are not kept, which a new file then need not have."""
        if self.steps.kept is None:
            return self
        used = {term.column for term in self.inputs}
        places = np.flatnonzero([term.column in used for term in self.terms])
        return Recipe(tuple(f for f in self.features if f.name in used), self.steps.among(places))

    def encode(self, table: Table, rows: Ints) -> Floats:
        """With NaN for a missing value, unless that is a level."""
        width = len(self.terms)
        limits.check_table(f"{table.title} with its text columns as numbers", len(rows), width)
        columns = [feature.read(table) for feature in self.features]
        values: list[Any] = [
            column.numbers if feature.levels is None else _codes(column, feature.levels)
            for feature, column in zip(self.features, columns, strict=True)
        ]
        x = np.empty((len(rows), width))
        for block in blocks(len(rows), width, at_least=2048):
            taken = block if len(rows) == table.rows else rows[block]
            parts: list[Floats] = []
            for feature, column in zip(self.features, values, strict=True):
                if feature.levels is None:
                    parts.extend(term.of(column[taken]) for term in feature.terms)
                else:
                    is_level = column[taken] == np.arange(1, len(feature.levels))[:, None]
                    parts.extend(np.where(column[taken] < 0, np.nan, is_level))
            x[block] = np.array(parts, dtype=np.float64).T
        return x if self.order is None else x.take(self.order, axis=1)


def _codes(column: Column, levels: tuple[str, ...]) -> Ints:
    codes = column.labels.codes_in(levels)
    return np.where(column.missing, len(levels) - 1, codes) if levels[-1] == EMPTY else codes


def _extremes(numbers: Floats) -> Sequence[float]:
    return float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
