"""Choose a table's label and features, and turn them into arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.arrays import Ints
from core.discriminant.labels import check_classes
from core.findings import Finding, Fix, InputError, counted, quoted
from core.preparing.chosen import column_named, columns_named, guessed
from core.preparing.design import (
    Design,
    training_design,
)
from core.preparing.label_findings import codes_read_as_missing, similar_labels
from core.preparing.profile import Profile
from core.preparing.replicates import group_codes, replicate_column
from core.preparing.roles import (
    Unsuitable,
    default_label,
    is_identifier,
    rival_labels,
    why_unsuitable,
)
from core.preparing.steps import filled, medians
from core.reading.labels import Labels
from core.reading.table import Column, Table
from core.settings.classification import NO_GROUPS, ClassColumns
from core.settings.reading import CellSettings
from core.stats.moments import Labelled


@dataclass(frozen=True, eq=False)
class Roles:
    label: Column
    features: list[Column]
    groups: Column | None
    unsuitable: dict[str, Unsuitable]
    """The columns left out, each with the reason."""
    findings: tuple[Finding, ...]
    """What was guessed."""


@dataclass(frozen=True, eq=False)
class ClassData:
    columns: ClassColumns
    design: Design
    classes: tuple[str, ...]
    labelled: Labelled

    @property
    def groups(self) -> Column | None:
        return (
            None
            if self.labelled.groups is None
            else self.design.table.column(str(self.columns.groups))
        )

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
    return memo(prepare, analysis.table(memo), columns, cells)


def choose_roles(table: Table, chosen: ClassColumns) -> Roles:
    is_named = chosen.groups != NO_GROUPS or any(c.name == NO_GROUPS for c in table.columns)
    groups = column_named(table, chosen.groups, "groups") if chosen.groups and is_named else None
    picked = None if chosen.features is None else columns_named(table, chosen.features, "features")
    excluded = {*columns_named(table, chosen.exclude, "exclude")}
    taken = excluded | ({groups} if groups else set())
    if chosen.label is not None:
        label = column_named(table, chosen.label, "label")
    elif guess := default_label(table, {*taken, *(picked or ())}) or default_label(table, taken):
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
    findings: tuple[Finding, ...] = ()
    if chosen.label is None:
        rivals = rival_labels(table, label, {*taken, *(picked or ())})
        findings = guessed("the class column", label, rivals, serious=True)
    if chosen.groups is None and (
        groups := replicate_column([c for c in table.columns if c is not label], label)
    ):
        findings += (_groups_assumed(groups),)
    # A subject's age can tie its rows together and still be a feature.
    if groups and (is_identifier(groups) or (chosen.groups and groups not in (picked or ()))):
        excluded.add(groups)

    spoken_for = {label, *excluded, *(picked or ())}
    reasons = {c: why_unsuitable(table, c) for c in table.columns if c not in spoken_for}
    if picked is None:
        picked = [column for column, reason in reasons.items() if reason is None]
    unsuitable = {column.name: reason for column, reason in reasons.items() if reason}
    features = [column for column in picked if column not in excluded]
    return Roles(label, features, groups, unsuitable, findings)


def _groups_assumed(column: Column) -> Finding:
    ending = ", and it is not a feature" if is_identifier(column) else ""
    return Finding(
        "groups_assumed",
        f"Rows with the same {quoted(column.name)} seem to be replicates of one subject, so they "
        f"are held out together{ending}.",
        "If the rows are independent, turn that off.",
        Fix("They are independent", {"groups": NO_GROUPS}),
        serious=True,
    )


def prepare(table: Table, chosen: ClassColumns, cells: CellSettings) -> ClassData:
    roles = choose_roles(table, chosen)
    design = training_design(
        table,
        roles.features,
        cells,
        labels=[roles.label, *([roles.groups] if roles.groups and cells.missing != "fill" else [])],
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

    training = replace(
        design, findings=roles.findings + design.findings + similar_labels(labels.levels)
    )
    has_gaps = bool(np.isnan(training.x.sum()))
    groups = group_codes(roles.groups, rows) if roles.groups else None
    return ClassData(
        chosen.changed(
            label=roles.label.name,
            features=[column.name for column in roles.features],
            groups=roles.groups.name if roles.groups else NO_GROUPS,
        ),
        training,
        labels.levels,
        Labelled(training.x, _compact(labels), len(labels.levels), groups, has_gaps),
    )


def _compact(labels: Labels) -> Ints:
    return labels.codes.astype(np.min_scalar_type(-len(labels.levels)))
