"""The Predict tab of both pages: upload or type new rows, and download the answers."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis.classification import Classification
from core.analysis.new_rows import Question
from core.analysis.regression import Regression
from core.analysis.typed_rows import values_of
from core.findings import counted, named
from core.preparing.design import Design
from core.preparing.recipe import Feature
from core.present import class_tables, line_tables
from core.reading.table import Table
from core.ui import inputs, results, state, text, widgets

MOST_TYPED_FEATURES = 60
EXACT = "%g"
"""In the browser, this shows every digit that was typed."""


def values(result: Regression) -> None:
    _new_rows("regression", result.line.data.design)
    if new := results.regression(predicting=True).predictions:
        text.findings(new.findings, "regression", "prediction")
        answers = line_tables.predictions(new)
        answers = _as_typed("regression", result.line.data.design, new.table, answers, first=1)
        widgets.table(answers, "Predictions")
        st.caption(
            "The intervals are those of least squares: for single new rows, and for their mean."
        )


def classes(result: Classification) -> None:
    _new_rows("classification", result.data.design)
    if new := results.classification(predicting=True).predictions:
        text.findings(new.findings, "classification", "prediction")
        chance = st.column_config.NumberColumn(format="%.3f")
        formats = {f"P({name})": chance for name in result.classes}
        answers = class_tables.predictions(new)
        first = len(answers.columns) - len(new.table.columns)
        answers = _as_typed("classification", result.data.design, new.table, answers, first)
        widgets.table(answers, "Predictions", **formats)


def _new_rows(page: Question, design: Design) -> None:
    help_text = "Columns are matched by name, in any order. Extra columns are carried along."
    inputs.extra_file_uploader(page, "predict", "New rows", help_text)
    rows = state.analysis(page).rows_for(page)
    if rows.file is None and len(design.recipe.features) <= MOST_TYPED_FEATURES:
        _form(page, design)
        if rows.typed:
            _editor(page, design)
    elif rows.typed:
        reason = "a file is in use" if rows.file else "there are too many features to type"
        st.caption(f"{counted(len(rows.typed), 'typed row')} set aside while {reason}.")


def _form(page: Question, design: Design) -> None:
    with (
        st.expander("Type a row", expanded=len(design.recipe.features) <= 16),
        st.form(f"{page}-row", clear_on_submit=True, border=False),
    ):
        with st.container(horizontal=True):
            row = {feature.name: _ask(design, feature) for feature in design.recipe.features}
        if st.form_submit_button("Predict", type="primary"):
            if all(value is None for value in row.values()):
                st.info("Type a value in each box first.")
            else:
                _keep(page, [*_typed(page), row])
                st.rerun()


def _ask(design: Design, feature: Feature) -> float | str | None:
    label = text.literal(_heading(design, feature))
    if feature.levels:
        return st.selectbox(label, feature.levels, index=None, placeholder="Choose", width=170)
    known = design.table.column(feature.name).numbers[design.rows]
    hint = f"{known.min():g} to {known.max():g}"
    return st.number_input(label, value=None, format=EXACT, placeholder=hint, width=170)


def _editor(page: Question, design: Design) -> None:
    """Its columns go by position, so that no name of the user's can clash with Remove."""
    rows, formats = _usable(page, design), {}
    frame = pd.DataFrame({"Remove": [False] * len(rows)})
    for place, feature in enumerate(design.recipe.features):
        cells, heading = [row.get(feature.name) for row in rows], _heading(design, feature)
        frame[str(place)] = pd.Series(cells, dtype=object if feature.levels else float)
        formats[str(place)] = (
            st.column_config.SelectboxColumn(heading, options=feature.levels)
            if feature.levels
            else st.column_config.NumberColumn(heading, format=EXACT)
        )
    st.caption("Your rows. Double-click a cell to change it.")
    write = partial(_edit, page, design)
    widgets.editor(frame, f"typed rows for {page}", write, list(frame.columns), **formats)
    if waiting := sum(len(row) < len(design.recipe.features) for row in rows):
        lacking = [f.name for f in design.recipe.features if any(f.name not in row for row in rows)]
        message = f"Not predicted yet: {counted(waiting, 'row')} with no value in {named(lacking)}."
        st.info(text.safe(f"{message} Fill in the empty cells above."))


def _edit(page: Question, design: Design, edits: widgets.Edits) -> None:
    rows = dict(enumerate(_typed(page)))
    for (row, column), value in edits.items():
        if column == "Remove":
            rows.pop(row, None)
        elif row in rows:
            rows[row][design.recipe.features[int(column)].name] = value
    _keep(page, rows.values())


def _as_typed(
    page: Question, design: Design, new: Table, answers: pd.DataFrame, first: int
) -> pd.DataFrame:
    """With numbers as typed, not as written to a file. The rows' own columns start at `first`."""
    if state.analysis(page).rows_for(page).file is None:
        rows = [row for row in _usable(page, design) if len(row) == len(design.recipe.features)]
        for name in (feature.name for feature in design.recipe.features if not feature.levels):
            typed = [repr(row[name]).removesuffix(".0") for row in rows]
            unit, place = design.table.column(name).unit, first + new.column(name).place
            answers[answers.columns[place]] = [f"{number} {unit}".strip() for number in typed]
    return answers


def _heading(design: Design, feature: Feature) -> str:
    unit = design.table.column(feature.name).unit
    return f"{feature.name} ({unit})" if unit else feature.name


def _typed(page: Question) -> list[dict[str, Any]]:
    return [dict(row) for row in state.analysis(page).rows_for(page).typed]


def _usable(page: Question, design: Design) -> list[dict[str, float | str]]:
    return [
        values_of(row, design.recipe.features) for row in state.analysis(page).rows_for(page).typed
    ]


def _keep(page: Question, rows: Iterable[Mapping[str, Any]]) -> None:
    typed = tuple(tuple(pair for pair in row.items() if pair[1] is not None) for row in rows)
    analysis = state.analysis(page)
    state.update(page, analysis.with_rows(replace(analysis.rows_for(page), typed=typed)))
