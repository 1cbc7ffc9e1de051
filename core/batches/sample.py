"""Bounded samples of a large table, and the fold of every row. Both follow from the seed alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import limits
from core.arrays import Bools, Ints
from core.batches.dataset import Batch, Dataset, Origin
from core.batches.workers import Workers
from core.findings import Finding
from core.reading.grid import Grid, joined
from core.reading.notes import findings_of
from core.reading.plan import ReadPlan
from core.reading.read import Rows
from core.reading.sniff.phases import typed
from core.reading.source import Source, empty
from core.reading.table import Table
from core.settings.reading import PlanSettings
from core.stats.folds import lots

SAMPLE_ROWS, SAMPLE_CELLS = 20_000, 1_000_000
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


class _Taken(NamedTuple):
    grid: Grid
    places: Ints
    draws: np.ndarray
    """Below 1 for the tuning sample, and from 1 to 2 for the other."""
    rows: int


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
    take = partial(_take, share=min(size / dataset.lines, 0.5), seed=seed, label=label)
    seen: list[set[object]] = [set() for _ in dataset.layout.columns]
    parts, rows, findings = [], 0, dict[str, Finding]()
    for batch in workers.map(take, dataset.batches, "Sampling"):
        for taken, firsts in batch:
            is_new = _brings_a_value(taken.grid, firsts, seen)
            draws, rows = np.where(is_new, 0, taken.draws), rows + taken.rows
            parts.append(
                _Taken(taken.grid.only(draws < 2), taken.places[draws < 2], draws[draws < 2], 0)
            )
            findings = {finding.code: finding for finding in taken.grid.findings} | findings
    origin = Origin(Source(dataset.name, b""), dataset.layout.format)
    if not parts:
        raise empty(origin.source)

    grids, places, draws, _ = zip(*parts, strict=True)
    columns = [joined(list(cells)) for cells in zip(*(grid.columns for grid in grids), strict=True)]
    both = Grid(columns, np.concatenate([grid.lines for grid in grids]), declared=grids[0].declared)
    layout = replace(dataset.layout, skipped=())
    plan = typed(Rows(origin, both, layout), layout, settings, main).plan
    for_tuning = np.concatenate(draws) < 1
    tuning, shown = (
        Rows(origin, both.only(which if which.any() else ~which), plan).table(plan)
        for which in (for_tuning, ~for_tuning)
    )
    notes = findings_of(
        replace(tuning, plan=replace(plan, skipped=dataset.layout.skipped)), settings
    )
    tuning = replace(tuning, findings=(*notes, *findings.values()))
    every_place = np.concatenate(places)
    return Samples(tuning, every_place[for_tuning], shown, every_place[~for_tuning], rows)


def _take(
    batch: Batch, share: float, seed: int, label: str | None
) -> list[tuple[_Taken, dict[int, Ints]]]:
    """Each grid's sampled rows, and for each column of few values, where each value first is."""
    parts = []
    for grid in batch.grids():
        places = batch.places(grid.lines)
        draws = lots(places, seed + 1) / 2.0**64 / share
        firsts = dict(_first_rows(grid, batch.layout, label))
        wanted = draws < 2
        for rows in firsts.values():
            wanted[rows] = True
        taken = np.flatnonzero(wanted)
        # A copy, since a slice would keep the whole batch in memory.
        columns = [pa.chunked_array([cells.take(taken).combine_chunks()]) for cells in grid.columns]
        sample = replace(grid, columns=columns, lines=grid.lines[taken], ragged={})
        firsts = {place: np.searchsorted(taken, rows) for place, rows in firsts.items()}
        parts.append((_Taken(sample, places[taken], draws[taken], len(places)), firsts))
    return parts


def _first_rows(grid: Grid, layout: ReadPlan, label: str | None) -> Iterator[tuple[int, Ints]]:
    most = int(max(limits.LEVELS.value, limits.CLASSES.value)) + 2
    for place, (cells, column) in enumerate(zip(grid.columns, layout.columns, strict=True)):
        head = cells[: 2 * most].unique()
        if len(head) > most or (
            len(head) > MOST_CODES and column.name != label and _are_numbers(head)
        ):
            continue
        codes = cells.combine_chunks().dictionary_encode(null_encoding="encode").indices.to_numpy()
        yield place, np.unique(codes, return_index=True)[1][:most]


def _are_numbers(cells: pa.Array) -> bool:
    matches = pc.match_substring_regex(
        cells.cast(pa.string()), r"^[-+ ]*[0-9.,]+([eE][-+]?[0-9]+)? *$"
    )
    return bool(pc.mean(matches).as_py() > 0.8)


def _brings_a_value(grid: Grid, firsts: dict[int, Ints], seen: list[set[object]]) -> Bools:
    """Which rows have a value not seen before. Past the limit on levels, more are of no use."""
    is_new, most = (
        np.zeros(len(grid.lines), np.bool_),
        max(limits.LEVELS.value, limits.CLASSES.value),
    )
    for place, rows in firsts.items():
        for row, value in zip(
            rows.tolist(), grid.columns[place].take(rows).to_pylist(), strict=True
        ):
            if value not in seen[place] and value == value and len(seen[place]) < most + 2:
                seen[place].add(value)
                is_new[row] = True
    return is_new
