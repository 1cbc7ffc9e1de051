"""Choose α and γ on held-out rows, and measure that whole procedure on rows it never saw."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core import limits
from core.arrays import Floats, Ints
from core.discriminant.classifier import Classifier
from core.discriminant.grid import variants
from core.discriminant.path import TuningResults
from core.discriminant.predictions import Joined, Predictions
from core.discriminant.search import Choice, Search
from core.discriminant.threads import threads_for
from core.discriminant.training import Training, TrainingRows
from core.findings import Fix, InputError
from core.preparing.steps import Steps, medians
from core.progress import tracked
from core.settings.classification import DiscriminantSettings
from core.stats import folds
from core.stats.moments import Labelled, Partition

HOLDOUT_PARTS = 5
"""One part in five is held out: 80/20."""
FOLDS_TO_REUSE = 5
"""With at least this many outer folds, the others serve as each one's inner folds."""
MOST_FOLDS_TO_REUSE = 10
"""Reuse takes a fit for every pair of folds. Beyond this, the recommended search deals its own."""
SAMPLE_ROWS = 4000
"""The recommended search chooses on about so many rows, or more if the table's shape needs them."""


@dataclass(frozen=True, eq=False)
class Fit:
    rows: TrainingRows
    choice: Choice
    search: Search | None

    @property
    def training(self) -> Training:
        return self.rows.training(self.choice.variant)

    @cached_property
    def classifier(self) -> Classifier:
        """It takes rows that have been through `steps`."""
        return self.training.classifier(
            self.choice.alpha, self.choice.gamma, self.choice.temperature
        )

    @cached_property
    def steps(self) -> Steps:
        """With fill values even if the training rows needed none."""
        steps = self.training.steps
        if steps.fill is not None:
            return steps
        return replace(steps, fill=medians(self.rows.data.x, self.rows.rows))

    @property
    def path(self) -> TuningResults | None:
        return self.search.results[self.choice.variant] if self.search else None

    def prepared(self, x: Floats) -> Floats:
        return (self.steps if np.isnan(x).any() else self.training.steps).apply(x)

    def predict(self, x: Floats) -> Predictions:
        return self.classifier.predict(self.prepared(x))


def split(data: Labelled, asked: int | None, seed: int) -> Partition:
    """All the rows in folds: stratified, or of whole groups."""
    limits.check_rank(*data.x.shape)
    rows = np.arange(len(data.classes))
    unit = "rows" if data.groups is None else "groups"
    count = folds.fold_count(asked, _units(data, rows), unit)
    return Partition(data, _deal(data, rows, count, seed))


def fit(partition: Partition, settings: DiscriminantSettings) -> Fit:
    """Search unless everything is fixed, then fit to all the partition's rows."""
    return refit(partition, settings, search(partition, settings) if settings.searches else None)


def search(partition: Partition, settings: DiscriminantSettings) -> Search:
    _check(partition.data, settings)
    with threads_for(partition.data.x):
        return _search(_sample(partition, settings), settings)


def refit(partition: Partition, settings: DiscriminantSettings, found: Search | None) -> Fit:
    _check(partition.data, settings)
    with threads_for(partition.data.x):
        moments = None if partition.data.has_gaps else partition.whole()
    by_class = partition.by_class_without()
    rows = TrainingRows(partition.data, list(partition.folds), settings, moments, by_class)
    return _fitted(rows, found)


def held_out_predictions(partition: Partition, settings: DiscriminantSettings) -> Predictions:
    """Predict each fold with a model that was prepared, tuned and fitted on the others alone."""
    with threads_for(partition.data.x):
        fits = fold_fits(partition, settings)
        return Joined([(rows, f.classifier.predict(f.training.data.x, rows)) for rows, f in fits])


def fold_fits(partition: Partition, settings: DiscriminantSettings) -> Iterator[tuple[Ints, Fit]]:
    """Each fold's rows, and the whole procedure's result without them."""
    searches = _inner_searches(_sample(partition, settings), settings)
    outer = rows_without_each(partition, settings)
    for fold, rows in tracked(outer, len(partition.folds), "Testing on held-out rows"):
        yield partition.folds[fold], _fitted(rows, next(searches) if settings.searches else None)


def rows_without_each(
    partition: Partition, settings: DiscriminantSettings, also: int | None = None
) -> Iterator[tuple[int, TrainingRows]]:
    """As `Partition.each_without`. Gaps are filled afresh each time, so no moments are shared."""
    visited = range(0 if also is None else also + 1, len(partition.folds))
    unshared = ((fold, None) for fold in visited)
    for fold, moments in unshared if partition.data.has_gaps else partition.each_without(also):
        kept = [rows for i, rows in enumerate(partition.folds) if i not in (fold, also)]
        by_class = partition.by_class_without(fold, also)
        yield fold, TrainingRows(partition.data, kept, settings, moments, by_class)


def _sample(partition: Partition, settings: DiscriminantSettings) -> Partition:
    """A like share of every class in every fold. Each row stays in its own fold."""
    data = partition.data
    enough = max(SAMPLE_ROWS, 10 * data.x.shape[1], 25 * data.class_count)
    if settings.preset != "recommended" or len(data.classes) <= 1.25 * enough:
        return partition
    parts = [
        own[
            np.linspace(0, len(own) - 1, -(-len(own) * enough // len(data.classes))).astype(np.intp)
        ]
        for fold in partition.folds
        for own in (fold[places] for places in folds.members(data.classes[fold], data.class_count))
    ]
    rows = np.concatenate(parts)
    ends = np.cumsum(list(map(len, parts)))[data.class_count - 1 :: data.class_count]
    groups = None if data.groups is None else data.groups[rows]
    sample = replace(data, x=data.x[rows], classes=data.classes[rows], groups=groups)
    return Partition(sample, np.split(np.arange(len(rows)), ends[:-1]))


def _search(partition: Partition, settings: DiscriminantSettings) -> Search:
    data, found = partition.data, Search(settings, partition.data)
    if settings.tuning == "holdout":
        rows = np.sort(partition.rows_without())
        *kept, held_out = _deal(data, rows, min(HOLDOUT_PARTS, _units(data, rows)), settings.seed)
        found.add(TrainingRows(data, kept, settings), held_out)
        return found
    trainings = rows_without_each(partition, settings)
    for fold, training in tracked(trainings, len(partition.folds), "Tuning"):
        found.add(training, partition.folds[fold])
    return found


def _inner_searches(
    partition: Partition, settings: DiscriminantSettings
) -> Iterator[Search | None]:
    """Each outer fold's; None where there is a single row or group, and nothing to hold out."""
    data, count = partition.data, len(partition.folds)
    too_many = settings.preset == "recommended" and count > MOST_FOLDS_TO_REUSE
    if settings.tuning == "holdout" or count < FOLDS_TO_REUSE or too_many:
        inner_count = folds.DEFAULT_FOLDS if too_many else count
        for fold in range(count):
            units = _units(data, rows := np.sort(partition.rows_without(fold)))
            inner = Partition(data, _deal(data, rows, min(inner_count, units), settings.seed))
            yield _search(inner, settings) if units > 1 else None
        return
    # Training without folds i and j serves both i's search and j's.
    searches = {fold: Search(settings, data) for fold in range(count)}
    for i in range(count):
        for j, training in tracked(rows_without_each(partition, settings, i), count - i - 1, ""):
            searches[i].add(training, partition.folds[j])
            searches[j].add(training, partition.folds[i])
        yield searches.pop(i)


def _fitted(rows: TrainingRows, found: Search | None) -> Fit:
    if found is not None:
        return Fit(rows, found.choose(rows), found)
    settings = rows.settings
    alpha = 0.0 if isinstance(settings.alpha, str) else settings.alpha
    gamma = settings.gamma_min if settings.gamma is None else settings.gamma
    return Fit(rows, Choice(variants(settings, rows.data.x.shape[1])[0], alpha, gamma), None)


def _units(data: Labelled, rows: Ints) -> int:
    return len(rows if data.groups is None else np.unique(data.groups[rows]))


def _deal(data: Labelled, rows: Ints, count: int, seed: int) -> list[Ints]:
    if data.groups is None:
        parts = folds.stratified(data.classes[rows], count, seed)
    else:
        parts = folds.grouped(data.classes[rows], data.groups[rows], count, seed)
    return [rows[part] for part in parts]


def _check(data: Labelled, settings: DiscriminantSettings) -> None:
    classes = data.class_count
    if isinstance(settings.priors, tuple) and len(settings.priors) != classes:
        raise InputError(
            f"There are {len(settings.priors)} priors for {classes} classes.",
            "Give one for each class, in sorted order.",
            Fix("Use equal priors", {"priors": "equal"}),
        )
    if settings.threshold is not None and classes != 2:
        raise InputError(
            f"A threshold is for two classes, and there are {classes}.",
            "Remove it, and use priors to favour a class.",
            Fix("Remove the threshold", {"threshold": None}),
        )
