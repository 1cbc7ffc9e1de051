"""Inspect or analyse a table in batches, print the result, and write the files asked for."""

import json
import shlex
from pathlib import Path
from typing import Any

from core.analysis.classification import Classification
from core.analysis.inspection import inspect_table
from core.analysis.regression import Regression
from core.analysis.request import Analysis, Task
from core.batches import request
from core.batches.dataset import needs_memory, open_dataset
from core.batches.sample import take_samples
from core.cli.results import Findings, Outputs
from core.findings import counted
from core.present import as_json, reproduce, text
from core.settings.reading import PlanSettings
from core.storage import model_file, writing


def answer(
    task: Task,
    outputs: Outputs,
    settings: dict[str, Any],
    cluster: str | None,
    data: Path,
    parameters: Path | None,
    test: Path | None,
    predict: Path | None,
) -> tuple[str, Findings]:
    """The text for standard output, and the findings."""
    if outputs.save:
        raise needs_memory("save", "a table that is read in batches")
    analysis = request.asked(task, data, settings)
    if task == "data":
        return _inspection(data, analysis, cluster, outputs.as_json)
    result: Classification | Regression
    if task == "regression":
        result = request.regress(data, parameters, predict, settings, cluster)
        shown = (as_json.regression_json if outputs.as_json else text.regression_text)(result)
    else:
        result = request.classify(data, test, predict, settings, cluster)
        say = as_json.classification_json if outputs.as_json else text.classification_text
        shown = say(result)
    if outputs.save_model:
        writing.write(outputs.save_model, model_file.to_bytes(result.model), "model")
    if outputs.report:
        page = _report(result, task, analysis, {"data": data, "test": test, "predict": predict})
        writing.write(outputs.report, page.encode(), "report")
    return shown, result.findings


def _inspection(
    data: Path, analysis: Analysis, cluster: str | None, wants_json: bool
) -> tuple[str, Findings]:
    settings = analysis.reading.part(PlanSettings)
    with request.workers_for(cluster, data) as workers:
        samples = take_samples(open_dataset(data, settings, workers), settings, 0, workers)
    table = samples.tuning
    findings = inspect_table(table, analysis.reading)
    if wants_json:
        content = json.loads(as_json.table_json(table, findings))
        return json.dumps(content | {"rows": samples.rows, "sample_rows": table.rows}), findings
    whole = f"{counted(samples.rows, 'row')} in all. What follows describes a sample of them."
    return f"{whole}\n{text.table_text(table)}", findings


def _report(
    result: Classification | Regression,
    task: Task,
    analysis: Analysis,
    paths: dict[str, Path | None],
) -> str:
    """Its code gives each path as typed, since the last part of a glob would find nothing."""
    from core.present.report import result_report

    typed = {role: str(path) for role, path in paths.items() if path}
    data, snippet = typed.pop("data"), reproduce.snippet(analysis, task)
    program, verb, _, *options = shlex.split(reproduce.command(analysis, task))
    files = [f"--{role}={path}" for role, path in typed.items()]
    first = f"./{data}" if data.startswith("-") else data
    command = reproduce.command_line([program, verb, first, *options, *files])
    arguments = ",\n    ".join([repr(data), *(f"{role}={path!r}" for role, path in typed.items())])
    snippet = snippet.replace(repr(reproduce.file_name(analysis.data)), arguments, 1)
    return result_report(result, command, snippet)
