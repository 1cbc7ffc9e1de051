"""Normalised gradient descent: `P ← P − step · g/‖g‖`."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from core.arrays import EPSILON, Floats, Ints
from core.progress import tracked
from core.regression.bowl import Bowl, gradient
from core.regression.surface import FactoredSurface, Surface
from core.settings.regression import LineSettings

GROWTH = 1.25
"""The factor by which an adaptive step grows after it lowers E."""
FLAT = 2 * EPSILON
"""A gradient this short, in standard deviations of y, is rounding."""
NUMBERS_IN_A_BATCH = 2**20
USUAL_STEPS = 200
LONGEST_FULL_TRACE = 1000
UNWATCHED_PRODUCTS = 2**20
"""A stride of fixed steps with more multiplications than this can be abandoned part of the way."""


@dataclass(frozen=True, eq=False)
class Trace:
    """The way from the start to the result, which is the last point. A long one is thinned."""

    steps: Ints  # (m,)
    points: Floats  # (m, p + 1)


@dataclass(frozen=True, eq=False)
class Descent:
    surface: FactoredSurface
    trace: Trace


def descend(surface: FactoredSurface, settings: LineSettings) -> Trace:
    return next(descend_each(iter([surface]), len(surface.mean_x), settings)).trace


def descend_each(
    surfaces: Iterator[FactoredSurface], predictors: int, settings: LineSettings
) -> Iterator[Descent]:
    """Adaptive descents are taken in batches, since a step costs little more for many than one."""
    start = np.array([settings.start_a] * predictors + [settings.start_b])
    step, iterations = settings.learning_rate, settings.iterations
    if settings.method == "exact":
        yield from (Descent(s, Trace(np.arange(1), s.minimum[None, :])) for s in surfaces)
    elif settings.method == "fixed":
        yield from (Descent(s, _fixed(s, start, step, iterations)) for s in surfaces)
    else:
        size = max(NUMBERS_IN_A_BATCH // (len(start) * (len(start) + USUAL_STEPS)), 1)
        while batch := list(islice(surfaces, size)):
            bowls = [surface.bowl for surface in batch]
            yield from map(Descent, batch, _adaptive(bowls, start, step, iterations))


def _fixed(surface: Surface, start: Floats, step: float, iterations: int) -> Trace:
    """The assignment's algorithm: steps of one length, in the data's own units."""
    hessian = surface.hessian
    rounding = 16 * EPSILON * math.hypot(*np.abs(hessian) @ np.abs(surface.minimum))
    point, gradient_at, norm = _arithmetic(start, hessian, hessian @ surface.minimum)
    kept, strides = _thinned(iterations)
    points, unwatched = [point], UNWATCHED_PRODUCTS // hessian.size
    for stride in tracked(strides, len(strides), "Descending"):
        for _ in tracked(range(stride), stride, "") if stride > unwatched else range(stride):
            uphill = gradient_at(point)
            if (length := norm(uphill)) <= rounding:
                break
            point = point - step / length * uphill
        points.append(point)
    return Trace(kept, np.array(points).view(np.float64).reshape(len(kept), -1))


def _arithmetic(
    start: Floats, hessian: Floats, products: Floats
) -> tuple[Any, Callable[[Any], Any], Callable[[Any], float]]:
    """The start point, the gradient and the norm, in the number type that steps fastest.

    With one predictor that is the complex number a + bi, with which a long fit is six times as
    fast as with an array: 10 ms against 66 for 10,000 steps in three folds.
    """
    if len(start) > 2:
        return start, lambda point: hessian.dot(point) - products, lambda g: math.hypot(*g.tolist())
    by_a, by_b, constant = (complex(*pair) for pair in [*hessian.tolist(), products.tolist()])
    return complex(*start), lambda point: by_a * point.real + by_b * point.imag - constant, abs


@lru_cache(maxsize=8)
def _thinned(iterations: int) -> tuple[Ints, list[int]]:
    """The step numbers that a trace keeps, and the strides between them."""
    if iterations <= LONGEST_FULL_TRACE:
        kept = np.arange(iterations + 1)
    else:
        spaced = [np.geomspace(1, iterations - 2, 100), np.linspace(0, iterations - 2, 150)]
        marks = np.concatenate([np.arange(100), *spaced]).round().astype(np.intp)
        kept = np.unique(marks[:, None] + np.arange(3))  # in threes, so that bouncing shows
    return kept, np.diff(kept).tolist()


def _adaptive(
    bowls: Sequence[Bowl], start: Floats, first_step: float, iterations: int
) -> Iterator[Trace]:
    """Steps down each bowl that grow while E falls, and halve when it would not.

    Every array has a column for each bowl. A descent ends where its gradient vanishes.
    """
    covariances = np.column_stack([bowl.covariances for bowl in bowls])
    places = np.column_stack([bowl.place(start) for bowl in bowls])
    steps, path, moving = np.full(len(bowls), first_step), [places], []
    for _ in tracked(range(iterations), iterations, "Descending"):
        uphill = gradient(places, covariances)
        lengths = np.hypot.reduce(uphill)
        if not np.count_nonzero(sloping := lengths > FLAT):
            break
        uphill /= np.maximum(lengths, FLAT)
        move = steps * uphill
        # E is quadratic, so its change is the step times the slope halfway. Subtracting two
        # values of E would lose the last eight digits of the line.
        falls = sloping & (np.add.reduce(gradient(places - move / 2, covariances) * uphill) > 0)
        places = places - falls * move
        steps *= np.where(falls, GROWTH, 0.5)
        path.append(places)
        moving.append(sloping)
    paths, taken = np.array(path), np.reshape(moving, (-1, len(bowls))).sum(axis=0, dtype=np.intp)
    for number, (bowl, count) in enumerate(zip(bowls, taken, strict=True)):
        points = bowl.points(paths[: count + 1, :, number])
        points[0] = start
        yield Trace(np.arange(count + 1), points)
