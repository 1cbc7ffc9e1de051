"""The Regression page's answer, and the tabs on whether to trust it."""

import streamlit as st

from core.analysis.regression import Regression
from core.present import line_tables, words
from core.present.charts import line_fit
from core.ui import state, text, widgets


def answer(result: Regression) -> None:
    text.headline(words.equation(result), words.line_summary(result))
    text.caption(words.line_method(result))
    text.findings(result.findings, "regression")


def fit(result: Regression) -> None:
    widgets.chart(line_fit.fitted_line(result), "line", "The rows and the fitted line")
    st.subheader("Each fold's line and error", anchor=False)
    widgets.table(state.visit().memo(line_tables.folds, result.fit), "Folds")


def folds(result: Regression) -> None:
    st.caption(
        "Each fold's test errors (predicted − observed), in 10 bins over their mean ± 3σ. "
        "Bell shapes of like width mean that the line misses alike everywhere."
        + _first_folds(result)
    )
    widgets.chart(line_fit.fold_histograms(result), "histograms", "Each fold's errors")
    widgets.table_download(lambda: line_tables.histograms(result), "Histograms")
    role = "trained on" if result.settings.train_on_fold else "tested on"
    st.caption(f"The rows that each fold's line was {role}. Click a fold in the legend to hide it.")
    widgets.chart(line_fit.fold_lines(result), "fold-lines", "Each fold's rows and line")


def trust(result: Regression) -> None:
    st.text(words.r_squared(result))
    widgets.table(line_tables.coefficients(result), "Least squares")
    if result.fit.least_squares.degrees_of_freedom < 1:
        st.info("With no more rows than terms the line fits exactly, and nothing shows its error.")
        return
    st.caption(
        "These come from least squares, whichever method is chosen. They assume independent rows "
        "with errors of one spread, which the plots below let you check."
    )
    if len(result.fit.slopes) == 1:
        widgets.chart(line_fit.bands(result), "bands", "Confidence and prediction bands")
    left, right = st.columns(2)
    with left:
        widgets.chart(line_fit.residuals(result), "residuals", "Residuals against fitted values")
        st.caption(
            "A level band is good. A curve or a funnel means that a line is the wrong shape."
        )
    with right:
        widgets.chart(line_fit.normal_quantiles(result), "quantiles", "Normal Q-Q plot")
        st.caption("Points along the dashes mean normal errors, as the intervals assume.")
    if len(result.line.influential):
        st.subheader("Rows that move the line most", anchor=False)
        widgets.table(line_tables.influential_rows(result), "Influential rows")


def _first_folds(result: Regression) -> str:
    count, most = len(result.fit.folds), line_fit.MOST_FOLDS
    return f" These are the first {most} of {count:,} folds." if count > most else ""
