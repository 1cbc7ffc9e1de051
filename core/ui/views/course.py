"""The Regression tabs for students: how the descent went, and the assignment's own formats."""

import streamlit as st

from core.analysis.regression import Regression
from core.course.experiments import check_output, compare_rates
from core.course.output import assignment_output, parameter_file
from core.findings import InputError
from core.present import line_tables
from core.present.charts import descent as charts
from core.ui import state, text, widgets

_HOW_IT_STEPS = {
    "fixed": "Every step goes straight downhill and has the same length, the learning rate. So "
    "near the bottom it cannot stop: it jumps over the lowest point and back, and an odd number of "
    "steps can end somewhere much worse than an even number.",
    "adaptive": "The data is first centred and scaled, which makes the valley a round bowl, so the "
    "way down is straight. The step grows while the error falls, and halves if it would rise.",
}


def descent(result: Regression) -> None:
    if result.settings.method == "exact":
        st.info("The exact method takes no steps. Choose fixed or adaptive to watch a descent.")
        return
    st.write(_HOW_IT_STEPS[result.settings.method])
    if len(result.fit.slopes) == 1:
        widgets.chart(charts.descent_film(result), "film", "The descent, step by step")
        st.caption(
            "Left: every point is a line, and each grey contour joins lines of equal error E. "
            "Right: the line at this step. Press Play, or drag the slider."
        )
    else:
        st.caption("With one predictor, this tab also plays the path over the contours of E.")

    st.subheader("Error at each step", anchor=False)
    widgets.chart(charts.error_by_step(result), "steps", "Training error against step")
    _trace(result)


def learning_rates(result: Regression) -> None:
    st.write(
        "The fixed descent from the same start, at your learning rate and its neighbours. Short "
        "steps crawl and never arrive. Long ones arrive at once, then bounce."
    )
    trials = state.visit().memo(compare_rates, result.line)
    widgets.chart(charts.rate_comparison(result, trials), "rates", "Error at four learning rates")
    widgets.table(line_tables.rates(result, trials), "Learning rates")


def assignment(result: Regression) -> None:
    if len(result.fit.slopes) > 1:
        st.info("The assignment fits one predictor. Choose a single column as x.")
        return
    settings, output = result.settings, assignment_output(result)
    if settings.method != "fixed" or settings.shuffle:
        st.info("Unlike these settings, the assignment takes fixed steps and does not shuffle.")
        like_the_course = {"method": "fixed", "shuffle": False}
        st.button(
            "Do as the assignment does",
            on_click=state.change,
            args=("regression",),
            kwargs=like_the_course,
        )
    st.code(output, language=None, height="content" if len(result.fit.folds) < 15 else 400)
    control = widgets.Controls("regression")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.download("Output", lambda: output + "\n", "output.txt", "text/plain")
        widgets.download(
            "Parameter file", lambda: parameter_file(settings), "parameters.txt", "text/plain"
        )
        control("precision", width=140)
        control("histograms")
    _check_my_output(result)


def _trace(result: Regression) -> None:
    descents = result.fit.descents
    with st.expander("The numbers at each step", key="trace", on_change="rerun") as box:
        if box.open:
            name = st.selectbox("Rows", descents, help="Whose descent to list.")
            widgets.table(line_tables.trace(result, descents[name]), "Trace")
            st.caption(
                "The gradient is (Σ e·x, Σ e) and E = ½ Σ e², where e = predicted − observed. "
                "A trace of over 1,000 steps keeps its first 100 and a sample of the rest."
            )


def _check_my_output(result: Regression) -> None:
    st.subheader("Check my output", anchor=False)
    pasted = st.text_area(
        "Paste what your program printed",
        key="program-output",
        persist_state="session",
        help="Each number is compared with the right one, at the number of decimals you printed.",
    )
    st.button("Check")  # any rerun checks; the button is for those who do not press Ctrl+Enter
    if not pasted.strip():
        return
    try:
        check = state.visit().memo(check_output, result.line, pasted)
    except InputError as error:
        text.error(error, "regression", "fix-output")
        return
    if not check.differences:
        st.success(f"All {check.cells} numbers are right.", icon=":material/check_circle:")
        return
    wrong = f"{len(check.differences)} of {check.cells} numbers"
    st.error(f"Wrong beyond rounding: {wrong}. {check.hint or ''}", icon=":material/error:")
    widgets.table(line_tables.differences(check), "Differences")
