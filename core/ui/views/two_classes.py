"""The tab that reads a model of two classes as a test for one of them."""

import streamlit as st

from core.analysis.classification import Classification
from core.findings import quoted
from core.present import choice_words
from core.present.charts import class_scores
from core.present.charts import two_classes as charts
from core.present.two_classes import TwoClasses
from core.ui import text, widgets
from core.ui.views.class_controls import ClassControls

_SCORES = {
    "Sensitivity": "Of the rows of the positive class, the share that were found.",
    "Specificity": "Of the other rows, the share that raised no false alarm.",
    "Balanced accuracy": "The mean of the two. Guessing gets 50%.",
    "AUC": "How often a positive row outranks another, at any threshold. 0.5 is chance.",
}


def tab(result: Classification) -> None:
    test = TwoClasses.of(result)
    assert test is not None
    _controls(test)
    with st.container(horizontal=True, gap="medium"):
        for name, help_text in _SCORES.items():
            value, interval = test.spelled(name)
            with st.container(width=150, gap=None):
                st.metric(name, value, help=help_text)
                st.caption(interval)
    text.caption(
        "On unseen rows, with 95% intervals. A lower threshold finds more of "
        f"{quoted(test.positive)}, with more false alarms. One picked from this chart has seen "
        "these rows, so its score is a little flattering."
    )
    widgets.table_download(test.score_table, "Two-class scores")
    widgets.chart(charts.by_threshold(test), "thresholds", "Scores against the threshold")
    with st.expander("Thresholds as a table"):
        share = st.column_config.NumberColumn(format="%.3f")
        shares = dict.fromkeys(("Sensitivity", "Specificity", "Precision"), share)
        widgets.table(test.threshold_table(), "Thresholds", **shares)
    _ranking_and_reliability(test)
    _equation(test)


def _controls(test: TwoClasses) -> None:
    control = ClassControls()
    left, right = st.columns([1, 2], gap="medium")
    with left:
        control.custom(
            st.selectbox,
            "positive",
            test.positive,
            lambda new: {"positive": new, "threshold": None},
            options=test.result.classes,
        )
    with right:
        control.custom(
            st.slider,
            "threshold",
            test.threshold,
            lambda new: {"positive": test.positive, "threshold": None if new == 0.5 else new},
            label=text.safe(f"Threshold for {quoted(test.positive)}"),
            help="Predict the positive class when its probability exceeds this.",
            min_value=min(test.threshold, 0.01),
            max_value=max(test.threshold, 0.99),
        )


def _ranking_and_reliability(test: TwoClasses) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("ROC curve", anchor=False)
        figure = class_scores.roc_curves(test.result.evaluation, test.positive)
        widgets.chart(figure, "positive-roc", "ROC curve")
        st.caption("The nearer the top left corner, the better the classes are told apart.")
    with right:
        st.subheader("Reliability", anchor=False)
        widgets.chart(charts.reliability(test), "reliability", "Reliability plot")
        st.caption(choice_words.reliability(test.result))


def _equation(test: TwoClasses) -> None:
    st.subheader("Log-odds", anchor=False)
    if (table := test.log_odds_table()) is None:
        st.caption("This model's boundary is curved, so its log-odds are not a weighted sum.")
        st.button("Use a straight boundary", on_click=ClassControls().change, kwargs={"alpha": 0})
        return
    st.code(test.equation(), language=None, wrap_lines=True)
    st.caption(f"{choice_words.LOG_ODDS} Any fill values and log limits are on the Model tab.")
    widgets.table_download(lambda: table, "Log-odds")
