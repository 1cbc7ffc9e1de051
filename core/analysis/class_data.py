"""Choose a table's label and features, and turn them into arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.arrays import Ints
from core.discriminant.labels import check_classes
from core.findings import Fix, InputError, counted, quoted
from core.preparing.chosen import column_named, columns_named
from core.preparing.design import (
    Design,
    training_design,
)
from core.preparing.label_findings import codes_read_as_missing, similar_labels
from core.preparing.profile import Profile
from core.preparing.roles import Unsuitable, default_label, why_unsuitable
from core.preparing.steps import filled, medians
from core.reading.labels import Labels
from core.reading.table import Column, Table
from core.settings.classification import ClassColumns
from core.settings.reading import CellSettings
from core.stats.moments import Labelled


@dataclass(frozen=True, eq=False)
class Roles:
    label: Column
    features: list[Column]
    groups: Column | None
    unsuitable: dict[str, Unsuitable]
    """The columns left out, each with the reason."""


@dataclass(frozen=True, eq=False)
class ClassData:
    columns: ClassColumns
    design: Design
    classes: tuple[str, ...]
    labelled: Labelled

    @cached_property
    def filled(self) -> Labelled:
        """For checks that fit nothing, and so may see every row's medians."""
        data = self.labelled
        return (
            replace(data, x=filled(data.x, medians(data.x)), has_gaps=False)
            if data.has_gaps
            else data
        )

    @cached_property
    def profile(self) -> Profile:
        return Profile.of(self.design)


def class_data(analysis: Analysis, memo: Memo = afresh) -> ClassData:
    columns, cells = analysis.classification.part(ClassColumns), analysis.reading.part(CellSettings)
    return memo(_prepare, analysis.table(memo), columns, cells)


def choose_roles(table: Table, chosen: ClassColumns) -> Roles:
    groups = None if chosen.groups is None else column_named(table, chosen.groups, "groups")
    picked = None if chosen.features is None else columns_named(table, chosen.features, "features")
    excluded = {*columns_named(table, chosen.exclude, "exclude"), *([groups] if groups else [])}
    if chosen.label is not None:
        label = column_named(table, chosen.label, "label")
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
    design = training_design(
        table,
        roles.features,
        cells,
        labels=[roles.label, *([roles.groups] if roles.groups else [])],
        unsuitable=roles.unsuitable,
        leave_out=lambda column: Fix("Leave it out", {"exclude": (*chosen.exclude, column.name)}),
    )
    rows = design.rows
    labels = roles.label.labels.among(rows)
    if chosen.merge_labels:
        labels = labels.merged()
    name = quoted(roles.label.name)
    if len(rows) < table.rows:
        name += f", without the {counted(table.rows - len(rows), 'row')} with missing values,"
    if len(labels.levels) < 2 and (na := codes_read_as_missing(table, [roles.label])):
        problem = f"{quoted(roles.label.name)} has only one class. {na[0].message}"
        raise InputError(problem, na[0].remedy, *filter(None, [na[0].fix]))
    check_classes(name, list(labels.levels), labels.counts, labels.numbers)
    if not design.recipe.features:
        causes = (f.message for f in design.findings if f.code == "column_left_out")
        problem = " ".join(["There is no feature to use.", *causes])
        raise InputError(problem, "Choose at least one column that varies.")

    training = replace(design, findings=design.findings + similar_labels(labels.levels))
    has_gaps = bool(np.isnan(training.x.sum()))
    groups = roles.groups.labels.codes[rows] if roles.groups else None
    return ClassData(
        chosen.changed(
            label=roles.label.name,
            features=[column.name for column in roles.features],
            groups=roles.groups.name if roles.groups else None,
        ),
        training,
        labels.levels,
        Labelled(training.x, _compact(labels), len(labels.levels), groups, has_gaps),
    )


def _compact(labels: Labels) -> Ints:
    return labels.codes.astype(np.min_scalar_type(-len(labels.levels)))
