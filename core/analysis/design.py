"""From a table's columns to a matrix of numbers, and the same for any other table by name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core import limits
from core.analysis.companions import require_one_unit
from core.analysis.label_findings import similar_levels
from core.analysis.rows import complete_rows
from core.analysis.strays import companion_stray_error, with_strays
from core.arrays import LARGEST, Bools, Floats, Ints, blocks
from core.findings import Finding, Fix, InputError, named, on_lines, quoted
from core.reading.table import Column, Table
from core.settings.reading import CellSettings


@dataclass(frozen=True)
class Feature:
    """A column in use. A text column becomes one 0/1 column for each level after the first."""

    name: str
    levels: tuple[str, ...] | None = None

    @property
    def names(self) -> list[str]:
        if self.levels is None:
            return [self.name]
        return [f"{self.name} = {level}" for level in self.levels[1:]]


@dataclass(frozen=True, eq=False)
class Design:
    table: Table
    features: tuple[Feature, ...]
    rows: Ints
    """The rows of the table that `x` holds."""
    x: Floats
    findings: tuple[Finding, ...]

    @cached_property
    def names(self) -> list[str]:
        return [name for feature in self.features for name in feature.names]

    @cached_property
    def lines(self) -> Ints:
        return self.table.lines[self.rows]

    def matched(self, other: Table, cells: CellSettings, label: Column | None = None) -> "Design":
        """The same features, found by name in a test or prediction file."""
        columns = {feature: other.column(feature.name) for feature in self.features}
        numbers = {f.name: column for f, column in columns.items() if f.levels is None}
        for name in numbers:
            require_one_unit(name, self.table, other)
        if strays := with_strays(numbers.values(), cells):
            raise companion_stray_error(other, strays[0])
        texts = {feature: column for feature, column in columns.items() if feature.levels}
        labels = [*texts.values(), *([label] if label else [])]
        usable, findings = complete_rows(other, [*numbers.values()], labels, cells)
        for feature, column in texts.items():
            unseen = (column.labels.codes_in(feature.levels or ()) < 0) & ~column.missing
            if unseen.any():
                usable &= ~unseen
                findings += (_unseen_category(other, column, unseen),)
        return design(other, self.features, np.flatnonzero(usable), other.findings + findings)


def design(
    table: Table, features: tuple[Feature, ...], rows: Ints, findings: tuple[Finding, ...]
) -> Design:
    width = sum(len(feature.names) for feature in features)
    limits.check_table(f"{table.title} with its text columns as numbers", len(rows), width)
    columns = [table.column(feature.name) for feature in features]
    values = [
        column.numbers if feature.levels is None else column.labels.codes_in(feature.levels)
        for feature, column in zip(features, columns, strict=True)
    ]
    x = np.empty((len(rows), width))
    for block in blocks(len(rows), width, at_least=2048):
        taken, parts = block if len(rows) == table.rows else rows[block], []
        for feature, column in zip(features, values, strict=True):
            if feature.levels is None:
                parts.append(column[taken])
            else:
                parts.extend(column[taken] == code for code in range(1, len(feature.levels)))
        x[block] = np.array(parts, dtype=np.float64).T
    return Design(table, features, rows, x, findings)


def feature_of(column: Column, rows: Ints) -> Feature | None:
    """The column as a feature of these rows; None if it is constant in them."""
    if column.kind == "number":
        whole = len(rows) == len(column.numbers)
        spread = np.ptp(column.extremes if whole else column.numbers[rows])
        if 0 < spread < 1 / LARGEST:
            problem = f"The values of {quoted(column.name)} differ by less than {1 / LARGEST:g}."
            raise InputError(problem, "Give them in a smaller unit.")
        return Feature(column.name) if spread else None
    if column.kind == "date":
        raise InputError(
            f"{quoted(column.name)} holds dates or times, which cannot be fitted as they are.",
            "Turn them into numbers, such as days since the start.",
        )
    levels = column.labels.among(rows).levels
    limits.LEVELS.check(
        len(levels),
        f"{quoted(column.name)}, with {len(levels):,} different texts,",
        "Leave it out.",
    )
    return Feature(column.name, levels) if len(levels) > 1 else None


def doubtful_levels(features: Iterable[Feature]) -> tuple[Finding, ...]:
    return tuple(found for f in features for found in similar_levels(f.name, f.levels or ()))


def left_out(reasons: dict[str, str]) -> tuple[Finding, ...]:
    """A finding for each reason, naming the columns that it applies to."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        by_reason.setdefault(reason, []).append(name)
    return tuple(
        Finding(
            "column_left_out",
            f"Left out as {reason}: {named(names)}.",
            "It cannot help the fit."
            if reason == "constant"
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


def _unseen_category(table: Table, column: Column, unseen: Bools) -> Finding:
    values = named(column.labels.among(np.flatnonzero(unseen)).levels)
    return Finding(
        "unseen_category",
        f"No prediction for {on_lines(table.lines[unseen])} of {table.title}: in column "
        f"{quoted(column.name)}, the training rows never have {values}.",
        "Check the spelling, or add training rows with that value.",
    )
