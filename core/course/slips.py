"""What programs with the usual mistakes would print, found by making those mistakes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from core.analysis.regression import FittedLine
from core.arrays import Floats, Ints
from core.regression.histogram import BINS, Histogram, histogram
from core.regression.surface import predict
from core.regression.validation import Fold, LineFit, fit_line


@dataclass(frozen=True, eq=False)
class Program:
    slips: tuple[str, ...]
    """Each completes "a program that ...". The right program has none."""
    output: Floats  # (folds, 13)


@dataclass(frozen=True, eq=False)
class _Tested:
    """A fold's line, and its errors on the test rows."""

    point: Floats
    errors: Floats
    histogram: Histogram


def _rmse_with_n_minus_1(fold: _Tested) -> float:
    return math.sqrt(fold.errors @ fold.errors / max(len(fold.errors) - 1, 1))


def _bins_of_other_sign(fold: _Tested) -> Floats:
    return (histogram(-fold.errors) if fold.histogram.sd else fold.histogram).frequencies


def _bins_with_n_minus_1(fold: _Tested) -> Floats:
    if not fold.histogram.sd:
        return fold.histogram.frequencies
    scores = (fold.errors - fold.errors.mean()) / fold.errors.std(ddof=1)
    counts: Ints = np.histogram(scores, BINS, (-3, 3))[0]
    return counts / int(counts.sum())


_ERRORS: dict[str, Callable[[_Tested], float]] = {
    "": lambda fold: fold.histogram.rmse,
    "leaves out the error's square root": lambda fold: fold.histogram.rmse**2,
    "divides the squared errors by n − 1, not n": _rmse_with_n_minus_1,
}
_HISTOGRAMS: dict[str, Callable[[_Tested], Floats]] = {
    "": lambda fold: fold.histogram.frequencies,
    "gives the errors the other sign (they are predicted − observed)": _bins_of_other_sign,
    "computes the histogram's σ with n − 1, not n": _bins_with_n_minus_1,
}


def programs(line: FittedLine) -> Iterator[Program]:
    """Every combination of a way to train, a way to measure the error and a way to bin."""
    for training, folds in _trainings(line):
        points = [fold.point for fold in folds]
        errors = {slip: list(map(measure, folds)) for slip, measure in _ERRORS.items()}
        bins = {slip: list(map(count, folds)) for slip, count in _HISTOGRAMS.items()}
        for measuring, binning in product(errors, bins):
            slips = tuple(filter(None, (training, measuring, binning)))
            yield Program(slips, np.column_stack([points, errors[measuring], bins[binning]]))


def _trainings(line: FittedLine) -> Iterator[tuple[str, list[_Tested]]]:
    fit, settings = line.fit, line.fit.settings
    yield "", _tested(line, fit)
    changes: dict[str, dict[str, object]] = {
        "takes one step too few": {"iterations": max(settings.iterations - 1, 0)},
        "takes one step too many": {"iterations": settings.iterations + 1},
        "swaps the training and test rows": {"train_on_fold": not settings.train_on_fold},
    }
    for slip, change in changes.items():
        refitted = fit_line(
            line.x,
            line.data.y,
            fit.predictors,
            settings.changed(**change),
            restore=line.data.y_scale.restore,
        )
        yield slip, _tested(line, refitted)
    errors = (_errors(line, fit, fit.point, fold) for fold in fit.folds)
    yield (
        "trains on all rows, the test rows too",
        [_Tested(fit.point, e, histogram(e)) for e in errors],
    )


def _tested(line: FittedLine, fit: LineFit) -> list[_Tested]:
    return [
        _Tested(fold.point, _errors(line, fit, fold.point, fold), fold.histogram)
        for fold in fit.folds
    ]


def _errors(line: FittedLine, fit: LineFit, point: Floats, fold: Fold) -> Floats:
    x, y, restore = line.x, line.data.y, line.data.y_scale.restore
    rows = np.delete(np.arange(len(y)), fold.rows) if fit.settings.train_on_fold else fold.rows
    return restore(predict(point, x[rows])) - restore(y[rows])
