"""Charts of a fitted line, its folds, and how far to trust it."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.analysis.regression import Regression
from core.arrays import Floats
from core.present.charts import style
from core.present.charts.style import BLUE, GREY, ORANGE, chart, curve, dots, literal
from core.regression.surface import predict

MOST_FOLDS = 12
POINT = {"color": style.tinted(GREY, 0.65), "size": 6}


def fitted_line(result: Regression) -> go.Figure:
    """The points under the line; with several predictors, predicted against observed."""
    fit, line = result.fit, result.line
    if len(fit.slopes) > 1:
        predicted, y = predict(fit.point, line.x), line.data.y
        ends = _span(y, 2)
        perfect = curve(ends, ends, "Perfect prediction", {"color": BLUE, "dash": "dash"})
        return chart([_rows(result, y, predicted), perfect], *_observed_and_predicted(result))
    ends = _span(line.x[:, 0], 2)
    lines = [
        curve(ends, predict(point, ends[:, None]), name, look)
        for point, name, look in (
            (fit.point, "Fitted line", {"color": BLUE, "width": 4}),
            (fit.descent.surface.minimum, "Least squares", {"color": ORANGE, "dash": "dash"}),
        )
    ]
    return chart([_rows(result, line.x[:, 0], line.data.y), *lines], *_x_and_y(result))


def bands(result: Regression) -> go.Figure:
    """For one predictor: where the true line lies, and where new rows will, with 95% confidence."""
    exact, x = result.fit.least_squares, _span(result.line.x[:, 0], 80)
    centre, (mean, single) = exact.predict(x[:, None]), exact.bands(x[:, None])
    traces = [
        style.band(x, centre - single, centre + single, "95% of rows", style.tinted(BLUE, 0.13)),
        style.band(x, centre - mean, centre + mean, "95% for the line", style.tinted(BLUE, 0.4)),
        _rows(result, result.line.x[:, 0], result.line.data.y),
        curve(x, centre, "Least squares", {"color": ORANGE, "dash": "dash"}),
    ]
    return chart(traces, *_x_and_y(result))


def fold_lines(result: Regression) -> go.Figure:
    """Each fold's own rows and its line, in one colour."""
    line, folds = result.line, result.fit.folds[:MOST_FOLDS]
    single, traces = len(result.fit.slopes) == 1, []
    for i, fold in enumerate(folds):
        rows = fold.rows[style.thinned(line.data.y[fold.rows], most=2400 // len(folds))]
        x, y, name = line.x[rows], line.data.y[rows], f"Fold {i + 1}"
        places = (x[:, 0], y) if single else (y, predict(fold.point, x))
        hover = style.line_numbers(line.data.design.lines[rows])
        look = style.marker(i, size=6, opacity=0.7)
        traces.append(dots(*places, name, look, legendgroup=name, **hover))
        if single:
            ends = _span(line.x[:, 0], 2)
            y_ends = predict(fold.point, ends[:, None])
            traces.append(curve(ends, y_ends, None, style.line(i), legendgroup=name))
    return chart(traces, *(_x_and_y(result) if single else _observed_and_predicted(result)))


def fold_histograms(result: Regression) -> go.Figure:
    """A panel per fold, with the bins at their real edges."""
    folds = result.fit.folds[:MOST_FOLDS]
    across = 3 if len(folds) in (3, 5, 6) or len(folds) > 8 else 2
    down = math.ceil(len(folds) / across)
    top = max(float(fold.histogram.frequencies.max()) for fold in folds) * 1.05
    traces, titles, axes = [], [], {}
    for i, fold in enumerate(folds):
        histogram, place = fold.histogram, str(i + 1) if i else ""
        edges = histogram.edges
        traces.append(
            {
                "type": "bar",
                "x": (edges[:-1] + edges[1:]) / 2,
                "y": histogram.frequencies,
                "customdata": np.column_stack([edges[:-1], edges[1:], histogram.counts]),
                "hovertemplate": "%{customdata[0]:.4g} to %{customdata[1]:.4g}: "
                "%{customdata[2]} rows<extra></extra>",
                "marker": {"color": style.colour(i)},
                "xaxis": f"x{place}",
                "yaxis": f"y{place}",
            }
        )
        first = i % across == 0
        axes[f"xaxis{place}"] = style.axis("Error", nticks=4, tickangle=0)
        axes[f"yaxis{place}"] = style.axis(
            "Frequency" if first else "", range=[0, top], showticklabels=first
        )
        text = f"<b>Fold {i + 1}</b><br>{histogram.outside:,} outside ±3σ"
        anchor = {"xref": f"x{place} domain", "yref": f"y{place} domain", "yanchor": "bottom"}
        titles.append({"text": text, "x": 0.5, "y": 1, "showarrow": False, **anchor})
    grid = {"rows": down, "columns": across, "pattern": "independent", "ygap": 0.48, "xgap": 0.12}
    layout = {"grid": grid, "annotations": titles, "showlegend": False, "bargap": 0.06}
    return chart(traces, "", "", 250 * down, margin={"t": 45}, **layout, **axes)


def residuals(result: Regression) -> go.Figure:
    line = result.line
    fitted, residual, named = (
        line.diagnostics.fitted,
        line.diagnostics.residuals,
        line.influential[:5],
    )
    zero = curve(_span(fitted, 2), [0, 0], None, {"color": BLUE, "dash": "dash"})
    flagged = dots(
        fitted[named],
        residual[named],
        "Influential, by line in the file",
        {"color": style.VERMILION, "symbol": "diamond", "size": 9},
        mode="markers+text",
        text=list(map(str, line.data.design.lines[named])),
        textposition="top center",
        cliponaxis=False,
    )
    traces = [_rows(result, fitted, residual), zero, flagged]
    return chart(traces, f"Fitted {literal(result.y_name)}", "Observed − fitted", 340)


def normal_quantiles(result: Regression) -> go.Figure:
    from scipy.special import ndtri

    studentised = result.line.diagnostics.studentised
    observed = np.sort(studentised[~np.isnan(studentised)])
    count = len(observed)
    ranks = np.arange(count)
    if count > 1200:  # evenly along the normal axis, which keeps both tails whole
        tail = np.geomspace(1, count / 2, 600).astype(np.intp) - 1
        ranks = np.unique(np.concatenate([tail, count - 1 - tail]))
    expected = ndtri((ranks + 0.5) / count)
    ends = np.concatenate([expected[:1], expected[-1:]])
    traces = [
        dots(expected, observed[ranks], "Rows", POINT),
        curve(ends, ends, "Normal errors", {"color": BLUE, "dash": "dash"}),
    ]
    return chart(traces, "Normal quantile", "Studentised residual", 340)


def _rows(result: Regression, x: Floats, y: Floats) -> dict[str, Any]:
    rows = style.thinned(x, y, result.line.diagnostics.residuals)
    name = "Rows" if len(rows) == len(x) else f"{len(rows):,} of {len(x):,} rows"
    hover = style.line_numbers(result.line.data.design.lines[rows])
    return dots(x[rows], y[rows], name, POINT, **hover)


def _span(values: Floats, count: int) -> Floats:
    return np.linspace(values.min(), values.max(), count)


def _x_and_y(result: Regression) -> tuple[str, str]:
    return literal(result.fit.predictors[0]), literal(result.y_name)


def _observed_and_predicted(result: Regression) -> tuple[str, str]:
    return f"Observed {literal(result.y_name)}", f"Predicted {literal(result.y_name)}"
