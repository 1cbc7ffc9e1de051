"""Data: bring a file, and see how it was read."""

from core.ui import state, widgets
from core.ui.frame import frame
from core.ui.views import data

with frame("data"):
    if (analysis := state.visit().chosen) is None:
        data.welcome()
        data.ways_in()
    else:
        data.reading_controls(analysis)
        data.other_data()
        table = analysis.table(state.visit().memo)
        data.summary(table)
        widgets.tabs("data-tab", table, {"Preview": data.preview, "Columns": data.columns})
