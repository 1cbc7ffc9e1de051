"""From changing a control in Chromium to the last change on the screen."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import SHAPES, Row, duration, table
from tests import servers
from tests.browser import Window, chromium

WATCH = """() => {
    window.started = window.painted = null;
    window.addEventListener(
        "keydown", () => window.started = performance.now(), {once: true, capture: true});
    window.observer?.disconnect();
    window.observer = new MutationObserver(
        () => requestAnimationFrame(() => window.painted = performance.now()));
    window.observer.observe(document.querySelector("[data-testid=stMain]"),
        {subtree: true, childList: true, characterData: true, attributeFilter: ["d", "href"]});
}"""
QUIET = """() => window.started && window.painted > window.started
    && performance.now() - window.painted > 700
    && document.querySelector("[data-test-script-state=notRunning]")"""

MOVES = {
    "regression": [("Line", "Iterations"), ("Folds", "Iterations"), ("Descent", "Iterations")],
    "classification": [("Confusion", "Folds"), ("Map", "Folds"), ("Gamma", "Pin gamma")],
}


def repaint() -> Iterator[Row]:
    uploads = {"1,000,000 × 10": (1_000_000, 10, 3)}
    uploads |= {name: SHAPES[name] for name in ("square", "wide", "many classes")}
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.dashboard(f"sqlite:///{folder}/links.sqlite") as site,
        chromium() as browser,
    ):
        for page, sample in (("regression", "heights"), ("classification", "breast_cancer")):
            yield from _moves(
                Window(browser, f"{site}/{page}?sample={sample}"), sample, MOVES[page]
            )
        for name, shape in uploads.items():
            table(*shape).to_csv(path := Path(folder, "data.csv"), index=False)
            window = Window(browser, f"{site}/classification")
            start = time.perf_counter()
            window.page.locator("input[type=file]").first.set_input_files(path)
            window.headline.filter(has_text=f"of {shape[0]:,} unseen").wait_for()
            yield _row(name, "Upload, to the first answer", time.perf_counter() - start)
            window.settle()
            yield from _moves(window, name, MOVES["classification"][::2])
            if shape[0] == 1_000_000:
                window.click("Regression", "link")
                yield from _moves(window, name, [("Line", "Folds")])


def _moves(window: Window, data: str, moves: list[tuple[str, str]]) -> Iterator[Row]:
    for tab, label in moves:
        window.tab(tab)
        seconds = [_move(window, label, turn) for turn in range(6)]
        yield _row(data, f"{label}, on the {tab} tab", statistics.median(seconds))


def _move(window: Window, label: str, turn: int) -> float:
    """Three values in turn, since the last two results are remembered."""
    if label == "Pin gamma":
        control = window.page.get_by_role("slider", name=label)
        control.focus()
    else:
        control = window.page.get_by_role("spinbutton", name=label)
        control.fill(str((51, 52, 53)[turn % 3] if label == "Iterations" else (6, 4, 5)[turn % 3]))
    window.page.evaluate(WATCH)
    control.press("ArrowLeft" if label == "Pin gamma" else "Enter")
    window.page.wait_for_function(QUIET, polling=200)
    return window.page.evaluate("window.painted - window.started") / 1000


def _row(data: str, action: str, seconds: float) -> Row:
    return {"Data": data, "Control": action, "Until repaint": duration(seconds)}
