"""The two analyses in one Python call each, as the command line runs them."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from core.analysis.memo import LastResults, Memo
from core.analysis.request import Analysis, Task, open_files
from core.reading.source import Readable, open_source
from core.settings.reading import ReadSettings

if TYPE_CHECKING:
    from core.analysis.classification import Classification
    from core.analysis.regression import Regression


def regress(
    data: Readable,
    parameters: Readable | None = None,
    *,
    predict: Readable | None = None,
    **settings: Any,
) -> "Regression":
    """Fit a line to a file. The keywords are the options of `foldline regress`."""
    from core.analysis.regression import run_regression

    memo = LastResults()
    return run_regression(
        request("regression", memo, data, parameters, None, predict, settings), memo
    )


def classify(
    data: Readable,
    *,
    test: Readable | None = None,
    predict: Readable | None = None,
    **settings: Any,
) -> "Classification":
    """Tune, fit and score a classifier. The keywords are the options of `foldline classify`."""
    from core.analysis.classification import run_classification

    memo = LastResults()
    analysis = request("classification", memo, data, None, test, predict, settings)
    return run_classification(analysis, memo)


def request(
    task: Task,
    memo: Memo,
    data: Readable,
    parameters: Readable | None,
    test: Readable | None,
    predict: Readable | None,
    settings: dict[str, Any],
) -> Analysis:
    """The analysis that some files and settings ask for. Settings override a parameter file."""
    reading = ReadSettings(**{k: v for k, v in settings.items() if k in ReadSettings.definitions()})
    sources = [open_source(file) for file in (data, parameters) if file is not None]
    return replace(
        open_files(sources, reading, memo).changed(task, **settings),
        test=None if test is None else open_source(test),
        predict=None if predict is None else open_source(predict),
    )
