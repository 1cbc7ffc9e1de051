"""Words on the page. Streamlit reads most text as Markdown, so it is fenced or escaped."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from html import escape
from typing import Any

import streamlit as st

from core.findings import Finding, Fix, InputError, counted
from core.ui import state
from core.ui.navigation import Page

MOST_NOTES_IN_VIEW = 2
_LIVE = re.compile(r"://|www\.|.@.|:.+:|^(<?->|<-|--|[<>~]=)$", re.IGNORECASE)
"""Words that become links, emoji, icons or arrows even when escaped. Only a code span stops it."""
_SYNTAX = re.compile(r"[\\`*_\[\]<>$~#|&]|:(?=\w)")
_LIST_MARKER = re.compile(r"^(?=[-+])|^\d+(?=[.)]( |$))")


def safe(message: str) -> str:
    """Markdown that shows any text as it is, on one line."""
    line = " ".join(map(_inert, message.split()))
    return _LIST_MARKER.sub(r"\g<0>\\", line)


def _inert(word: str) -> str:
    if not _LIVE.search(word):
        return _SYNTAX.sub(r"\\\g<0>", word)
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    return f"{fence} {word} {fence}"


def headline(answer: str, explanation: str) -> None:
    st.html(
        "<h1 style='font-size:clamp(1.35rem,4vw,1.9rem);line-height:1.2;margin:0 0 .4rem;"
        f"padding:0;overflow-wrap:anywhere'>{escape(answer)}</h1>"
        f"<p style='margin:0;max-width:62rem;overflow-wrap:anywhere'>{escape(explanation)}</p>"
    )


def caption(message: str) -> None:
    st.caption(safe(message))


def error(problem: InputError, page: Page, key: str) -> None:
    st.error(safe(str(problem)), icon=":material/error:")
    with st.container(horizontal=True):
        for i, fix in enumerate(problem.fixes):
            _fix_button(fix, page, f"{key}-{i}")


def findings(found: Sequence[Finding], page: Page, key: str = "finding") -> None:
    """Warnings in full view, and notes folded away if there are many."""
    notes = [finding for finding in found if not finding.serious]
    if not found:
        st.empty()  # keeps the place, so that the charts below are updated and not rebuilt
        return
    with st.container(gap="xsmall"):
        for i, finding in enumerate(finding for finding in found if finding.serious):
            st.warning(safe(f"{finding.message} {finding.remedy}"), icon=":material/warning:")
            _fix_button(finding.fix, page, f"{key}-warning-{i}")
        many = len(notes) > MOST_NOTES_IN_VIEW and page != "data"
        with st.expander(f"{counted(len(notes), 'note')} on the data") if many else nullcontext():
            for i, finding in enumerate(notes):
                st.caption(f":material/info: {safe(f'{finding.message} {finding.remedy}')}")
                _fix_button(finding.fix, page, f"{key}-note-{i}", size="small")


def _fix_button(fix: Fix | None, page: Page, key: str, **look: Any) -> None:
    if fix:
        st.button(safe(fix.label), key, on_click=state.apply, args=(page, fix), **look)
