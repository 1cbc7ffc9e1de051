"""The fitted model, as a file to take away."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from core.models.classes import ClassModel
from core.models.line import LineModel
from core.present import reproduce
from core.storage import model_file
from core.ui import state, widgets
from core.ui.navigation import Page


def offer(page: Page, model: LineModel | ClassModel, key: str = "model-file") -> None:
    name = f"{PurePath(reproduce.file_name(state.analysis(page).data)).stem}_model.json"
    content = partial(model_file.to_bytes, model)
    widgets.download("Model file", content, name, "application/json", key=key)
    st.caption(
        "The fitted model alone: it holds no rows of your data. To predict with it later, upload "
        "it here, or run `foldline predict` on it."
    )
