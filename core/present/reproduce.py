"""The command and the Python that give an analysis's numbers again."""

import re
import shlex
from collections.abc import Iterable, Mapping
from pathlib import PureWindowsPath
from typing import Any, Literal

from core.analysis.line_data import line_data
from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis, Role, Task
from core.reading.source import Source
from core.settings.base import Setting
from core.settings.classification import ClassificationSettings
from core.settings.kinds import ByName, Flag, Priors
from core.settings.lines import Lines
from core.settings.reading import ReadSettings
from core.settings.regression import LineSettings, RegressionSettings
from core.stats.folds import fold_count

Shell = Literal["posix", "powershell"]
SHELLS: dict[Shell, str] = {"posix": "bash or zsh", "powershell": "PowerShell"}

_COMMANDS = {"data": "inspect", "regression": "regress", "classification": "classify"}
_ROLES: dict[Task, tuple[Role, ...]] = {
    "data": ("data",),
    "regression": ("data", "predict"),
    "classification": ("data", "test", "predict"),
}
_UNSAVABLE = re.compile(r'[\x00-\x1f\x7f"*:<>?|]|^[ .~]|[ .~]$')
"""What a browser would change in the name of a download."""
_POWERSHELL_BARE = re.compile(r"(--|\./)?[A-Za-z][\w./=-]*", re.ASCII)
_POWERSHELL_QUOTE = re.compile("['\u2018-\u201b]")
"""PowerShell takes curly single quotes for straight ones."""
_DEFINITIONS = {
    name: definition
    for group in (ReadSettings, RegressionSettings, ClassificationSettings)
    for name, definition in group.definitions().items()
}


def command(analysis: Analysis, task: Task, memo: Memo = afresh, shell: Shell = "posix") -> str:
    """To run in a folder that holds the files."""
    settings, names = _settings(analysis, task), file_names(analysis, task)
    if settings.get("folds", 0) is None:
        # No option means "unset", and leaving this one out would give the assignment's folds.
        settings["folds"] = fold_count(None, len(line_data(analysis, memo).y))
    data = names.pop("data")
    start = ["foldline", _COMMANDS[task], f"./{data}" if data.startswith("-") else data]
    files = [f"--{role}={name}" for role, name in names.items()]
    return command_line([*start, *options(settings), *files], shell)


def command_line(words: Iterable[str], shell: Shell = "posix") -> str:
    """Before 7.3, PowerShell drops an empty word, and the double quotes within a word."""
    return " ".join(map(shlex.quote if shell == "posix" else _powershell_quote, words))


def snippet(analysis: Analysis, task: Task) -> str:
    function = "read_table" if task == "data" else _COMMANDS[task]
    keywords, names = _settings(analysis, task), file_names(analysis, task)
    if task == "data":
        keywords = {k: v for k, v in keywords.items() if k not in ("missing", "bad_cells")}
    arguments = [
        repr(names.pop("data")),
        *(_keyword(name, value) for name, value in (*keywords.items(), *names.items())),
    ]
    shown = {
        "data": "result.frame",
        "regression": "result.fit.slopes, result.fit.intercept, result.fit.mean_rmse",
        "classification": "result.model.gamma, result.evaluation.accuracy",
    }
    call = "".join(f"    {argument},\n" for argument in arguments)
    return f"from core import {function}\n\nresult = {function}(\n{call})\nprint({shown[task]})\n"


def options(values: Mapping[str, object], joined: bool = True) -> list[str]:
    """Settings as a command's words. One that is None is given by leaving its option out."""
    given = {name: value for name, value in values.items() if value is not None}
    return [word for name in given for word in _option(_DEFINITIONS[name], given[name], joined)]


def file_names(analysis: Analysis, task: Task) -> dict[Role, str]:
    """A name for each file that the page uses, distinct even in a folder that ignores case."""
    names: dict[Role, str] = {}
    for role in _ROLES[task]:
        if source := analysis.files.get(role):
            name = file_name(source)
            while name.casefold() in map(str.casefold, names.values()):
                name = f"{role}_{name}"
            names[role] = name
    return names


def file_name(source: Source) -> str:
    return _UNSAVABLE.sub("_", PureWindowsPath(source.name).name) or "data"


def _powershell_quote(word: str) -> str:
    doubled = _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", word)
    return word if _POWERSHELL_BARE.fullmatch(word) else f"'{doubled}'"


def _option(setting: Setting, value: object, joined: bool) -> list[str]:
    if isinstance(setting.kind, Flag):
        return [setting.option if value else setting.option.replace("--", "--no-", 1)]
    text = setting.kind.spell(setting.clean(value))
    return [f"{setting.option}={text}"] if joined and text else [setting.option, text]


def _keyword(name: str, value: Any) -> str:
    kind = _DEFINITIONS[name].kind if name in _DEFINITIONS else None
    if isinstance(kind, Lines):
        value = kind.spell(value)
    named_priors = isinstance(kind, Priors) and isinstance(value[0], tuple)
    return f"{name}={dict(value) if named_priors or isinstance(kind, ByName) else value!r}"


def _settings(analysis: Analysis, task: Task) -> dict[str, Any]:
    """Those that differ from the defaults; all, for an assignment, whose defaults differ."""
    always = LineSettings.definitions().keys() | {"histograms"}
    return {
        name: value
        for name, value in (analysis.reading.values() | analysis.settings(task).values()).items()
        if value != _DEFINITIONS[name].default
        or (task == "regression" and analysis.parameters.is_assignment and name in always)
    }
