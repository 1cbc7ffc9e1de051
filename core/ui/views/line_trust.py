"""The Regression tab on whether to trust the line."""

import streamlit as st

from core.analysis.regression import Regression
from core.present import line_tables, trust_words, words
from core.present.charts import line_fit
from core.ui import text, widgets

_BADGES = {
    True: ":green-badge[:material/check: {}]",
    False: ":orange-badge[:material/warning: {}]",
    None: ":gray-badge[:material/remove: {}]",
}


def show(result: Regression) -> None:
    _verdicts(result)
    st.subheader("Coefficients", anchor=False)
    st.text(words.r_squared(result))
    widgets.table(line_tables.coefficients(result), "Least squares")
    if result.fit.least_squares.degrees_of_freedom < 1:
        st.info("With no more rows than terms the line fits exactly, and nothing shows its error.")
        return
    text.caption(trust_words.coefficients(result))
    if result.line.trust.robust:
        widgets.Controls("regression")("robust_predictions")
    _plots(result)
    if len(result.line.influential):
        st.subheader("Rows that move the line most", anchor=False)
        text.caption(trust_words.influential(result))
        widgets.table(line_tables.influential_rows(result), "Influential rows")


def _verdicts(result: Regression) -> None:
    with st.container(gap="xsmall"):
        for verdict in result.line.trust.verdicts:
            badge = _BADGES[verdict.holds].format(trust_words.MARKS[verdict.holds])
            st.markdown(f"{badge} **{verdict.topic}.** {text.safe(verdict.sentence)}")


def _plots(result: Regression) -> None:
    if result.line.curve:
        widgets.chart(line_fit.bands(result), "bands", "Confidence and prediction bands")
    left, right = st.columns(2)
    with left:
        widgets.chart(line_fit.residuals(result), "residuals", "Residuals against fitted values")
        st.caption("A level band is good. A bend means the wrong shape; a funnel, unequal spread.")
    with right:
        widgets.chart(line_fit.normal_quantiles(result), "quantiles", "Normal Q-Q plot")
        st.caption("Points along the dashes mean normal errors, as the intervals assume.")
