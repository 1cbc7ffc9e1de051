"""The analysis that a command or a Python call asks for."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from core.analysis.memo import Memo
from core.analysis.request import Analysis, Task, open_files
from core.reading.source import Readable, open_source
from core.settings.reading import ReadSettings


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
    sources = [open_source(data)] + ([] if parameters is None else [open_source(parameters)])
    return replace(
        open_files(sources, reading, memo).changed(task, **settings),
        test=None if test is None else open_source(test),
        predict=None if predict is None else open_source(predict),
    )
