"""The Classification page's answer, and the tabs on how well the model does."""

import streamlit as st

from core.analysis.classification import Classification
from core.present import choice_words, class_tables, in_force, words
from core.present.charts import class_scores
from core.ui import results, state, text, widgets
from core.ui.views.class_controls import ClassControls

FEW_ROWS = 300
"""Below this, the deal of the folds moves the headline enough to mention."""
REPEATS = 10
_SCORES = {
    "Precision": "Of the rows predicted as this class, the share that really are.",
    "Recall": "Of the rows that really are this class, the share that were found.",
    "Specificity": "Of the rows of other classes, the share not predicted as this one.",
    "F1": "The harmonic mean of precision and recall.",
    "AUC": "How often a row of this class outranks a row of another. 0.5 is chance.",
}


def answer(result: Classification) -> None:
    summary = (
        choice_words.spread(result),
        choice_words.choice_and_gain(result),
        words.class_summary(result),
    )
    text.headline(words.class_headline(result), " ".join(filter(None, summary)))
    with st.container(horizontal=True, gap="medium", wrap=False):
        for label, (accuracy, help_text) in _yardsticks(result).items():
            st.metric(label, words.percent(accuracy), help=help_text, width="content")
    text.caption(f"{choice_words.method(result)} {words.evaluation_method(result)}")
    if (
        len(result.repeats) == 1
        and result.rows_used < FEW_ROWS
        and result.evaluation.kind != "test"
    ):
        _offer_repeats()
    text.findings(result.findings, "classification")


def _yardsticks(result: Classification) -> dict[str, tuple[float, str]]:
    if in_force.favours_a_class(result):
        alike = "The mean of the classes' recalls on unseen rows, so a small class counts in full."
        return {
            "Balanced accuracy": (result.evaluation.balanced_accuracy, alike),
            "Plain LDA": (result.plain_balanced_accuracy, "The same score with γ = 1."),
            "Guessing": (words.balanced_baseline(result), "The balanced accuracy of any guess."),
        }
    return {
        "This model": (result.evaluation.accuracy, "Accuracy on rows that it had never seen."),
        "Plain LDA": (result.plain_accuracy, "The same rows with γ = 1: no regularisation."),
        "Guessing": (result.baseline, "Always answering with the largest class."),
    }


def _offer_repeats() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("With so few rows, other folds can give another score.", width="content")
        st.button(
            f"Repeat {REPEATS} times",
            on_click=state.change,
            args=("classification",),
            kwargs={"repeats": REPEATS},
            type="tertiary",
            icon=":material/repeat:",
        )


def gamma(result: Classification) -> None:
    search, pinned = results.gamma_search().search, result.settings.gamma is not None
    assert search is not None
    path, model = search.results[result.fit.choice.variant], result.classifier
    st.caption(
        "Lower is better. With few rows per feature, correlations are poorly known, and a γ below "
        "1 trusts them less. Where the curve is flat within its band, the choice hardly matters."
    )
    figure = class_scores.gamma_path(path, model.alpha, model.gamma, pinned)
    widgets.chart(figure, "path", "Held-out error against gamma")
    control = ClassControls()
    with st.container(horizontal=True, vertical_alignment="center"):
        control.custom(
            st.slider, "gamma", model.gamma, label="Pin gamma", min_value=0.0, max_value=1.0
        )
        if pinned:
            st.button("Unpin", on_click=control.change, kwargs={"gamma": None})
    if pinned and result.evaluation.kind != "test":
        st.caption(
            "A γ picked from this curve has seen every row, so its score is a little flattering."
        )
    if len(path.alphas) > 1:
        figure = class_scores.alpha_by_gamma(path, model.alpha, model.gamma, pinned)
        widgets.chart(figure, "alpha", "Held-out error for every alpha and gamma")
    widgets.table_download(lambda: class_tables.path(path), "Gamma path")


def per_class(result: Classification) -> None:
    formats = {
        name: st.column_config.NumberColumn(format="%.3f", help=help_text)
        for name, help_text in _SCORES.items()
    }
    scores = in_force.noted(class_tables.per_class(result.evaluation), result)
    widgets.table(scores, "Scores per class", **formats)
    if result.positive is not None:
        st.caption("A dash is undefined: 0/0. The ROC curve is on the Two classes tab.")
        return
    st.caption(
        "A dash is undefined: 0/0. Below, each class's ROC curve with its AUC: the nearer the top "
        "left corner, the better the class is told from the rest."
    )
    with widgets.room_for(len(result.classes)):
        widgets.chart(class_scores.roc_curves(result.evaluation), "roc", "ROC curves")
