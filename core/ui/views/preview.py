"""The Preview tab: the file's lines as written, each with a tick that keeps it in the table."""

import numpy as np
import pandas as pd
import streamlit as st

from core.findings import Fix
from core.present import data_tables, plan_words
from core.reading.table import Table
from core.settings.lines import among
from core.ui import state, text, widgets

LINES_PER_PAGE = 200


def lines(table: Table) -> None:
    if table.grid is None:
        rows = np.arange(table.rows)[widgets.pager("lines", table.rows, LINES_PER_PAGE)]
        frame = data_tables.rows_of(table, rows)
        st.dataframe(frame, hide_index=True, placeholder="", alt="The file's rows")
        return
    left_out = among(table.grid.lines, table.plan.lines_skipped()) & ~table.grid.blank
    with st.container(horizontal=True, vertical_alignment="center"):
        only = left_out.any() and st.toggle("Only lines that are left out", key="only-left-out")
        rows = np.flatnonzero(left_out if only else ~table.grid.blank)
        rows = rows[widgets.pager("lines", len(rows), LINES_PER_PAGE)]
    frame = data_tables.lines_of(table, table.grid, rows, widgets.MOST_TABLE_COLUMNS)
    widgets.editor(
        frame,
        "lines",
        lambda edits: _tick(frame, edits),
        editable=["Use"],
        Use=st.column_config.CheckboxColumn(pinned=True, help="Untick a line to leave it out."),
        Line=st.column_config.NumberColumn(pinned=True),
    )
    cut = len(table.plan.columns) > widgets.MOST_TABLE_COLUMNS
    text.caption(
        "Cells are shown as the file has them. Untick a line to leave it out, or tick it to put "
        f"it back. {plan_words.lines_left_out(table.plan)}"
        + f" Only the first {widgets.MOST_TABLE_COLUMNS} columns are shown."
        * cut
    )


def _tick(frame: pd.DataFrame, edits: widgets.Edits) -> None:
    for (row, _), use in edits.items():
        line = int(frame["Line"].iloc[row])
        state.apply("data", Fix("Use", {"keep_lines" if use else "skip_lines": [line]}))
