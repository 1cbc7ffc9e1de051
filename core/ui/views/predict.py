"""The Predict tab of both pages: upload or type new rows, and download the answers."""

import io

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.classification import Classification
from core.analysis.design import Design, Feature
from core.analysis.regression import Regression
from core.analysis.request import Page
from core.present import class_tables, line_tables
from core.reading.source import Source
from core.ui import inputs, results, state, text, widgets

TYPED = "typed rows.parquet"
"""Typed rows are kept as a file, so that they travel with a link as an upload does."""
MOST_TYPED_FEATURES = 60


def values(result: Regression) -> None:
    _new_rows("regression", result.line.data.design)
    if new := results.regression(predicting=True).predictions:
        text.findings(new.findings, "regression", "prediction")
        widgets.table(line_tables.predictions(result, new), "Predictions")
        st.caption(
            "The intervals are those of least squares: for single new rows, and for their mean."
        )


def classes(result: Classification) -> None:
    _new_rows("classification", result.data.design)
    if new := results.classification(predicting=True).predictions:
        text.findings(new.findings, "classification", "prediction")
        chance = st.column_config.NumberColumn(format="%.3f")
        formats = {f"P({name})": chance for name in result.classes}
        widgets.table(class_tables.predictions(result, new), "Predictions", **formats)


def _new_rows(page: Page, design: Design) -> None:
    help_text = "Columns are matched by name, in any order. Extra columns are carried along."
    inputs.companion_uploader(page, "predict", "New rows", help_text)
    source = state.analysis(page).predict
    if len(design.features) <= MOST_TYPED_FEATURES and (source is None or source.name == TYPED):
        with (
            st.expander("Type a row", expanded=len(design.features) <= 16),
            st.form("row", border=False),
        ):
            with st.container(horizontal=True):
                row = {feature.name: _ask(design, feature) for feature in design.features}
            if st.form_submit_button("Predict", type="primary"):
                state.attach(page, predict=_with_row(page, row))
                st.rerun()


def _ask(design: Design, feature: Feature) -> float | str:
    if feature.levels:
        return st.selectbox(text.literal(feature.name), feature.levels, width=170)
    column = design.table.column(feature.name)
    label = text.literal(f"{feature.name} ({column.unit})" if column.unit else feature.name)
    first = float(column.numbers[design.rows[0]])
    number = st.number_input(label, value=first, format="%g", width=170)
    # With its sign it cannot be a fraction, and with four decimals it cannot be thousands.
    return f"{np.format_float_scientific(number, min_digits=4)}%" if column.unit == "%" else number


def _with_row(page: Page, row: dict[str, float | str]) -> Source:
    analysis, rows = state.analysis(page), pd.DataFrame([row])
    if analysis.predict is not None:
        earlier = pd.read_parquet(io.BytesIO(analysis.predict.data))
        rows = pd.concat([earlier, rows]) if list(earlier) == list(row) else rows
    return Source(TYPED, rows.to_parquet(index=False))
