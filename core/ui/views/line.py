"""The Regression page's answer, and the tabs on the line and its folds."""

import streamlit as st

from core.analysis.regression import Regression
from core.present import line_tables, trust_words, words
from core.present.charts import line_fit
from core.ui import state, text, widgets
from core.ui.views import checker, course


def answer(result: Regression) -> None:
    text.headline(words.equation(result), words.line_summary(result))
    text.caption(words.line_method(result))
    text.findings(result.findings, "regression")


def fit(result: Regression) -> None:
    widgets.chart(line_fit.fitted_line(result), "line", "The rows and the fitted line")
    if levels := trust_words.reference_levels(result):
        text.caption(levels)
    st.subheader("Each fold's line and error", anchor=False)
    widgets.table(state.visit().memo(line_tables.folds, result.line), "Folds")
    _inverse(result)


def folds(result: Regression) -> None:
    st.caption(
        "Each fold's test errors (predicted − observed), in 10 bins over their mean ± 3σ. "
        "Bell shapes of like width mean that the line misses alike everywhere."
    )
    if (count := len(result.fit.folds)) > line_fit.MOST_FOLDS:
        st.caption(
            f"Only the first {line_fit.MOST_FOLDS} of {count:,} histograms and lines are drawn. "
            "The download has every histogram."
        )
    widgets.chart(line_fit.fold_histograms(result), "histograms", "Each fold's errors")
    widgets.table_download(lambda: line_tables.histograms(result), "Histograms")
    role = "trained on" if result.settings.train_on_fold else "tested on"
    st.caption(f"The rows that each fold's line was {role}. Click a fold in the legend to hide it.")
    widgets.chart(line_fit.fold_lines(result), "fold-lines", "Each fold's rows and line")


def assignment(result: Regression) -> None:
    course.assignment(result)
    checker.show(result)


def _inverse(result: Regression) -> None:
    """A line with one slope can be read backwards."""
    if len(result.fit.slopes) > 1 and not result.settings.inverse:
        return
    st.subheader("From y back to x", anchor=False)
    widgets.Controls("regression").typed("inverse")
    if result.inverse:
        widgets.table(line_tables.inverse(result), "Inverse predictions")
        text.caption(trust_words.inverse(result))
