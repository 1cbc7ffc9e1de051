"""The Data page's controls: one for each part of the plan. An empty one shows what was guessed."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from core.findings import InputError
from core.present import plan_words
from core.reading.files import sheets_of
from core.reading.plan import ReadPlan
from core.reading.table import Table
from core.settings.reading import MISSING_VALUES, SEPARATORS, PlanSettings
from core.ui import state
from core.ui.widgets import Controls

ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "gbk", "shift_jis")
"""Suggestions. Any other can be typed."""


def sidebar(table: Table | None) -> None:
    """Drawn without a table when the file is refused, since they are the way to mend that."""
    control, plan = Controls("data"), table.plan if table else None
    sheets = table.sheets if table else _sheets(control)
    is_text = plan.separator is not None if plan else not sheets
    with st.sidebar:
        st.subheader("How the file is read", anchor=False)
        if sheets:
            _choice(control, "sheet", sheets, plan and plan.sheet)
        if is_text:
            _choice(control, "separator", list(SEPARATORS), plan and plan.separator)
        if plan is None or plan.header_row is not None:
            control("header_row", placeholder=_automatic(plan and (plan.header_row or "none")))
        marks = " and ".join(table.decimal_marks) if table else None
        _choice(control, "decimal", ["point", "comma"], marks)
        with st.expander("Missing and stray cells"):
            _cells(control, plan)
        with st.expander("Encoding and layout"):
            if plan.encoding if plan else is_text:
                guess = plan and plan.encoding
                _choice(control, "encoding", ENCODINGS, guess, accept_new_options=True)
            _choice(control, "transpose", [True, False], plan and plan.transposed)
            if is_text:
                _choice(control, "multiline_cells", [True, False], plan and plan.multiline_cells)
            control("match_case")
        with st.expander("Lines and columns"):
            st.caption("The Preview and Columns tabs fill these in.")
            control.typed("skip_lines")
            control.typed("keep_lines")
            control.typed("column_kinds", label="Kinds of columns")
            control.typed("column_decimals", label="Decimal marks of columns")
            control.typed("column_units", label="Units of columns")
        if control.analysis.reading.part(PlanSettings) != PlanSettings():
            automatic = PlanSettings().values()
            st.button(
                "Guess everything again", on_click=state.change, args=("data",), kwargs=automatic
            )


def _cells(control: Controls, plan: ReadPlan | None) -> None:
    chosen = control.analysis.reading.missing_values
    usual = ReadPlan("delimited text", missing_values=MISSING_VALUES if chosen is None else chosen)
    in_force = plan_words.missing_values(plan if plan and chosen is None else usual)
    control.custom(
        st.toggle,
        "missing_values",
        chosen is None,
        lambda on: {"missing_values": None if on else in_force},
        key="guess_missing_values",
        label="Guess the missing values",
    )
    control.custom(st.text_area, "missing_values", in_force, height="content")
    control("missing")
    control("bad_cells")
    control.pick("censored", ["half", "limit", "missing"], placeholder="Ask if there are any")


def _choice(
    control: Controls, name: str, choices: Sequence[Any], guess: object, **options: Any
) -> None:
    chosen = getattr(control.analysis.reading, name)
    choices = choices if chosen is None or chosen in choices else [*choices, chosen]
    control.pick(name, choices, placeholder=_automatic(guess), format_func=_word, **options)


def _automatic(guess: object) -> str:
    return "Automatic" if guess in (None, "") else f"Automatic: {_word(guess)}"


def _word(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _sheets(control: Controls) -> tuple[str, ...]:
    with suppress(InputError):
        return state.visit().memo(sheets_of, control.analysis.data)
    return ()
