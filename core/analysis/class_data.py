"""Choose a table's label and features, and turn them into arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.design import (
    Design,
    columns_named,
    design,
    feature_of,
    left_out,
    numbers_read_as_text,
)
from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.analysis.rows import complete_rows, numbers_and_others, require_rows
from core.arrays import Ints
from core.discriminant.labels import check_classes
from core.discriminant.statistics import Labelled
from core.findings import Finding, Fix, InputError, counted, named, quoted
from core.reading.labels import Labels, likeness
from core.reading.roles import default_label, why_unsuitable
from core.reading.table import Column, Table
from core.settings.classification import ClassColumns
from core.settings.reading import CellSettings


@dataclass(frozen=True, eq=False)
class Roles:
    label: Column
    features: list[Column]
    groups: Column | None
    unsuitable: dict[str, str]
    """The columns left out, each with the reason."""


@dataclass(frozen=True, eq=False)
class ClassData:
    columns: ClassColumns
    design: Design
    classes: tuple[str, ...]
    labelled: Labelled


def class_data(analysis: Analysis, memo: Memo = afresh) -> ClassData:
    columns, cells = analysis.classification.part(ClassColumns), analysis.reading.part(CellSettings)
    return memo(_prepare, analysis.table(memo), columns, cells)


def choose_roles(table: Table, chosen: ClassColumns) -> Roles:
    groups = None if chosen.groups is None else table.column(chosen.groups)
    picked = None if chosen.features is None else columns_named(table, chosen.features)
    excluded = {*columns_named(table, chosen.exclude), *([groups] if groups else [])}
    if chosen.label is not None:
        label = table.column(chosen.label)
    elif guess := default_label(table, {*excluded, *(picked or ())}) or default_label(
        table, excluded
    ):
        label = guess
    else:
        raise InputError(
            f"{table.title} has no column that looks like classes: none has just a few values.",
            "Choose the class column, or fit a line instead.",
        )
    if label is groups or label in (picked or ()):
        raise InputError(
            f"{quoted(label.name)} is the class column, so it cannot also be a feature or the "
            "group column.",
            "Give each column one role.",
        )
    spoken_for = {label, *excluded, *(picked or ())}
    reasons = {c: why_unsuitable(table, c) for c in table.columns if c not in spoken_for}
    if picked is None:
        picked = [column for column, reason in reasons.items() if reason is None]
    unsuitable = {column.name: reason for column, reason in reasons.items() if reason}
    return Roles(label, [column for column in picked if column not in excluded], groups, unsuitable)


def _prepare(table: Table, chosen: ClassColumns, cells: CellSettings) -> ClassData:
    roles = choose_roles(table, chosen)
    numbers, others = numbers_and_others(roles.features)
    others += [roles.label, *([roles.groups] if roles.groups else [])]
    complete, findings = complete_rows(table, numbers, others, cells)
    rows = np.flatnonzero(complete)
    require_rows(table, len(rows), findings)

    labels = roles.label.labels.among(rows)
    if chosen.merge_labels:
        labels = labels.merged()
    name = quoted(roles.label.name)
    if findings:
        name += f", without the {counted(table.rows - len(rows), 'row')} with missing values,"
    check_classes(name, list(labels.levels), labels.counts, labels.numbers)

    features = {column.name: feature_of(column, rows) for column in roles.features}
    reasons = roles.unsuitable | {name: "constant" for name, f in features.items() if f is None}
    if not any(features.values()):
        raise InputError(
            " ".join(["There is no feature to use.", *(f.message for f in left_out(reasons))]),
            "Choose at least one column that varies.",
        )
    findings = table.findings + findings + left_out(reasons) + similar_labels(labels.levels)
    doubtful = [*roles.features, *map(table.column, roles.unsuitable)]
    findings += numbers_read_as_text(doubtful)
    training = design(table, tuple(filter(None, features.values())), rows, findings)
    groups = roles.groups.labels.codes[rows] if roles.groups else None
    return ClassData(
        chosen.changed(
            label=roles.label.name,
            features=tuple(features),
            groups=roles.groups.name if roles.groups else None,
        ),
        training,
        labels.levels,
        Labelled(training.x, _compact(labels), len(labels.levels), groups),
    )


def _compact(labels: Labels) -> Ints:
    return labels.codes.astype(np.min_scalar_type(-len(labels.levels)))


def similar_labels(levels: Sequence[str]) -> tuple[Finding, ...]:
    spellings: dict[str, list[str]] = {}
    for level in levels:
        spellings.setdefault(likeness(level), []).append(level)
    return tuple(
        Finding(
            "similar_labels",
            f"The labels {named(alike)} are nearly the same, and are kept as separate classes.",
            "If they mean the same, merge them.",
            Fix("Merge them", {"merge_labels": True}),
            serious=True,
        )
        for alike in spellings.values()
        if len(alike) > 1
    )
