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
from core.analysis.typed_rows import as_file, values_of
from core.findings import counted, named
from core.models.base import Model
from core.models.classes import ClassModel, ClassPredictions
from core.models.line import LineModel, LinePredictions
from core.preparing.recipe import Feature
from core.present import class_tables, line_tables, trust_words
from core.reading.source import Source
from core.reading.table import Table
from core.ui import inputs, model_download, results, state, text, widgets

MOST_TYPED_FEATURES = 60
EXACT = "%g"
"""In the browser, this shows every digit that was typed."""


def values(result: Regression) -> None:
    _new_rows("regression", result.model)
    if new := results.regression(predicting=True).predictions:
        _values(new)
    model_download.offer("regression", result.model)


def classes(result: Classification) -> None:
    _new_rows("classification", result.model)
    if new := results.classification(predicting=True).predictions:
        _classes(new)
    model_download.offer("classification", result.model)


def with_saved(page: Question, model: LineModel | ClassModel) -> None:
    _new_rows(page, model)
    rows, memo = state.analysis(page).rows_for(page), state.visit().memo
    if source := rows.file or as_file(rows.typed, model.recipe, model.reading):
        new = memo(_predicted, model, source)
        if isinstance(new, LinePredictions):
            _values(new)
        else:
            _classes(new)


def _predicted(model: LineModel | ClassModel, source: Source) -> LinePredictions | ClassPredictions:
    return model.predict(model.read(source))


def _values(new: LinePredictions) -> None:
    text.findings(new.findings, "regression", "prediction")
    answers = line_tables.predictions_by_id(new)
    widgets.table(_as_typed("regression", new.model, new.table, answers), "Predictions")
    robust = trust_words.predictions(new)
    st.caption(f"The intervals are for single new rows, and for their mean. {robust}")


def _classes(new: ClassPredictions) -> None:
    text.findings(new.findings, "classification", "prediction")
    chance = st.column_config.NumberColumn(format="%.3f")
    formats = {f"P({name})": chance for name in new.model.classes} | {"Probability": chance}
    answers = class_tables.predictions_by_id(new)
    answers = _as_typed("classification", new.model, new.table, answers)
    widgets.table(answers, "Predictions", **formats)


def _new_rows(page: Question, model: Model) -> None:
    help_text = "Columns are matched by name, in any order. Extra columns are carried along."
    inputs.extra_file_uploader(page, "predict", "New rows", help_text)
    rows = state.analysis(page).rows_for(page)
    if rows.file is None and len(model.recipe.features) <= MOST_TYPED_FEATURES:
        _form(page, model)
        if rows.typed:
            _editor(page, model)
    elif rows.typed:
        reason = "a file is in use" if rows.file else "there are too many features to type"
        st.caption(f"{counted(len(rows.typed), 'typed row')} set aside while {reason}.")


def _form(page: Question, model: Model) -> None:
    with (
        st.expander("Type a row", expanded=len(model.recipe.features) <= 16),
        st.form(f"{page}-row", clear_on_submit=True, border=False),
    ):
        with st.container(horizontal=True):
            row = {feature.name: _ask(model, feature) for feature in model.recipe.features}
        if st.form_submit_button("Predict", type="primary"):
            if all(value is None for value in row.values()):
                st.info("Type a value in each box first.")
            else:
                _keep(page, [*_typed(page), row])
                st.rerun()


def _ask(model: Model, feature: Feature) -> float | str | None:
    label = text.safe(_heading(feature))
    if feature.levels:
        return st.selectbox(label, feature.levels, index=None, placeholder="Choose", width=170)
    if feature.calendar:
        example = feature.calendar.written(0)
        return st.text_input(label, placeholder=example, width=170).strip() or None
    known = next(column for column in model.profile.columns if column.name == feature.name)
    hint = f"{known.mean:.4g} ± {known.sd:.2g}"
    return st.number_input(label, value=None, format=EXACT, placeholder=hint, width=170)


def _editor(page: Question, model: Model) -> None:
    """Its columns go by position, so that no name of the user's can clash with Remove."""
    rows, formats = _usable(page, model), {}
    frame = pd.DataFrame({"Remove": [False] * len(rows)})
    for place, feature in enumerate(model.recipe.features):
        cells, heading = [row.get(feature.name) for row in rows], _heading(feature)
        frame[str(place)] = pd.Series(cells, dtype=float if _is_number(feature) else object)
        formats[str(place)] = _format(feature, heading)
    st.caption("Your rows. Double-click a cell to change it.")
    write = partial(_edit, page, model)
    widgets.editor(frame, f"typed rows for {page}", write, list(frame.columns), **formats)
    if waiting := sum(len(row) < len(model.recipe.features) for row in rows):
        lacking = [f.name for f in model.recipe.features if any(f.name not in row for row in rows)]
        message = f"Not predicted yet: {counted(waiting, 'row')} with no value in {named(lacking)}."
        st.info(text.safe(f"{message} Fill in the empty cells above."))


def _format(feature: Feature, heading: str) -> Any:
    if feature.levels:
        return st.column_config.SelectboxColumn(heading, options=feature.levels)
    if feature.calendar:
        return st.column_config.TextColumn(heading)
    return st.column_config.NumberColumn(heading, format=EXACT)


def _is_number(feature: Feature) -> bool:
    return not (feature.levels or feature.calendar)


def _edit(page: Question, model: Model, edits: widgets.Edits) -> None:
    rows = dict(enumerate(_typed(page)))
    for (row, column), value in edits.items():
        if column == "Remove":
            rows.pop(row, None)
        elif row in rows:
            rows[row][model.recipe.features[int(column)].name] = value
    _keep(page, rows.values())


def _as_typed(page: Question, model: Model, new: Table, answers: pd.DataFrame) -> pd.DataFrame:
    """With numbers as typed, not as written to a file. The rows' own columns come last."""
    first = len(answers.columns) - len(new.columns)
    if state.analysis(page).rows_for(page).file is None:
        rows = [row for row in _usable(page, model) if len(row) == len(model.recipe.features)]
        for feature in filter(_is_number, model.recipe.features):
            typed = [repr(row[feature.name]).removesuffix(".0") for row in rows]
            unit, place = feature.unit, first + new.column(feature.name).place
            answers[answers.columns[place]] = [f"{number} {unit}".strip() for number in typed]
    return answers


def _heading(feature: Feature) -> str:
    return f"{feature.name} ({feature.unit})" if feature.unit else feature.name


def _typed(page: Question) -> list[dict[str, Any]]:
    return [dict(row) for row in state.analysis(page).rows_for(page).typed]


def _usable(page: Question, model: Model) -> list[dict[str, float | str]]:
    return [
        values_of(row, model.recipe.features) for row in state.analysis(page).rows_for(page).typed
    ]


def _keep(page: Question, rows: Iterable[Mapping[str, Any]]) -> None:
    typed = tuple(tuple(pair for pair in row.items() if pair[1] is not None) for row in rows)
    analysis = state.analysis(page)
    state.update(page, analysis.with_rows(replace(analysis.rows_for(page), typed=typed)))
