"""One visitor's data, settings and remembered results. Nothing here is shared between visitors.

The `Analysis` is the only record of the settings: widgets show it and change it, and hold nothing.
The address names it, so a new session picks up where a lost one ended.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import streamlit as st

from core.analysis.request import Analysis
from core.analysis.samples import open_sample
from core.findings import Finding, Fix, InputError
from core.storage.analysis_file import Stored
from core.storage.drafts import Drafts
from core.storage.model_file import is_model_file
from core.ui import jobs, service
from core.ui.jobs import Results
from core.ui.navigation import Page
from core.ui.tenancy import Tenant

STAND_INS = {"regression": "heights", "classification": "iris"}
"""What a page shows until the visitor chooses data."""
WHAT_TO_LOWER = {
    "data": "rows or columns",
    "regression": "iterations, folds or predictors",
    "classification": "folds, repeats, gamma steps or features, or set alpha to 0",
}


class Named(NamedTuple):
    """An analysis, and the query that opens it on a page."""

    analysis: Analysis
    page: Page
    query: dict[str, str]


class Unsaved(NamedTuple):
    cause: InputError
    retry_at: float


@dataclass(eq=False)
class Visit(Tenant):
    chosen: Analysis | None = None
    earlier: Analysis | None = None
    """The data that `chosen` replaced, for Undo."""
    stand_ins: dict[Page, Analysis] = field(default_factory=dict)
    tabs: dict[Page, str | None] = field(default_factory=dict)
    """The open tab of each page; None for its first."""
    memo: Results = field(default_factory=Results)
    parameters: dict[str, object] | None = None
    """From the latest parameter file, for data that comes without one."""

    refusal: InputError | None = None
    """Why the last file or setting was turned down."""
    notices: tuple[Finding, ...] = ()
    """What opening the data brought to light. They last until it is changed."""
    gone: InputError | None = None
    """Why what the address names cannot be shown."""
    unsaved: Unsaved | None = None

    arrived: bool = False
    named: Named | None = None
    uploads: int = 0
    editors: int = 0
    downloads: dict[str, Callable[[], bytes | str]] = field(default_factory=dict)
    """What makes the file of each download button on the page."""

    def __post_init__(self) -> None:
        super().__init__()

    def job(self, page: Page) -> AbstractContextManager[None]:
        return jobs.job(self, WHAT_TO_LOWER[page])

    def work(self) -> object:
        return self.chosen, self.earlier, self.stand_ins, self.named

    def let_go(self) -> None:
        self.resume((None, None, {}, None))
        self.memo.clear()
        self.downloads.clear()
        for error in filter(None, (self.refusal, self.gone, self.unsaved and self.unsaved.cause)):
            error.__traceback__ = error.__context__ = None  # their frames hold the data
        if "drafts" in vars(self):
            self.drafts.let_go()

    def resume(self, work: Any) -> None:
        self.chosen, self.earlier, self.stand_ins, self.named = work

    @cached_property
    def drafts(self) -> Drafts:
        if not service.is_key(key := st.context.cookies.get(service.COOKIE)):
            raise InputError(
                "This browser has not kept Foldline's cookie, which is the key to its uploads.",
                "Allow cookies for this site.",
            )
        return Drafts(service.database(), bytes.fromhex(str(key)))


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    current: Visit = st.session_state["visit"]
    current.wake()
    return current


def analysis(page: Page) -> Analysis:
    current = visit()
    return current.chosen or current.stand_ins.get(page) or open_sample(STAND_INS[page])


def has_saved_model() -> bool:
    """A model file takes the place of the data, so it is kept, undone and forgotten as data is."""
    chosen = visit().chosen
    return chosen is not None and is_model_file(chosen.data)


def choose(new: Analysis | None, memo: Results | None = None) -> None:
    """Start on other data, and let go of everything computed from the last."""
    current = visit()
    if new != current.chosen:
        current.earlier, current.chosen = current.chosen, new
    current.memo, current.notices = memo or Results(), ()
    current.refusal = current.gone = None


def undo() -> None:
    choose(visit().earlier)


def choose_stored(stored: Stored, memo: Results) -> None:
    choose(stored.analysis, memo)
    visit().notices, visit().tabs[stored.page] = stored.findings, stored.tab


def return_to(named: Analysis, page: Page) -> None:
    """Show what an address names. If the data is the same, other pages keep their settings."""
    current = visit()
    standing_in = current.arrived and current.chosen is None and page != "data"
    shown = analysis(page) if standing_in else current.chosen
    if shown is None or shown.data != named.data:
        choose(named)
        return
    others = {"regression", "classification"} - {page}
    update(page, replace(named, **{other: getattr(shown, other) for other in others}))


def forget() -> None:
    """Drop this browser's uploads, here and in the database. Its links and their secrets stay."""
    current = visit()
    try:
        current.drafts.forget(but="links")
    except InputError as error:
        if current.named and "draft" in current.named.query:
            current.refusal = error
            return
    current.let_go()
    st.session_state["visit"] = Visit(arrived=True, uploads=current.uploads)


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
    """Set or remove the test file, or this page's file to predict."""
    new = analysis(page)
    if "predict" in files and page != "data":
        new = new.with_rows(replace(new.rows_for(page), file=files.pop("predict")))
    update(page, replace(new, **files))


def update(page: Page, new: Analysis) -> None:
    current = visit()
    current.refusal, current.notices = None, ()
    if current.chosen is None:
        current.stand_ins[page] = new
    else:
        current.chosen = new
