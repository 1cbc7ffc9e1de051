"""Numbers that stand for "no value", such as -999."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from core.reading.table import Column, Table

_NINES = {10**digits - less for digits in range(2, 10) for less in (1, 2, 3, 0.1, 0.01)}
_REPEATS = {int(digit * times) for digit in "678" for times in range(2, 10)} | {99.999, 999.999}
_CUSTOMARY = {sign * value for value in _NINES | _REPEATS for sign in (1, -1)} | {-9, -32768}
_ROUND = _CUSTOMARY | {
    digit * 10**zeros for digit in range(-9, 10) if digit for zeros in range(2, 10)
}
FAR = 5
"""The gap between a code and the data, in ranges of the data."""


def missing_codes(table: Table) -> dict[int, tuple[float, ...]]:
    """By place, the repeated round values far outside a column, and other columns' that end it."""
    numeric = (column for column in table.columns if table.rows and column.kind == "number")
    suspects = [column for column in numeric if not _ROUND.isdisjoint(column.extremes)]
    proven = {column.place: _far_out(column.numbers) for column in suspects if _has_gap(column)}
    known = set().union(*proven.values())
    for column in suspects:
        if not known.isdisjoint(column.extremes):
            proven[column.place] = proven.get(column.place, set()) | _at_ends(column.numbers, known)
    return {place: tuple(sorted(codes)) for place, codes in sorted(proven.items()) if codes}


def possible_codes(table: Table) -> Iterator[tuple[Column, float]]:
    """In part of a table, the values not planned as codes that would be, if they recur."""
    known = {code for column in table.columns for code in column.plan.missing_codes}
    for column in table.columns:
        if column.kind == "number" and not _ROUND.isdisjoint(column.extremes):
            codes = _far_out(column.numbers, fewest=1) if _has_gap(column) else set()
            if not known.isdisjoint(column.extremes):
                codes |= _at_ends(column.numbers, known)
            yield from ((column, code) for code in sorted(codes))


def _has_gap(column: Column) -> bool:
    """Whether a sample has nothing near a round extreme, so that sorting is worth its cost."""
    sample = column.numbers[:: len(column.numbers) // 200 + 1]
    return any(
        _ROUND.issuperset(sample[np.abs(sample - end) < abs(end) / 2].tolist())
        for end in _ROUND.intersection(column.extremes)
    )


def _far_out(numbers: Floats, fewest: int = 2) -> set[float]:
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    ends = {*values[:3].tolist(), *values[-3:].tolist()} & _ROUND
    # One code would hide another, so start from all, and give back those that prove to be data.
    while True:
        data = values[~np.isin(values, list(ends))]
        if (far := {end for end in ends if _is_far(end, data)}) == ends:
            return far if (counts[np.isin(values, list(far))] >= fewest).any() else set()
        ends = far


def _is_far(value: float, data: Floats) -> bool:
    """A plain round number takes more levels to stand out from, since doses are round too."""
    if len(data) < 2:
        return False
    gap, span = max(data[0] - value, value - data[-1]), data[-1] - data[0]
    if value < 0 <= data[0]:
        if value in _CUSTOMARY:
            return bool(value < -90 or gap > span)
        # The more levels there are, the surer it is where they end.
        return bool(len(data) > 4 and gap > span * np.clip(10 / len(data), 0.25, 1))
    if value not in _CUSTOMARY:
        return bool(gap > 2 * FAR * span and len(data) >= 10)
    prices = sum(f"{number:g}".endswith(("9", ".95")) for number in data[-30:])
    return bool(gap > FAR * span and (value < 0 or prices < min(len(data), 30) / 3))


def _at_ends(numbers: Floats, codes: set[float]) -> set[float]:
    """The codes beyond the rest of a column. The 99 that ends 97, 98, 99 is not one."""
    is_code = np.isin(numbers, list(codes))
    present, data = set(np.unique(numbers[is_code]).tolist()), numbers[~is_code]
    low, high = np.fmin.reduce(data, initial=np.inf), np.fmax.reduce(data, initial=-np.inf)
    margin = max(high - low, 0) / 10
    return {c for c in present if c < 0 <= low or not low - margin <= c <= high + margin}
