"""Charts of a test for one class: what each threshold finds, and how true its probabilities are."""

import plotly.graph_objects as go

from core.present.charts.style import BLUE, GREY, ORANGE, chart, curve, dots, literal
from core.present.two_classes import TwoClasses

_SHARES = {"range": [-0.03, 1.03], "tickformat": ".0%", "hoverformat": ".1%"}


def by_threshold(test: TwoClasses) -> go.Figure:
    table = test.by_threshold(tuple(step / 200 for step in range(1, 200)))
    looks = {"Sensitivity": {"color": BLUE}, "Specificity": {"color": ORANGE, "dash": "dash"}}
    traces = [
        curve(table["Threshold"].to_numpy(), table[name].to_numpy(), name, look)
        for name, look in looks.items()
    ]
    in_use = f"In use: {test.threshold:g}", {"color": GREY, "dash": "dot"}
    return chart(
        [*traces, curve([test.threshold] * 2, [0, 1], *in_use, hoverinfo="skip")],
        f"Threshold for {literal(test.positive, 20)}",
        "Share of rows",
        340,
        xaxis={"range": [0, 1]},
        yaxis=_SHARES,
        hovermode="x",
    )


def reliability(test: TwoClasses) -> go.Figure:
    predicted, observed, low, high, rows = test.reliability().to_numpy().T
    bins = dots(
        predicted,
        observed,
        "95% interval",
        {"color": BLUE, "size": 8},
        error_y={"array": high - observed, "arrayminus": observed - low, "thickness": 1},
        customdata=rows,
        hovertemplate="%{customdata:,} rows: %{x} predicted, %{y} observed<extra></extra>",
    )
    name = literal(test.positive, 20)
    return chart(
        [bins, curve([0, 1], [0, 1], "Perfect", {"color": GREY, "width": 1})],
        f"Predicted probability of {name}",
        f"Share that are {name}",
        420,
        xaxis=_SHARES,
        yaxis=_SHARES,
    )
