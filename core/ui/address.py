"""Addresses that open an analysis: `?link=ID`, or `?sample=NAME` with optional `&settings=…`."""

from urllib.parse import urlencode

import streamlit as st

from core.analysis.request import Analysis
from core.analysis.samples import open_sample
from core.findings import InputError
from core.reading.source import Source
from core.sharing import payload
from core.sharing.store import LinkStore, configured_url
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
            state.choose(_opened(asked))
    except InputError as error:
        visit.refusal = state.Refusal(error)
    visit.address = asked


def this_page_with(**query: str) -> str:
    return f"{st.context.url or ''}?{urlencode(query)}"


def _opened(asked: dict[str, str]) -> Analysis:
    if "link" in asked:
        return payload.from_file(Source("this link", link_store().open(asked["link"])))[0]
    if "settings" in asked:
        return payload.from_address(asked["settings"])[0]
    return open_sample(asked["sample"])
