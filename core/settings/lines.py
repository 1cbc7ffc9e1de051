"""Sets of line numbers, kept and written as ranges: 2,5-7."""

import re
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from core.arrays import Bools, Ints
from core.settings.kinds import Kind

LineRanges: TypeAlias = tuple[tuple[int, int], ...]
"""The first and last line of each run, in order and apart."""


class Lines(Kind):
    metavar = "2,5-7"
    expects = "line numbers such as 2,5-7"

    def clean(self, value: Any) -> LineRanges:
        if isinstance(value, str):
            parts = re.sub(r"\s*[-–]\s*", "-", value).replace(",", " ").split()
            value = [[int(end) for end in part.split("-", 1)] for part in parts]
        spans = [np.ravel(part) for part in (value if isinstance(value, Iterable) else [value])]
        runs: list[tuple[int, int]] = []
        for first, last in sorted((int(span.min()), int(span.max())) for span in spans):
            if not 1 <= first <= last < 2**53:
                raise ValueError
            if runs and first <= runs[-1][1] + 1:
                first, last = runs[-1][0], max(runs.pop()[1], last)
            runs.append((first, last))
        return tuple(runs)

    def spell(self, value: Any) -> str:
        return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in value)


def ranges_of(lines: Iterable[int]) -> LineRanges:
    numbers = np.unique(np.fromiter(lines, np.int64))
    firsts = numbers[np.diff(numbers, prepend=-1) > 1]
    lasts = numbers[np.diff(numbers, append=2**62) > 1]
    return tuple(zip(firsts.tolist(), lasts.tolist(), strict=True))


def lines_in(ranges: LineRanges) -> list[int]:
    return [line for first, last in ranges for line in range(first, last + 1)]


def among(lines: Ints, ranges: LineRanges) -> Bools:
    """Which of the lines are in one of the ranges."""
    if not ranges:
        return np.zeros(len(lines), np.bool_)
    edges = (np.array(ranges) + np.array([0, 1])).ravel()
    return np.asarray(np.searchsorted(edges, lines, side="right") % 2 == 1)
