"""What surrounds each page's content: the data in use, Share, progress, and errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NoReturn

import streamlit as st

from core import progress
from core.analysis.samples import SAMPLES, open_sample
from core.findings import InputError, quoted
from core.present.charts.style import TOOLBAR
from core.storage import manifest
from core.ui import address, inputs, jobs, navigation, share, state, text
from core.ui.navigation import Page
from core.ui.views import saved_model

_STYLE = """
    div:has(> .st-key-script) { display: none; }
    div:has(> .st-key-progress) { position: sticky; top: 4rem; z-index: 9; }
    div:has(> .st-key-progress):not(:has(.stProgress)) { display: none; }

    .stElementContainer:has(.stPlotlyChart, .stDataFrame) { margin-top: 24px; overflow: visible; }
    .stDataFrame .stElementToolbar { top: -24px !important; padding: 0; }
    .stDataFrame [data-testid=stElementToolbarButtonContainer] { padding: 0; box-shadow: none; }

    [data-testid=stCaptionContainer] { opacity: 0.8; }
"""
"""The progress bar stays in sight as the page scrolls, and takes no room when idle. Toolbars have
room of their own. Captions are strong enough for WCAG AA, which Streamlit's are not."""


@contextmanager
def frame(page: Page) -> Iterator[None]:
    """The block draws the page's data. It is not run for a saved model, which has none."""
    st.html(f"<style>{_STYLE}</style>")
    with state.visit().job(page):
        state.visit().downloads.clear()
        address.follow(page)
        if state.has_saved_model():
            with _surroundings(page):
                saved_model.show(page)
            st.stop()
        with _surroundings(page):
            yield


@contextmanager
def _surroundings(page: Page) -> Iterator[None]:
    """Bad input inside the block becomes one message, and costs the visitor nothing."""
    with st.container(key="script"):
        address.show(page)
        st.html(TOOLBAR, unsafe_allow_javascript=True)
        _rerun_on_reconnecting()
    if gone := state.visit().gone:
        _nothing_to_show(gone, page)
    share_pressed = _top_bar(page)
    _notices(page)
    bar = st.container(key="progress").empty()

    def show(label: str, done: float) -> None:
        # Streamlit stops the script here if a control has changed, which abandons the work.
        bar.progress(done, f"{label}…")

    try:
        with progress.watching(show):
            if _has_data(page):
                with st.sidebar:
                    inputs.uploader(page)
                    _forget_button(page)
            yield
    except jobs.STOPS as error:
        text.error(error, page, "fix")
        st.button("Try again", on_click=lambda: state.visit().memo.stopped.clear())
    except InputError as error:
        text.error(error, page, "fix")
        _other_ways(page)
    except MemoryError:
        st.error("The server ran out of memory. Use a smaller file, or try again later.")
    bar.empty()
    if share_pressed:
        share.dialog(page if _has_data(page) else None)


@st.fragment(run_every=timedelta(days=1))
def _rerun_on_reconnecting() -> None:
    """Streamlit does so only for a page with a timer.

    Otherwise the visitor's next change would start the new session, which would not hear of it.
    """


def _has_data(page: Page) -> bool:
    return page != "data" or state.visit().chosen is not None


def _top_bar(page: Page) -> bool:
    has_data = _has_data(page)
    with st.container(
        horizontal=True, horizontal_alignment="right", vertical_alignment="center", wrap=False
    ):
        with st.container():
            if has_data and (sample := state.analysis(page).sample):
                st.caption(f"**Sample: {SAMPLES[sample].title}.** {SAMPLES[sample].about}")
            elif has_data:
                kind = "Model" if state.has_saved_model() else "Data"
                text.caption(f"{kind}: {quoted(state.analysis(page).data.name)}")
        if earlier := state.visit().earlier:
            help_text = text.safe(f"Go back to {quoted(earlier.data.name)} and its settings.")
            st.button("Undo", icon=":material/undo:", help=help_text, on_click=state.undo)
        return st.button(
            "Share", icon=":material/share:", type="primary" if has_data else "secondary"
        )


def _nothing_to_show(cause: InputError, page: Page) -> NoReturn:
    st.error(text.safe(str(cause)), icon=":material/error:")
    _notices(page)
    with st.sidebar:
        inputs.uploader(page)
    if st.button("Start with other data"):
        state.choose(None)
        navigation.go_to("data")
    st.stop()


def _forget_button(page: Page) -> None:
    if manifest.files_of(state.analysis(page)) and st.button(
        "Forget this data",
        icon=":material/delete:",
        type="tertiary",
        help="Uploads are kept for a day, encrypted under a key that only this browser has, so "
        "that a reload loses nothing. This deletes them all now. Links stay.",
    ):
        state.forget()
        navigation.go_to("data")


def _notices(page: Page) -> None:
    visit = state.visit()
    with (
        st.container(gap="xsmall")
        if visit.refusal or visit.unsaved or visit.notices
        else st.empty()
    ):
        if visit.refusal:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.error(text.safe(str(visit.refusal)), icon=":material/error:")
                st.button("Dismiss", on_click=setattr, args=(visit, "refusal", None))
        if visit.unsaved and manifest.files_of(state.analysis(page)):
            warning = f"This work would be lost on a reload. {visit.unsaved.cause.problem}"
            remedy = "To keep it, download the analysis file from Share."
            text.caption(warning if state.has_saved_model() else f"{warning} {remedy}")
        text.findings(visit.notices, page, "notice")


def _other_ways(page: Page) -> None:
    if page == "data" or state.has_saved_model():
        return
    sample, fitting = state.analysis(page).sample, state.STAND_INS[page]
    if sample and SAMPLES[sample].page != page:
        label = f"Open the {SAMPLES[fitting].title} sample instead"
        st.button(label, on_click=state.choose, args=(open_sample(fitting),))
    else:
        label = "See how the file was read"
        st.page_link(navigation.script("data"), label=label, icon=navigation.ICONS["data"])
