"""The assignment's two blocks, parameters and data samples, as two files or as one."""

import math
import re
from array import array
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from core import limits
from core.arrays import LARGEST
from core.findings import Finding, InputError, on_lines, quoted
from core.reading.number_formats import numbers_among
from core.reading.plan import ColumnPlan, ReadPlan
from core.reading.source import Source, empty, lines_of
from core.reading.table import Column, Table
from core.settings.kinds import Whole
from core.settings.lines import among, lines_in
from core.settings.reading import PlanSettings
from core.settings.regression import ASSIGNMENT_DEFAULTS, PARAMETER_KEYS, RegressionSettings

_RULE = r"[-_=]{3,}"
_PARAMETERS = r"trai?ning\s+and\s+validation\s+parameters"
_SAMPLES = r"data\s+samples:?"
_KEY = rf"(?:trn_params\.)?(?:{'|'.join(PARAMETER_KEYS)})"
_COMMENT = r"(?:#|//).*"
_SIGNATURE = re.compile(
    rf"^\s*(?:{_PARAMETERS}:?\s*$|{_SAMPLES}\s+(?:{_RULE}|[-\d.]+[ \t]+[-\d.]+)\s*$)"
    rf"|\A(?:\s*+(?:{_RULE}|{_COMMENT}|[\w.]+\s*:.*)\n)*\s*{_KEY}\s*:(?![\s\S]*^[^:#\n]*[,;])",
    re.IGNORECASE | re.MULTILINE,
)
"""A block's heading; or lines of keys and values with one of ours, and no table below them."""
_DECORATION = re.compile(rf"|{_RULE}|{_COMMENT}|({_PARAMETERS}):?|({_SAMPLES})", re.IGNORECASE)
_HEADING = re.compile(f"{_PARAMETERS}|{_SAMPLES}", re.IGNORECASE)
_PARAMETER = re.compile(r"(?:trn_params\.)?([^:]*?)\s*:\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Assignment:
    source: Source
    parameters: dict[str, object]
    samples: "array[float]"  # line, x, y, line, x, y …
    titles: list[int]

    def table(self, encoding: str | None, settings: PlanSettings) -> Table:
        if not self.samples and self.parameters:
            raise InputError(
                f"{self.source.title} holds the assignment's parameters, but no data samples.",
                "Give the data file as well.",
            )
        samples = np.array(self.samples).reshape(-1, 3)
        chosen = among(samples[:, 0].astype(np.intp), settings.skip_lines)
        if chosen.all():
            raise empty(self.source)
        columns = (ColumnPlan("x"), ColumnPlan("y"))
        missing = settings.missing_values or ()
        plan = ReadPlan("assignment", encoding, missing_values=missing, columns=columns)
        plan = plan.skipping("title", self.titles).skipping("chosen", samples[chosen, 0])
        lines, *values = samples[~chosen].T
        typed = tuple(
            Column(columns[place], place, np.where(gaps, np.nan, numbers), gaps)
            for place, numbers in enumerate(values)
            for gaps in [np.isin(numbers, numbers_among(missing))]
        )
        message = f"Skipped: {on_lines(lines_in(plan.lines_skipped()))}."
        skipped = Finding("lines_skipped", message, "Data and parameters go under their headings.")
        findings = (skipped,) if plan.skipped else ()
        return Table(
            self.source.name, typed, lines.astype(np.intp), plan, findings, (), self.parameters
        )


def is_assignment(text: bytes) -> bool:
    return bool(_SIGNATURE.search(re.sub(r"\r\n?", "\n", text[:1500].decode(errors="ignore"))))


def read_assignment(source: Source, text: bytes) -> Assignment:
    limits.check_table(source.title, text.count(b"\n"), 2)
    result, in_samples = Assignment(source, {}, array("d"), []), False
    heading = _HEADING.search(text[:1500].decode(errors="ignore"))
    above_heading = len(heading.string[: heading.start()].splitlines()) if heading else 0
    for number, line in enumerate(lines_of(text), start=1):
        if in_samples and (pair := _two_numbers(line)):
            result.samples.extend((number, *pair))
        elif decoration := _DECORATION.fullmatch(line.strip()):
            in_samples = bool(decoration[2]) if decoration.lastindex else in_samples
        elif number <= above_heading and not re.match(rf"\s*{_KEY}", line, re.IGNORECASE):
            result.titles.append(number)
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
        value = definition.clean(text if isinstance(definition.kind, Whole) else _plain(text))
    except InputError:
        raise InputError(
            f"{place}: {key} must be {definition.kind.expects}, not {quoted(text)}."
        ) from None
    if parameters.setdefault(name, value) != value:
        raise InputError(
            f"{place}: {key} is given twice, as {parameters[name]} and as {value}.",
            "Remove one of the two.",
        )
