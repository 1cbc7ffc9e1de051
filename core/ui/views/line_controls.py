"""The Regression page's controls: the few that matter, and the rest folded away."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import streamlit as st

from core.analysis.line_data import choose_columns, line_data
from core.findings import InputError
from core.preparing.dates import has_days
from core.preparing.transforms import CUBE, LOG, SQRT, SQUARE, Transform
from core.preparing.variables import variable_named
from core.reading.table import Column, Table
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
    x, y = list(settings.x or ()), settings.y
    with suppress(InputError):
        terms, response = state.visit().memo(choose_columns, table, settings.part(LineColumns))
        x, y = [term.name for term in terms], response.name
    behind_x, behind_y = _columns_behind(table, x), _columns_behind(table, [y] if y else [])

    def with_y(new: str | None) -> dict[str, object]:
        """Choosing the one x as y swaps the two."""
        kept = [term for term, column in x_columns.items() if column != y_columns.get(new or "")]
        return {"y": new, "x": kept or (y and x_columns and [y]) or None}

    numbers = [column for column in table.columns if column.kind == "number"]
    choices = _choices(numbers, behind_y, [LOG, SQRT])
    # Streamlit keeps the callback, so it is given names: a column would keep the table in memory.
    x_columns = {term: column.name for term, column in behind_x.items()}
    y_columns = {term: column.name for term, column in _columns_behind(table, choices).items()}
    control.pick("y", choices, y if y in choices else None, changes=with_y)
    usable = [c for c in table.columns if c.kind != "date" or has_days(c)]
    predictors = [column for column in usable if column not in behind_y.values()]
    control.pick(
        "x",
        choices := _choices(predictors, behind_x, [SQUARE, CUBE, LOG, SQRT]),
        [name for name in x if name in choices],
        changes=lambda new: {"x": new, "y": y},
    )


def _columns_behind(table: Table, terms: Iterable[str]) -> dict[str, Column]:
    """The column of each term that the table has: price for log(price)."""
    columns = {}
    for term in terms:
        with suppress(InputError):
            columns[term] = variable_named(table, term, "x").column
    return columns


def _choices(
    columns: list[Column], chosen: dict[str, Column], transforms: list[Transform]
) -> list[str]:
    """Every column. One that is in use is followed by the terms that its values allow."""
    names = []
    for column in columns:
        names.append(column.name)
        if in_use := [term for term, behind in chosen.items() if behind is column]:
            names += [t.name(column.name) for t in transforms if _allows(column, t)] + in_use
    return list(dict.fromkeys(names))


def _allows(column: Column, transform: Transform) -> bool:
    if column.kind == "date":
        return transform != LOG  # the first date is day 0
    return (
        column.kind == "number"
        and np.isfinite(transform.apply(np.array(column.extremes))).all().item()
    )


def _rows(control: Controls) -> int:
    try:
        return len(line_data(control.analysis, state.visit().memo).y)
    except InputError:
        return 0
