"""Mark one pasted output, or a whole class's files."""

from typing import Any

import streamlit as st

from core.analysis.regression import Regression
from core.course import gradebook
from core.course.marking import AnswerKey, Mark
from core.reading.source import Source
from core.ui import state, text, widgets


def show(result: Regression) -> None:
    if len(result.fit.slopes) > 1:
        return
    settings = result.settings
    key = state.visit().memo(AnswerKey, result.line, settings.precision, settings.histograms)
    st.subheader("Check my output", anchor=False)
    text.caption(gradebook.standard(settings))
    _pasted(key, settings.precision)
    st.subheader("Mark a class", anchor=False)
    _class(key, settings.precision)


def _pasted(key: AnswerKey, precision: int) -> None:
    pasted = st.text_area(
        "Paste what your program printed",
        key="program-output",
        persist_state="session",
        help="Each number must be right to the decimals set above, however many you print.",
    )
    st.button("Check")  # any rerun checks; the button is for those who do not press Ctrl+Enter
    if pasted.strip():
        _verdict(
            key.mark(Source("output", pasted.encode(errors="replace"))), precision, "Differences"
        )


def _class(key: AnswerKey, precision: int) -> None:
    by_folder = st.toggle("Choose a whole folder", help="Files are then named with their folders.")
    files: Any = st.file_uploader(
        "Students' outputs",
        accept_multiple_files="directory" if by_folder else True,
        help="One text file for each student. They are read as text, never run.",
    )
    if not files:
        return
    outputs = tuple(Source(file.name, file.getvalue()) for file in files)
    marks = state.visit().memo(_marks, key, outputs)
    st.write(gradebook.tally(marks))
    widgets.table(gradebook.gradebook(marks), "Gradebook")
    wrong = [name for name, mark in marks.items() if not mark.correct]
    if wrong and (name := st.selectbox("Look at a wrong output", wrong, index=None)):
        _verdict(marks[name], precision, "Student's differences")


def _marks(key: AnswerKey, outputs: tuple[Source, ...]) -> dict[str, Mark]:
    names = gradebook.distinct(output.name for output in outputs)
    return dict(zip(names, map(key.mark, outputs), strict=True))


def _verdict(mark: Mark, precision: int, table_name: str) -> None:
    if mark.correct:
        st.success(mark.summary, icon=":material/check_circle:")
        return
    st.error(text.safe(mark.summary), icon=":material/error:")
    if mark.differences:
        as_required = st.column_config.NumberColumn(format=f"%.{precision}f")
        widgets.table(gradebook.differences(mark), table_name, Right=as_required)
