"""The ways in: upload, paste, or pick a sample."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.analysis.replacing import replaced
from core.analysis.request import Analysis
from core.analysis.samples import SAMPLES, open_sample
from core.findings import InputError, quoted
from core.reading.files import parameters_in
from core.reading.source import Source
from core.storage import analysis_file, model_file
from core.storage.signature import is_analysis_file
from core.ui import address, internals, navigation, state, text
from core.ui.jobs import Results
from core.ui.navigation import Page


def uploader(page: Page) -> None:
    sources = _uploads(
        "data",
        "Upload your data",
        "A table (CSV, Excel, Parquet, ARFF, SPSS, Stata), the assignment's one or two files, or "
        "a saved analysis or model. Only this browser can open it, unless you create a link.",
        several=True,
    )
    if sources:
        take(page, sources)


def paste_box() -> None:
    pasted = st.text_area(
        "Paste cells from a spreadsheet", placeholder="x\ty\n1\t3.1\n2\t4.9", height=125
    )
    if st.button("Use pasted data") and pasted.strip():
        take("data", [Source("pasted.txt", pasted.encode(errors="replace"))])


def sample_gallery() -> None:
    names = list(SAMPLES)
    for row in (names[:3], names[3:]):
        for name, column in zip(row, st.columns(3, border=True), strict=True):
            sample = SAMPLES[name]
            if column.button(sample.title, icon=navigation.ICONS[sample.page], width="stretch"):
                state.choose(open_sample(name))
                navigation.go_to(sample.page)
            column.caption(f"{sample.about} {sample.credit}")


def extra_file_uploader(page: Page, role: str, label: str, help: str) -> None:
    """For the test file or the file to predict: the one in use, or a place to drop one."""
    analysis = state.analysis(page)
    source = analysis.test if role == "test" or page == "data" else analysis.rows_for(page).file
    if source:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.caption(f"{label}: {quoted(source.name)}")
            st.button(
                "Remove", f"remove-{role}", on_click=state.attach, args=(page,), kwargs={role: None}
            )
    elif sources := _uploads(role, label, help, several=False):
        state.attach(page, **{role: sources[0]})
        _finish_upload()
        st.rerun()


def take(page: Page, sources: Sequence[Source]) -> None:
    """Switch to these files. If no setting could make them readable, keep what was there."""
    try:
        destination = _open(page, sources)
    except InputError as error:
        state.visit().refusal, destination = InputError(error.problem, error.remedy), page
    _finish_upload()
    if destination == page:
        st.rerun()
    navigation.go_to(destination)


def resume_button() -> None:
    """On arrival without data, offer what this browser last worked on."""
    if latest := address.latest_draft():
        file_name, page, draft = latest
        if st.button(text.safe(f"Continue with {quoted(file_name)}"), icon=":material/history:"):
            state.choose(state.visit().drafts.open(draft))
            navigation.go_to(page)


def _open(page: Page, sources: Sequence[Source]) -> Page:
    visit, memo = state.visit(), Results()
    if any(map(model_file.is_model_file, sources)):
        return _open_model(sources, memo)
    if len(sources) == 1 and is_analysis_file(sources[0]):
        state.choose_stored(stored := analysis_file.from_file(sources[0], memo), memo)
        return stored.page
    if len(sources) == 1 and (parameters := parameters_in(sources[0])):
        if state.has_saved_model():
            raise InputError("A saved model takes no parameters.", "Upload them with their data.")
        visit.parameters, visit.gone = parameters, None
        state.update("regression", state.analysis("regression").with_parameters(parameters))
        st.toast(
            "The parameters are set. They will also apply to the next x and y that you upload."
        )
        return "regression"

    shown = None if state.has_saved_model() else visit.chosen or visit.stand_ins.get(page)
    new = replaced(shown, sources, visit.parameters, visit.memo, memo)
    if memo.refusal:  # the settings that were carried over may be incomplete
        raise InputError(memo.refusal.problem, memo.refusal.remedy)
    state.choose(new.analysis, memo)
    visit.notices, visit.parameters = new.findings, new.parameters
    return "regression" if new.analysis.parameters.is_assignment and page != "data" else page


def _open_model(sources: Sequence[Source], memo: Results) -> Page:
    if len(sources) > 1:
        raise InputError(
            "A model file came with other files.", "Upload it alone, and then the rows to predict."
        )
    model = memo(model_file.from_source, sources[0])
    state.choose(Analysis(sources[0]), memo)
    return navigation.page_of(model)


def _uploads(role: str, label: str, help: str, several: bool) -> list[Source]:
    key = f"upload-{role}-{state.visit().uploads}"
    given: Any = st.file_uploader(label, key=key, help=help, accept_multiple_files=several)
    files = given if several else [given] if given else []
    return [Source(file.name, file.getvalue()) for file in files]


def _finish_upload() -> None:
    """Empty the uploaders."""
    state.visit().uploads += 1
    internals.release_uploads()
