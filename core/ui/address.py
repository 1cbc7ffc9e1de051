"""Addresses that open an analysis: `?link=ID`, or `?sample=NAME` with optional `&settings=…`."""

from urllib.parse import urlencode

import streamlit as st

from core.analysis.memo import LastResults
from core.analysis.samples import open_sample
from core.findings import InputError
from core.reading.source import Source
from core.storage import analysis_file
from core.storage.links import LinkStore, configured_url
from core.ui import state


@st.cache_resource(max_entries=1, show_spinner=False, on_release=LinkStore.close)
def _store_at(url: str) -> LinkStore:
    return LinkStore(url)


def link_store() -> LinkStore:
    return _store_at(configured_url())


def follow() -> None:
    """Open what the address names, once, so that the visitor's own changes then stay."""
    visit = state.visit()
    asked = {k: v for k, v in st.query_params.items() if k in ("link", "sample", "settings")}
    if asked == visit.address:
        return
    try:
        if asked:
            _open(asked)
    except InputError as error:
        visit.refusal = error
    visit.address = asked


def this_page_with(**query: str) -> str:
    return f"{st.context.url or ''}?{urlencode(query)}"


def _open(asked: dict[str, str]) -> None:
    memo = LastResults()
    if "link" in asked:
        source = Source("this link", link_store().open(asked["link"]))
        state.choose_stored(analysis_file.from_file(source, memo), memo)
    elif "settings" in asked:
        state.choose_stored(analysis_file.from_address(asked["settings"], memo), memo)
    else:
        state.choose(open_sample(asked["sample"]))
