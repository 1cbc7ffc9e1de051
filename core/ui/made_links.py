"""The stored links that a visitor has made, with the secrets that delete them.

They are kept in the session and in the browser's encrypted note, so either can be lost.
"""

import weakref
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from core.analysis.request import Analysis
from core.findings import InputError
from core.storage import analysis_file
from core.ui import address, state
from core.ui.navigation import Page


class MadeLink(NamedTuple):
    id: str
    secret: str
    url: str
    file: str
    page: Page
    tab: str | None


@dataclass
class _Session:
    links: list[MadeLink] = field(default_factory=list)
    """Oldest first."""
    analyses: weakref.WeakValueDictionary[str, Analysis] = field(
        default_factory=weakref.WeakValueDictionary
    )
    """What each link was made from. Held weakly, so that forgotten data leaves memory."""


def create(page: Page) -> None:
    analysis, visit, session = state.analysis(page), state.visit(), _session()
    tab = visit.tabs.get(page)
    content = analysis_file.to_file(analysis, page, visit.memo, tab)
    link = address.link_store().create(content, str(st.context.ip_address))
    url = address.this_page_with(link=link.id)
    session.links.append(MadeLink(link.id, link.secret, url, analysis.data.name, page, tab))
    session.analyses[link.id] = analysis
    known()


def known() -> list[MadeLink]:
    """Newest first, and perhaps deleted since. Brings the session and the note into step."""
    session = _session()
    with suppress(InputError):
        drafts = state.visit().drafts
        noted = [MadeLink(*fields) for fields in drafts.note("links") or ()]
        session.links = list(dict.fromkeys(noted + session.links))
        if session.links != noted:
            session.links = [link for link in session.links if address.link_store().exists(link.id)]
            drafts.remember("links", session.links)
    return session.links[::-1]


def living() -> list[MadeLink]:
    """Those that open now. Anyone with the secret may have deleted one, so the store is asked."""
    return [link for link in known() if address.link_store().exists(link.id)]


def is_current(link: MadeLink, page: Page) -> bool:
    """Whether it opens just what the page shows now."""
    shown = state.analysis(page), page, state.visit().tabs.get(page)
    return (_session().analyses.get(link.id), link.page, link.tab) == shown


def _session() -> _Session:
    session: _Session = st.session_state.setdefault("made_links", _Session())
    return session
