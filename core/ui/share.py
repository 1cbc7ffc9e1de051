"""The Share dialog: a link, files to take away, and the code that repeats the analysis."""

from functools import partial
from pathlib import PurePath
from urllib.parse import urlsplit

import streamlit as st

from core import limits
from core.analysis.request import Analysis, Page
from core.analysis.spelled_out import concise
from core.findings import InputError
from core.present import reproduce
from core.present.report import html_report
from core.storage import analysis_file
from core.ui import address, results, state, text, widgets
from core.ui.server import LOOPBACK


@st.dialog("Share", width="medium")
def dialog(page: Page | None) -> None:
    """`page` is None while there is no data, when all one can do is delete a link."""
    try:
        if page is None:
            st.info("Upload data or pick a sample first. Then you can share the result here.")
            _delete("data")
        else:
            views = {"Link": _link, "Files": _files, "Code": _code, "Delete a link": _delete}
            widgets.tabs("share-tab", page, views)
    except InputError as error:
        st.error(text.safe(str(error)), icon=":material/error:")


def _link(page: Page) -> None:
    analysis, visit = state.analysis(page), state.visit()
    settings = analysis_file.to_address(analysis, page, visit.memo, state.open_tab(page))
    if settings is not None:
        st.write("The link carries this sample's name and your settings. Nothing is stored.")
    else:
        days = limits.LINK_DAYS.value
        st.write(
            "**Anyone with the link can see the data**, since a copy of your files is stored on "
            f"this server. The link lasts {f'{days:g} days' if days else 'until you delete it'}. "
            "Changes made by others never alter it."
        )
    if urlsplit(st.context.url or "").hostname in LOOPBACK:
        st.info(
            "Only this computer can open links to this address. To others, send the analysis file."
        )
        _analysis_file(analysis, page)

    if st.button("Create link", type="primary", icon=":material/link:") and not _made(
        analysis, page
    ):
        if settings is not None:
            url = address.this_page_with(sample=str(analysis.sample), settings=settings)
            visit.link = state.MadeLink(analysis, page, url, None)
        else:
            content = analysis_file.to_file(analysis, page, visit.memo, state.open_tab(page))
            link = address.link_store().create(content, str(st.context.ip_address))
            visit.link = state.MadeLink(
                analysis, page, address.this_page_with(link=link.id), link.secret
            )
    if made := _made(analysis, page):
        st.code(made.url, language=None, wrap_lines=made.secret is not None)
        if made.secret:
            st.caption("Keep this secret to yourself. It deletes the link, and is not shown again.")
            st.code(made.secret, language=None, wrap_lines=True)


def _made(analysis: Analysis, page: Page) -> state.MadeLink | None:
    made = state.visit().link
    return made if made and (made.analysis, made.page) == (analysis, page) else None


def _files(page: Page) -> None:
    analysis, memo = state.analysis(page), state.visit().memo
    _analysis_file(analysis, page)
    st.caption("The data and every setting. Upload it here, or run `foldline open` on it.")
    results.require_answer(page)
    name = f"{_stem(analysis)}_report.html"
    widgets.download("Report", lambda: html_report(analysis, page, memo), name, "text/html")
    st.caption("Charts and tables in one HTML file that works offline.")
    st.caption("Each table on the page has its own CSV download beneath it.")


def _code(page: Page) -> None:
    analysis = concise(state.analysis(page), state.visit().memo)
    st.write("Either of these gives the same numbers, in a folder that holds the files below.")
    st.code(reproduce.command(analysis, page), language="bash", wrap_lines=True)
    st.code(reproduce.snippet(analysis, page), language="python", wrap_lines=True)
    with st.container(horizontal=True):
        for i, source in enumerate(filter(None, (analysis.data, analysis.test, analysis.predict))):
            name = reproduce.file_name(source)
            content = partial(bytes, source.data)
            widgets.download(
                text.literal(name), content, name, "application/octet-stream", key=f"file-{i}"
            )


def _delete(_: Page) -> None:
    secret = st.text_input(
        "Secret of the link to delete", help="It was shown when the link was made."
    )
    if st.button("Delete link", icon=":material/delete:"):
        address.link_store().delete(secret)
        state.visit().link = None
        st.success("The link and its copy of the data are deleted.")


def _analysis_file(analysis: Analysis, page: Page) -> None:
    content = partial(
        analysis_file.to_file, analysis, page, state.visit().memo, state.open_tab(page)
    )
    widgets.download(
        "Analysis file", content, f"{_stem(analysis)}.foldline", "application/octet-stream"
    )


def _stem(analysis: Analysis) -> str:
    return PurePath(reproduce.file_name(analysis.data)).stem
