"""The Regression page's controls: the few that matter, and the rest folded away."""

from contextlib import suppress

import streamlit as st

from core.analysis.line_data import choose_columns, line_data
from core.findings import InputError
from core.settings.regression import LineColumns
from core.stats.folds import DEFAULT_FOLDS
from core.ui import state
from core.ui.widgets import Controls


def sidebar() -> None:
    control = Controls("regression")
    settings = control.analysis.regression
    with st.sidebar:
        _columns(control)
        control("method")
        descends = settings.method != "exact"
        control("iterations", disabled=not descends)
        control("learning_rate", step=0.01, disabled=not descends)
        rows = _rows(control)
        control("folds", settings.folds or min(DEFAULT_FOLDS, rows or DEFAULT_FOLDS))
        with st.expander("Start point"):
            control("start_a", disabled=not descends)
            control("start_b", disabled=not descends)
        with st.expander("How the folds are made"):
            control("shuffle")
            control("seed", disabled=not settings.shuffle)
            control("train_on_fold")
            control.custom(
                st.toggle,
                "folds",
                settings.folds == rows,
                lambda on: {"folds": rows if on else None},
                key="leave_one_out",
                label="Leave one out",
                help="As many folds as rows: each is tested on a line fitted to all the others.",
                disabled=not rows,
            )


def _columns(control: Controls) -> None:
    settings = control.analysis.regression
    table = control.analysis.table(state.visit().memo)
    names = [column.name for column in table.columns if column.kind != "date"]
    x, y = list(settings.x or ()), settings.y
    with suppress(InputError):
        columns, target = state.visit().memo(choose_columns, table, settings.part(LineColumns))
        x, y = [column.name for column in columns], target.name
    x = [name for name in x if name in names]

    def with_y(new: str | None) -> dict[str, object]:
        """Choosing the one x as y swaps the two."""
        return {"y": new, "x": [name for name in x if name != new] or (y and x and [y]) or None}

    numbers = [column.name for column in table.columns if column.kind == "number"]
    control.pick("y", numbers, y if y in numbers else None, changes=with_y)
    control.pick(
        "x",
        [name for name in names if name != y],
        [name for name in x if name != y],
        changes=lambda new: {"x": new, "y": y},
    )


def _rows(control: Controls) -> int:
    try:
        return len(line_data(control.analysis, state.visit().memo).y)
    except InputError:
        return 0
