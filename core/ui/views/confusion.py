"""The Confusion tab: the matrix, the rows in a cell, and each class against the rest."""

import streamlit as st

from core.analysis.classification import Classification
from core.analysis.evaluation import Evaluation
from core.findings import counted, quoted
from core.present import class_tables, html, in_force
from core.ui import text, widgets
from core.ui.matrix import pressed_cell

CLASSES_PER_PAGE = 8


def matrix(result: Classification) -> None:
    evaluation, most = result.evaluation, html.MOST_CLASSES_IN_MATRIX
    classes = len(evaluation.scored.classes)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "The diagonal is right, and the rest are mistakes. Click a cell to list its rows."
        )
        percentages = st.toggle("Row percentages", help="Each cell as a share of its actual class.")
        if classes > most and st.toggle(f"All {classes} classes"):
            most = classes
    if cell := pressed_cell(evaluation, percentages, most):
        _rows_in_cell(result, *cell)
    widgets.table_download(
        lambda: in_force.noted(class_tables.confusion(evaluation), result), "Confusion matrix"
    )
    _against_the_rest(evaluation)


@st.dialog("Rows in this cell", width="large")
def _rows_in_cell(result: Classification, actual: int, predicted: int) -> None:
    """A dialog is in view wherever the cell was, and closes when anything else changes."""
    names = result.evaluation.scored.classes
    rows = class_tables.rows_in_cell(result.evaluation, actual, predicted, result.model.response)
    what = f"{quoted(names[actual])}, predicted as {quoted(names[predicted])}"
    st.markdown(text.safe(f"{counted(len(rows), 'row')} of {what}."))
    widgets.table(rows, "Rows", Probability=st.column_config.NumberColumn(format="%.3f"))


def _against_the_rest(evaluation: Evaluation) -> None:
    st.subheader("Each class against the rest", anchor=False)
    page = widgets.pager("classes", len(evaluation.scored.classes), CLASSES_PER_PAGE)
    st.html(html.class_matrices(evaluation, page))
