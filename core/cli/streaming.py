"""Print or write a model's answers as each batch of new rows is read."""

import json
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from core.batches.predicting import Totals, predict_in_batches
from core.batches.workers import Workers
from core.cli import terminal
from core.findings import Finding
from core.models.classes import ClassModel, ClassPredictions
from core.models.line import LineModel, LinePredictions
from core.present.as_json import finding_objects, predictions_json
from core.present.data_tables import side_by_side
from core.present.spreadsheet import csv_file, csv_rows
from core.present.text import predictions_table
from core.settings.reading import PlanSettings
from core.storage import writing


class _Rendered(NamedTuple):
    """Some rows as CSV and as JSON, each with what must stand before the first row."""

    csv_opening: bytes = b""
    csv_rows: bytes = b""
    json_opening: str = ""
    json_rows: str = ""


def stream(
    model: ClassModel | LineModel,
    new: Path,
    settings: PlanSettings,
    out: Path | None,
    as_json: bool,
    workers: Workers,
) -> Totals:
    """CSV goes to `out`. Standard output gets JSON if it is asked for, or CSV with no `out`."""
    render, totals = partial(_render, as_csv=bool(out) or not as_json, as_json=as_json), Totals()
    with writing.writer(out, "predictions") if out else nullcontext() as write:
        for piece in predict_in_batches(model, new, settings, render, workers):
            part, is_first = piece.content, not totals.rows
            lines = part.csv_opening + part.csv_rows if is_first else part.csv_rows
            if write:
                write(lines)
            if as_json:
                terminal.say((part.json_opening if is_first else ",") + part.json_rows)
            elif not write:
                terminal.say(lines.decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n"))
            totals.add(piece)
    return totals


def json_ending(findings: tuple[Finding, ...]) -> str:
    return f'], "findings": {json.dumps(finding_objects(findings))}}}'


def _render(
    answers: ClassPredictions | LinePredictions, file: str | None, as_csv: bool, as_json: bool
) -> _Rendered:
    rendered = _Rendered()
    if as_csv:
        frame = predictions_table(answers)
        if file:
            place, names = list(frame).index("Line"), pd.DataFrame({"File": file}, frame.index)
            frame = side_by_side(frame.iloc[:, :place], names, frame.iloc[:, place:])
        rendered = _Rendered(csv_file(frame.iloc[:0]), csv_rows(frame))
    if as_json:
        content: dict[str, Any] = json.loads(predictions_json(answers))
        rows = [{"file": file} | row if file else row for row in content.pop("predictions")]
        del content["findings"]
        opening = json.dumps(content | {"predictions": []}).removesuffix("]}")
        rendered = rendered._replace(json_opening=opening, json_rows=json.dumps(rows)[1:-1])
    return rendered
