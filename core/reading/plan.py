"""Every decision about a file, as plain data that users can see and analyses can store."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from core.arrays import Ints
from core.settings.lines import LineRanges, among, lines_in, ranges_of

Format = Literal["delimited text", "workbook", "Parquet", "ARFF", "SPSS", "Stata", "assignment"]
ColumnKind = Literal["number", "text", "date"]
SkipReason = Literal["title", "units", "note", "summary", "another table", "chosen"]


@dataclass(frozen=True)
class ColumnPlan:
    name: str
    """Unique in the table; empty for a column with neither a heading nor cells."""
    kind: ColumnKind = "number"
    decimal: str | None = None
    """The decimal mark, if any cell shows one."""
    unit: str = ""
    """What is written beside the numbers, such as %, $ or cm."""
    unit_optional: bool = False
    """Whether a bare number is taken to be in that unit."""
    assumed_thousands: str = ""
    """A cell such as 1.110, if nothing but its neighbours says that it is over a thousand."""
    literal: bool = False
    """Whether only an empty cell is missing, as in text that the format declares."""
    missing_codes: tuple[float, ...] = ()
    """Numbers that mean "no value" in this column, such as -999."""
    merged: tuple[tuple[str, str], ...] = ()
    """Labels that are read as another: LOAM as loam."""
    heading: str | None = None
    """What the file has above the column, if that is not its name."""


@dataclass(frozen=True)
class Skipped:
    reason: SkipReason
    lines: LineRanges


@dataclass(frozen=True)
class ReadPlan:
    """A part that the format does not have is None."""

    format: Format
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    multiline_cells: bool | None = None
    header_row: int | None = None
    """0 if there is no header."""
    row_names: bool = False
    """Whether the header lacks a name for the first column, as R writes it."""
    transposed: bool = False
    """If so, a row's "line" is its column in the file."""
    skipped: tuple[Skipped, ...] = ()
    missing_values: tuple[str, ...] = ()
    censored: str | None = None
    columns: tuple[ColumnPlan, ...] = ()
    """One for each place in the file, empty ones too."""

    def headed(self, headings: Iterable[str]) -> Self:
        return replace(self, columns=tuple(ColumnPlan(name, heading=name) for name in headings))

    def lines_skipped(self, *reasons: SkipReason) -> LineRanges:
        """For these reasons, or for any."""
        chosen = (skip for skip in self.skipped if not reasons or skip.reason in reasons)
        return tuple(sorted(span for skip in chosen for span in skip.lines))

    def skipping(self, reason: SkipReason, lines: Iterable[int]) -> Self:
        """A line that is skipped already keeps its first reason."""
        new = np.fromiter(lines, np.int64)
        if not len(new := new[~among(new, self.lines_skipped())]):
            return self
        skip = Skipped(reason, ranges_of([*new, *lines_in(self.lines_skipped(reason))]))
        return replace(self, skipped=(*(s for s in self.skipped if s.reason != reason), skip))

    def keeping(self, lines: Ints) -> Self:
        if not len(lines):
            return self
        left = ((s.reason, ranges_of(np.setdiff1d(lines_in(s.lines), lines))) for s in self.skipped)
        return replace(self, skipped=tuple(Skipped(*skip) for skip in left if skip[1]))
