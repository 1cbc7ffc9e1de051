"""Charts of how well a classifier does, and of the search for γ."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.analysis.evaluation import Evaluation
from core.discriminant.path import TuningResults
from core.present.charts import style
from core.present.charts.style import BLUE, GREY, ORANGE, VERMILION, chart, curve, dots

_CRITERIA = {
    "errors": "Held-out error rate",
    "balanced": "Held-out balanced error",
    "log-loss": "Held-out log-loss",
    "brier": "Held-out Brier score",
}
_LOSSES = {"log-loss": "Log-loss", "brier": "Brier score"}
MOST_LABELLED_CLASSES = 30


def confusion_heat_map(evaluation: Evaluation, percentages: bool = False) -> go.Figure:
    """Right answers in blue down the diagonal, and mistakes in orange."""
    counts, size = evaluation.confusion, len(evaluation.scored.classes)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    names = style.distinct(evaluation.scored.classes, 18)
    stops = [(0, VERMILION, 0.75), (0.49, VERMILION, 0.03), (0.5, GREY, 0.08), (1, BLUE, 0.65)]
    heat = {
        "type": "heatmap",
        "z": np.where(np.eye(size), shares, -np.sqrt(shares) * 0.75 - 0.25 * (counts > 0)),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[place, style.tinted(hue, opacity)] for place, hue, opacity in stops],
        "showscale": False,
        "hoverinfo": "skip",
        **dict.fromkeys(["xgap", "ygap"], 2 if size <= MOST_LABELLED_CLASSES else 0),
    }
    actual, predicted = np.nonzero(counts + (size <= 8))
    values = (shares if percentages else counts)[actual, predicted]
    unit = "%" if size <= 12 else ""
    cells = {
        "type": "scatter",
        "mode": "markers+text" if size <= MOST_LABELLED_CLASSES else "markers",
        "x": predicted.tolist(),
        "y": actual.tolist(),
        "text": [f"{100 * v:.0f}{unit}" if percentages else f"{v:,}" for v in values],
        "textfont": {"size": 17 if size <= 6 else 13 if size <= 12 else 10},
        "hovertext": [
            f"{names[a]} predicted as {names[p]}: {counts[a, p]:,} ({shares[a, p]:.1%})"
            for a, p in zip(actual, predicted, strict=True)
        ],
        "hoverinfo": "text",
        "marker": {"symbol": "square", "size": max(220 // size, 4), "color": "rgba(0,0,0,0)"},
    }
    ticks = {"tickvals": list(range(size)), "ticktext": names} if size <= 60 else {}
    fixed = {"showgrid": False, "fixedrange": True, **ticks}
    return chart(
        [heat, cells],
        "Predicted class",
        "Actual class",
        min(250 + 22 * size, 760),
        xaxis={"range": [-0.5, size - 0.5], **fixed},
        yaxis={"range": [size - 0.5, -0.5], **fixed},
        showlegend=False,
        hoverdistance=-1 if size <= 8 else 10,
        margin={"t": 10},
    )


def gamma_path(path: TuningResults, alpha: float, gamma: float, pinned: bool) -> go.Figure:
    """The curve at the model's α, with a star at its γ."""
    place, criterion = path.place_of(alpha), path.settings.criterion
    smooth = criterion in _LOSSES
    gammas, (values, errors) = path.gammas[place[1]], (part[place] for part in path.criterion())
    low, high = np.maximum(values - errors, 0), values + errors
    counts = {
        "customdata": path.errors[place],
        "hovertemplate": f"γ = %{{x}}: %{{customdata}} of {path.rows} wrong<extra></extra>",
    }
    star = {"color": ORANGE, "symbol": "star", "size": 17}
    height = float(np.interp(gamma, gammas[::-1], values[::-1]))
    traces = [
        style.band(gammas, low, high, "± 1 standard error", style.tinted(BLUE, 0.16)),
        curve(
            gammas,
            values,
            _LOSSES.get(criterion, "Error"),
            {"color": BLUE},
            mode="lines+markers",
            marker={"size": 4},
            **counts,
        ),
        dots([gamma], [height], f"{_origin(pinned)}: {gamma:g}", star),
    ]
    if smooth:
        rates, dotted = path.errors[place] / path.rows, {"color": GREY, "dash": "dot"}
        traces.append(curve(gammas, rates, "Error rate", dotted, mode="lines+markers", **counts))
    return chart(
        traces,
        f"Gamma, at α = {alpha:g}" if alpha else "Gamma (0 ignores correlations, 1 is plain LDA)",
        _CRITERIA[criterion] + " and error rate" * smooth,
        380,
        yaxis={"rangemode": "tozero", **({} if smooth else {"tickformat": ".1~%"})},
    )


def _origin(pinned: bool) -> str:
    return "Pinned" if pinned else "Chosen"


def alpha_by_gamma(path: TuningResults, alpha: float, gamma: float, pinned: bool) -> go.Figure:
    """A cell for each candidate, however unevenly they are spaced. Untried ones are blank."""
    gammas, alphas = ([f"{v:.12g}" for v in values] for values in (path.gammas, path.alphas))
    heat = {
        "type": "heatmap",
        "x": gammas,
        "y": alphas,
        "z": np.where(path.seen, path.criterion()[0], np.nan),
        "customdata": path.errors,
        "colorscale": [[0, "#00204d"], [0.5, "#7c7b78"], [1, "#ffea46"]],  # cividis
        "colorbar": {"title": {"text": _CRITERIA[path.settings.criterion], "side": "right"}},
        "hovertemplate": "γ = %{x}, α = %{y}: %{z:.4g}, %{customdata} wrong<extra></extra>",
        "hoverongaps": False,
    }
    star = {"color": ORANGE, "symbol": "star", "size": 17, "line": {"color": "white", "width": 1}}
    column, name = gammas[np.abs(path.gammas - gamma).argmin()], f"{_origin(pinned)}: γ = {gamma:g}"
    in_use = dots([column], [f"{alpha:.12g}"], name, star, showlegend=True)
    cells = {"type": "category", "showgrid": False}
    return chart(
        [heat, in_use],
        "Gamma (blank cells were not tried)" if not path.seen.all() else "Gamma",
        "Alpha (0 is LDA, 1 is QDA)",
        380,
        xaxis={"autorange": "reversed", **cells},
        yaxis=cells,
    )


def roc_curves(evaluation: Evaluation, only: str | None = None) -> go.Figure:
    """A curve for each class, or for `only` that one."""
    traces: list[dict[str, Any]] = []
    names = style.distinct(evaluation.rocs, 20)
    for k, (name, roc) in enumerate(evaluation.rocs.items()):
        if roc is not None and only in (None, name):
            x, y = roc.false_positive_rate, roc.true_positive_rate
            kept = np.unique(np.searchsorted(x + y, np.linspace(0, (x + y)[-1], 400)))
            kept = np.union1d(kept, [0, len(x) - 1]) if len(x) > 600 else np.arange(len(x))
            label = f"{names[k]} ({roc.auc:.3f})"
            traces.append(curve(x[kept], y[kept], label, style.line(0 if only else k)))
    traces.append(curve([0, 1], [0, 1], "Chance (0.5)", {"color": GREY, "width": 1}))
    return chart(
        traces,
        "False positive rate (1 − specificity)" + ", in a sample" * bool(evaluation.sample_rows),
        "Recall" if only is None else "Sensitivity",
        420,
        legend=style.class_legend(len(traces)),
    )
