"""Choose α and γ on held-out rows, and measure that whole procedure on rows it never saw."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from core import limits
from core.arrays import Ints
from core.discriminant.classifier import Classifier, Predictions
from core.discriminant.ledoit_wolf import ledoit_wolf_gamma
from core.discriminant.path import TuningResults
from core.discriminant.training import Training
from core.findings import Fix, InputError
from core.progress import tracked
from core.settings.classification import DiscriminantSettings
from core.stats import folds
from core.stats.moments import Labelled, Moments, Partition, summarise

HOLDOUT_PARTS = 5
"""One part in five is held out: 80/20."""
FOLDS_TO_REUSE = 5
"""With at least this many outer folds, the others serve as each one's inner folds."""


@dataclass(frozen=True, eq=False)
class Fit:
    training: Training
    classifier: Classifier
    path: TuningResults | None


def split(data: Labelled, asked: int | None, seed: int) -> Partition:
    """All the rows in folds: stratified, or of whole groups."""
    limits.check_rank(*data.x.shape)
    rows = np.arange(len(data.classes))
    unit = "rows" if data.groups is None else "groups"
    count = folds.fold_count(asked, _units(data, rows), unit)
    return Partition(data, _deal(data, rows, count, seed))


def fit(partition: Partition, settings: DiscriminantSettings) -> Fit:
    """Search for α and γ unless both are fixed, then fit to all the partition's rows."""
    return refit(partition, settings, search(partition, settings) if settings.searches else None)


def search(partition: Partition, settings: DiscriminantSettings) -> TuningResults:
    _check(partition.data, settings)
    return _search(partition, settings)


def refit(partition: Partition, settings: DiscriminantSettings, path: TuningResults | None) -> Fit:
    """Fit to all the partition's rows, with the best of the path if there is one."""
    _check(partition.data, settings)
    training = _training(partition, partition.whole(), settings)
    return Fit(training, _refit(training, path), path)


def held_out_predictions(partition: Partition, settings: DiscriminantSettings) -> Predictions:
    """Predict each fold with a model that was both tuned and fitted on the other folds alone."""
    data, count = partition.data, len(partition.folds)
    shape = len(data.classes), data.class_count
    predictions = Predictions(np.empty(shape[0], dtype=np.intp), np.empty(shape))
    reuse = settings.searches and settings.tuning == "kfold" and count >= FOLDS_TO_REUSE
    inner_paths = _inner_paths(partition, settings) if reuse else None
    for fold, training in _trainings(partition, settings, "Testing on held-out rows"):
        path = None
        if inner_paths is not None:
            path = next(inner_paths)
        elif settings.searches:
            path = _fresh_path(data, partition.rows_without(fold), count, settings)
        rows = partition.folds[fold]
        predicted = _refit(training, path).predict(data.x, rows)
        predictions.classes[rows] = predicted.classes
        predictions.probabilities[rows] = predicted.probabilities
    return predictions


def _search(partition: Partition, settings: DiscriminantSettings) -> TuningResults:
    if settings.tuning == "holdout":
        return _holdout_path(partition.data, partition.rows_without(), settings)
    path = TuningResults.empty(settings, partition.data.class_count)
    for fold, training in _trainings(partition, settings, "Tuning gamma"):
        path.add(training, partition.folds[fold])
    return path


def _inner_paths(partition: Partition, settings: DiscriminantSettings) -> Iterator[TuningResults]:
    """Each outer fold's path. Training without folds i and j serves both i's path and j's."""
    paths = [TuningResults.empty(settings, partition.data.class_count) for _ in partition.folds]
    for i, path in enumerate(paths):
        for j, moments in tracked(partition.each_without(also=i), len(paths) - i - 1, ""):
            training = _training(partition, moments, settings, i, j)
            path.add(training, partition.folds[j])
            paths[j].add(training, partition.folds[i])
        yield path


def _fresh_path(
    data: Labelled, rows: Ints, count: int, settings: DiscriminantSettings
) -> TuningResults | None:
    if (units := _units(data, rows)) < 2:
        return None
    inner = Partition(data, _deal(data, np.sort(rows), min(count, units), settings.seed))
    return _search(inner, settings)


def _holdout_path(data: Labelled, rows: Ints, settings: DiscriminantSettings) -> TuningResults:
    parts = _deal(data, np.sort(rows), min(HOLDOUT_PARTS, _units(data, rows)), settings.seed)
    held_out = parts.pop()
    path = TuningResults.empty(settings, data.class_count)
    path.add(Training(data, parts, summarise(data, np.concatenate(parts)), settings), held_out)
    return path


def _refit(training: Training, path: TuningResults | None) -> Classifier:
    if path is not None:
        return training.classifier(*path.choose(partial(ledoit_wolf_gamma, training)))
    # Either nothing is searched for, or there is a single row or group and nothing to hold out.
    settings = training.settings
    alpha = 0.0 if isinstance(settings.alpha, str) else settings.alpha
    return training.classifier(
        alpha, settings.gamma_min if settings.gamma is None else settings.gamma
    )


def _trainings(
    partition: Partition, settings: DiscriminantSettings, label: str
) -> Iterator[tuple[int, Training]]:
    for fold, moments in tracked(partition.each_without(), len(partition.folds), label):
        yield fold, _training(partition, moments, settings, fold)


def _training(
    partition: Partition, moments: Moments, settings: DiscriminantSettings, *left_out: int
) -> Training:
    kept = [rows for fold, rows in enumerate(partition.folds) if fold not in left_out]
    return Training(partition.data, kept, moments, settings)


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
