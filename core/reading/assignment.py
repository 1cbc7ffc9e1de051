"""The assignment's two blocks, parameters and data samples, as two files or as one."""

import math
import re
from array import array
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from core import limits
from core.arrays import LARGEST
from core.findings import Finding, InputError, quoted
from core.reading.source import Source, empty, lines_of
from core.reading.table import Column, Layout, Table
from core.settings.regression import ASSIGNMENT_DEFAULTS, PARAMETER_KEYS, RegressionSettings

_RULE = r"[-_=]{3,}"
_PARAMETERS = r"trai?ning\s+and\s+validation\s+parameters"
_SAMPLES = r"data\s+samples"
_OPENING = re.compile(
    rf"\s*(?:(?:{_RULE}\s+)?(?:{_PARAMETERS}|{_SAMPLES}\s+{_RULE})"
    rf"|{_SAMPLES}\s+[-\d.]+[ \t]+[-\d.]+[ \t]*[\r\n]"
    rf"|(?:{_RULE}\s+)?(?:trn_params\.)?(?:{'|'.join(PARAMETER_KEYS)})\s*:)",
    re.IGNORECASE,
)
_DECORATION = re.compile(rf"|{_RULE}|({_PARAMETERS})|({_SAMPLES})", re.IGNORECASE)
_PARAMETER = re.compile(r"(?:trn_params\.)?([^:]*?)\s*:\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Assignment:
    source: Source
    parameters: dict[str, object]
    samples: "array[float]"  # line, x, y, line, x, y …

    def table(self) -> Table:
        if not self.samples and self.parameters:
            raise InputError(
                f"{self.source.title} holds the assignment's parameters, but no data samples.",
                "Give the data file as well.",
            )
        if not self.samples:
            raise empty(self.source)
        lines, x, y = np.array(self.samples).reshape(-1, 3).T.copy()
        none = np.zeros(len(lines), dtype=bool)
        columns = Column("x", "number", x, none), Column("y", "number", y, none)
        layout, lines = Layout("assignment"), lines.astype(np.intp)
        return Table(self.source.name, columns, lines, layout, parameters=self.parameters)


def is_assignment(text: bytes) -> bool:
    return bool(_OPENING.match(text[:2000].decode(errors="ignore")))


def read_assignment(source: Source, text: bytes) -> Assignment:
    limits.check_table(source.title, text.count(b"\n"), 2)
    result, in_samples = Assignment(source, {}, array("d")), False
    for number, line in enumerate(lines_of(text), start=1):
        if in_samples and (pair := _two_numbers(line)):
            result.samples.extend((number, *pair))
        elif heading := _DECORATION.fullmatch(line.strip()):
            in_samples = bool(heading[2]) if heading.lastindex else in_samples
        elif not in_samples and (parameter := _PARAMETER.fullmatch(line.strip())):
            _take(result.parameters, parameter[1], parameter[2], f"{source.title}, line {number}")
        else:
            expected = "two numbers, x and y" if in_samples else "a parameter such as num_folds: 3"
            raise InputError(
                f"{source.title}, line {number}: {quoted(line)} is not {expected}.",
                "Correct or remove that line.",
            )
    return result


def missing_keys(given: Collection[str], settings: RegressionSettings) -> tuple[Finding, ...]:
    defaults = [
        f"{key}: {RegressionSettings.definitions()[name].kind.spell(value)}"
        for key, name in PARAMETER_KEYS.items()
        if name not in given
        and (value := getattr(settings, name)) == getattr(ASSIGNMENT_DEFAULTS, name)
    ]
    message = f"The files do not give every parameter. The defaults are {', '.join(defaults)}."
    remedy = "Add any that should differ to the parameter file."
    return (Finding("default_parameters", message, remedy),) if defaults else ()


def _two_numbers(line: str) -> tuple[float, float] | None:
    try:
        x, y = map(float, _plain(line).split())
    except ValueError:
        return None
    return (x, y) if math.hypot(x, y) <= LARGEST and "_" not in line else None


def _plain(text: str) -> str:
    return text.replace(",", ".").replace("−", "-")


def _take(parameters: dict[str, object], key: str, text: str, place: str) -> None:
    if (name := PARAMETER_KEYS.get(key.lower())) is None:
        raise InputError(
            f"{place}: {quoted(key)} is not a parameter.",
            f"The parameters are {', '.join(PARAMETER_KEYS)}.",
        )
    definition = RegressionSettings.definitions()[name]
    try:
        value = definition.clean(_plain(text))
    except InputError:
        raise InputError(
            f"{place}: {key} must be {definition.kind.expects}, not {quoted(text)}."
        ) from None
    if parameters.setdefault(name, value) != value:
        raise InputError(
            f"{place}: {key} is given twice, as {parameters[name]} and as {value}.",
            "Remove one of the two.",
        )
