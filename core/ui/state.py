"""One visitor's data, settings and remembered results. Nothing here is shared between visitors.

The `Analysis` is the only record of the settings: widgets show it and change it, and hold nothing.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from core.analysis.memo import LastResults
from core.analysis.request import Analysis, Page
from core.analysis.samples import open_sample
from core.findings import InputError
from core.reading.source import Source

STAND_INS = {"regression": "heights", "classification": "iris"}
"""What a page shows until the visitor chooses data."""


@dataclass(frozen=True)
class Refusal:
    """Input that was turned down. The files are kept so that a fix can try them again."""

    error: InputError
    files: tuple[Source, ...] = ()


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
    refusal: Refusal | None = None
    parameters: dict[str, object] | None = None
    """From a parameter file that came without its data file."""
    address: dict[str, str] = field(default_factory=dict)
    uploads: int = 0
    link: MadeLink | None = None


def visit() -> Visit:
    current: Visit = st.session_state.setdefault("visit", Visit())
    return current


def analysis(page: Page) -> Analysis:
    current = visit()
    return current.chosen or current.stand_ins.get(page) or open_sample(STAND_INS[page])


def choose(new: Analysis, memo: LastResults | None = None) -> None:
    """Start on other data, and let go of everything computed from the last."""
    current = visit()
    current.chosen, current.memo, current.refusal = new, memo or LastResults(), None


def change(page: Page, **changes: Any) -> None:
    """Change settings; if they are not allowed, keep the old ones and say why."""
    try:
        update(page, analysis(page).changed(page, **changes))
    except InputError as error:
        visit().refusal = Refusal(error)


def attach(page: Page, **files: Any) -> None:
    """Set or remove the test file or the file to predict."""
    update(page, replace(analysis(page), **files))


def update(page: Page, new: Analysis) -> None:
    current = visit()
    current.refusal = None
    if current.chosen is None:
        current.stand_ins[page] = new
    else:
        current.chosen = new
