"""What the training table was like, so that new files can be read alike and checked against it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.findings import Finding, InputError, quoted
from core.preparing.design import Design
from core.reading.plan import ReadPlan
from core.reading.table import Column, Table


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    unit: str
    may_be_fractions: bool
    mean: float
    sd: float


@dataclass(frozen=True)
class Profile:
    plan: ReadPlan
    """Without what concerns only that file's own lines and cells."""
    columns: tuple[ColumnProfile, ...]
    """The features that are numbers."""

    @classmethod
    def of(cls, design: Design) -> Self:
        table = design.table
        planned = (replace(c, merged=(), assumed_thousands="") for c in table.plan.columns)
        plan = replace(table.plan, sheet=None, skipped=(), columns=tuple(planned))
        columns = (table.column(f.name) for f in design.recipe.features if f.levels is None)
        profiles = (
            ColumnProfile(c.name, c.unit, _may_be_fractions(c), float(v.mean()), float(v.std()))
            for c in columns
            for v in [c.numbers[design.rows]]
        )
        return cls(plan, tuple(profiles))

    def check(self, table: Table) -> tuple[Finding, ...]:
        """Refuse a column that the two files write in different units."""
        for known in self.columns:
            _require_one_unit(known, table.column(known.name), table)
        return ()


def _may_be_fractions(column: Column) -> bool:
    return 0 < max(map(abs, column.extremes)) <= 2


def _require_one_unit(known: ColumnProfile, column: Column, table: Table) -> None:
    bare_fractions = _may_be_fractions(column) if known.unit else known.may_be_fractions
    units = {known.unit, column.unit}
    if len(units) == 2 and ("" not in units or ("%" in units and bare_fractions)):
        example = f"{column.numbers[np.isnan(column.numbers).argmin()]:g} {column.unit}".strip()
        usual = f"{known.mean:.3g} {known.unit}".strip()
        raise InputError(
            f"Column {quoted(known.name)} has {example} in {table.title} and about {usual} in the "
            "training rows, which may not be on one scale.",
            "Write it in the same unit in both files.",
        )
