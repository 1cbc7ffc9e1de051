"""A table as it was read: typed columns, the line of each row, and the plan that it followed."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from core import limits
from core.arrays import Bools, Floats, Ints
from core.findings import Finding, InputError, named, quoted
from core.reading.labels import Labels, labels_of
from core.reading.plan import ColumnKind, ColumnPlan, ReadPlan

if TYPE_CHECKING:
    import pandas as pd

    from core.reading.grid import Grid


@dataclass(frozen=True, eq=False)
class Column:
    plan: ColumnPlan
    place: int
    """Where it stands in the file, counting empty columns."""
    numbers: Floats
    """NaN where a cell is missing or is not a number."""
    missing: Bools
    cells: Any = None
    """As the file has them, in an Arrow array. The assignment's files have only numbers."""
    counts_rows: bool = False
    """In a sample, whether the column numbers the rows of the whole table."""

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def kind(self) -> ColumnKind:
        return self.plan.kind

    @property
    def unit(self) -> str:
        return self.plan.unit

    @property
    def unparsable(self) -> Bools:
        """Filled cells that are not numbers."""
        return np.isnan(self.numbers) & ~self.missing

    @cached_property
    def text(self) -> Any:
        """The cells as written, in an Arrow array of text."""
        import pyarrow as pa

        cells = pa.chunked_array([self.numbers]) if self.cells is None else self.cells
        return cells.cast(pa.string())

    @cached_property
    def labels(self) -> Labels:
        labels, merged = labels_of(self.text, self.missing), dict(self.plan.merged)
        return labels.renamed([merged.get(name, name) for name in labels.levels])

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
        return str(self.text[row].as_py() or "").strip()

    def values(self, rows: slice | Ints = slice(None)) -> Any:
        """Numbers or labels, as a data frame would hold them."""
        if self.kind == "number":
            return self.numbers[rows]
        return np.array([*self.labels.levels, None], dtype=object)[self.labels.codes[rows]]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    lines: Ints
    """Each row's line in the file, from 1."""
    plan: ReadPlan
    findings: tuple[Finding, ...] = ()
    empty_columns: tuple[Column, ...] = ()
    """Those with a name and no cells. They are found by name, and otherwise skipped."""
    parameters: Mapping[str, object] | None = None
    """For an assignment's data file, the settings that it holds, if any."""
    sheets: tuple[str, ...] = ()
    grid: "Grid | None" = None
    """Every line under the header as written, those that are skipped too."""

    @property
    def title(self) -> str:
        several = len(self.sheets) > 1
        return quoted(self.name) + (f" (sheet {quoted(self.plan.sheet)})" if several else "")

    @cached_property
    def decimal_marks(self) -> list[str]:
        return sorted({c.plan.decimal for c in self.columns if c.plan.decimal})

    @property
    def rows(self) -> int:
        return len(self.lines)

    @property
    def frame(self) -> "pd.DataFrame":
        """Numbers as floats and the rest as text. Missing and unparsable cells are NaN."""
        import pandas as pd

        return pd.DataFrame({column.name: column.values() for column in self.columns})

    def has(self, name: str) -> bool:
        return folded(name) in self._by_name

    def column(self, name: str) -> Column:
        """The column of this name, ignoring case and outer spaces unless that is ambiguous."""
        matches = self._by_name.get(folded(name), [])
        exact = [column for column in matches if column.name == name.strip()]
        if exact or len(matches) == 1:
            return (exact or matches)[0]
        if matches:
            raise InputError(
                f"In {self.title}, {quoted(name)} could be {named(c.name for c in matches)}.",
                "Spell it exactly.",
            )
        close = [self._by_name[k][0].name for k in get_close_matches(folded(name), self._by_name)]
        remedy = f"Its columns: {named(column.name for column in self.columns)}."
        if self.plan.header_row == 0:
            remedy += " They are numbered because it has no header; add one to name them."
        elif close:
            remedy = f"The closest: {named(close)}."
        raise InputError(f"{self.title} has no column {quoted(name)}.", remedy)

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        by_name: dict[str, list[Column]] = {}
        for column in self.columns + self.empty_columns:
            by_name.setdefault(folded(column.name), []).append(column)
        return by_name


def folded(name: str) -> str:
    return " ".join(name.split()).casefold()
