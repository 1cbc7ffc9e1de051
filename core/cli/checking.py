"""Mark a class's outputs, and write the gradebook."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from core.analysis.memo import Memo
from core.analysis.regression import run_regression
from core.analysis.request import Analysis
from core.course import gradebook
from core.course.marking import AnswerKey, Mark
from core.course.submission import MOST_BYTES
from core.findings import Finding
from core.present.spreadsheet import csv_file
from core.progress import tracked
from core.reading.source import Source
from core.storage import writing


def check(
    analysis: Analysis, memo: Memo, outputs: Sequence[Path], out: Path | None, as_json: bool
) -> tuple[str, tuple[Finding, ...]]:
    """The text for standard output, and the findings."""
    result = run_regression(analysis, memo)
    key = AnswerKey(result.line, result.settings.precision, result.settings.histograms)
    names = gradebook.distinct(map(click.format_filename, outputs))
    paths = tracked(outputs, len(outputs), "Marking")
    marks = {name: _mark(key, path) for name, path in zip(names, paths, strict=True)}
    if out:
        writing.write(out, csv_file(gradebook.gradebook(marks)), "gradebook")
    if as_json:
        return _json(marks), result.findings
    lines = [
        f"{'right' if mark.correct else 'wrong'}  {' '.join(name.splitlines())}: {mark.summary}"
        for name, mark in marks.items()
    ]
    total = f"{gradebook.tally(marks)} {gradebook.standard(result.settings)}"
    return "\n".join([*lines, "", total]), result.findings


def _mark(key: AnswerKey, path: Path) -> Mark:
    try:
        with path.open("rb") as file:
            opening = file.read(MOST_BYTES + 1)
    except OSError as error:
        return key.unreadable(f"It cannot be read: {error.strerror}.")
    return key.mark(Source(path.name, opening))


def _json(marks: Mapping[str, Mark]) -> str:
    submissions = [
        {
            "file": file,
            "correct": mark.correct,
            "differences": list(map(asdict, mark.differences)),
            "hint": mark.hint,
        }
        for file, mark in marks.items()
    ]
    return json.dumps({"submissions": submissions})
