"""Fit the line to all rows, and test it fold by fold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import Any

import numpy as np

from core import limits
from core.arrays import Bools, Floats, Ints, column_names, finite_numbers
from core.findings import Finding, InputError, named, quoted
from core.progress import tracked
from core.regression.convergence import Verdict, not_converged, verdict
from core.regression.descent import Descent, descend_each
from core.regression.fold_surfaces import surfaces_without
from core.regression.histogram import Histogram, histogram
from core.regression.inference import LeastSquares
from core.regression.least_squares import Factorisation, factorise
from core.regression.surface import FactoredSurface, Surface, describe, predict
from core.settings.regression import LineSettings
from core.stats import folds

TRACED_FOLDS = 20
"""Later folds keep only their result, so that leave-one-out stays small."""


@dataclass(frozen=True, eq=False)
class Line:
    point: Floats

    @property
    def slopes(self) -> Floats:
        return self.point[:-1]

    @property
    def intercept(self) -> float:
        return float(self.point[-1])

    def predict(self, x: object) -> Floats:
        return predict(self.point, finite_numbers(x, "x").reshape(-1, len(self.slopes)))


@dataclass(frozen=True, eq=False)
class Fold(Line):
    rows: Ints
    """The fold's own rows: the test rows, or with `train_on_fold` the training rows."""
    histogram: Histogram
    descent: Descent | None

    def __repr__(self) -> str:
        return f"Fold({describe(self.point)}, rmse={self.rmse:.4g}, rows={len(self.rows)})"

    @property
    def rmse(self) -> float:
        return self.histogram.rmse


@dataclass(frozen=True, eq=False)
class LineFit(Line):
    settings: LineSettings
    predictors: tuple[str, ...]
    used: Bools
    """Which of the columns given are among the `predictors`."""
    descent: Descent
    converged: bool
    """Whether the last step ended at the best line, be it only by luck."""
    verdict: Verdict
    least_squares: LeastSquares
    folds: tuple[Fold, ...]
    findings: tuple[Finding, ...]

    def __repr__(self) -> str:
        return (
            f"LineFit({describe(self.point)}, mean_rmse={self.mean_rmse:.4g}, "
            f"folds={len(self.folds)}, converged={self.converged})"
        )

    @property
    def settled(self) -> bool:
        """Whether the descent has stopped moving, which after a lucky last step it has not."""
        return self.verdict == Verdict.CONVERGED

    @property
    def descents(self) -> dict[str, Descent]:
        """The descent on all rows, then those of the folds that kept theirs."""
        traced = enumerate(self.folds[:TRACED_FOLDS], start=1)
        return {"All rows": self.descent} | {f"Fold {i}": f.descent for i, f in traced if f.descent}

    @property
    def mean_rmse(self) -> float:
        return float(np.mean([fold.rmse for fold in self.folds]))


def cross_validate_line(x: object, y: object, **settings: Any) -> LineFit:
    """Fit `y = a·x + b` and measure its k-fold errors. The keywords are `LineSettings`."""
    predictors, target = finite_numbers(x, "x"), finite_numbers(y, "y")
    if predictors.ndim == 1:
        predictors = predictors[:, None]
    if predictors.ndim != 2 or target.shape not in {(len(predictors),), (len(predictors), 1)}:
        raise InputError(
            f"x has shape {predictors.shape} and y has shape {target.shape}.",
            "Pass one row of x and one value of y for each observation, x first.",
        )
    width = predictors.shape[1]
    names = column_names(x) or (["x"] if width == 1 else [f"x{i + 1}" for i in range(width)])
    return fit_line(predictors, target.ravel(), names, LineSettings(**settings))


def fit_line(
    x: Floats,
    y: Floats,
    names: Sequence[str],
    settings: LineSettings,
    restore: Callable[[Floats], Floats] | None = None,
) -> LineFit:
    """`restore` takes a transformed y back to its own units, where the folds' errors are taken."""
    count = folds.fold_count(settings.folds, len(y))
    check_limits(len(y), x.shape[1], count, settings)
    given = whole = factorise(x, y)
    if not require_predictors(given, names).all():
        x = np.compress(given.independent, x, axis=1)
        whole = factorise(x, y)

    least_squares = LeastSquares(whole.surface, whole.root)
    if settings.shuffle:
        parts = folds.shuffled(len(y), count, settings.seed)
    else:
        parts = folds.in_file_order(len(y), count)
    surfaces: Iterator[FactoredSurface]
    if settings.train_on_fold:
        surfaces = (factorise(x[rows], y[rows]).surface for rows in parts)
    else:
        surfaces = surfaces_without(parts, x, y, least_squares)
    descents = descend_each(chain([whole.surface], surfaces), x.shape[1], settings)

    fit, own_units = (
        untested(given, names, least_squares, next(descents), settings),
        restore or np.asarray,
    )
    rounding = restored_rounding(whole.surface, own_units)
    tested = _folds(
        x, own_units(y), zip(parts, descents, strict=True), own_units, rounding, settings
    )
    return replace(fit, folds=tuple(tracked(tested, count, "Testing folds")))


def check_limits(rows: int, predictors: int, fold_count: int, settings: LineSettings) -> None:
    limits.check_rank(rows, predictors)
    if settings.method != "exact":
        limits.DESCENT_STEPS.check(
            settings.iterations * fold_count,
            f"A descent of {settings.iterations:,} iterations in {fold_count:,} folds",
            "Use fewer iterations or folds.",
        )


def require_predictors(given: Factorisation, names: Sequence[str]) -> Bools:
    """Which can be used. At least one must be."""
    if not given.independent.any():
        raise InputError(
            f"No line can be fitted: the predictor {named(names)} is constant.",
            "Choose a column whose values vary.",
        )
    return given.independent


def untested(
    given: Factorisation,
    names: Sequence[str],
    least_squares: LeastSquares,
    descent: Descent,
    settings: LineSettings,
) -> LineFit:
    """The fit to all rows, with no folds yet. `given` is of every predictor, used or not."""
    surface, trace, findings = descent.surface, descent.trace, _left_out(given, names)
    outcome = verdict(surface, trace, settings)
    if not (converged := surface.converged(trace.points[-1])):
        findings.append(not_converged(outcome, surface, trace, settings))
    return LineFit(
        point=trace.points[-1],
        settings=settings,
        predictors=tuple(compress(names, given.independent)),
        used=given.independent,
        descent=descent,
        converged=converged,
        verdict=outcome,
        least_squares=least_squares,
        folds=(),
        findings=tuple(findings),
    )


def _folds(
    x: Floats,
    observed: Floats,
    descents: Iterable[tuple[Ints, Descent]],
    restore: Callable[[Floats], Floats],
    rounding: float,
    settings: LineSettings,
) -> Iterator[Fold]:
    for number, (rows, descent) in enumerate(descents):
        point = descent.trace.points[-1].copy()
        if settings.train_on_fold:
            errors = np.delete(restore(predict(point, x)) - observed, rows)
        else:
            errors = restore(predict(point, x.take(rows, axis=0))) - observed.take(rows)
        yield Fold(
            point, rows, histogram(errors, rounding), descent if number < TRACED_FOLDS else None
        )


def restored_rounding(surface: Surface, restore: Callable[[Floats], Floats]) -> float:
    mean_y = predict(surface.minimum, surface.mean_x)
    return float(np.ptp(restore(mean_y + np.array([0, surface.rounding]))))


def _left_out(whole: Factorisation, names: Sequence[str]) -> list[Finding]:
    return [
        Finding(
            "column_left_out",
            f"{quoted(name)} is left out: it is "
            f"{'constant' if constant else 'a combination of the predictors before it'}.",
            "It adds nothing to the fit, so you can remove it.",
        )
        for name, constant, used in zip(names, whole.constant, whole.independent, strict=True)
        if not used
    ]
