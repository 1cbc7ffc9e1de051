"""Data: bring a file, and see how it was read."""

from core.findings import InputError
from core.ui import state, widgets
from core.ui.frame import frame
from core.ui.views import columns, data, preview, reading_controls

with frame("data"):
    if (analysis := state.visit().chosen) is None:
        data.welcome()
        data.ways_in()
    else:
        data.other_data()
        try:
            table = analysis.table(state.visit().memo)
        except InputError:
            reading_controls.sidebar(None)
            raise
        reading_controls.sidebar(table)
        data.summary(table)
        widgets.page_tabs("data", table, {"Preview": preview.lines, "Columns": columns.profile})
