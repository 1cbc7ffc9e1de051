"""The Data page's parts."""

import numpy as np
import streamlit as st

from core.analysis.inspection import inspect_table
from core.analysis.request import Analysis, Page
from core.findings import InputError
from core.present import data_tables, words
from core.present.charts import style
from core.reading.roles import default_label
from core.reading.table import Table
from core.settings.kinds import Names
from core.settings.reading import SEPARATORS
from core.ui import inputs, navigation, state, text, widgets

PREVIEW_ROWS = 200


def welcome() -> None:
    text.headline(
        "What line fits? Which class is this?",
        "Bring a table. Foldline fits a line or a classifier, tests it on rows that it has not "
        "seen, and gives you a link to share.",
    )


def ways_in() -> None:
    upload, paste = st.columns(2, gap="medium")
    with upload:
        inputs.uploader("data")
        st.caption(
            "CSV in any locale, Excel, OpenDocument, Parquet or ARFF; the assignment's data and "
            "parameter files; or a saved Foldline analysis."
        )
    with paste:
        inputs.paste_box()
    st.subheader("Or try a sample", anchor=False)
    inputs.sample_gallery()


def other_data() -> None:
    with st.expander("Paste other data, or pick a sample"):
        inputs.paste_box()
        inputs.sample_gallery()


def reading_controls(analysis: Analysis) -> None:
    """Drawn even when the file cannot be read, since they are the way to mend that."""
    control = widgets.Controls("data")
    try:
        layout = analysis.table(state.visit().memo).layout
    except InputError:
        layout = None
    with st.sidebar:
        st.subheader("How the file is read", anchor=False)
        if layout is None or layout.separator:
            found = layout.separator if layout else ""
            control.pick("separator", list(SEPARATORS), placeholder=f"Automatic: {found}")
        if layout and layout.sheets:
            control.pick("sheet", layout.sheets, layout.sheet)
        if layout is None or layout.header_row is not None:
            found = str(layout.header_row or "none") if layout else ""
            control("header_row", placeholder=f"Automatic: {found}")
            control.pick("decimal", ["point", "comma"], placeholder="Automatic, per column")
        control("missing")
        control("bad_cells")
        tokens = ", ".join(Names().spell([token]) for token in analysis.reading.missing_values)
        control.custom(st.text_area, "missing_values", tokens, height="content")


def summary(table: Table) -> None:
    text.headline(words.size(table), words.how_read(table))
    likely: Page = "classification" if state.visit().memo(default_label, table) else "regression"
    questions: dict[Page, str] = {"regression": "Fit a line", "classification": "Classify the rows"}
    with st.container(horizontal=True):
        for page, label in questions.items():
            if st.button(
                label,
                icon=navigation.ICONS[page],
                type="primary" if page == likely else "secondary",
            ):
                navigation.go_to(page)
    found = state.visit().memo(inspect_table, table, state.analysis("data").reading)
    text.findings(found, "data")


def preview(table: Table) -> None:
    shown = data_tables.rows_of(table, np.arange(min(table.rows, PREVIEW_ROWS)))
    st.dataframe(shown, hide_index=True, placeholder="–", alt="The first rows")
    st.caption(f"The first {len(shown):,} rows{_of_columns(table)}. A dash is a missing value.")


def columns(table: Table) -> None:
    profile = state.visit().memo(data_tables.profile, table, data_tables.MOST_COLUMNS)
    bars = st.column_config.BarChartColumn(y_min=0, color=style.BLUE)
    widgets.table(profile, "Column profile", Histogram=bars)
    st.caption(
        f"A profile{_of_columns(table)}. A column that is left out can still be chosen on the "
        "Regression and Classification pages."
    )


def _of_columns(table: Table) -> str:
    most = data_tables.MOST_COLUMNS
    return f" of the first {most} columns" if len(table.columns) > most else " of every column"
