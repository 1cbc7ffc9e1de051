"""A batch's rows as a classifier takes them, and what was done about those with gaps."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Bools, Ints
from core.batches.dataset import Batch
from core.findings import Finding, Fix, InputError, counted, quoted
from core.preparing.design import Design, design_for
from core.preparing.recipe import Recipe
from core.reading.plan import ReadPlan
from core.reading.table import Table
from core.settings.reading import CellSettings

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


@dataclass(frozen=True, eq=False)
class ClassReader:
    """All that a worker needs in order to turn lines into features and classes."""

    plan: ReadPlan
    recipe: Recipe
    cells: CellSettings
    label: str
    classes: tuple[str, ...]
    merge_labels: bool

    def read(self, batch: Batch) -> Iterator[tuple[Design, Ints]]:
        return map(self.rows_of, batch.tables(self.plan))

    def design(self, table: Table) -> Design:
        return design_for(table, self.recipe, self.cells, table.column(self.label))

    def rows_of(self, table: Table) -> tuple[Design, Ints]:
        """The usable rows, and the class of each."""
        label, design = table.column(self.label), self.design(table)
        labels = label.labels.among(design.rows).spelled_as(self.classes, self.merge_labels)
        classes = labels.codes_in(self.classes)
        if len(unknown := design.rows[classes < 0]):
            raise InputError(
                f"{table.title}, line {table.lines[unknown[0]]} has the class "
                f"{quoted(label.cell(int(unknown[0])))}, which no usable row of the sample has.",
                "Name the class column with --label, and fill in the gaps in that class's rows.",
            )
        return design, classes
