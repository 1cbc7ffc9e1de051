"""Charts of a fitted line, its folds, and how far to trust it."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from core.analysis.regression import Curve, Regression
from core.arrays import Floats, Ints
from core.present.charts import style
from core.present.charts.style import BLUE, GREY, ORANGE, chart, curve, dots, literal

MOST_FOLDS = 12
POINT = {"color": style.tinted(GREY, 0.65), "size": 6}


def fitted_line(result: Regression) -> go.Figure:
    """The points under the line or curve; from several columns, predicted against observed."""
    fit, line = result.fit, result.line
    if (path := line.curve) is None:
        ends, predicted = _span(line.observed, 2), line.predict(fit.point, line.x)
        perfect = curve(ends, ends, "Perfect prediction", {"color": BLUE, "dash": "dash"})
        traces = [_rows(result, line.observed, predicted), perfect]
        return chart(traces, *_observed_and_predicted(result))
    lines = [
        curve(path.along, line.predict(point, path.x), name, look)
        for point, name, look in (
            (fit.point, "Fitted line", {"color": BLUE, "width": 4}),
            (fit.descent.surface.minimum, "Least squares", {"color": ORANGE, "dash": "dash"}),
        )
    ]
    return _along(result, path, [_rows(result, path.rows, line.observed), *lines])


def bands(result: Regression) -> go.Figure:
    """For one column: where the true line lies, and where new rows will, with 95% confidence."""
    line, path = result.line, result.line.curve
    assert path is not None
    exact, robust, restore = line.fit.least_squares, result.model.robust, line.data.y_scale.restore
    centre, (mean, single) = exact.predict(path.x), result.model.bands(path.x)
    kind = f" ({robust.kind})" if robust else ""
    shades = [
        style.band(path.along, restore(centre - half), restore(centre + half), name, fill)
        for half, name, fill in (
            (single, "95% of rows", style.tinted(BLUE, 0.13)),
            (mean, f"95% for the line{kind}", style.tinted(BLUE, 0.4)),
        )
    ]
    middle = curve(path.along, restore(centre), "Least squares", {"color": ORANGE, "dash": "dash"})
    return _along(result, path, [*shades, _rows(result, path.rows, line.observed), middle])


def fold_lines(result: Regression) -> go.Figure:
    """Each fold's own rows and its line, in one colour."""
    line, folds = result.line, result.fit.folds[:MOST_FOLDS]
    path, traces = line.curve, []
    for i, fold in enumerate(folds):
        rows = fold.rows[style.thinned(line.data.y[fold.rows], most=2400 // len(folds))]
        y, name = line.observed[rows], f"Fold {i + 1}"
        across, up = (path.rows[rows], y) if path else (y, line.predict(fold.point, line.x[rows]))
        look = style.marker(i, size=6, opacity=0.7)
        hover = _hover(line.data.design.lines[rows], across)
        traces.append(dots(across, up, name, look, legendgroup=name, **hover))
        if path:
            heights = line.predict(fold.point, path.x)
            traces.append(curve(path.along, heights, None, style.line(i), legendgroup=name))
    return _along(result, path, traces) if path else chart(traces, *_observed_and_predicted(result))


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
        axes[f"xaxis{place}"] = style.axis("Error", nticks=4)
        axes[f"yaxis{place}"] = style.axis(
            "Frequency" if first else "", range=[0, top], showticklabels=first
        )
        text = f"<b>Fold {i + 1}</b><br>{histogram.outside:,} outside ±3σ"
        anchor = {"xref": f"x{place} domain", "yref": f"y{place} domain", "yanchor": "bottom"}
        titles.append({"text": text, "x": 0.5, "y": 1, "showarrow": False, **anchor})
    grid = {"rows": down, "columns": across, "pattern": "independent", "ygap": 0.48, "xgap": 0.2}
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
    count = "Influential"
    if len(named) < len(line.influential):
        count = f"The {len(named)} most influential of {len(line.influential):,}"
    flagged = dots(
        fitted[named],
        residual[named],
        f"{count}, by line in the file",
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


def _rows(result: Regression, x: NDArray[Any], y: Floats) -> dict[str, Any]:
    rows = style.thinned(x, y, result.line.diagnostics.residuals)
    name = "Rows" if len(rows) == len(x) else f"{len(rows):,} of {len(x):,} rows"
    return dots(x[rows], y[rows], name, POINT, **_hover(result.line.data.design.lines[rows], x))


def _hover(lines: Ints, x: NDArray[Any]) -> dict[str, Any]:
    of_dates = {"hovertemplate": "line %{customdata}: %{x}, %{y:.6g}"}
    return style.line_numbers(lines) | (of_dates if x.dtype.kind == "M" else {})


def _span(values: Floats, count: int) -> Floats:
    return np.linspace(values.min(), values.max(), count)


def _along(result: Regression, path: Curve, traces: list[Any]) -> go.Figure:
    titles = literal(path.column), literal(result.line.response)
    return chart(traces, *titles, xaxis={"type": "date"} if path.is_of_dates else {})


def _observed_and_predicted(result: Regression) -> tuple[str, str]:
    name = literal(result.line.response)
    return f"Observed {name}", f"Predicted {name}"
