"""A table as it was read: typed columns, the line of each row, and how the file was laid out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from core import limits
from core.arrays import Bools, Floats, Ints
from core.findings import Finding, InputError, named, quoted
from core.reading.labels import Labels, labels_of

if TYPE_CHECKING:
    import pandas as pd

ColumnKind = Literal["number", "text", "date"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: ColumnKind
    numbers: Floats
    """NaN where a cell is missing or is not a number."""
    missing: Bools
    text: Any = None
    """The cells as typed, in an Arrow array. Not kept where the numbers say it all."""
    decimal: str | None = None
    """The decimal mark, if any cell shows one."""
    unit: str = ""
    """What is written beside the numbers, such as %, $ or cm."""

    @property
    def strays(self) -> Bools:
        """Filled cells that are not numbers."""
        return np.isnan(self.numbers) & ~self.missing

    @cached_property
    def labels(self) -> Labels:
        return labels_of(self.text, self.numbers, self.missing)

    @cached_property
    def has_many_values(self) -> bool:
        """Whether the first rows alone show that the column cannot be one of categories."""
        first = (
            np.unique(self.numbers[:5000]) if self.kind == "number" else self.text[:5000].unique()
        )
        return len(first) > 2 * max(limits.LEVELS.value, limits.CLASSES.value)

    @cached_property
    def present(self) -> int:
        return len(self.missing) - int(np.count_nonzero(self.missing))

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The lowest and highest number; NaN if there is none."""
        return float(np.fmin.reduce(self.numbers)), float(np.fmax.reduce(self.numbers))

    @property
    def mean(self) -> float | None:
        if self.kind != "number" or not self.present:
            return None
        return float(np.nanmean(self.numbers))

    def cell(self, row: int) -> str:
        return str(self.numbers[row] if self.text is None else self.text[row].as_py()).strip()

    def values(self, rows: slice | Ints = slice(None)) -> Any:
        """Numbers or labels, as a data frame would hold them."""
        if self.kind == "number":
            return self.numbers[rows]
        return np.array([*self.labels.levels, None], dtype=object)[self.labels.codes[rows]]


@dataclass(frozen=True)
class Layout:
    format: str
    separator: str | None = None
    header_row: int | None = None
    """0 if there is no header; None if the format has no such choice."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    places: tuple[int, ...] = ()
    """Where each column stands in the file, counting empty ones."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    lines: Ints
    """Each row's line in the file, from 1."""
    layout: Layout
    findings: tuple[Finding, ...] = ()
    empty_columns: tuple[Column, ...] = ()
    """Those with a name and no cells. They are found by name, and otherwise skipped."""
    parameters: Mapping[str, object] | None = None
    """For an assignment's data file, the settings that it holds, if any."""
    unnamed: frozenset[str] = frozenset()
    """The columns over which the header is blank."""

    @property
    def title(self) -> str:
        several = len(self.layout.sheets) > 1
        return quoted(self.name) + (f" (sheet {quoted(self.layout.sheet)})" if several else "")

    @cached_property
    def decimal_marks(self) -> list[str]:
        return sorted({column.decimal for column in self.columns if column.decimal})

    @property
    def rows(self) -> int:
        return len(self.lines)

    @property
    def frame(self) -> "pd.DataFrame":
        """Numbers as floats and the rest as text. Missing and stray cells are NaN."""
        import pandas as pd

        return pd.DataFrame({column.name: column.values() for column in self.columns})

    def column(self, name: str) -> Column:
        """The column of this name, ignoring case and outer spaces unless that is ambiguous."""
        matches = self._by_name.get(_folded(name), [])
        exact = [column for column in matches if column.name == name.strip()]
        if exact or len(matches) == 1:
            return (exact or matches)[0]
        if matches:
            raise InputError(
                f"In {self.title}, {quoted(name)} could be {named(c.name for c in matches)}.",
                "Spell it exactly.",
            )
        close = [self._by_name[k][0].name for k in get_close_matches(_folded(name), self._by_name)]
        remedy = f"Its columns: {named(column.name for column in self.columns)}."
        if self.layout.header_row == 0:
            remedy += " They are numbered because it has no header; add one to name them."
        elif close:
            remedy = f"The closest: {named(close)}."
        raise InputError(f"{self.title} has no column {quoted(name)}.", remedy)

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        by_name: dict[str, list[Column]] = {}
        for column in self.columns + self.empty_columns:
            by_name.setdefault(_folded(column.name), []).append(column)
        return by_name


def _folded(name: str) -> str:
    return re.sub(r"\s+", " ", name).strip().casefold()
