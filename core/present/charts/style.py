"""What all charts share: colours, the layout, safe text, and a limit on the points drawn."""

import html
from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.arrays import Floats, Ints

BLUE, ORANGE, GREEN, GREY = "#2b88c4", "#e69f00", "#009e73", "#8793a0"
VERMILION = "#d55e00"
PALETTE = (BLUE, ORANGE, GREEN, "#cc79a7", VERMILION, "#56b4e9", "#999933", "#8f7fdb", GREY)
"""Okabe and Ito's colour-blind-safe colours, with Tol's olive and indigo, for light and dark."""
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down")
DASHES = ("solid", "dash", "dot", "dashdot")
MOST_POINTS = 5000
FEW_CLASSES = 7

CONFIG: dict[str, Any] = {
    "displaylogo": False,
    "displayModeBar": True,
    "showSendToCloud": False,
    "modeBarButtons": [["zoom2d", "resetScale2d"]],
}
"""Plotly's configuration for every figure, on a page or in a report."""
TOOLBAR = Path(__file__).with_name("toolbar.html").read_text("utf-8")
"""Include once beside figures. It adds the SVG and PNG buttons: `CONFIG` can name one format."""


def colour(index: int, opacity: float = 1) -> str:
    return tinted(PALETTE[index % len(PALETTE)], opacity)


def tinted(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def marker(index: int, **more: Any) -> dict[str, Any]:
    """A class's or fold's marker. The shape differs too, so colour is never the only signal."""
    return {"color": colour(index), "symbol": SYMBOLS[index % len(SYMBOLS)], **more}


def line(index: int, **more: Any) -> dict[str, Any]:
    return {"color": colour(index), "dash": DASHES[index % len(DASHES)], **more}


def literal(text: str, longest: int = 32) -> str:
    """Users' text, shortened, and kept from being read as Plotly's HTML, templates or TeX."""
    return _escaped(_shortened(text, longest))


def distinct(names: Iterable[str], longest: int = 32) -> list[str]:
    """Each name as `literal` gives it, except that different names never get the same label."""
    return [_escaped(label) for label in abbreviations(names, longest)]


def abbreviations(names: Iterable[str], longest: int) -> list[str]:
    """Names that shorten alike show the word where they differ, or failing that, all their text."""
    names = list(names)
    labels = {name: _shortened(name, longest) for name in names}
    for alike in _clashes(labels):
        shared = commonprefix(alike)  # noqa: RUF071 (names, not paths)
        start = max(shared.rfind(" ") + 1, len(shared) - longest // 4)
        head = shared[: min(start, longest // 3)]
        for name in alike:
            rest = name[start:] if start == len(head) else f"…{name[start:]}"
            label = head + rest
            labels[name] = label if len(label) <= longest else f"{label[: longest - 1]}…"
    while clashes := _clashes(labels):
        labels |= {name: name for alike in clashes for name in alike}
    return [labels[name] for name in names]


def _clashes(labels: dict[str, str]) -> list[list[str]]:
    names = defaultdict(list)
    for name, label in labels.items():
        names[label].append(name)
    return [alike for alike in names.values() if len(alike) > 1]


def _shortened(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    return f"{text[: longest * 2 // 3]}…{text[-(longest // 3) + 1 :]}"


def _escaped(text: str) -> str:
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def chart(traces: list[Any], x: str, y: str, height: int = 400, **layout: Any) -> go.Figure:
    """A figure with titled axes. Further keywords are Plotly's layout, and are merged into it."""
    base: dict[str, Any] = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.01, "x": 0},
        "hovermode": "closest",
        "dragmode": False,  # so that a finger on a chart scrolls the page
        "xaxis": axis(x),
        "yaxis": axis(y),
    }
    for key, value in layout.items():
        base[key] = base[key] | value if isinstance(base.get(key), dict) else value
    return go.Figure({"data": traces, "layout": base}, _validate=False)


def axis(title: str, **more: Any) -> dict[str, Any]:
    common = {"automargin": True, "zeroline": False, "exponentformat": "power"}
    return {"title": {"text": title}, **common, **more}


def curve(x: Any, y: Any, name: str | None, style: dict[str, Any], **more: Any) -> dict[str, Any]:
    """A line; one with no name stays out of the legend."""
    shown = {"name": name} if name else {"showlegend": False, "hoverinfo": "skip"}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, **shown, **more}


def dots(x: Any, y: Any, name: str | None, style: dict[str, Any], **more: Any) -> dict[str, Any]:
    shown = {"name": name} if name else {"showlegend": False, "name": ""}
    kind = "scattergl" if len(x) > 1500 else "scatter"
    return {"type": kind, "mode": "markers", "x": x, "y": y, "marker": style, **shown, **more}


def band(x: Floats, low: Floats, high: Floats, name: str, fill: str) -> dict[str, Any]:
    outline = np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
    return curve(*outline, name, {"width": 0}, fill="toself", fillcolor=fill, hoverinfo="skip")


def line_numbers(lines: Ints) -> dict[str, Any]:
    """Trace keywords with which a point tells its line in the file."""
    return {"customdata": lines, "hovertemplate": "line %{customdata}: %{x:.6g}, %{y:.6g}"}


def thinned(*columns: Floats, most: int = MOST_POINTS) -> Ints:
    """Rows to draw: all if they are few, else a fixed random sample and each column's extremes."""
    rows = len(columns[0])
    if rows <= most:
        return np.arange(rows)
    size = rows // 25  # the extremes of each of 25 runs: a single pass, and outliers survive it
    runs = [column[: 25 * size].reshape(25, size) for column in columns]
    starts = np.arange(25) * size
    extremes = [starts + find(run, axis=1) for run in runs for find in (np.argmin, np.argmax)]
    sample = np.random.default_rng(0).integers(rows, size=most)
    return np.unique(np.concatenate([sample, *extremes, np.arange(25 * size, rows)]))


def class_legend(count: int) -> dict[str, Any]:
    """Above the chart for a few classes; beside it, where it scrolls, for many."""
    return {} if count <= FEW_CLASSES else {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"}
