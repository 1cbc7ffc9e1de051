"""Charts of where the classes lie, and of what sets them apart."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.analysis.classification import Classification
from core.arrays import Floats, Ints
from core.discriminant.held_out_places import held_out_places
from core.discriminant.projection import Projection
from core.present.charts import style
from core.present.charts.style import chart, dots
from core.stats.folds import members

MOST_FEATURES = 20
MOST_POINTS = 3000


def caption(result: Classification) -> str:
    scored, complete = result.evaluation.scored, Projection(result.classifier).complete
    if scored.in_test_file:
        rows = "The test file's rows, seen from where the training classes lie furthest apart."
    else:
        rows = (
            "Held-out rows: each is placed by a fit that left out its fold, turned to match the "
            "final model's axes."
        )
    if sample := result.evaluation.sample_rows:
        rows += f" They are a sample of {sample:,}."
    if (drawn := sum(map(len, _drawn(result)))) < len(scored.actual):
        rows += f" {drawn:,} of the {len(scored.actual):,} are drawn."
    shading = "The shading is the final model's prediction"
    if not complete:
        return (
            f"{rows} {shading} for a row that is average in every other direction, so a real row "
            "can get another class."
        )
    if scored.in_test_file:
        return f"{rows} The shading is exactly where each class is predicted."
    return f"{rows} {shading}, which can differ from a fold's."


def places(result: Classification, projection: Projection) -> pd.DataFrame:
    """Every held-out row, where the map puts it."""
    scored = result.evaluation.scored
    frame = pd.DataFrame(
        {"Line": scored.design.lines, "Class": np.take(scored.classes, scored.actual)}
    )
    axes = _placed(result, projection, np.arange(len(frame))).T
    return frame.assign(**{f"Axis {i + 1}": axis for i, axis in enumerate(axes)})


def class_map(result: Classification, projection: Projection) -> go.Figure:
    """Held-out rows on the discriminant axes, over the regions in which each class is predicted.

    With one axis, each class gets a lane of its own.
    """
    scored, drawn = result.evaluation.scored, _drawn(result)
    count, sizes = len(drawn), list(map(len, drawn))
    flat, random = len(projection.shares) == 1, np.random.default_rng(0)
    points = _placed(result, projection, np.concatenate(drawn))
    if flat:
        lane = np.repeat(np.arange(count), sizes)
        points = np.column_stack([points, lane + random.uniform(-0.3, 0.3, len(lane))])
    by_class = np.split(points, np.cumsum(sizes)[:-1])
    shown = np.flatnonzero(sizes).tolist()
    legend, names = style.distinct(scored.classes, 20), style.distinct(scored.classes, 14)
    traces = [
        dots(
            by_class[k][:, 0],
            by_class[k][:, 1],
            legend[k],
            style.marker(k, size=6, opacity=0.8),
            type="scatter",
            **style.line_numbers(scored.design.lines[drawn[k]]),
        )
        for k in shown
    ]

    low, high = points.min(axis=0), points.max(axis=0)
    margin = 0.06 * np.maximum(high - low, 1)
    x, y = np.linspace(low - margin, high + margin, 140).T
    means = np.array([by_class[k].mean(axis=0) for k in shown])
    ring = {"color": [style.colour(k) for k in shown], "size": 15, "symbol": "circle-cross"}
    centres = dots(
        means[:, 0],
        np.array(shown) if flat else means[:, 1],
        "Mean of those drawn",
        ring | {"line": {"color": "#1b2630", "width": 1.5}},
        mode="markers+text" if not flat and sum(map(len, names)) <= 100 else "markers",
        hoverinfo="text",
        text=[f"<b>{names[k]}</b>" for k in shown],
        textposition="top center",
    )
    titles = [
        f"Discriminant axis {i + 1} ({share:.0%} of the separation)"
        for i, share in enumerate(projection.shares)
    ]
    lanes = {"tickvals": list(range(count)), "ticktext": names} if flat else {}
    return chart(
        [_regions(projection, x, y, count), *traces, centres],
        titles[0],
        "Actual class" if flat else titles[1].replace("Discriminant axis", "Axis"),
        340 if flat else 500,
        xaxis={"range": [x[0], x[-1]], "showgrid": False},
        yaxis={"range": [y[0], y[-1]], "showgrid": False, **lanes},
        legend=style.class_legend(count),
    )


def _drawn(result: Classification) -> list[Ints]:
    """Each class's held-out rows, or a fixed sample of them."""
    scored, random = result.evaluation.scored, np.random.default_rng(0)
    most = max(MOST_POINTS // len(scored.classes), 1)
    return [
        rows if len(rows) <= most else random.choice(rows, most, replace=False)
        for rows in members(scored.actual, len(scored.classes))
    ]


def _placed(result: Classification, projection: Projection, rows: Ints) -> Floats:
    scored = result.evaluation.scored
    if scored.in_test_file:
        return projection.of(result.fit.prepared(scored.design.x[rows]))
    return held_out_places(result.fit, projection, rows)


def _regions(projection: Projection, x: Floats, y: Floats, count: int) -> dict[str, Any]:
    if len(projection.shares) == 1:
        x, y = np.linspace(x[0], x[-1], 1000), y[[0, -1]]
        winners = np.tile(projection.classes_at(x[:, None]), (2, 1))
    else:
        winners = np.array([projection.classes_at(np.column_stack([x, 0 * x + at])) for at in y])
    steps = [[(k + end) / count, style.colour(k, 0.17)] for k in range(count) for end in (0, 1)]
    return {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": winners.astype(np.int16),
        "zmin": -0.5,
        "zmax": count - 0.5,
        "colorscale": steps,
        "showscale": False,
        "hoverinfo": "skip",
    }


def feature_weights(features: pd.DataFrame) -> go.Figure:
    """The weightiest rows of the table of separating features."""
    top = features.head(MOST_FEATURES)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": top["Weight in the model"].to_numpy(),
        "y": list(range(len(top))),
        "marker": {"color": style.BLUE},
        "hovertemplate": "%{x:.3g}<extra></extra>",
    }
    names = {"tickvals": bars["y"], "ticktext": style.distinct(top["Feature"], 26)}
    return chart(
        [bars],
        "Weight per standard deviation",
        "Feature",
        110 + 24 * len(top),
        yaxis={"autorange": "reversed", "showgrid": False, **names},
        margin={"t": 5},
    )
