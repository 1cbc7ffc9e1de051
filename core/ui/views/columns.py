"""The Columns tab: a profile of each column, in which its kind, decimal mark and unit are set."""

import pandas as pd
import streamlit as st

from core.present import data_tables
from core.present.charts import style
from core.reading.table import Table
from core.ui import state, widgets

AUTOMATIC = "automatic"
SETTINGS = {"Kind": "column_kinds", "Decimal mark": "column_decimals", "Unit": "column_units"}


def profile(table: Table) -> None:
    page = widgets.pager("columns", len(table.columns), widgets.MOST_TABLE_COLUMNS)
    frame = state.visit().memo(data_tables.profile, table, page).copy()
    chosen = _chosen()
    set_by_hand = [
        ", ".join(part.lower() for part in SETTINGS if name in chosen[part])
        for name in frame["Column"]
    ]
    frame.insert(1 + len(SETTINGS), "Set by you", set_by_hand)
    config = st.column_config
    widgets.editor(
        frame,
        "columns",
        lambda edits: _set(frame, edits),
        editable=list(SETTINGS),
        **{
            "Kind": config.SelectboxColumn(options=["number", "text", "date", AUTOMATIC]),
            "Decimal mark": config.SelectboxColumn(options=["point", "comma", AUTOMATIC]),
            "Histogram": config.BarChartColumn(y_min=0, color=style.BLUE),
        },
    )
    st.caption(
        "Double-click a kind, decimal mark or unit to change it; clear it to have it guessed "
        "again. A column that is left out can still be chosen on the Regression and "
        "Classification pages."
    )
    widgets.table_download(lambda: data_tables.profile(table), "Column profile")


def _chosen() -> dict[str, dict[str, str]]:
    reading = state.analysis("data").reading
    return {part: dict(getattr(reading, setting)) for part, setting in SETTINGS.items()}


def _set(frame: pd.DataFrame, edits: widgets.Edits) -> None:
    chosen = _chosen()
    for (row, part), value in edits.items():
        name = frame["Column"].iloc[row]
        if value and value != AUTOMATIC:
            chosen[part][name] = value
        else:
            chosen[part].pop(name, None)
    state.change("data", **{SETTINGS[part]: values for part, values in chosen.items()})
