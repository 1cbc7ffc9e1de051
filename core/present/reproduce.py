"""The command and the Python that give an analysis's numbers again."""

import shlex
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from core.analysis.request import Analysis, Page
from core.reading.source import Source
from core.settings.base import Setting
from core.settings.classification import ClassificationSettings
from core.settings.kinds import ByName, Flag
from core.settings.lines import Lines
from core.settings.reading import ReadSettings
from core.settings.regression import LineSettings, RegressionSettings

_COMMANDS = {"data": "inspect", "regression": "regress", "classification": "classify"}
_DEFINITIONS = {
    name: definition
    for group in (ReadSettings, RegressionSettings, ClassificationSettings)
    for name, definition in group.definitions().items()
}


def command(analysis: Analysis, page: Page) -> str:
    """For a POSIX shell, run in a folder that holds the files."""
    files = [f"--{role}={file_name(file)}" for role, file in _companions(analysis, page).items()]
    data = file_name(analysis.data)
    start = ["foldline", _COMMANDS[page], f"./{data}" if data.startswith("-") else data]
    return shlex.join([*start, *options(_settings(analysis, page)), *files])


def snippet(analysis: Analysis, page: Page) -> str:
    function = "read_table" if page == "data" else _COMMANDS[page]
    keywords = _settings(analysis, page)
    keywords |= {role: file_name(file) for role, file in _companions(analysis, page).items()}
    if page == "data":
        keywords = {k: v for k, v in keywords.items() if k not in ("missing", "bad_cells")}
    arguments = [repr(file_name(analysis.data)), *(_keyword(k, v) for k, v in keywords.items())]
    shown = {
        "data": "result.frame",
        "regression": "result.fit.slopes, result.fit.intercept, result.fit.mean_rmse",
        "classification": "result.model.gamma, result.evaluation.accuracy",
    }
    call = "".join(f"    {argument},\n" for argument in arguments)
    return f"from core import {function}\n\nresult = {function}(\n{call})\nprint({shown[page]})\n"


def options(values: Mapping[str, object], joined: bool = True) -> list[str]:
    """Settings as a command's words. One that is None is given by leaving its option out."""
    given = {name: value for name, value in values.items() if value is not None}
    return [word for name in given for word in _option(_DEFINITIONS[name], given[name], joined)]


def file_name(source: Source) -> str:
    return PureWindowsPath(source.name).name or "data"


def _option(setting: Setting, value: object, joined: bool) -> list[str]:
    if isinstance(setting.kind, Flag):
        return [setting.option if value else setting.option.replace("--", "--no-", 1)]
    text = setting.kind.spell(setting.clean(value))
    return [f"{setting.option}={text}"] if joined and text else [setting.option, text]


def _keyword(name: str, value: Any) -> str:
    kind = _DEFINITIONS[name].kind if name in _DEFINITIONS else None
    if isinstance(kind, Lines):
        value = kind.spell(value)
    return f"{name}={dict(value) if isinstance(kind, ByName) else value!r}"


def _settings(analysis: Analysis, page: Page) -> dict[str, Any]:
    """Those that differ from the defaults; all, for an assignment, whose defaults differ."""
    always = LineSettings.definitions().keys() | {"histograms"}
    return {
        name: value
        for name, value in (analysis.reading.values() | analysis.settings(page).values()).items()
        if value != _DEFINITIONS[name].default
        or (page == "regression" and analysis.parameters is not None and name in always)
    }


def _companions(analysis: Analysis, page: Page) -> dict[str, Source]:
    files = {
        "test": analysis.test if page == "classification" else None,
        "predict": analysis.predict if page != "data" else None,
    }
    return {role: file for role, file in files.items() if file is not None}
