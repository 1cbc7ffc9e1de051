"""Run an analysis, print it, and write the files that were asked for.

Imports wait until they are needed, so that a small assignment file is answered at once.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from core.analysis.memo import Memo
from core.analysis.request import Analysis, Task
from core.batches.files import files_at, is_large
from core.findings import Finding, InputError
from core.storage import model_file, writing

Findings = tuple[Finding, ...]


@dataclass(frozen=True)
class Outputs:
    as_json: bool
    report: Path | None = None
    save: Path | None = None
    save_model: Path | None = None
    out: Path | None = None

    def check(self, *inputs: Path | None) -> None:
        """Before any work, refuse an output that would fail, or replace an input or another."""
        files: dict[writing.Kind, Path | None] = {
            "report": self.report,
            "analysis": self.save,
            "model": self.save_model,
            "predictions": self.out,
        }
        large = [table for table in inputs if table and is_large(table)]
        taken = [*inputs, *(file.path for table in large for file in files_at(table))]
        for kind, path in files.items():
            if path:
                writing.check(path, kind, taken)
                for table in large:
                    writing.check_apart(path, table)
                taken.append(path)


def answer(
    analysis: Analysis, task: Task, memo: Memo, outputs: Outputs, earlier: Findings = ()
) -> tuple[str, Findings]:
    """The text for standard output, and the findings: any from opening it, then its own."""
    run = {"data": _inspection, "regression": _regression, "classification": _classification}
    text, findings = run[task](analysis.for_task(task, memo), memo, outputs.as_json, earlier)
    if outputs.save_model:
        writing.write(
            outputs.save_model, _model(analysis.for_task(task, memo), task, memo), "model"
        )
    if outputs.report:
        from core.present.report import html_report

        report = html_report(analysis.for_task(task, memo), task, memo)
        writing.write(outputs.report, report.encode(), "report")
    if outputs.save:
        from core.storage.analysis_file import to_file

        writing.write(outputs.save, to_file(analysis, task, memo, time_limit=False), "analysis")
    return text, findings


def _inspection(
    analysis: Analysis, memo: Memo, as_json: bool, earlier: Findings
) -> tuple[str, Findings]:
    from core.analysis.inspection import inspect_table
    from core.present.as_json import table_json
    from core.present.text import table_text

    table = analysis.table(memo)
    findings = earlier + inspect_table(table, analysis.reading)
    return table_json(table, findings) if as_json else table_text(table), findings


def _regression(
    analysis: Analysis, memo: Memo, as_json: bool, earlier: Findings
) -> tuple[str, Findings]:
    from core.analysis.regression import run_regression
    from core.course.output import assignment_output
    from core.present.as_json import regression_json

    result = run_regression(analysis, memo, brief=not as_json)
    result = replace(result, findings=earlier + result.findings)
    if as_json:
        return regression_json(result), result.findings
    if result.is_assignment and not (result.predictions or result.inverse):
        return assignment_output(result), result.findings
    from core.present.text import regression_text

    return regression_text(result), result.findings


def _classification(
    analysis: Analysis, memo: Memo, as_json: bool, earlier: Findings
) -> tuple[str, Findings]:
    from core.analysis.classification import run_classification
    from core.present.as_json import classification_json
    from core.present.text import classification_text

    result = run_classification(analysis, memo)
    result = replace(result, findings=earlier + result.findings)
    return classification_json(result) if as_json else classification_text(result), result.findings


def _model(analysis: Analysis, task: Task, memo: Memo) -> bytes:
    from core.analysis.classification import run_classification
    from core.analysis.regression import run_regression

    if task == "data":
        raise InputError(
            "This analysis only reads a table, so it has no model.", "Leave out --save-model."
        )
    run = run_regression if task == "regression" else run_classification
    return model_file.to_bytes(run(analysis, memo).model)
