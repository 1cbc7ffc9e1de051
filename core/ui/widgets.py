"""Widgets made from the settings' definitions, and the blocks that every page shows."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.analysis.request import Analysis
from core.present.charts.style import CONFIG, FEW_CLASSES
from core.present.spreadsheet import csv_file
from core.reading.table import Table
from core.settings.base import Setting
from core.settings.kinds import Choice, Flag, Names, Number, Whole
from core.settings.reading import ReadSettings
from core.ui import downloads, state
from core.ui.navigation import Page

T = TypeVar("T")
Edits = dict[tuple[int, str], Any]
"""New values, by row and column."""
MOST_TABLE_ROWS = 1000
MOST_TABLE_COLUMNS = 300
AS_STORED: Any = object()


def bound(
    widget: Callable[..., Any], key: str, value: Any, write: Callable[[Any], None], **options: Any
) -> None:
    """A widget that shows `value`, and hands each change to `write`."""
    if st.session_state.get(key, AS_STORED) != value:
        st.session_state[key] = value
    widget(key=key, on_change=lambda: write(st.session_state[key]), **options)


class Controls:
    """Draws a page's settings. Each widget's kind, range, label and help come from the setting."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @property
    def analysis(self) -> Analysis:
        """Looked up each time: Streamlit keeps callbacks, which must not keep an upload."""
        return state.analysis(self.page)

    @property
    def table(self) -> Table:
        return self.analysis.table(state.visit().memo)

    def __call__(self, name: str, value: Any = AS_STORED, **options: Any) -> None:
        """`value` is shown in place of the stored one: a default that has been worked out, say."""
        kind = self._definition(name).kind
        if isinstance(kind, Flag):
            self.custom(st.toggle, name, value, **options)
        elif isinstance(kind, Choice):
            self.custom(
                st.segmented_control,
                name,
                value,
                options=kind.choices,
                required=True,
                width="stretch",
            )
        elif isinstance(kind, Whole):
            limits = {"min_value": int(kind.low), "max_value": int(kind.high), "step": 1}
            self._number(name, value, **limits | options)
        else:
            assert isinstance(kind, Number)
            self._number(name, value, **{"format": "%g", "step": 0.1} | options)

    def typed(self, name: str, **options: Any) -> None:
        """A setting as it is written on the command line."""
        kind = self._definition(name).kind
        text = kind.spell(self._stored(name))
        self.custom(st.text_input, name, text, placeholder=f"Written as {kind.metavar}", **options)

    def pick(
        self, name: str, choices: Sequence[Any], value: Any = AS_STORED, **options: Any
    ) -> None:
        """Choose among names, which these two widgets show literally."""
        if isinstance(self._definition(name).kind, Names):
            chosen = list(self._stored(name) if value is AS_STORED else value)
            self.custom(st.multiselect, name, chosen, options=choices, **options)
        else:
            self.custom(st.selectbox, name, value, options=choices, index=None, **options)

    def custom(
        self,
        widget: Callable[..., Any],
        name: str,
        value: Any = AS_STORED,
        changes: Callable[[Any], Mapping[str, Any]] | None = None,
        **options: Any,
    ) -> None:
        """`changes` turns the widget's value into settings, if it is not just this setting's."""
        definition = self._definition(name)
        bound(
            widget,
            f"{self.page}.{options.pop('key', name)}",
            self._stored(name) if value is AS_STORED else value,
            lambda new: self.change(**(changes(new) if changes else {name: new})),
            **{"label": definition.label, "help": definition.help} | options,
        )

    def change(self, **changes: Any) -> None:
        state.change(self.page, **changes)

    def _number(self, name: str, value: Any, **options: Any) -> None:
        can_be_empty = value is AS_STORED and self._definition(name).default is None
        widget = partial(st.number_input, value=None if can_be_empty else "min")
        self.custom(widget, name, value, **options)

    def _definition(self, name: str) -> Setting:
        return (ReadSettings.definitions() | self.analysis.settings(self.page).definitions())[name]

    def _stored(self, name: str) -> Any:
        return (self.analysis.reading.values() | self.analysis.settings(self.page).values())[name]


def tabs(key: str, result: T, views: Mapping[str, Callable[[T], None]], **options: Any) -> None:
    """Tabs of which only the open one is computed and drawn."""
    options.setdefault("on_change", "rerun")
    drawn = st.tabs(list(views), key=key, **options)
    for tab, view in zip(drawn, views.values(), strict=True):
        if tab.open:
            with tab:
                view(result)


def page_tabs(page: Page, result: T, views: Mapping[str, Callable[[T], None]]) -> None:
    """Tabs that the address follows."""
    key, opened, first = f"{page}-tab", state.visit().tabs, next(iter(views))
    if st.session_state.get(key) != (shown := opened[page] if opened.get(page) in views else first):
        st.session_state[key] = shown

    def note_tab() -> None:
        opened[page] = None if st.session_state[key] == first else st.session_state[key]

    with state.visit().memo.attempt(page, shown, state.analysis(page)):
        tabs(key, result, views, on_change=note_tab)


def chart(figure: go.Figure, key: str, alt: str, **options: Any) -> None:
    st.plotly_chart(figure, key=key, alt=alt, config=CONFIG, height=figure.layout.height, **options)


def room_for(classes: int) -> AbstractContextManager[object]:
    """A place for a chart of many classes, which on a phone scrolls sideways and is not crushed."""
    if classes <= FEW_CLASSES:
        return nullcontext()
    st.html(
        "<style>.st-key-roomy { overflow-x: auto } .st-key-roomy > * { min-width: 700px }</style>"
    )
    return st.container(key="roomy")


def table(frame: pd.DataFrame, name: str, **formats: Any) -> None:
    """The table, and all of it to download. `formats` configures particular columns."""
    digits = st.column_config.NumberColumn(format="%.5g")
    shown = frame.iloc[:MOST_TABLE_ROWS, :MOST_TABLE_COLUMNS]
    numbers = {str(column): digits for column, kind in shown.dtypes.items() if kind.kind == "f"}
    with st.container(gap=None):
        st.dataframe(
            shown,
            hide_index=True,
            column_config=numbers | formats,
            placeholder="–",
            alt=f"{name} table",
        )
        sizes = zip(shown.shape, frame.shape, ("rows", "columns"), strict=True)
        if cut := [f"{some:,} of {whole:,} {noun}" for some, whole, noun in sizes if some < whole]:
            st.caption(f"The first {' and '.join(cut)}. The download has them all.")
        table_download(lambda: frame, name)


def editor(
    frame: pd.DataFrame,
    name: str,
    write: Callable[[Edits], None],
    editable: Sequence[str],
    **formats: Any,
) -> None:
    """A table that shows `frame`, and hands each change to `write`."""
    visit = state.visit()

    def key() -> str:
        return f"{name}-editor-{visit.editors}"

    def edits() -> Edits:
        rows = st.session_state.get(key(), {}).get("edited_rows", {})
        return {
            (row, column): value
            for row, cells in rows.items()
            for column, value in cells.items()
            if row >= len(frame) or value != frame[column].iloc[row]
        }

    # Streamlit lays old edits over new data. A new key drops them, but also the scroll position.
    visit.editors += bool(edits())
    st.data_editor(
        frame,
        key=key(),
        on_change=lambda: write(edits()),
        disabled=[column for column in frame.columns if column not in editable],
        hide_index=True,
        column_config=formats,
        placeholder="",
        alt=f"The file's {name}",
    )


def pager(things: str, count: int, size: int) -> slice:
    """Which of many things to show."""
    if count <= size:
        return slice(0, count)
    pages = -(-count // size)
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        page = st.number_input(
            "Page", 1, pages, key=f"{things}-{pages}", label_visibility="collapsed", width=130
        )
        st.caption(f"of {pages:,} pages, with {size} {things} on each", width="content")
    return slice((page - 1) * size, page * size)


def table_download(make: Callable[[], pd.DataFrame], name: str) -> None:
    file = name.lower().replace(" ", "_") + ".csv"
    download(f"{name} as CSV", lambda: csv_file(make()), file, "text/csv", type="tertiary")


def download(
    label: str, make: Callable[[], bytes | str], file: str, mime: str, **options: Any
) -> None:
    """A button whose file is made only when it is pressed."""
    content = downloads.deferred(f"{label} {file} {options.get('key')}", make)
    st.download_button(
        label, content, file, mime, on_click="ignore", icon=":material/download:", **options
    )
