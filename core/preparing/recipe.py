"""How a table's columns become a matrix: learned from training rows, then applied to any others."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from core import limits
from core.arrays import LARGEST, Floats, Ints, blocks
from core.findings import InputError, quoted
from core.reading.table import Column, Table


class Term(NamedTuple):
    """A column of the matrix: a column of numbers, or whether a text column has one level."""

    column: str
    level: str | None = None

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column} = {self.level}"


@dataclass(frozen=True)
class Feature:
    """A column in use. A text column becomes one 0/1 term for each level after the first."""

    name: str
    levels: tuple[str, ...] | None = None
    unit: str = ""

    @property
    def terms(self) -> list[Term]:
        if self.levels is None:
            return [Term(self.name)]
        return [Term(self.name, level) for level in self.levels[1:]]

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
        levels = column.labels.among(rows).levels
        subject = f"{quoted(column.name)}, with {len(levels):,} different texts,"
        limits.LEVELS.check(len(levels), subject, "Leave it out.")
        return cls(column.name, levels) if len(levels) > 1 else None


@dataclass(frozen=True, eq=False)
class Recipe:
    features: tuple[Feature, ...]

    @cached_property
    def terms(self) -> list[Term]:
        return [term for feature in self.features for term in feature.terms]

    @cached_property
    def names(self) -> list[str]:
        return [term.name for term in self.terms]

    def encode(self, table: Table, rows: Ints) -> Floats:
        width = len(self.terms)
        limits.check_table(f"{table.title} with its text columns as numbers", len(rows), width)
        columns = [table.column(feature.name) for feature in self.features]
        values = [
            column.numbers if feature.levels is None else column.labels.codes_in(feature.levels)
            for feature, column in zip(self.features, columns, strict=True)
        ]
        x = np.empty((len(rows), width))
        for block in blocks(len(rows), width, at_least=2048):
            taken, parts = block if len(rows) == table.rows else rows[block], []
            for feature, column in zip(self.features, values, strict=True):
                if feature.levels is None:
                    parts.append(column[taken])
                else:
                    parts.extend(column[taken] == np.arange(1, len(feature.levels))[:, None])
            x[block] = np.array(parts, dtype=np.float64).T
        return x


def _extremes(numbers: Floats) -> Sequence[float]:
    return float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
