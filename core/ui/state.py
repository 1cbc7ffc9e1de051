"""One visitor's data, settings and remembered results. Nothing here is shared between visitors.

The `Analysis` is the only record of the settings: widgets show it and change it, and hold nothing.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from core.analysis.memo import LastResults
from core.analysis.request import Analysis, Page
from core.analysis.samples import open_sample
from core.findings import Finding, Fix, InputError
from core.reading.source import Source
from core.storage.analysis_file import Stored

STAND_INS = {"regression": "heights", "classification": "iris"}
"""What a page shows until the visitor chooses data."""


@dataclass(frozen=True)
class Mending:
    """An upload that is the data in use, though it has not yet been read."""

    files: tuple[Source, ...]
    earlier: Analysis | None


@dataclass(frozen=True)
class MadeLink:
    analysis: Analysis
    page: Page
    url: str
    secret: str | None


@dataclass
class Visit:
    chosen: Analysis | None = None
    stand_ins: dict[Page, Analysis] = field(default_factory=dict)
    memo: LastResults = field(default_factory=LastResults)
    refusal: InputError | None = None
    """Why the last file or setting was turned down."""
    mending: Mending | None = None
    notices: tuple[Finding, ...] = ()
    """What opening a saved analysis brought to light. They last until it is changed."""
    parameters: dict[str, object] | None = None
    """From a parameter file that came without its data file."""
    address: dict[str, str] = field(default_factory=dict)
    uploads: int = 0
    editors: int = 0
    link: MadeLink | None = None


def visit() -> Visit:
    current: Visit = st.session_state.setdefault("visit", Visit())
    return current


def analysis(page: Page) -> Analysis:
    current = visit()
    return current.chosen or current.stand_ins.get(page) or open_sample(STAND_INS[page])


def choose(new: Analysis | None, memo: LastResults | None = None) -> None:
    """Start on other data, and let go of everything computed from the last."""
    current = visit()
    current.chosen, current.memo, current.refusal = new, memo or LastResults(), None
    current.mending, current.notices = None, ()


def choose_stored(stored: Stored, memo: LastResults) -> None:
    choose(stored.analysis, memo)
    visit().notices = stored.findings
    if stored.tab:
        st.session_state[f"{stored.page}-tab"] = stored.tab


def open_tab(page: Page) -> str | None:
    return st.session_state.get(f"{page}-tab")


def start_mending(data: Source, files: tuple[Source, ...]) -> None:
    current = visit()
    earlier = current.mending.earlier if current.mending else current.chosen
    choose(Analysis(data))
    current.mending = Mending(files, earlier)


def change(page: Page, **changes: Any) -> None:
    """Change settings; if they are not allowed, keep the old ones and say why."""
    try:
        update(page, analysis(page).changed(page, **changes))
    except InputError as error:
        visit().refusal = error


def apply(page: Page, fix: Fix) -> None:
    try:
        update(page, analysis(page).fixed(page, fix))
    except InputError as error:
        visit().refusal = error


def attach(page: Page, **files: Any) -> None:
    """Set or remove the test file or the file to predict."""
    update(page, replace(analysis(page), **files))


def update(page: Page, new: Analysis) -> None:
    current = visit()
    current.refusal, current.notices = None, ()
    if current.chosen is None:
        current.stand_ins[page] = new
    else:
        current.chosen = new
