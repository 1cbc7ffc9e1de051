"""Which rows of a large table a line can use, and the recipe that suits all of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from core import limits
from core.analysis.line_data import LineData, choose_columns, prepare, require_usable
from core.arrays import Floats, Ints
from core.batches.dataset import Batch, Dataset
from core.batches.excerpt import Excerpt, Shortlist
from core.batches.gaps import Gaps
from core.batches.sample import Samples, with_counters
from core.batches.workers import Workers
from core.findings import Finding
from core.preparing.dates import Calendar
from core.preparing.design import Design, require_dates
from core.preparing.recipe import Feature, Recipe
from core.preparing.rows import complete_rows, numbers_and_others, require_rows
from core.preparing.transforms import IDENTITY, Transform
from core.preparing.unparsable import new_rows_error, refused
from core.preparing.variables import Variable, scaled
from core.reading.plan import ReadPlan
from core.reading.table import Table
from core.settings.reading import CellSettings
from core.settings.regression import LineColumns


class Stretch(NamedTuple):
    batch: Batch
    rows_before: int
    """Those that are used."""


class Piece(NamedTuple):
    """The rows that are used in part of a batch."""

    table: Table
    rows: Ints
    places: Ints
    numbers: Ints
    """From 0, among all the rows used."""

    def excerpt(self, which: Ints) -> Excerpt:
        return Excerpt.of(self.table, self.rows[which], self.places[which], self.numbers[which])


@dataclass(frozen=True, eq=False)
class LineReader:
    """All that a worker needs in order to find a line's rows."""

    plan: ReadPlan
    cells: CellSettings
    columns: tuple[Feature, ...]
    """Those of x and then y, with only their names and calendars."""
    transformed: tuple[tuple[str, Transform], ...]

    def usable(self, table: Table) -> tuple[Ints, tuple[Finding, ...]]:
        columns = {feature: feature.read(table) for feature in self.columns}
        require_dates(table, [column for f, column in columns.items() if f.calendar], self.cells)
        numbers, texts = numbers_and_others([*columns.values()])
        if bad := refused(numbers, self.cells):
            raise new_rows_error(table, bad[0])
        complete, gaps = complete_rows(table, numbers, texts, self.cells)
        return np.flatnonzero(complete), gaps

    def require_domains(self, table: Table, rows: Ints) -> None:
        for name, transform in self.transformed:
            column = table.column(name)
            scaled(table, Variable(column, transform), column.numbers[rows], rows)

    def pieces(self, stretch: Stretch) -> Iterator[Piece]:
        before = stretch.rows_before
        for table in stretch.batch.tables(self.plan):
            if len(rows := self.usable(table)[0]):
                places = stretch.batch.places(table.lines[rows])
                yield Piece(table, rows, places, before + np.arange(len(rows)))
                before += len(rows)

    def witnesses(self, table: Table, rows: Ints | None = None) -> Ints:
        """Those of `rows` that decide a recipe: the extremes, and the first with each level."""
        rows = np.arange(table.rows) if rows is None else rows
        numbers, texts = numbers_and_others([feature.read(table) for feature in self.columns])
        found = [[v.argmin(), v.argmax()] for v in (column.numbers[rows] for column in numbers)]
        for column in texts:
            firsts = np.unique(column.labels.codes[rows], return_index=True)[1]
            found.append(firsts[: int(limits.LEVELS.value) + 1].tolist())
        return np.asarray(rows[np.unique(np.concatenate(found))])


@dataclass(frozen=True, eq=False)
class Encoder:
    recipe: Recipe
    response: str
    y_scale: Transform

    def arrays(self, table: Table, rows: Ints) -> tuple[Floats, Floats]:
        y = self.y_scale.apply(table.column(self.response).numbers[rows])
        return self.recipe.encode(table, rows), y


@dataclass(frozen=True, eq=False)
class Survey:
    """What one pass over every row finds, so that nothing depends on the luck of a sample."""

    name: str
    reader: LineReader
    stretches: list[Stretch]
    rows: int
    counters: set[int]
    chosen: LineColumns
    resolved: LineColumns
    known: Excerpt
    """The samples' usable rows, and the witnesses."""
    findings: tuple[Finding, ...]

    def data(self, excerpt: Excerpt) -> LineData:
        table = replace(excerpt.table(self.name, self.reader.plan), findings=self.findings)
        table = with_counters(table, self.counters)
        return prepare(table, self.chosen, self.reader.cells, self.resolved)


def survey(
    dataset: Dataset, samples: Samples, chosen: LineColumns, cells: CellSettings, workers: Workers
) -> Survey:
    sampled = _sampled(samples)
    counters = {column.place for column in samples.tuning.columns if column.counts_rows}
    table = with_counters(sampled.table(dataset.name, samples.plan), counters)
    x, y = choose_columns(table, chosen)
    require_usable(table, x, y)
    columns = tuple(
        Feature(column.name, calendar=Calendar.of(column) if column.kind == "date" else None)
        for column in dict.fromkeys(variable.column for variable in (*x, y))
    )
    transformed = tuple(
        (column.name, transform)
        for column, transform in (*x, y)
        if column.kind == "number" and transform != IDENTITY
    )
    reader = LineReader(samples.plan, cells, columns, transformed)

    gaps, counts, witnesses = Gaps(), [], Shortlist(reader.plan, reader.witnesses)
    for used, own, excerpts in workers.map(
        partial(_look, reader), dataset.batches, "Checking rows"
    ):
        gaps += own
        counts.append(used)
        for excerpt in excerpts:
            witnesses.add(excerpt)
    found = gaps.findings(dataset.name, samples.rows)
    require_rows(table, sum(counts), found)
    codes = {finding.code for finding in found}
    return Survey(
        dataset.name,
        reader,
        list(map(Stretch, dataset.batches, accumulate(counts, initial=0))),
        sum(counts),
        counters,
        chosen,
        LineColumns(x=tuple(variable.name for variable in x), y=y.name),
        Excerpt.joining([sampled.only(reader.usable(table)[0]), witnesses.best()]),
        (*(f for f in samples.tuning.findings if f.code not in codes), *found),
    )


def _sampled(samples: Samples) -> Excerpt:
    both = ((samples.tuning, samples.tuning_places), (samples.shown, samples.shown_places))
    return Excerpt.joining([Excerpt.of(t, np.arange(len(at)), at, at) for t, at in both])


def _look(reader: LineReader, batch: Batch) -> tuple[int, Gaps, list[Excerpt]]:
    used, gaps, excerpts = 0, Gaps(), []
    for table in batch.tables(reader.plan):
        rows, findings = reader.usable(table)
        used += len(rows)
        gaps += Gaps.of(Design(table, Recipe(()), rows, table.findings + findings))
        if len(rows):
            reader.require_domains(table, rows)
            rows = reader.witnesses(table, rows)
            places = batch.places(table.lines[rows])
            excerpts.append(Excerpt.of(table, rows, places, places))
    return used, gaps, excerpts
