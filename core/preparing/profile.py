"""What the training table was like, so that new files can be read alike and checked against it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self

import numpy as np

from core.arrays import Bools, Floats, Ints, blocks
from core.findings import Finding, InputError, named, quoted
from core.preparing.design import Design
from core.preparing.recipe import Recipe
from core.reading.plan import ReadPlan
from core.reading.table import Column, Table

ENOUGH = 10
"""Fewer values than this say nothing about a column as a whole."""
MOST = 2 / 3
"""The share of its values that must have moved."""
FAR = 3
"""In standard deviations."""
OTHER_UNIT = math.log(20)
"""The least change in the size of the numbers that suggests another unit."""


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    unit: str
    may_be_fractions: bool
    mean: float
    sd: float
    reach: float
    """How far from the mean the furthest value lies."""
    log_mean: float
    log_sd: float
    """Of log |x|, without zeros. A change of unit moves the mean, however skewed the column."""
    nonzero: int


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
        numeric = (f for f in design.recipe.features if not (f.levels or f.calendar))
        columns = [table.column(feature.name) for feature in numeric]
        profiles = (
            ColumnProfile(column.name, column.unit, _may_be_fractions(column), *summary)
            for part, x in _in_blocks(columns, design.rows)
            for column, *summary in zip(columns[part], *_summaries(x), strict=True)
        )
        return cls(plan, tuple(profiles))

    def of_features(self, recipe: Recipe) -> Self:
        names = {feature.name for feature in recipe.features}
        return replace(self, columns=tuple(c for c in self.columns if c.name in names))

    def check(self, table: Table) -> tuple[Finding, ...]:
        """Refuse a column that is marked with another unit, and report those that have moved."""
        columns = [table.column(known.name) for known in self.columns]
        for known, column in zip(self.columns, columns, strict=True):
            _require_one_unit(known, column, table)
        shifted = [
            known
            for part, x in _in_blocks(columns, np.arange(table.rows))
            for known in _shifted(self.columns[part], x)
        ]
        return (_shifted_column(shifted, table),) if shifted else ()


def _in_blocks(columns: Sequence[Column], rows: Ints) -> Iterator[tuple[slice, Floats]]:
    """A few columns at a time, each as a row of a matrix."""
    for part in blocks(len(columns), len(rows), at_least=1):
        yield part, np.array([column.numbers for column in columns[part]]).take(rows, axis=1)


def _moments(x: Floats) -> tuple[Ints, Floats, Floats]:
    """The count, mean and standard deviation of each row's numbers; zeros if it has none."""
    present = np.isfinite(x)
    count = present.sum(axis=1)
    mean = np.where(present, x, 0).sum(axis=1) / count.clip(1)
    gaps = np.where(present, x - mean[:, None], 0)
    return count, mean, np.sqrt(np.vecdot(gaps, gaps) / count.clip(1))


def _sizes(x: Floats) -> Floats:
    """log |x|, and NaN for a zero, which is the same in every unit."""
    return np.asarray(np.log(np.abs(np.where(x == 0, np.nan, x))))


def _summaries(x: Floats) -> list[list[Any]]:
    (_, mean, sd), (nonzero, log_mean, log_sd) = _moments(x), _moments(_sizes(x))
    reach = np.fmax.reduce(np.abs(x - mean[:, None]), axis=1, initial=0)
    return [summary.tolist() for summary in (mean, sd, reach, log_mean, log_sd, nonzero)]


def _shifted(known: Sequence[ColumnProfile], x: Floats) -> Iterator[ColumnProfile]:
    """Those with most values beyond every training value, or with numbers of another size.

    Rows of one class can be off centre and close together, so neither of those is enough.
    """
    mean, sd, reach, log_mean, log_sd, nonzero = np.array(
        [(c.mean, c.sd, c.reach, c.log_mean, c.log_sd, c.nonzero) for c in known]
    ).T
    moved = _mostly_beyond(x, mean, np.maximum(FAR * sd, reach + sd / 2))
    rescaled = _mostly_beyond(_sizes(x), log_mean, np.maximum(FAR * log_sd, OTHER_UNIT))
    return compress(known, moved | (rescaled & (nonzero >= ENOUGH)))


def _mostly_beyond(x: Floats, centre: Floats, distance: Floats) -> Bools:
    count = np.isfinite(x).sum(axis=1)
    beyond = (np.abs(x - centre[:, None]) > distance[:, None]).sum(axis=1)
    return np.asarray((count >= ENOUGH) & (beyond > MOST * count))


def _shifted_column(shifted: Sequence[ColumnProfile], table: Table) -> Finding:
    first = shifted[0]
    _, mean, sd = _moments(table.column(first.name).numbers[None])
    return Finding(
        "shifted_column",
        f"In {table.title}, the values of {named(column.name for column in shifted)} are far from "
        f"those in training. The mean of {quoted(first.name)} is {mean[0]:.4g} (standard deviation "
        f"{sd[0]:.3g}), against {first.mean:.4g} ({first.sd:.3g}).",
        "Check that both files use the same unit and the same way of measuring.",
        serious=True,
    )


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
