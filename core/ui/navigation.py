"""The three pages."""

from pathlib import Path
from typing import Any, TypeAlias

import streamlit as st

from core import paths
from core.analysis.request import Task

Page: TypeAlias = Task
"""The dashboard has a page for each task."""

ICONS: dict[Page, str] = {
    "data": ":material/table:",
    "regression": ":material/show_chart:",
    "classification": ":material/scatter_plot:",
}


def script(page: Page) -> Path:
    return paths.PAGES / f"{page}.py"


def pages() -> list[Any]:
    return [
        st.Page(script(page), title=page.title(), icon=icon, default=page == "data")
        for page, icon in ICONS.items()
    ]


def go_to(page: Page) -> None:
    st.switch_page(script(page))
