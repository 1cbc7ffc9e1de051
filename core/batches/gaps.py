"""What was done about rows with gaps, added up over the batches."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Bools, Ints
from core.findings import Finding, Fix, counted, quoted
from core.preparing.design import Design
from core.reading.table import Table

COUNTED = frozenset(("rows_left_out", "cells_filled"))
"""The findings that `Gaps` words afresh, for the whole table."""
OF_ROWS = COUNTED | {"unseen_category", "short_rows"}
"""Those that name lines, which a sample cannot do for a table of several files."""


class Count(NamedTuple):
    total: int = 0
    first: str = ""
    """A line and its file."""

    @classmethod
    def of(cls, table: Table, by_row: Ints | Bools) -> Self:
        if not (total := int(by_row.sum())):
            return cls()
        return cls(total, f"line {table.lines[np.argmax(by_row > 0)]} of {table.title}")

    def then(self, later: "Count") -> "Count":
        return Count(self.total + later.total, self.first or later.first)


@dataclass(frozen=True)
class Gaps:
    left_out: Count = field(default_factory=Count)
    filled: Count = field(default_factory=Count)
    others: dict[str, Finding] = field(default_factory=dict)
    """The first finding of each other code."""

    @classmethod
    def of(cls, design: Design) -> Self:
        if not design.findings:
            return cls()
        table, used = design.table, np.zeros(design.table.rows, np.bool_)
        used[design.rows] = True
        empty = np.zeros(table.rows, np.intp)
        for feature in design.recipe.features:
            column = feature.read(table)
            empty += column.missing if feature.levels else np.isnan(column.numbers)
        others = {found.code: found for found in design.findings if found.code not in COUNTED}
        return cls(Count.of(table, ~used), Count.of(table, empty * used), others)

    def __add__(self, later: "Gaps") -> "Gaps":
        again = {
            code: replace(first, remedy=f"Later lines have this too. {later.others[code].remedy}")
            for code, first in self.others.items()
            if code in later.others
        }
        return Gaps(
            self.left_out.then(later.left_out),
            self.filled.then(later.filled),
            later.others | self.others | again,
        )

    def findings(self, name: str, rows: int) -> tuple[Finding, ...]:
        """For a table of this name and size."""
        findings = list(self.others.values())
        if total := self.left_out.total:
            message = (
                f"Left out of {quoted(name)}: {counted(total, 'row')} with a missing or unknown "
                f"value, the first on {self.left_out.first}."
            )
            remedy = "Fill in those cells, or use other columns, to keep the rows."
            findings.append(Finding("rows_left_out", message, remedy, serious=total > rows / 5))
        if total := self.filled.total:
            message = (
                f"Filled in {quoted(name)}: {counted(total, 'empty cell')}, the first on "
                f"{self.filled.first}. A number gets the median of the rows tuned on, and empty "
                "text is a level of its own."
            )
            remedy = "You can leave such rows out instead."
            fix = Fix("Leave those rows out", {"missing": "drop"})
            findings.append(Finding("cells_filled", message, remedy, fix))
        return tuple(findings)
