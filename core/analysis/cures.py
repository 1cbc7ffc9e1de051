"""The one change of terms that best straightens a curved line, judged on the fit's own folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from core.analysis.line_data import LineData
from core.arrays import Floats, Ints
from core.discriminant.threads import threads_for
from core.findings import Fix
from core.preparing.recipe import Feature, Term
from core.preparing.transforms import IDENTITY, LOG, SQRT, SQUARE, Transform
from core.regression.validation import LineFit

MOST_ROWS = 5000
MOST_TERMS = 200
"""A wider line is offered no cure."""
MOST_COLUMNS = 3
"""Only those that the residuals bend with most are tried."""
FOLD_BUDGET = 20_000
"""Folds times the square of the terms, for a candidate. Beyond it, some folds stand for all."""
NEGLIGIBLE = 1e-7
"""As a share of y's spread, a gain that rounding could give."""


@dataclass(frozen=True)
class Cure:
    term: str
    rmse_before: float
    rmse_after: float
    """Both are means over the folds, of least squares, in y's own units."""
    fix: Fix


class _Candidate(NamedTuple):
    term: str
    fix: Fix
    x: Floats
    y_scale: Transform


def best(data: LineData, fit: LineFit) -> Cure | None:
    """None if no squared, log or square-root term lowers the held-out error."""
    if len(fit.slopes) > MOST_TERMS or len(data.y) <= len(fit.slopes) + 3:
        return None
    rows = _sample(len(data.y))
    x, y = data.design.x[rows][:, fit.used], data.y_scale.restore(data.y[rows])
    if not (folds := _folds_among(rows, len(data.y), fit))[1:]:
        return None

    def error(x: Floats, y_scale: Transform) -> float:
        return _held_out_rmse(x, y, y_scale, folds, fit.settings.train_on_fold)

    with threads_for(x):
        before = error(x, data.y_scale)
        cures = [
            Cure(candidate.term, before, error(candidate.x, candidate.y_scale), candidate.fix)
            for candidate in _candidates(data, fit, x, rows)
        ]
    gains = [cure for cure in cures if cure.rmse_after < before - NEGLIGIBLE * y.std()]
    # Of those that differ only by rounding, the first is the simplest.
    lowest = min((cure.rmse_after for cure in gains), default=0.0)
    return next((cure for cure in gains if cure.rmse_after <= lowest + NEGLIGIBLE * y.std()), None)


def _sample(count: int) -> Ints:
    if count <= MOST_ROWS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, MOST_ROWS, replace=False))


def _folds_among(rows: Ints, count: int, fit: LineFit) -> list[Ints]:
    """Each fold's places in `rows`, which are some of `count`."""
    places = np.full(count, -1)
    places[rows] = np.arange(len(rows))
    found = (places[fold.rows] for fold in fit.folds)
    folds = [kept for fold in found if len(kept := fold[fold >= 0])]
    most = max(10, FOLD_BUDGET // (len(fit.slopes) + 5) ** 2)
    return folds[:: max(-(-len(folds) // most), 1)]


def _candidates(data: LineData, fit: LineFit, x: Floats, rows: Ints) -> Iterator[_Candidate]:
    table, names = data.design.table, data.columns.x or ()
    terms = list(compress(data.design.recipe.terms, fit.used))
    for feature in _most_bent(data, x, rows):
        values = data.values_of(feature)
        plain = Term(feature.name)
        for transform in (SQUARE, LOG, SQRT):
            term, added = transform.name(feature.name), transform.apply(values)
            if transform in feature.transforms or table.has(term) or np.isnan(added).any():
                continue
            added = added[rows]
            if plain in terms and transform == SQUARE:
                added = (values[rows] - values.mean()) ** 2  # the same curve, with more digits
            elif plain in terms and feature.transforms == (IDENTITY,):
                swapped = tuple(term if name == feature.name else name for name in names)
                others = np.delete(x, terms.index(plain), axis=1)
                fix = Fix(f"Use {term}", {"x": swapped})
                yield _Candidate(term, fix, np.column_stack([others, added]), data.y_scale)
            fix = Fix(f"Add {term}", {"x": (*names, term)})
            yield _Candidate(term, fix, np.column_stack([x, added]), data.y_scale)
    term = LOG.name(str(data.columns.y))
    if data.y_scale == IDENTITY and data.y.min() > 0 and not table.has(term):
        yield _Candidate(term, Fix(f"Predict {term}", {"y": term}), x, LOG)


def _most_bent(data: LineData, x: Floats, rows: Ints) -> list[Feature]:
    """The columns of numbers or dates whose squares would explain most of the residuals."""
    features = [feature for feature in data.design.recipe.features if feature.levels is None]
    if len(features) <= MOST_COLUMNS:
        return features
    squares = _standardised(np.column_stack([data.values_of(f)[rows] for f in features])) ** 2
    design, targets = _with_intercept(x), np.column_stack([squares, data.y[rows]])
    left = targets - design @ _solve(design.T @ design, design.T @ targets)
    sizes = np.linalg.norm(left[:, :-1], axis=0) + NEGLIGIBLE * len(rows)
    bend = np.abs(left[:, -1] @ left[:, :-1]) / sizes
    return [features[i] for i in np.argsort(-bend)[:MOST_COLUMNS].tolist()]


def _held_out_rmse(
    x: Floats, y: Floats, y_scale: Transform, folds: list[Ints], train_on_fold: bool
) -> float:
    design, target = _with_intercept(x), y_scale.apply(y)
    table = np.column_stack([design, target - target.mean()])
    whole, errors = table.T @ table, []
    for rows in folds:
        own = table[rows].T @ table[rows]
        products = own if train_on_fold else whole - own
        tested = np.delete(np.arange(len(y)), rows) if train_on_fold else rows
        fitted = design[tested] @ _solve(products[:-1, :-1], products[:-1, -1]) + target.mean()
        errors.append(np.sqrt(np.mean((y_scale.restore(fitted) - y[tested]) ** 2)))
    return float(np.mean(errors))


def _solve(products: Floats, right: Floats) -> Floats:
    """With a trace of ridge, since a fold that lacks a level has singular normal equations."""
    ridge = 1e-13 * products[0, 0] * np.eye(len(products))
    return np.asarray(np.linalg.solve(products + ridge, right))


def _with_intercept(x: Floats) -> Floats:
    return np.column_stack([np.ones(len(x)), _standardised(x)])


def _standardised(x: Floats) -> Floats:
    spread = x.std(axis=0)
    return np.asarray((x - x.mean(axis=0)) / np.where(spread > 0, spread, 1))
