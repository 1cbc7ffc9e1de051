"""What surrounds each page's content: the data in use, Share, progress, and errors."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core import progress
from core.analysis.request import Page
from core.analysis.samples import SAMPLES, open_sample
from core.findings import InputError, quoted
from core.ui import inputs, navigation, share, state, text

_STICKY_PROGRESS = """
    div:has(> .st-key-progress) { position: sticky; top: 4rem; z-index: 9; }
    div:has(> .st-key-progress):not(:has(.stProgress)) { display: none; }
"""
"""The bar stays in sight however far the page is scrolled, and takes no room when idle."""


@contextmanager
def frame(page: Page) -> Iterator[None]:
    """Bad input inside the block becomes one message, and costs the visitor nothing."""
    share_pressed = _top_bar(page)
    _notices(page)
    st.html(f"<style>{_STICKY_PROGRESS}</style>")
    bar = st.container(key="progress").empty()

    def show(label: str, done: float) -> None:
        # Streamlit stops the script here if a control has changed, which abandons the work.
        bar.progress(done, f"{label}…")

    try:
        with progress.watching(show):
            inputs.finish_mending()
            if _has_data(page):
                with st.sidebar:
                    inputs.uploader(page)
            yield
    except InputError as error:
        text.error(error, page, "fix")
        _other_ways(page)
    except MemoryError:
        st.error("The server ran out of memory. Use a smaller file, or try again later.")
    bar.empty()
    if share_pressed:
        share.dialog(page if _has_data(page) else None)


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
                text.caption(f"Data: {quoted(state.analysis(page).data.name)}")
        return st.button(
            "Share", icon=":material/share:", type="primary" if has_data else "secondary"
        )


def _notices(page: Page) -> None:
    visit = state.visit()
    if visit.refusal:
        st.error(text.safe(str(visit.refusal)), icon=":material/error:")
    else:
        text.findings(visit.notices, page, "notice")


def _other_ways(page: Page) -> None:
    if mending := state.visit().mending:
        earlier = mending.earlier
        label = f"Go back to {quoted(earlier.data.name)}" if earlier else "Go back"
        st.button(text.safe(label), "back", on_click=state.choose, args=(earlier,))
    if page == "data":
        return
    sample, fitting = state.analysis(page).sample, state.STAND_INS[page]
    if sample and SAMPLES[sample].page != page:
        label = f"Open the {SAMPLES[fitting].title} sample instead"
        st.button(label, on_click=state.choose, args=(open_sample(fitting),))
    else:
        label = "See how the file was read"
        st.page_link(navigation.script("data"), label=label, icon=navigation.ICONS["data"])
