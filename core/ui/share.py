"""The Share dialog: a link, files to take away, and the code that repeats the analysis."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePath
from urllib.parse import urlsplit

import streamlit as st

from core import limits
from core.analysis.request import Analysis
from core.analysis.resolved import concise
from core.findings import InputError, quoted
from core.present import reproduce
from core.present.methods import Methods
from core.present.report import html_report
from core.storage import addresses, analysis_file, manifest
from core.ui import address, copyable, made_links, model_download, results, state, text, widgets
from core.ui.made_links import MadeLink
from core.ui.navigation import Page
from core.ui.server import LOOPBACK

DELETED = "The link and its copy of the data are deleted."


@st.dialog("Share", width="medium")
def dialog(page: Page | None) -> None:
    """`page` is None while there is no data, when all there is to see is earlier links."""
    with _errors_shown(), state.visit().job(page or "data"):
        if page is None:
            st.info("Upload data or pick a sample first. Then you can share the result here.")
            _delete("data")
            _made_earlier(_living_links())
        elif state.has_saved_model():
            _saved_model(page)
            _delete(page)
            _made_earlier(_living_links())
        else:
            views = {"Link": _link, "Files": _files, "Code": _code, "Methods": _methods}
            widgets.tabs("share-tab", page, views | {"Delete a link": _delete})


@contextmanager
def _errors_shown() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        st.error(text.safe(str(error)), icon=":material/error:")


def _saved_model(page: Page) -> None:
    st.write("To share this model, send its file. It holds no rows, not even those you predict.")
    file = state.analysis(page).data
    name = reproduce.file_name(file)
    widgets.download("Model file", lambda: file.data, name, "application/json")


def _link(page: Page) -> None:
    query = addresses.to_query(state.analysis(page), page)
    if query is not None:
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
        _analysis_file(page)

    if st.button("Create link", type="primary", icon=":material/link:"):
        with _errors_shown():
            if query is not None:
                copyable.code(_sample_link(query, page), "link")
            elif not any(made_links.is_current(link, page) for link in made_links.living()):
                made_links.create(page)
    links = _living_links()
    current = [link for link in links if made_links.is_current(link, page)]
    for link in current:
        _stored_link(link)
    _made_earlier([link for link in links if link not in current])


def _sample_link(query: dict[str, str], page: Page) -> str:
    tab = state.visit().tabs.get(page)
    version = {"v": str(manifest.VERSION)}
    return address.this_page_with(**query | version | ({"tab": tab} if tab else {}))


def _living_links() -> list[MadeLink]:
    """While the database is down no link can be vouched for, so only their secrets are shown."""
    try:
        return made_links.living()
    except InputError:
        st.warning("The database cannot be reached, so only the secrets of your links are shown.")
        for link in made_links.known():
            text.caption(_title(link))
            copyable.code(link.secret, "secret", key=link.id)
        return []


def _made_earlier(links: list[MadeLink]) -> None:
    if links:
        st.subheader("Links you made earlier", anchor=False)
    for link in links:
        _stored_link(link)


def _stored_link(link: MadeLink) -> None:
    place = st.empty()
    with place.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.caption(_title(link))
            delete = st.button("Delete", f"delete-{link.id}", icon=":material/delete:")
        copyable.code(link.url, "link", key=link.id)
        copyable.code(link.secret, "secret", key=link.id)
        st.caption("The secret deletes the link. Keep a copy: this list lasts only a day.")
    if delete:
        with _errors_shown():
            address.link_store().delete(link.secret)
            place.success(DELETED)


def _title(link: MadeLink) -> str:
    return ", ".join(filter(None, (quoted(link.file), link.page, link.tab and quoted(link.tab))))


def _files(page: Page) -> None:
    _analysis_file(page)
    st.caption("The data and every setting. Upload it here, or run `foldline open` on it.")
    if page != "data":
        result = results.regression() if page == "regression" else results.classification()
        model_download.offer(page, result.model, key="shared-model-file")
    results.require_answer(page)
    memo = state.visit().memo
    analysis = state.analysis(page).for_task(page, memo)
    name = f"{_stem(analysis)}_report.html"
    widgets.download("Report", lambda: html_report(analysis, page, memo), name, "text/html")
    st.caption("Charts and tables in one HTML file that works offline.")
    st.caption("Each table on the page has its own CSV download beneath it.")


def _code(page: Page) -> None:
    memo = state.visit().memo
    analysis = concise(state.analysis(page).for_task(page, memo), memo)
    st.write("Either of these gives the same numbers, in a folder that holds the files below.")
    shells = reproduce.SHELLS
    shell = st.radio("Shell", shells, format_func=shells.__getitem__, horizontal=True)
    language = "bash" if shell == "posix" else shell
    copyable.code(reproduce.command(analysis, page, memo, shell), "command", language)
    copyable.code(reproduce.snippet(analysis, page), "code", "python")
    with st.container(horizontal=True):
        for role, name in reproduce.file_names(analysis, page).items():
            content = partial(bytes, analysis.files[role].data)
            widgets.download(
                text.safe(name), content, name, "application/octet-stream", key=f"file-{role}"
            )


def _methods(page: Page) -> None:
    if page == "data":
        st.write("Fit a line or classify first. Its methods paragraph then appears here.")
        return
    result = results.regression() if page == "regression" else results.classification()
    st.write("For a paper or a thesis, written from the settings in force.")
    copyable.code(str(Methods.of(result)), "methods")


def _delete(_: Page) -> None:
    secret = st.text_input(
        "Secret of the link to delete", help="It was shown when the link was made."
    )
    if st.button("Delete link", icon=":material/delete:"):
        with _errors_shown():
            address.link_store().delete(secret)
            st.success(DELETED)


def _analysis_file(page: Page) -> None:
    analysis, visit = state.analysis(page), state.visit()
    content = partial(analysis_file.to_file, analysis, page, visit.memo, visit.tabs.get(page))
    widgets.download(
        "Analysis file", content, f"{_stem(analysis)}.foldline", "application/octet-stream"
    )


def _stem(analysis: Analysis) -> str:
    return PurePath(reproduce.file_name(analysis.data)).stem
