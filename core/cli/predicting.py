"""Apply a saved model to a file of new rows."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from core.batches.request import workers_for
from core.findings import Finding, counted, quoted
from core.models.classes import ClassModel
from core.models.line import LineModel
from core.present.as_json import predictions_json
from core.present.spreadsheet import csv_file
from core.present.text import predictions_table, predictions_text
from core.reading.source import Source
from core.settings.kinds import ByName
from core.settings.reading import PlanSettings, ReadSettings
from core.storage import model_file, writing

_LAYOUT = (
    *("encoding", "sheet", "separator", "multiline_cells", "header_row"),
    *("transpose", "skip_lines", "keep_lines"),
)
"""The settings that describe one file, and so do not carry over from training."""


def predict(
    saved: Source, new: Source, settings: dict[str, Any], out: Path | None, as_json: bool
) -> tuple[str, tuple[Finding, ...]]:
    """The text for standard output, and the findings."""
    model = _model(saved, settings)
    layout = {name: value for name, value in settings.items() if name in _LAYOUT}
    answers = model.predict(model.read(new, **layout))
    if out:
        writing.write(out, csv_file(predictions_table(answers)), "predictions")
    if as_json:
        return predictions_json(answers), answers.findings
    if out:
        return _wrote(answers.table.rows, out), answers.findings
    return predictions_text(answers), answers.findings


def predict_large(
    saved: Source,
    new: Path,
    settings: dict[str, Any],
    out: Path | None,
    as_json: bool,
    cluster: str | None,
) -> tuple[str, tuple[Finding, ...]]:
    """Give out the rows as they come. Then the rest of standard output, and the findings."""
    from core.cli.streaming import json_ending, stream

    model = _model(saved, settings)
    known = model.reading.part(PlanSettings).values()
    plan = PlanSettings(**{k: v for k, v in known.items() if k in settings or k not in _LAYOUT})
    with workers_for(cluster, new) as workers:
        totals = stream(model, new, plan, out, as_json, workers)
    if as_json:
        return json_ending(totals.findings), totals.findings
    return _wrote(totals.rows, out) if out else "", totals.findings


def _model(saved: Source, settings: dict[str, Any]) -> ClassModel | LineModel:
    model = model_file.from_source(saved)
    return replace(model, reading=_overridden(model.reading, settings))


def _wrote(rows: int, out: Path) -> str:
    return f"Wrote {counted(rows, 'row')} to {quoted(out, 200)}."


def _overridden(trained: ReadSettings, settings: dict[str, Any]) -> ReadSettings:
    """Settings for single columns add to those of training, and the others replace them."""
    given = ReadSettings(**settings).values()
    changes = {name: given[name] for name in settings}
    for name in settings:
        if isinstance(trained.definitions()[name].kind, ByName):
            changes[name] = getattr(trained, name) + given[name]
    return trained.changed(**changes)
