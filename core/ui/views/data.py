"""The Data page's ways in, and its summary of a table."""

import streamlit as st

from core.analysis.inspection import inspect_table
from core.preparing.roles import default_label
from core.present import plan_words, words
from core.reading.table import Table
from core.ui import inputs, navigation, state, text
from core.ui.navigation import Page


def welcome() -> None:
    text.headline(
        "What line fits? Which class is this?",
        "Bring a table. Foldline fits a line or a classifier, tests it on rows that it has not "
        "seen, and gives you a link to share.",
    )


def ways_in() -> None:
    inputs.resume_button()
    upload, paste = st.columns(2, gap="medium")
    with upload:
        inputs.uploader("data")
        st.caption(
            "CSV in any locale, Excel, OpenDocument, Parquet, ARFF, SPSS or Stata; the "
            "assignment's data and parameter files; or a saved Foldline analysis or model."
        )
    with paste:
        inputs.paste_box()
    st.subheader("Or try a sample", anchor=False)
    inputs.sample_gallery()


def other_data() -> None:
    with st.expander("Paste other data, or pick a sample"):
        inputs.paste_box()
        inputs.sample_gallery()


def summary(table: Table) -> None:
    text.headline(words.size(table), plan_words.how_read(table))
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
