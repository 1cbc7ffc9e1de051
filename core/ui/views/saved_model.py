"""What every page shows while a model file stands in the place of data."""

import streamlit as st

from core.findings import counted, named, quoted
from core.models.classes import ClassModel
from core.models.line import LineModel
from core.present import choice_words
from core.storage import model_file
from core.ui import navigation, state, text
from core.ui.navigation import Page
from core.ui.views import predict

MOST_COLUMNS_IN_SENTENCE = 8


def show(page: Page) -> None:
    model = state.visit().memo(model_file.from_source, state.analysis(page).data)
    home = navigation.page_of(model)
    if page != home:
        text.headline(
            "A saved model is open",
            f"It predicts {quoted(model.response)}, and holds no rows to look at or fit. "
            "For those, upload data.",
        )
        st.page_link(navigation.script(home), label="Predict with it", icon=navigation.ICONS[home])
        return
    text.headline(f"Predict {quoted(model.response)}", _about(model))
    if len(model.recipe.features) > MOST_COLUMNS_IN_SENTENCE:
        with st.expander("Every column that it needs"):
            st.text(", ".join(feature.name for feature in model.recipe.features))
    predict.with_saved(home, model)


def _about(model: LineModel | ClassModel) -> str:
    names = [feature.name for feature in model.recipe.features]
    needs = f"It needs {counted(len(names), 'column')}: {named(names)}."
    if isinstance(model, ClassModel):
        family = choice_words.family(model.alpha, model.recipe)
        return (
            f"This saved classifier chooses among {named(model.classes)}. {needs} It has {family}."
        )
    return f"This saved line gives a number for each row. {needs}"
