"""Inspect or analyse a table in batches, print the result, and write the files asked for."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from core.analysis.classification import Classification
from core.analysis.inspection import inspect_table
from core.analysis.regression import Regression
from core.analysis.request import Analysis, Task
from core.batches import request
from core.batches.dataset import needs_memory, open_dataset
from core.batches.sample import take_samples
from core.cli.results import Findings, Outputs
from core.findings import counted
from core.present import as_json, html, plan_words, reproduce, text
from core.reading.source import Source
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
        scored, new = (Source(path.name, b"") if path else None for path in (test, predict))
        page = _report(result, replace(analysis, test=scored, predict=new), task)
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


def _report(result: Classification | Regression, analysis: Analysis, task: Task) -> str:
    from plotly.offline import get_plotlyjs

    from core.present import report

    if isinstance(result, Regression):
        content, table = report._regression(result), result.line.data.design.table
    else:
        content, table = report._classification(result), result.data.design.table
    return html.render(
        "report.html",
        file=analysis.data.name,
        report=content,
        tables={title: frame for title, frame in content.tables.items() if len(frame)},
        most_rows=report.MOST_ROWS,
        cell=text.cell,
        how_read=f"{plan_words.how_read(table)} {plan_words.lines_left_out(table.plan)}".strip(),
        command=reproduce.command(analysis, task),
        snippet=reproduce.snippet(analysis, task),
        plotly=Markup(get_plotlyjs()),
    )
