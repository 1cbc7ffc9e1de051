"""The chart of how accuracy depends on the number of features kept."""

import plotly.graph_objects as go

from core.discriminant.shortlist import Shortlist
from core.present.charts.style import BLUE, ORANGE, chart, curve, dots


def accuracy_by_size(shortlist: Shortlist, kept: int) -> go.Figure:
    sizes, accuracies = shortlist.sizes, shortlist.accuracies
    hover = {"hovertemplate": "%{x} kept: %{y:.1%} right<extra></extra>"}
    star = {"color": ORANGE, "symbol": "star", "size": 17}
    return chart(
        [
            curve(sizes, accuracies, "Accuracy", {"color": BLUE}, mode="lines+markers", **hover),
            dots([kept], [accuracies[sizes.index(kept)]], f"Kept: {kept:,}", star, **hover),
        ],
        "Features kept",
        "Held-out accuracy",
        320,
        xaxis={"type": "log", "tickvals": sizes},
        yaxis={"tickformat": ".1~%"},
    )
