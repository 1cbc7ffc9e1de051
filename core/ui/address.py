"""The address bar: it opens what it names, and then follows what is shown.

`?sample=NAME&…` is a sample with its settings, `?link=ID` a stored link as it was made, and
`?draft=ID` anything else, which only this browser can open. Each may have a `tab`.
"""

import time
from contextlib import suppress
from urllib.parse import urlencode

import streamlit as st

from core.analysis.request import Analysis
from core.findings import InputError
from core.reading.source import Source
from core.storage import addresses, analysis_file
from core.storage.links import LinkStore
from core.ui import internals, service, state
from core.ui.jobs import Results
from core.ui.navigation import Page

RETRY_SECONDS = 20
_ONE_ENTRY_PER_ACTION = """<script>
if (!Object.hasOwn(history, "pushState")) {
  let acted = false;
  for (const action of ["pointerdown", "click", "keydown", "change", "drop"])
    addEventListener(action, () => (acted = true), true);
  history.pushState = (...entry) => {
    History.prototype[acted ? "pushState" : "replaceState"].apply(history, entry);
    acted = false;
  };
}
</script>"""
"""Streamlit changes the path and the query in separate steps. Back should not stop between them."""


def link_store() -> LinkStore:
    return LinkStore(service.database())


def this_page_with(**query: str) -> str:
    return f"{st.context.url or ''}?{urlencode(query)}"


def follow(page: Page) -> None:
    """Open what the address names, on arrival and after Back or Forward."""
    visit, query = state.visit(), st.query_params.to_dict()
    if visit.arrived and not internals.went_back_or_forward():
        return
    visit.gone, visit.tabs[page] = None, query.pop("tab", None)
    try:
        _open(query, page)
    except InputError as error:
        visit.gone = error


def show(page: Page) -> None:
    """Make the address name what the page shows."""
    visit = state.visit()
    arriving, visit.arrived = not visit.arrived, True
    st.html(_ONE_ENTRY_PER_ACTION, unsafe_allow_javascript=True)
    if arriving or visit.gone:
        return
    query = {} if page == "data" and visit.chosen is None else _query(state.analysis(page), page)
    if query and (tab := visit.tabs.get(page)):
        query = query | {"tab": tab}
    if st.query_params.to_dict() != query:
        st.query_params.from_dict(query)


def _open(query: dict[str, str], page: Page) -> None:
    visit, memo = state.visit(), Results()
    if "draft" in query:
        state.return_to(visit.drafts.open(query["draft"]), page)
    elif "link" in query or "settings" in query:
        if "link" in query:
            content = link_store().open(query["link"])
            stored = analysis_file.from_file(Source("this link", content), memo)
        else:
            stored = addresses.from_address(query["settings"], memo)
        state.choose_stored(stored._replace(tab=visit.tabs[page] or stored.tab), memo)
    elif "sample" in query:
        state.return_to(addresses.from_query(query, page), page)
    else:
        visit.stand_ins.pop(page, None)
        if visit.chosen:
            state.choose(None)
        return
    visit.named = state.Named(state.analysis(page), page, query)


def _query(analysis: Analysis, page: Page) -> dict[str, str]:
    visit = state.visit()
    named = visit.named
    if named and named.analysis == analysis and (named.page == page or "sample" not in named.query):
        return named.query
    if (query := addresses.to_query(analysis, page)) is None:
        query = {"draft": _saved(analysis, page)}
    if not visit.unsaved or "sample" in query:
        visit.named = state.Named(analysis, page, query)
    return query


def _saved(analysis: Analysis, page: Page) -> str:
    """The name of its draft. If it cannot be kept, a name that no draft has."""
    visit = state.visit()
    if visit.unsaved is None or time.monotonic() > visit.unsaved.retry_at:
        try:
            name, visit.unsaved = visit.drafts.save(analysis, page), None
            visit.drafts.remember("latest", [analysis.data.name, page, name])
            return name
        except InputError as error:
            visit.unsaved = state.Unsaved(error, time.monotonic() + RETRY_SECONDS)
    return "unsaved"


def latest_draft() -> tuple[str, Page, str] | None:
    """The file name, page and draft that this browser last worked on."""
    visit = state.visit()
    with suppress(InputError):
        if visit.unsaved is None and (latest := visit.drafts.note("latest")):
            return latest[0], latest[1], latest[2]
    return None
