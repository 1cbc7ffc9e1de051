"""The analysis in batches that a command or a Python call asks for.

Imports wait until they are needed, since every command asks `in_batches`.
"""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from core.analysis.request import Analysis, Task
from core.batches.files import files_at, is_large
from core.findings import InputError
from core.reading.source import Readable, Source, open_source

if TYPE_CHECKING:
    from core.analysis.classification import Classification
    from core.analysis.regression import Regression
    from core.batches.workers import Workers

Result = TypeVar("Result", "Classification", "Regression")


def in_batches(cluster: str | None, *tables: object) -> bool:
    return cluster is not None or any(map(is_large, tables))


def workers_for(cluster: str | None, *tables: Path | None) -> AbstractContextManager[Workers]:
    from core.batches.cluster import cluster_workers
    from core.batches.workers import local_workers

    if cluster is None:
        return local_workers()
    return cluster_workers(cluster, [f.path for table in tables if table for f in files_at(table)])


def require_small(predict: Readable | None) -> None:
    """The answers for a file to predict are part of the result and so are held in memory."""
    if is_large(predict):
        raise InputError(
            "--predict needs every new row in memory at once, and there are too many.",
            "Save the model with --save-model, and apply it with foldline predict, which has no "
            "size limit.",
        )


def asked(task: Task, data: Readable, settings: dict[str, Any]) -> Analysis:
    """The checked settings, with the table's name and none of its bytes."""
    return Analysis(Source(_path(data).name, b"")).changed(task, **settings)


def classify(
    data: Readable,
    test: Readable | None,
    predict: Readable | None,
    settings: dict[str, Any],
    cluster: str | None,
) -> Classification:
    from core.batches.classification import classify_in_batches

    analysis, new = asked("classification", data, settings), _new_rows(predict)
    paths = _path(data), None if test is None else _path(test)
    with workers_for(cluster, *paths) as workers:
        result = classify_in_batches(*paths, analysis.reading, analysis.classification, workers)
    return _with_predictions(result, new)


def regress(
    data: Readable,
    parameters: Readable | None,
    predict: Readable | None,
    settings: dict[str, Any],
    cluster: str | None,
) -> Regression:
    from core.batches.regression import regress_in_batches

    if parameters is not None:
        raise InputError(
            "A parameter file asks for the assignment's folds, which need every row in memory.",
            "Leave it out, and give its settings as options.",
        )
    analysis, new = asked("regression", data, settings), _new_rows(predict)
    with workers_for(cluster, path := _path(data)) as workers:
        result = regress_in_batches(path, analysis.reading, analysis.regression, workers)
    return _with_predictions(result, new)


def _new_rows(predict: Readable | None) -> Source | None:
    require_small(predict)
    return None if predict is None else open_source(predict)


def _with_predictions(result: Result, new: Source | None) -> Result:
    if new is None:
        return result
    answers = result.model.predict(result.model.read(new))
    return replace(result, predictions=answers, findings=result.findings + answers.findings)


def _path(table: Readable) -> Path:
    if not isinstance(table, str | PathLike):
        raise InputError(
            f"A table that is read in batches must be a path, not {type(table).__name__}.",
            "Write it to a CSV or Parquet file.",
        )
    return Path(table)
