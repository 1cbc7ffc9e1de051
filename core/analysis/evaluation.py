"""Predictions for rows that played no part in fitting or in choosing γ, beside the truth."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from core.analysis.class_data import ClassData
from core.arrays import Floats, Ints
from core.discriminant.predictions import Predictions
from core.findings import Finding, Fix, InputError, counted, named, quoted
from core.preparing.design import Design, design_for
from core.preparing.label_findings import similar_labels
from core.preparing.replicates import group_codes
from core.preparing.rows import require_rows
from core.reading.labels import likeness
from core.reading.table import Table
from core.settings.classification import NO_GROUPS
from core.settings.reading import CellSettings
from core.stats import metrics


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    """The rows that a model is scored on."""

    design: Design
    classes: tuple[str, ...]
    """The model's classes, then any that only a test file has."""
    actual: Ints
    groups: Ints | None = None
    in_test_file: bool = False
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, eq=False)
class Evaluation:
    kind: Literal["test", "nested", "folds"]
    scored: EvaluationSet
    predicted: Predictions
    tally: Ints | None = None
    """The confusion matrix of a table read in batches, of which `scored` is only a sample."""

    @cached_property
    def confusion(self) -> Ints:
        if self.tally is not None:
            return self.tally
        size = len(self.scored.classes)
        return metrics.confusion_matrix(self.scored.actual, self.predicted.classes, size)

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def sample_rows(self) -> int | None:
        """How many rows have their probabilities kept, if not all do."""
        return kept if (kept := len(self.scored.actual)) < self.rows else None

    @property
    def errors(self) -> int:
        return self.rows - int(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return (self.rows - self.errors) / self.rows

    @cached_property
    def interval(self) -> tuple[float, float]:
        return self._interval()

    def _interval(self, of_class: int | None = None, inflation: float = 1) -> tuple[float, float]:
        """95%, for the share right. Rows of one group are not independent, and count less."""
        among = slice(None) if of_class is None else of_class
        count: float = int(self.confusion[among].sum())
        share = int(self.confusion.diagonal()[among].sum()) / count
        if (groups := self.scored.groups) is not None:
            actual = self.scored.actual
            rows = slice(None) if of_class is None else actual == of_class
            count = metrics.effective_rows((actual == self.predicted.classes)[rows], groups[rows])
        return metrics.wilson_interval(share, count / inflation)

    def share_of(self, k: int) -> float:
        """The accuracy of always guessing this class."""
        return int(self.confusion[k].sum()) / self.rows

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that have rows."""
        return float(self._recalls[1].mean())

    @cached_property
    def balanced_interval(self) -> tuple[float, float]:
        return self._balanced_interval(1)

    def at_least(self, balanced: bool) -> float:
        """The interval's lower end, allowing for folds that share their training rows.

        Two rows each help to predict the other, which can double the variance of a score on noise.
        """
        inflation = 1 if self.kind == "test" else 2
        if balanced:
            return self._balanced_interval(inflation)[0]
        return self._interval(None, inflation)[0]

    def _balanced_interval(self, inflation: float) -> tuple[float, float]:
        """From the recalls' own intervals, by Zou and Donner's recovery of variances."""
        present, recalls = self._recalls
        ends = np.array([self._interval(k, inflation) for k in present])
        below, above = np.linalg.norm(ends.T - recalls, axis=1) / len(recalls)
        return float(recalls.mean() - below), float(recalls.mean() + above)

    @property
    def _recalls(self) -> tuple[Ints, Floats]:
        present = np.flatnonzero(sizes := self.confusion.sum(axis=1))
        return present, self.confusion.diagonal()[present] / sizes[present]

    @cached_property
    def per_class(self) -> dict[str, metrics.OneAgainstRest]:
        return dict(zip(self.scored.classes, metrics.one_against_rest(self.confusion), strict=True))

    @cached_property
    def rocs(self) -> dict[str, metrics.Roc | None]:
        by_class = zip(self.scored.classes, self.predicted.by_class(), strict=False)
        return dict.fromkeys(self.scored.classes) | {
            name: metrics.roc(self.scored.actual == k, probability)
            for k, (name, probability) in enumerate(by_class)
        }


def training_set(data: ClassData) -> EvaluationSet:
    return EvaluationSet(data.design, data.classes, data.labelled.classes, data.labelled.groups)


def test_set(table: Table, data: ClassData, cells: CellSettings) -> EvaluationSet:
    """The rows of a test file."""
    label = table.column(str(data.columns.label))
    shifts = data.profile.check(table)
    rows = design_for(table, data.design.recipe, cells, label)
    require_rows(table, len(rows.rows), rows.findings)
    rows, groups = _of_new_subjects(rows, data)
    labels = label.labels.among(rows.rows).spelled_as(data.classes, data.columns.merge_labels)
    unseen = [level for level in labels.levels if level not in data.classes]
    strangers = {*map(likeness, labels.levels)}.isdisjoint(map(likeness, data.classes))
    if strangers or len(unseen) > len(data.classes) + 10:
        raise InputError(
            f"The classes of {table.title} ({named(labels.levels)}) are not those of the "
            f"training rows ({named(data.classes)}).",
            "Label both files alike.",
        )
    findings = shifts + rows.findings
    if unseen:
        message = (
            f"Only {table.title} has the class {named(unseen)}, so those rows count as errors."
        )
        remedy = "Check the spelling, or add training rows of that class."
        findings += (Finding("unseen_class", message, remedy, serious=True),)
        already = similar_labels(data.classes)
        findings += tuple(f for f in similar_labels([*data.classes, *unseen]) if f not in already)
    classes = (*data.classes, *unseen)
    return EvaluationSet(
        rows, classes, labels.codes_in(classes), groups, in_test_file=True, findings=findings
    )


def _of_new_subjects(test: Design, data: ClassData) -> tuple[Design, Ints | None]:
    """Without the rows whose group is also in training, and with each row's group."""
    if (known := data.groups) is None or not test.table.has(known.name):
        return test, None
    column = test.table.column(known.name)
    seen = column.labels.codes_in(known.labels.among(data.design.rows).levels)[test.rows] >= 0
    shared = (
        f"In {test.table.title}, {counted(int(seen.sum()), 'row')} of {len(seen):,} have a "
        f"{quoted(known.name)} that is also among the training rows"
    )
    if data.columns.score_known_groups:
        message = f"{shared}, so the score is better than new subjects would get."
        fix = Fix("Score only new subjects", {"score_known_groups": False})
        finding = Finding("shared_groups", message, "Leave them out.", fix, serious=True)
        return replace(test, findings=test.findings + (finding,) * bool(seen.any())), None
    remedy = "If the same codes mean other subjects there, or the rows are independent, say so."
    fixes = (
        Fix("Score them all the same", {"score_known_groups": True}),
        Fix("The rows are independent", {"groups": NO_GROUPS}),
    )
    if seen.all():
        raise InputError(f"{shared}, so no subject is unseen.", remedy, *fixes)
    if seen.any():
        finding = Finding("shared_groups", f"{shared}, and are not scored.", remedy, fixes[0], True)
        test = replace(test, rows=test.rows[~seen], findings=(*test.findings, finding))
    return test, group_codes(column, test.rows)
