"""Charts of where the classes lie, and of what sets them apart."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.analysis.classification import Classification
from core.arrays import Floats
from core.discriminant.projection import Projection
from core.present.charts import style
from core.present.charts.style import chart, dots, literal

MOST_FEATURES = 20
MOST_POINTS = 3000


def class_map(result: Classification, projection: Projection) -> go.Figure:
    """The rows on the discriminant axes, over the regions in which each class is predicted.

    With one axis, each class gets a lane of its own.
    """
    data, count = result.data, len(result.classes)
    flat, random = len(projection.shares) == 1, np.random.default_rng(0)
    traces, every_place = [], []
    for k, (name, rows) in enumerate(zip(result.classes, result.training.class_rows, strict=True)):
        if len(rows) > MOST_POINTS // count:
            rows = random.choice(rows, MOST_POINTS // count, replace=False)
        places = projection.of(result.training.data.x[rows])
        if flat:
            places = np.column_stack([places, k + random.uniform(-0.3, 0.3, len(rows))])
        look, hover = (
            style.marker(k, size=6, opacity=0.8),
            style.line_numbers(data.design.lines[rows]),
        )
        traces.append(
            dots(places[:, 0], places[:, 1], literal(name, 20), look, type="scatter", **hover)
        )
        every_place.append(places)

    low, high = (end(np.vstack(every_place), axis=0) for end in (np.min, np.max))
    margin = 0.06 * np.maximum(high - low, 1)
    x, y = np.linspace(low - margin, high + margin, 140).T
    names = [literal(name, 14) for name in result.classes]
    means = np.column_stack([projection.means, np.arange(count)]) if flat else projection.means
    ring = {"color": [style.colour(k) for k in range(count)], "size": 15, "symbol": "circle-cross"}
    centres = dots(
        means[:, 0],
        means[:, 1],
        "Class mean",
        ring | {"line": {"color": "#1b2630", "width": 1.5}},
        mode="markers+text" if not flat and sum(map(len, names)) <= 100 else "markers",
        hoverinfo="text",
        text=[f"<b>{name}</b>" for name in names],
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
    names = {"tickvals": bars["y"], "ticktext": [literal(name, 26) for name in top["Feature"]]}
    return chart(
        [bars],
        "Weight per standard deviation",
        "Feature",
        110 + 24 * len(top),
        yaxis={"autorange": "reversed", "showgrid": False, **names},
        margin={"t": 5},
    )
