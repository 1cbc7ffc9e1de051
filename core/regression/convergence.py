"""Whether a descent reached the best line, and if not, why."""

import math
from enum import StrEnum

import numpy as np

from core.findings import Finding, Fix, counted
from core.regression.descent import Trace
from core.regression.surface import Surface
from core.settings.regression import LineSettings


class Verdict(StrEnum):
    CONVERGED = "converged"
    CRAWLING = "too few steps"
    BOUNCING = "bouncing"
    BADLY_SCALED = "badly scaled data"


_EXPLANATIONS = {
    Verdict.CRAWLING: ("it was still on its way", "Take more steps, or longer ones."),
    Verdict.BOUNCING: (
        "every step has the same length, so it jumps over the lowest point and back",
        "Lower the learning rate and take more steps, or let the step adjust itself.",
    ),
    Verdict.BADLY_SCALED: (
        "the error surface is a long, narrow valley, and the steps cross it from side to side "
        "instead of following it",
        "Centre and scale the data, which the adaptive method does for you.",
    ),
}


def verdict(surface: Surface, trace: Trace, settings: LineSettings) -> Verdict:
    """CONVERGED is for a descent that has settled at the best line, not one passing through."""
    point, step = trace.points[-1], settings.learning_rate
    arrived, stopped_early = surface.converged(point), trace.steps[-1] < settings.iterations
    if arrived and (stopped_early or surface.converged(trace.points[-2:][0])):
        return Verdict.CONVERGED
    turned_back = len(trace.points) > 2 and np.linalg.norm(point - trace.points[-3]) < step
    if settings.method == "adaptive" or not turned_back:
        return Verdict.CRAWLING
    if arrived:
        return Verdict.BOUNCING

    gradient = surface.gradient(point)
    direction = gradient / math.hypot(*gradient)
    steepness = math.sqrt(direction @ surface.hessian @ direction)
    # What a step of just the right length would gain: the height above the valley's floor.
    above_floor = (direction @ gradient / steepness) ** 2
    step_in_y = step * steepness / math.sqrt(surface.rows)
    if above_floor < surface.excess(point) / 2 or step_in_y > 10 * surface.sd_y:
        return Verdict.BADLY_SCALED
    return Verdict.BOUNCING


def not_converged(
    cause: Verdict, surface: Surface, trace: Trace, settings: LineSettings
) -> Finding:
    point = trace.points[-1]
    rmse, lowest = float(surface.rmse(point)), surface.lowest_rmse
    excess = f", {rmse / lowest - 1:.1%} more" if rmse < 100 * lowest else ""
    explanation, remedy = _EXPLANATIONS[cause]
    enough = max(LineSettings.iterations, settings.iterations)
    if settings.method == "fixed":
        fix = Fix("Use the adaptive method", {"method": "adaptive", "iterations": enough})
    else:
        enough = max(enough, 10 * settings.iterations)
        fix = Fix(f"Allow {enough:,} iterations", {"iterations": enough})
    return Finding(
        "not_converged",
        f"After {counted(int(trace.steps[-1]), 'step')}, (a, b) is "
        f"{math.dist(point, surface.minimum):.4g} away from the best line. Its training RMSE is "
        f"{rmse:.4g} against {lowest:.4g}{excess}. The cause is {cause}: {explanation}.",
        remedy,
        fix,
        serious=True,
    )
