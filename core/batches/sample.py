"""Bounded samples of a large table, and the fold of every row. Both follow from the seed alone."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.arrays import Bools, Floats, Ints
from core.batches.dataset import Batch, Dataset, Origin
from core.batches.workers import Workers
from core.findings import Finding
from core.preparing.roles import default_label
from core.reading.grid import Grid
from core.reading.notes import findings_of
from core.reading.plan import ReadPlan
from core.reading.read import Rows
from core.reading.sniff.columns import MOSTLY
from core.reading.sniff.phases import typed
from core.reading.source import Source, empty
from core.reading.table import Column, Table, folded
from core.settings.reading import PlanSettings
from core.stats.folds import lots

SAMPLE_ROWS, SAMPLE_CELLS = 20_000, 1_000_000
HEAD_ROWS = 1000
MOST_CODES = 30
"""A column of numbers with more values than this holds no classes, unless the user names it."""


@dataclass(frozen=True, eq=False)
class Deal:
    """Each row's part in the analysis, by its place in the table."""

    seed: int
    folds: int
    tuning: Ints
    """The places of the rows that are tuned on, and so never scored. In order."""

    def parts(self, places: Ints) -> Ints:
        """Each row's fold; for a row that is tuned on, the number of folds."""
        folds = (lots(places, self.seed) % np.uint64(self.folds)).astype(np.intp)
        nearest = np.minimum(np.searchsorted(self.tuning, places), len(self.tuning) - 1)
        return np.where(self.tuning[nearest] == places, self.folds, folds)


@dataclass(frozen=True, eq=False)
class Samples:
    tuning: Table
    """A random sample, and a row for each class or level, so that it holds them all."""
    tuning_places: Ints
    shown: Table
    """Another, of rows that are scored, for what needs rows: charts, AUC and diagnostics."""
    shown_places: Ints
    rows: int
    """In the whole table."""

    @property
    def plan(self) -> ReadPlan:
        return self.tuning.plan


class _Watch(NamedTuple):
    """A column that may hold classes or levels, each of which the tuning sample must have."""

    most: int
    """One more value than it could have."""
    is_text_or_label: bool
    """If so, the sample must also show when it has too many."""


@dataclass(eq=False)
class _Taken:
    """Sampled rows, and those where a watched column first has each value."""

    watched: dict[int, _Watch]
    parts: list[pa.Table] = field(default_factory=list)
    """The cells, and then each row's line and place."""
    firsts: dict[int, dict[object, int]] = field(default_factory=dict)
    """By column, the place where each value first is."""
    findings: dict[str, Finding] = field(default_factory=dict)
    rows: int = 0

    def note(self, column: int, values: Iterable[tuple[object, int]]) -> list[int]:
        """The places of those values that are new."""
        seen = self.firsts.setdefault(column, {})
        new = [(value, place) for value, place in values if value not in seen and value == value]
        new = new[: self.watched[column].most - len(seen)]
        seen.update(new)
        return [place for _, place in new]

    def needed(self, text_or_label_only: bool = False) -> list[int]:
        return [
            place
            for column, (most, is_text_or_label) in self.watched.items()
            if is_text_or_label or (not text_or_label_only and len(self.firsts[column]) < most)
            for place in self.firsts[column].values()
        ]


def take_samples(
    dataset: Dataset,
    settings: PlanSettings,
    seed: int,
    workers: Workers,
    label: str | None = None,
    main: ReadPlan | None = None,
) -> Samples:
    """One pass. The columns are then planned from the samples, as those of any table are."""
    size = min(SAMPLE_ROWS, max(SAMPLE_CELLS // len(dataset.layout.columns), 500))
    share, origin = (
        min(size / dataset.lines, 0.5),
        Origin(Source(dataset.name, b""), dataset.layout.format),
    )
    head = _head(dataset, origin)
    whole = _Taken(_watched(head, label))
    take = partial(_take, watched=whole.watched, share=share, seed=seed)
    for taken in workers.map(take, dataset.batches, "Sampling"):
        new = [p for column, seen in taken.firsts.items() for p in whole.note(column, seen.items())]
        whole.parts += [_kept(part, new, share, seed) for part in taken.parts]
        whole.findings, whole.rows = taken.findings | whole.findings, whole.rows + taken.rows

    needed = whole.needed()
    *columns, lines, at = _kept(_joined(whole.parts), needed, share, seed).columns
    places, layout = at.to_numpy(), replace(dataset.layout, skipped=())
    both = Grid(columns, lines.to_numpy(), declared=head.grid.declared if head.grid else {})
    sample = typed(Rows(origin, both, layout), layout, settings, main)
    plan = _with_decimal_commas(sample.plan, settings)
    counters = {column.place for column in sample.columns if _counts_rows(column, whole.rows)}

    if dataset.batches[0].file != dataset.batches[-1].file:
        # A sample cannot say which file a bad cell is in. The batch that holds it will.
        is_bad = np.any([c.unparsable for c in sample.columns if c.kind == "number"], axis=0)
        if (kept := ~is_bad | np.isin(places, whole.needed(text_or_label_only=True))).any():
            both, places = both.only(kept), places[kept]

    def table_of(rows: Bools) -> Table:
        table = Rows(origin, both.only(rows if rows.any() else ~rows), plan).table(plan)
        return with_counters(table, counters)

    for_tuning = (_draws(places, share, seed) < 1) | np.isin(places, needed)
    tuning = table_of(for_tuning)
    notes = findings_of(
        replace(tuning, plan=replace(plan, skipped=dataset.layout.skipped)), settings
    )
    tuning = replace(tuning, findings=(*notes, *whole.findings.values()))
    return Samples(
        tuning, places[for_tuning], table_of(~for_tuning), places[~for_tuning], whole.rows
    )


def _head(dataset: Dataset, origin: Origin) -> Table:
    """The first rows, however many batches they lie in."""
    grids: list[Grid] = []
    for grid in (grid for batch in dataset.batches for grid in batch.grids()):
        grids.append(grid)
        if sum(len(each.lines) for each in grids) >= HEAD_ROWS:
            break
    if not grids:
        raise empty(origin.source)
    cells = _joined([_as_arrow(grid.columns) for grid in grids])[:HEAD_ROWS]
    grid = Grid(cells.columns, np.arange(len(cells)), declared=grids[0].declared)
    layout = replace(dataset.layout, skipped=())
    return Rows(origin, grid, layout).table(layout)


def _watched(head: Table, label: str | None) -> dict[int, _Watch]:
    """A column with many values in its first rows has many, and needs no watching."""
    most = int(max(limits.LEVELS.value, limits.CLASSES.value)) + len(head.plan.missing_values) + 2
    names = {folded(label)} if label else {folded(c.name) for c in [default_label(head)] if c}
    watched = {}
    for column in head.columns + head.empty_columns:
        has_numbers = column.present and column.unparsable.sum() < (1 - MOSTLY) * column.present
        is_text_or_label = not has_numbers or folded(column.name) in names
        watch = _Watch(most if is_text_or_label else MOST_CODES + 2, is_text_or_label)
        if len(column.cells.unique()) < watch.most:
            watched[column.place] = watch
    return watched


def _take(batch: Batch, watched: dict[int, _Watch], share: float, seed: int) -> _Taken:
    taken = _Taken(watched)
    for grid in batch.grids():
        places, new = batch.places(grid.lines), []
        for column, watch in watched.items():
            values = (cells := grid.columns[column]).unique()[: watch.most]
            rows = np.asarray(pc.index_in(values, cells), np.intp)
            new += taken.note(column, zip(values.to_pylist(), places[rows].tolist(), strict=True))
        taken.parts.append(_kept(_as_arrow([*grid.columns, grid.lines, places]), new, share, seed))
        findings = grid.findings
        if (ragged := np.isin(grid.lines, list(grid.ragged))).any():
            findings = batch.table(grid.only(ragged), batch.layout).findings
        taken.findings = {finding.code: finding for finding in findings} | taken.findings
        taken.rows += len(places)
    return taken


def _draws(places: Ints, share: float, seed: int) -> Floats:
    """Below 1 for the tuning sample, and from 1 to 2 for the other."""
    return np.asarray(lots(places, seed + 1) / 2.0**64 / share)


def _kept(rows: pa.Table, needed: list[int], share: float, seed: int) -> pa.Table:
    """A copy of the rows that are drawn or needed. A slice would keep the whole batch alive."""
    places = rows.columns[-1].to_numpy()
    return rows.filter((_draws(places, share, seed) < 2) | np.isin(places, needed)).combine_chunks()


def _as_arrow(columns: list[Any]) -> pa.Table:
    return pa.table(columns, names=list(map(str, range(len(columns)))))


def _joined(parts: list[pa.Table]) -> pa.Table:
    """One Parquet file may store as whole numbers what another stores as floats."""
    return pa.concat_tables(parts, promote_options="permissive")


def _with_decimal_commas(plan: ReadPlan, settings: PlanSettings) -> ReadPlan:
    """A column that is all whole numbers in the sample may yet have a 2,5 like its neighbours."""
    if (settings.decimal or "".join({c.decimal or "" for c in plan.columns})) != "comma":
        return plan
    columns = (
        replace(c, decimal=c.decimal or "comma") if c.kind == "number" else c for c in plan.columns
    )
    return replace(plan, columns=tuple(columns))


def with_counters(table: Table, places: Container[int]) -> Table:
    """With the columns marked that number the whole table's rows, which a sample does not show."""
    marked = (replace(column, counts_rows=column.place in places) for column in table.columns)
    return replace(table, columns=tuple(marked))


def _counts_rows(column: Column, rows: int) -> bool:
    """Whether it is a sample of the numbers from 0 or 1 to `rows`, in any order."""
    (low, high), numbers = column.extremes, column.numbers
    spans_them = 0 <= low <= high <= rows and high - low >= rows * (1 - 20 / len(numbers))
    return spans_them and not (numbers % 1).any() and len(np.unique(numbers)) == len(numbers)
