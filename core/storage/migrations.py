"""Bring what version 1 stored up to the present format, with the results that it gave."""

from typing import Any

from core.analysis.memo import Memo
from core.analysis.request import Analysis
from core.findings import InputError

ACTED_ON_IN_1_0_0: dict[str, dict[str, object]] = {
    "reading": {
        "encoding": None,
        "multiline_cells": None,
        "transpose": False,
        "skip_lines": [],
        "keep_lines": [],
        "censored": None,
        "match_case": True,
        "column_kinds": [],
        "column_decimals": [],
        "column_units": [],
    },
    "regression": {"inverse": [], "robust_predictions": False},
    "classification": {
        "preset": "linear",
        "transform": "none",
        "keep": None,
        "repeats": 1,
        "positive": None,
        "score_known_groups": True,
    },
}
"""Each setting added since, with the value that does what 1.0.0 did. It need not be the default."""

MISSING_IN_1_0_0 = [
    *("NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
]
"""Its default, which it stored as if the user had set it."""


def manifest_from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    sections = {name: added | fields[name] for name, added in ACTED_ON_IN_1_0_0.items()}
    if sections["reading"]["missing_values"] == MISSING_IN_1_0_0:
        sections["reading"]["missing_values"] = None
    if sections["classification"]["groups"] is None:
        sections["classification"]["groups"] = "none"
    if (names := fields["parameters"]) is not None:  # it kept their names alone
        fields = fields | {"parameters": {name: sections["regression"][name] for name in names}}
    return fields | sections | {"foldline": "1.0.0", "tab": None, "plans": {}, "headline": {}}


def with_kinds_of_version_1(analysis: Analysis, memo: Memo) -> Analysis:
    """1.0.0 read a Parquet file's text as numbers where every cell is one."""
    try:
        table = analysis.table(memo)
    except InputError:
        return analysis  # it opens all the same, so that the reading can be mended
    texts = [c for c in table.columns if c.kind == "text" and table.plan.format == "Parquet"]
    kinds = {column.name: "number" for column in texts if column.labels.numbers is not None}
    return analysis.changed("data", column_kinds=kinds)
