"""Normalised gradient descent: `P ← P − step · g/‖g‖`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from core.arrays import EPSILON, Floats, Ints
from core.progress import tracked
from core.regression.surface import Surface
from core.settings.regression import LineSettings

GROWTH = 1.25
"""The factor by which an adaptive step grows after it lowers E."""
AT_MINIMUM = 1e-12
"""In standard deviations of y."""
LONGEST_FULL_TRACE = 1000


@dataclass(frozen=True, eq=False)
class Trace:
    """The way from the start to the result, which is the last point. A long one is thinned."""

    steps: Ints  # (m,)
    points: Floats  # (m, p + 1)


def descend(surface: Surface, settings: LineSettings) -> Trace:
    if settings.method == "exact":
        return Trace(np.zeros(1, dtype=np.intp), surface.minimum[None, :])
    start = np.array([settings.start_a] * len(surface.mean_x) + [settings.start_b])
    method = _fixed if settings.method == "fixed" else _adaptive
    return method(surface, start, settings.learning_rate, settings.iterations)


def _fixed(surface: Surface, start: Floats, step: float, iterations: int) -> Trace:
    """The assignment's algorithm: steps of one length, in the data's own units."""
    hessian = surface.hessian
    rounding = 16 * EPSILON * math.hypot(*np.abs(hessian) @ np.abs(surface.minimum))
    point, gradient_at, norm = _arithmetic(start, hessian, hessian @ surface.minimum)
    kept, strides = _thinned(iterations)
    points = [point]
    for stride in tracked(strides, len(strides), "Descending"):
        for _ in range(stride):
            gradient = gradient_at(point)
            if (length := norm(gradient)) <= rounding:
                break
            point = point - step / length * gradient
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


def _adaptive(surface: Surface, start: Floats, step: float, iterations: int) -> Trace:
    """Steps on centred and whitened data that grow while E falls, and halve when it would not.

    On such data the surface is a round bowl: every gradient points straight away from the minimum,
    and E rises with the distance from it. So a step changes only that signed distance.
    """
    whole_way = math.sqrt(surface.excess(start) / surface.rows) / (surface.sd_y or 1.0)
    if whole_way == 0:
        return Trace(np.zeros(1, dtype=np.intp), start[None, :])
    distance = whole_way
    distances = [distance]
    for _ in range(iterations):
        tried = distance - step if distance > 0 else distance + step
        # A step too short to register is still downhill, and must be allowed to grow.
        if step < 2 * abs(distance):
            distance, step = tried, step * GROWTH
        else:
            step /= 2
        if abs(distance) < AT_MINIMUM:
            distances.append(0.0)
            break
        distances.append(distance)
    share_left = np.array(distances)[:, None] / whole_way
    points = share_left * start + (1 - share_left) * surface.minimum
    return Trace(np.arange(len(points)), points)
