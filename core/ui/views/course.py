"""The Regression tabs for students: how the descent went, and the assignment's own formats."""

from urllib.parse import quote
from uuid import uuid4

import streamlit as st

from core.analysis.regression import Regression
from core.analysis.request import Analysis
from core.course.experiments import compare_rates
from core.course.output import assignment_output, parameter_file
from core.present import line_tables
from core.present.charts import descent as charts
from core.present.charts.line_fit import MOST_FOLDS
from core.settings.regression import ASSIGNMENT_DEFAULTS, PARAMETER_KEYS
from core.ui import state, widgets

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
    if (count := len(result.fit.folds)) > MOST_FOLDS:
        st.caption(f"Only the first {MOST_FOLDS} of {count:,} folds are drawn.")
    _trace(result)


def learning_rates(result: Regression) -> None:
    st.write(
        "The fixed descent from the same start, at your learning rate and its neighbours. Short "
        "steps crawl and never arrive. Long ones arrive at once, then bounce."
    )
    trials = state.visit().memo(compare_rates, result.line)
    widgets.chart(charts.rate_comparison(result, trials), "rates", "Error at four learning rates")
    if charts.are_long(trials):
        st.caption("Each point is the higher error of two steps in a row: the top of any bounce.")
    widgets.table(line_tables.rates(result, trials), "Learning rates")


def assignment(result: Regression) -> None:
    if len(result.fit.slopes) > 1:
        st.info("The assignment fits one predictor. Choose a single column as x.")
        return
    settings, output = result.settings, assignment_output(result)
    like_the_course = _course_settings(state.analysis("regression"))
    unlike = [name for name, value in like_the_course.items() if getattr(settings, name) != value]
    if unlike:
        labels = ", ".join(settings.definitions()[name].label for name in unlike)
        st.info(f"These settings differ from the assignment's: {labels}.")
        st.button(
            "Do as the assignment does",
            on_click=state.change,
            args=("regression",),
            kwargs=like_the_course,
        )
    st.code(output, language=None, height="content" if len(result.fit.folds) < 15 else 400)
    control = widgets.Controls("regression")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wants_output = st.button("Output", icon=":material/download:")
        wants_parameters = st.button("Parameter file", icon=":material/download:")
        control("precision", width=140)
        control("histograms")
    if wants_output:
        _save(output + "\n", "output.txt")
    if wants_parameters:
        _save(parameter_file(settings), "parameters.txt")


def _save(content: str, file: str) -> None:
    """Start a download from this run, which has any number typed just before the press.

    A download button would serve the run before. The id makes a second press run the script again.
    """
    link = f'{{id: "{uuid4()}", download: "{file}", href: "data:text/plain,{quote(content)}"}}'
    script = f'<script>Object.assign(document.createElement("a"), {link}).click()</script>'
    st.html(script, unsafe_allow_javascript=True)


def _course_settings(analysis: Analysis) -> dict[str, object]:
    """Fixed steps in file order, with the parameter file's settings if the data came with one."""
    method: dict[str, object] = {"method": "fixed", "shuffle": False}
    if not analysis.parameters.is_assignment:
        return method
    defaults = {name: getattr(ASSIGNMENT_DEFAULTS, name) for name in PARAMETER_KEYS.values()}
    return method | defaults | analysis.parameters.given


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
