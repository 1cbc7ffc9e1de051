"""The three pages."""

from pathlib import Path
from typing import Any, TypeAlias

import streamlit as st

from core import paths
from core.analysis.new_rows import Question
from core.analysis.request import Task
from core.models.base import Model
from core.models.line import LineModel

Page: TypeAlias = Task
"""The dashboard has a page for each task."""

ICONS: dict[Page, str] = {
    "data": ":material/table:",
    "regression": ":material/show_chart:",
    "classification": ":material/scatter_plot:",
}


def script(page: Page) -> Path:
    return paths.PAGES / f"{page}.py"


def page_of(model: Model) -> Question:
    return "regression" if isinstance(model, LineModel) else "classification"


def pages() -> list[Any]:
    return [
        st.Page(script(page), title=page.title(), icon=icon, default=page == "data")
        for page, icon in ICONS.items()
    ]


def go_to(page: Page) -> None:
    st.switch_page(script(page))
