"""Labels that may not be read as they were meant."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from core.findings import Finding, Fix, named, on_lines, quoted
from core.reading.labels import is_case_code, likeness
from core.reading.table import Column, Table

_CODE = re.compile(r"[A-Z]{2,4}")


def similar_labels(levels: Sequence[str]) -> tuple[Finding, ...]:
    return tuple(
        Finding(
            "similar_labels",
            f"The labels {named(alike)} are nearly the same, and are kept as separate classes.",
            "If they mean the same, merge them.",
            Fix("Merge them", {"merge_labels": True}),
            serious=True,
        )
        for alike in _alike(levels)
    )


def similar_levels(name: str, levels: Sequence[str]) -> tuple[Finding, ...]:
    """The same for a text feature."""
    return tuple(
        Finding(
            "similar_labels",
            f"In {quoted(name)}, {named(alike)} are nearly the same, and are kept apart.",
            "If they mean the same, spell them alike in the file.",
            serious=True,
        )
        for alike in _alike(levels)
    )


def codes_read_as_missing(table: Table, columns: Iterable[Column]) -> tuple[Finding, ...]:
    """NA among codes such as EU, where it may be North America or Namibia."""
    return tuple(
        Finding(
            "label_read_as_missing",
            f"In {quoted(column.name)}, “NA” is read as missing on {on_lines(lines)}, but it looks "
            f"like the codes {named(column.labels.levels)}.",
            "If it is one of them, give --missing-values without NA.",
            Fix("Make NA a label", {"missing_values": _missing_without_na(table)}),
            serious=True,
        )
        for column in columns
        if (lines := _lines_of_na(table, column))
    )


def _alike(levels: Sequence[str]) -> list[list[str]]:
    """Sets of spellings of one word. In codes such as AA and Aa, case carries meaning."""
    spellings: dict[str, list[str]] = {}
    for level in levels:
        spellings.setdefault(likeness(level), []).append(level)
    return [s for s in spellings.values() if len(s) > 1 and not _differ_as_codes(s)]


def _differ_as_codes(spellings: Sequence[str]) -> bool:
    """A stray “a” beside “A” is more likely a slip, so one of them must mix its cases."""
    in_case_alone = len({name.casefold() for name in spellings}) == 1
    mixed = (name for name in spellings if name not in (name.lower(), name.upper()))
    return in_case_alone and any(map(is_case_code, mixed))


def _lines_of_na(table: Table, column: Column) -> list[int]:
    if column.kind != "text" or column.present == table.rows:
        return []
    levels = column.labels.levels
    if not all(map(_CODE.fullmatch, levels)) or 2 * sum(len(c) == 2 for c in levels) <= len(levels):
        return []
    rows = np.flatnonzero(column.missing)
    cells = column.text.take(rows).to_pylist()
    return [n for n, c in zip(table.lines[rows], cells, strict=True) if c and c.strip() == "NA"]


def _missing_without_na(table: Table) -> tuple[str, ...]:
    """Numbers match a missing word in any case and labels exactly, so "na" serves the numbers.

    Setting the list stops codes such as -999 from being guessed, so it must name those too.
    """
    words = ("na" if word == "NA" else word for word in table.plan.missing_values)
    codes = (f"{code:.15g}" for column in table.plan.columns for code in column.missing_codes)
    return tuple(dict.fromkeys((*words, *codes)))
