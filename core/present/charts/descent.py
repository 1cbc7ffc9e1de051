"""Charts of how the descent went."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.analysis.regression import Regression
from core.arrays import Floats, Ints
from core.course.experiments import RateTrial
from core.present.charts import style
from core.present.charts.line_fit import MOST_FOLDS, POINT
from core.present.charts.style import BLUE, GREEN, GREY, ORANGE, chart, curve, dots, literal
from core.regression.descent import Descent
from core.regression.surface import Surface, predict

MOST_FRAMES = 120
CONTOURS = 12
LONGEST_ZIGZAG = 100
"""Over more steps than this, a bouncing error would fill the chart with ink."""


def descent_film(result: Regression) -> go.Figure:
    """For one predictor: the path over the contours of E, beside the line moving over the data."""
    surface, trace = result.fit.descent.surface, result.fit.descent.trace
    x, y = result.line.x[:, 0], result.line.data.y
    rows, ends = style.thinned(x, y, most=500), np.array([x.min(), x.max()])
    places = np.vstack([trace.points, surface.minimum])
    a_range, b_range = _padded(places[:, 0]), _padded(places[:, 1])
    heights = np.concatenate([y[rows], (trace.points @ [ends, [1, 1]]).ravel()])
    right = {"xaxis": "x2", "yaxis": "y2"}

    def moving(point: Floats) -> list[dict[str, Any]]:
        return [
            dots(
                point[:1].tolist(), point[1:].tolist(), "This step", {"color": ORANGE, "size": 13}
            ),
            curve(
                ends.tolist(),
                predict(point, ends[:, None]).tolist(),
                None,
                {"color": ORANGE, "width": 4},
                **right,
            ),
        ]

    best = {"color": GREEN, "symbol": "star", "size": 14}
    still = [
        curve(*_contours(surface, a_range, b_range), "Equal error", {"color": GREY, "width": 1}),
        curve(
            trace.points[:, 0],
            trace.points[:, 1],
            "Path",
            {"color": BLUE},
            mode="lines+markers",
            marker={"size": 4},
        ),
        dots(surface.minimum[:1], surface.minimum[1:], "Best line", best),
        dots(x[rows], y[rows], None, POINT, **right),
    ]
    shown = _frame_places(len(trace.steps))
    figure = chart(
        [*still, *moving(trace.points[-1])],
        "Slope a",
        "Intercept b",
        480,
        xaxis={"domain": [0, 0.47], "range": a_range},
        yaxis={"range": b_range},
        xaxis2=style.axis(literal(result.fit.predictors[0]), domain=[0.53, 1], anchor="y2"),
        yaxis2=style.axis(
            literal(result.y_name), anchor="x2", side="right", range=_padded(heights)
        ),
        margin={"b": 130},
        **_player(trace.steps[shown]),
    )
    figure.frames = [
        {"name": str(trace.steps[i]), "data": moving(trace.points[i]), "traces": [4, 5]}
        for i in shown
    ]
    return figure


def error_by_step(result: Regression) -> go.Figure:
    descents = result.fit.descents
    looks = [{"color": GREY, "width": 4}, *(style.line(i, width=1.5) for i in range(MOST_FOLDS))]
    traces = [_errors(*named, look) for named, look in zip(descents.items(), looks, strict=False)]
    return _error_chart(traces)


def rate_comparison(result: Regression, trials: list[RateTrial]) -> go.Figure:
    surface, long = result.fit.descent.surface, are_long(trials)
    draw = _worse_errors if long else _errors
    traces = [
        draw(f"{t.learning_rate:g}: {t.verdict}", Descent(surface, t.trace), style.line(i))
        for i, t in enumerate(trials)
    ]
    steps = [int(long), max(int(trial.trace.steps[-1]) for trial in trials)]
    floor = curve(steps, [surface.lowest_rmse] * 2, "Least squares", {"color": GREY, "width": 1})
    figure = _error_chart([*traces, floor])
    if long:
        figure.update_xaxes(type="log", dtick=1, tickformat=",d", title_text="Step (log scale)")
    return figure


def are_long(trials: list[RateTrial]) -> bool:
    return any(trial.trace.steps[-1] > LONGEST_ZIGZAG for trial in trials)


def _worse_errors(name: str, descent: Descent, look: dict[str, Any]) -> dict[str, Any]:
    """The higher error of each step and the one before it: the top edge of a zigzag."""
    steps, errors = descent.trace.steps, descent.surface.rmse(descent.trace.points)
    follows = np.diff(steps) == 1
    return curve(steps[1:][follows], np.maximum(errors[1:], errors[:-1])[follows], name, look)


def _errors(name: str, descent: Descent, look: dict[str, Any]) -> dict[str, Any]:
    return curve(descent.trace.steps, descent.surface.rmse(descent.trace.points), name, look)


def _error_chart(traces: list[dict[str, Any]]) -> go.Figure:
    scale = {"type": "log", "minorloglabels": "complete", "nticks": 5, "tickformat": ".6~g"}
    return chart(traces, "Step", "Training RMSE (log scale)", 360, yaxis=scale)


def _padded(values: Floats) -> list[float]:
    low, high = float(values.min()), float(values.max())
    margin = (high - low) * 0.15 or abs(high) / 10 or 1.0
    return [low - margin, high + margin]


def _contours(
    surface: Surface, a_range: list[float], b_range: list[float]
) -> tuple[Floats, Floats]:
    """Ellipses of equal E, solved for a at each b: a grid would miss the floor of a thin valley."""
    (along_a, mixed), (best_a, best_b) = surface.hessian[0], surface.minimum
    along_b = surface.rows * surface.scatter[0, 0] / along_a  # with the best a for each b
    corners = np.array([[a, b] for a in a_range for b in b_range])
    radii = np.sqrt(surface.excess(corners).max()) * np.linspace(0, 1, CONTOURS + 1)[1:] ** 2
    pieces = []
    for radius in radii:
        reach = radius / np.sqrt(along_b)
        low, high = max(-reach, b_range[0] - best_b), min(reach, b_range[1] - best_b)
        b = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, 40))) / 2
        half_width = np.sqrt(np.maximum(radius**2 - along_b * b**2, 0) / along_a)
        for side in (-half_width, half_width):
            pieces += [np.column_stack([best_a - mixed / along_a * b + side, best_b + b])]
            pieces += [np.full((1, 2), np.nan)]
    points = np.vstack(pieces)
    return points[:, 0], points[:, 1]


def _frame_places(count: int) -> Ints:
    """Every early and late step, which show the start and any bouncing, and a spread between."""
    if count <= MOST_FRAMES:
        return np.arange(count)
    between = np.linspace(0, count - 1, MOST_FRAMES - 50).astype(np.intp)
    return np.unique(np.concatenate([np.arange(40), between, np.arange(count - 10, count)]))


def _player(steps: Ints) -> dict[str, Any]:
    """Play, pause and a slider, all of which Plotly runs in the browser."""

    def animate(label: str, frames: list[str | None] | None, milliseconds: int) -> dict[str, Any]:
        timing = {
            "frame": {"duration": milliseconds, "redraw": False},
            "transition": {"duration": 0},
        }
        return {
            "label": label,
            "method": "animate",
            "args": [frames, timing | {"mode": "immediate", "fromcurrent": True}],
        }

    below = {"y": 0, "yanchor": "top", "xanchor": "left", "x": 0}
    buttons = {
        "type": "buttons",
        "direction": "left",
        "showactive": False,
        "pad": {"t": 55},
        "bgcolor": "#dfe8ee",
        "font": {"color": "#1b2630"},
        "buttons": [animate("▶ Play", None, 140), animate("Pause", [None], 0)],
    }
    slider = {
        "active": len(steps) - 1,
        "pad": {"t": 65},
        "currentvalue": {"prefix": "Step ", "xanchor": "right"},
        "ticklen": 0,
        "minorticklen": 0,
        "steps": [animate(str(step), [str(step)], 0) for step in steps],
    }
    return {"updatemenus": [buttons | below], "sliders": [slider | below]}
