"""Fit the line to all rows, and test it fold by fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import limits
from core.arrays import EPSILON, Bools, Floats, Ints, column_names, finite_numbers
from core.findings import Finding, InputError, named, quoted
from core.progress import tracked
from core.regression.convergence import Verdict, not_converged, verdict
from core.regression.descent import Trace, descend
from core.regression.fold_surfaces import surfaces_without
from core.regression.histogram import Histogram, histogram
from core.regression.inference import LeastSquares
from core.regression.least_squares import Factorisation, factorise
from core.regression.surface import Surface, describe, predict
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
class Descent:
    surface: Surface
    trace: Trace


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
    least_squares: LeastSquares
    folds: tuple[Fold, ...]
    findings: tuple[Finding, ...]

    def __repr__(self) -> str:
        return (
            f"LineFit({describe(self.point)}, mean_rmse={self.mean_rmse:.4g}, "
            f"folds={len(self.folds)}, converged={self.converged})"
        )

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


def fit_line(x: Floats, y: Floats, names: Sequence[str], settings: LineSettings) -> LineFit:
    count = folds.fold_count(settings.folds, len(y))
    limits.check_rank(*x.shape)
    if settings.method != "exact":
        limits.DESCENT_STEPS.check(
            settings.iterations * count,
            f"A descent of {settings.iterations:,} iterations in {count:,} folds",
            "Use fewer iterations or folds.",
        )
    whole = factorise(x, y)
    used, findings = whole.independent, _left_out(whole, names)
    if findings:
        x = np.compress(used, x, axis=1)
        whole = factorise(x, y)

    trace = descend(whole.surface, settings)
    outcome = verdict(whole.surface, trace, settings)
    if outcome != Verdict.CONVERGED:
        findings.append(not_converged(outcome, whole.surface, trace, settings))
    least_squares = LeastSquares(whole.surface, whole.root)
    return LineFit(
        point=trace.points[-1],
        settings=settings,
        predictors=tuple(name for name, keep in zip(names, used, strict=True) if keep),
        used=used,
        descent=Descent(whole.surface, trace),
        converged=outcome == Verdict.CONVERGED,
        least_squares=least_squares,
        folds=tuple(tracked(_folds(x, y, least_squares, count, settings), count, "Testing folds")),
        findings=tuple(findings),
    )


def _folds(
    x: Floats, y: Floats, fit: LeastSquares, count: int, settings: LineSettings
) -> Iterator[Fold]:
    if settings.shuffle:
        parts = folds.shuffled(len(y), count, settings.seed)
    else:
        parts = folds.in_file_order(len(y), count)
    if settings.train_on_fold:
        surfaces: Iterator[Surface] = (factorise(x[rows], y[rows]).surface for rows in parts)
    else:
        surfaces = surfaces_without(parts, x, y, fit)
    whole = fit.surface
    size_of_terms = np.abs(whole.minimum) @ np.append(np.abs(whole.mean_x), 1) + whole.sd_y
    for number, (rows, surface) in enumerate(zip(parts, surfaces, strict=True)):
        trace = descend(surface, settings)
        point = trace.points[-1].copy()
        if settings.train_on_fold:
            errors = np.delete(predict(point, x) - y, rows)
        else:
            errors = predict(point, x.take(rows, axis=0)) - y.take(rows)
        descent = Descent(surface, trace) if number < TRACED_FOLDS else None
        yield Fold(point, rows, histogram(errors, 4 * EPSILON * size_of_terms), descent)


def _left_out(whole: Factorisation, names: Sequence[str]) -> list[Finding]:
    if not whole.independent.any():
        raise InputError(
            f"No line can be fitted: the predictor {named(names)} is constant.",
            "Choose a column whose values vary.",
        )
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
