"""Rows that are totals or means of other rows, and the statistics that come with them."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow.compute as pc

from core.arrays import Bools, Floats, Ints
from core.reading.grid import texts
from core.reading.sniff.sums import FOOT_ROWS, is_statistic, matches, seeds
from core.reading.table import Column, Table

MOST_COLUMNS, MOST_LABEL_COLUMNS, EDGE_ROWS = 50, 5, 500
CHANCE, CHANCE_IF_NAMED = 1e-4, 0.35
"""How likely ordinary rows may be to match as well, without and with a word such as Total."""

_WORD = (
    r"(^|[ _(])((sub|grand)?total(s|e|es|t)?|totaal|sum|summ[ae]|somme|suma|soma|gesamt\w*|means?"
    r"|average|avg|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde)($|[ _:.(])"
)
_STATISTIC = (
    r"^ *(%? ?(r?s\.?[de]\.?|cv) ?%?|sem|std\.?|std?\.? ?(dev|err)[\w.]*|standard ?(dev|err|abw)\w*"
    r"|var(iance)?|n|count|median|mode|min(imum)?|max(imum)?|range|q[13]|\d\d ?%( ?ci)?|uncertainty"
    r"|(grand )?(total|mean)|sum|average)\.?( ?\(.*\))?:? *$"
)
_RATING = r"\b(poor|fair|good|excellent|low|high|above|below|bad|baja|alta|bassa)\b"


def summary_rows(table: Table) -> Ints:
    """The rows that the numbers prove to be summaries."""
    kept = np.ones(table.rows, np.bool_)
    while kept.size > 2 and len(found := _Search(table, kept).summaries()):
        kept[found] = False  # A grand total adds up only once the subtotals are gone.
    return np.flatnonzero(~kept)


def doubtful_rows(table: Table) -> Ints:
    """The rows that only a word suggests are summaries."""
    search = _Search(table, np.ones(table.rows, np.bool_))
    last = (column.cell(table.rows - 1).lower() for column in search.label_columns)
    ends_in_one = any(re.search(_STATISTIC, word) and not re.search(_WORD, word) for word in last)
    foot = search.statistics_before(table.rows) if ends_in_one else 0
    found = [np.arange(table.rows - foot, table.rows)]
    for column in search.worded:
        rows = np.flatnonzero(search.having(_WORD, column))
        is_category = len(rows) > 3 and (np.diff(rows) == 1).mean() > 0.1
        if not is_category:
            found.append(rows)
    return np.unique(np.concatenate(found))


class _Search:
    """One round, among the rows still kept. Positions count those rows."""

    def __init__(self, table: Table, kept: Bools) -> None:
        self.table, self.count = table, int(np.count_nonzero(kept))
        self.kept = slice(None) if self.count == table.rows else kept
        first = np.arange(min(EDGE_ROWS, self.count))
        self.edges = np.union1d(first, self.count - 1 - first)

    def rows(self, positions: Ints) -> Ints:
        return positions if isinstance(self.kept, slice) else np.flatnonzero(self.kept)[positions]

    @cached_property
    def numbers(self) -> list[Floats]:
        columns = islice(filter(_holds_measurements, self.table.columns), MOST_COLUMNS)
        return [column.numbers[self.kept] for column in columns]

    @cached_property
    def label_columns(self) -> list[Column]:
        rows, columns = self.rows(self.edges), self.table.columns
        outer = (*columns[:MOST_COLUMNS], *columns[MOST_COLUMNS:][-2:])
        labelled = (c for c in outer if (np.isnan(c.numbers[rows]) & ~c.missing[rows]).any())
        return list(islice(labelled, MOST_LABEL_COLUMNS))

    @cached_property
    def worded(self) -> list[Column]:
        """The columns with a word such as Total near either end. Average may be just a rating."""
        found = []
        for column in self.label_columns:
            labels = " ".join(set(texts(column.cells, self.rows(self.edges)))).lower()
            words = {match[2] for match in re.finditer(_WORD, labels)}
            if words and not (words <= {"average", "avg", "media"} and re.search(_RATING, labels)):
                found.append(column)
        return found

    def having(self, pattern: str, *columns: Column) -> Bools:
        found = np.zeros(self.table.rows, np.bool_)
        for column in columns:
            cells = column.text.fill_null("")
            found |= np.asarray(pc.match_substring_regex(cells, pattern, ignore_case=True))
        return found[self.kept]

    @cached_property
    def named(self) -> Bools:
        return self.having(_WORD, *self.worded)

    @cached_property
    def statistics(self) -> Bools:
        """The rows named like a statistic. A name that repeats, as N may, is a group's."""
        found = np.zeros(self.count, np.bool_)
        for column in self.label_columns:
            at = np.flatnonzero(self.having(_STATISTIC, column))
            names = np.array(texts(column.cells, self.rows(at)))
            twins = np.flatnonzero((np.diff(at) == 1) & (names[1:] == names[:-1]))
            found[np.delete(at, np.union1d(twins, twins + 1))] = True
        return found

    def summaries(self) -> Ints:
        for marks, heads in self.candidates() if self.numbers else ():
            if len(found := self.proven(marks, heads)):
                return self.rows(found)
        return np.empty(0, np.intp)

    def candidates(self) -> Iterator[tuple[Ints, bool]]:
        """Sets of rows, each with whether they would head their groups or follow them."""
        starts = [(seed, False) for seed in seeds(self.numbers)]
        starts += [(self.count - 1 - seed, True) for seed in seeds([x[::-1] for x in self.numbers])]
        if self.worded:
            named = np.flatnonzero(self.named).tolist()
            starts += [(seed, heads) for heads in (False, True) for seed in named[:2] + named[-2:]]
        tried = set()
        for seed, heads in dict.fromkeys(starts):
            around = self.rows(np.clip([seed - 1, seed, seed + 1], 0, self.count - 1))
            labels = [texts(column.cells, around) for column in self.label_columns]
            if 0 < seed < self.count - 1 and {len(set(three)) for three in labels} == {1}:
                continue  # It is labelled like the rows on both sides.
            for column, (_, label, _) in zip(self.label_columns, labels, strict=True):
                words = [rf"(^|\PL){word}(\PL|$)" for word in re.findall(r"[^\W\d_]+", label)[:4]]
                for pattern in words if label else [r"^\s*$"]:
                    if (key := (column.place, pattern, heads)) not in tried:
                        tried.add(key)
                        alike = np.flatnonzero(self.having(pattern, column))
                        if 1 < len(alike) <= self.count * 0.6:
                            yield alike, heads
            yield np.array([seed]), heads

    def proven(self, marks: Ints, heads: bool) -> Ints:
        """Those of the marked rows that add up, with their statistics, if chance is unlikely."""
        at_foot = len(marks) == 1 and marks[0] >= self.count - FOOT_ROWS
        spreads = 0 if heads else self.spreads_after(int(marks[0]), at_foot)
        marks = marks[np.diff(marks, prepend=-self.count) > spreads]
        owner = np.full(self.count, -1)  # The mark that each row goes with, if it is not data.
        for step in range(spreads + 1):
            owner[np.minimum(marks + step, self.count - 1)] = np.arange(len(marks))
        self.attach(owner, marks + spreads, 1, self.count)
        if not heads:
            self.attach(owner, marks, -1, self.statistics_before(int(marks[0])))
        data = np.flatnonzero(owner < 0)
        groups = np.searchsorted(marks, data) - heads
        inside = (groups >= 0) & (groups < len(marks))
        rows, groups = data[inside], groups[inside]
        sizes, is_named = np.bincount(groups, minlength=len(marks)), self.named[marks].all()
        match, log_chance = matches(self.numbers, marks, rows, groups, weak_counts=bool(is_named))
        misses = np.count_nonzero(~match & (sizes > 0))
        if match.sum() <= misses or sizes[match].sum() < (2 if is_named else 3):
            return marks[:0]
        found = np.flatnonzero(np.append(match, False)[owner])
        anywhere = len(marks) == 1 and found[0] > 0 and found[-1] < self.count - 1
        log_chance += misses * np.log(len(marks)) + anywhere * np.log(self.count)
        return found if log_chance < np.log(CHANCE_IF_NAMED if is_named else CHANCE) else marks[:0]

    def attach(self, owner: Ints, marks: Ints, step: int, most: int) -> None:
        """Give each mark the run of named statistics on one side of it."""
        for _ in range(most):
            marks = marks[(marks + step >= 0) & (marks + step < self.count)] + step
            if not len(marks := marks[self.statistics[marks] & (owner[marks] < 0)]):
                break
            owner[marks] = owner[marks - step]

    def spreads_after(self, mark: int, at_foot: bool) -> int:
        """How many rows just below are statistics of those above, whatever they are called.

        Between groups only a spread counts, since the next group may well start at a minimum.
        """
        last = mark
        while last + 1 < self.count and self.is_statistic(last + 1, mark, False, at_foot):
            last += 1
        return last - mark

    def statistics_before(self, mark: int) -> int:
        """How many rows just above are the statistics that they are named, unlike the state SD."""
        run = int(np.argmin(np.append(self.statistics[:mark][::-1][:20], False)))
        for start in range(max(mark - run, 2), mark):
            if all(self.is_statistic(r, start, True, True) for r in range(start, mark)):
                return mark - start
        return 0

    def is_statistic(self, row: int, of_first: int, named: bool, any_kind: bool) -> bool:
        filled = [(x[row], x[:of_first]) for x in self.numbers if not np.isnan(x[row])]
        return bool(filled) and all(is_statistic(*each, named, any_kind) for each in filled)


def _holds_measurements(column: Column) -> bool:
    """Mostly numbers, and not the row numbers, which run on through a total."""
    numbers = column.numbers
    if numbers[0] in (0, 1) and numbers[-1] - numbers[0] == len(numbers) - 1:
        return not (np.diff(numbers) == 1).all()
    return column.kind == "number" or 0 < column.present <= 2 * int(np.isfinite(numbers).sum())
