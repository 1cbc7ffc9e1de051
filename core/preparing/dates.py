"""Dates as numbers: the days since the first date in training."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from core.arrays import Floats, Ints
from core.findings import Finding, quoted
from core.reading.number_formats import DATE
from core.reading.table import Column

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = 86_400
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_LAST = r"^[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}"
_DAY_AND_TIME = re.compile(r"(.*?)(?:[t ]?(\d{1,2}):(\d\d)([:\d.,]*) ?([ap]m)?(.*))?")
_read: WeakKeyDictionary[Column, dict[bool, Floats]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Calendar:
    origin: float
    """Day 0, in seconds from the start of 1970. Times with no zone are taken as UTC."""
    day_first: bool | None = None
    """Whether 03/04/2024 is in April. None if training had no date with the year last."""

    def __post_init__(self) -> None:
        self.written(0)  # raises for an origin that is no date

    @classmethod
    def of(cls, column: Column, rows: Ints | slice = slice(None)) -> Self:
        day_first = _day_first(column)
        seconds = _seconds(column, bool(day_first))[rows]
        return cls(float(np.nan_to_num(np.fmin.reduce(seconds))), day_first)

    def counted(self, column: Column) -> Column:
        """As a column of numbers, in which a cell that is no date is unparsable."""
        days = (_seconds(column, self._order(column)) - self.origin) / _DAY
        return replace(column, plan=replace(column.plan, kind="number", unit=""), numbers=days)

    def dates(self, days: Floats) -> Any:
        """As an array of NumPy's datetimes, for a chart's axis."""
        return np.round((self.origin + days * _DAY) * 1000).astype("datetime64[ms]")

    def written(self, days: float) -> str:
        moment = _EPOCH + timedelta(seconds=round(self.origin + days * _DAY))
        return moment.replace(tzinfo=None).isoformat(" ").removesuffix(" 00:00:00")

    def doubts(self, column: Column) -> tuple[Finding, ...]:
        """Say which way the dates were read, if they can all be read both ways."""
        if not _has_year_last(column):
            return ()
        read, other = (_seconds(column, self._order(column) == same) for same in (True, False))
        differs = np.abs(read - other) > 0
        if np.isnan(other).sum() > np.isnan(read).sum() or not differs.any():
            return ()
        row = int(differs.argmax())
        message = (
            f"The dates in {quoted(column.name)} could have the day or the month first. "
            f"{quoted(column.cell(row))} is read as {Calendar(read[row]).written(0)}."
        )
        remedy = "If that is wrong, write the dates with the year first."
        return (Finding("date_order_guessed", message, remedy, serious=True),)

    def _order(self, column: Column) -> bool:
        return bool(_day_first(column) if self.day_first is None else self.day_first)


def has_days(column: Column) -> bool:
    """Whether it holds dates, and not only times, of which 1:30 could be hours or minutes."""
    return column.kind == "date" and not np.isnan(Calendar.of(column).counted(column).numbers).all()


def _cells(column: Column) -> Any:
    return column.text.to_pandas().str.strip()


def _has_year_last(column: Column) -> bool:
    return bool(_cells(column).str.contains(_YEAR_LAST).any())


def _day_first(column: Column) -> bool | None:
    """The order that reads more cells; then the custom for dots; then the more even steps."""
    if not _has_year_last(column):
        return None
    dotted = bool(_cells(column).str.contains(r"^[0-9]{1,2}\.").any())

    def faults(day_first: bool) -> tuple[int, bool, float]:
        seconds = _seconds(column, day_first)
        steps = np.diff(np.unique(seconds[~np.isnan(seconds)]))
        unevenness = float(steps.std() / steps.mean()) if len(steps) else 0.0
        return int(np.isnan(seconds).sum()), dotted and not day_first, unevenness

    return min((False, True), key=faults)


def _seconds(column: Column, day_first: bool) -> Floats:
    """From the start of 1970, with NaN for a cell that is no date. A column is read only once."""
    known = _read.setdefault(column, {})
    if day_first not in known:
        cells = _cells(column)
        is_date = cells.str.contains(DATE).to_numpy(dtype=bool) & ~column.missing
        seconds = _from_iso(cells.where(is_date))
        others = is_date & np.isnan(seconds)
        as_iso = cache(lambda cell: _as_iso(cell, day_first))
        seconds[others] = _from_iso(cells[others].map(as_iso))
        known[day_first] = seconds
    return known[day_first]


def _from_iso(cells: Any) -> Floats:
    import pandas as pd

    moments = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    seconds = moments.dt.as_unit("us").sub(_EPOCH).dt.total_seconds()
    return np.array(seconds.where(moments.dt.year.between(1, 9998)), dtype=np.float64)


def _as_iso(cell: str, day_first: bool) -> str:
    """A cell that matches `DATE`, with the year first. A time alone gives no text."""
    found = _DAY_AND_TIME.fullmatch(cell.lower())
    if not found or not found[1]:
        return ""
    date, hour, minute, second, half, zone = found.groups()
    numbers = re.findall(r"\d+", date)
    if name := next((name for name in _MONTHS if name in date), None):
        month, (day, year) = str(_MONTHS.index(name) + 1), ["1", *numbers][-2:]
    elif len(numbers[0]) == 4:
        year, month, day = [*numbers, "1"][:3]
    else:
        day, month, year = numbers if day_first else (numbers[1], numbers[0], numbers[2])
    if len(year) == 2:
        year = ("19" if int(year) >= 69 else "20") + year  # as POSIX has it
    if hour is None:
        return f"{year}-{month:0>2}-{day:0>2}"
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    time = f"{hours:02}:{minute}{second.replace(',', '.')}{zone.replace('utc', 'z').upper()}"
    return f"{year}-{month:0>2}-{day:0>2}T{time}"
