"""Predictions for rows that played no part in fitting or in choosing γ, beside the truth."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from core.analysis.class_data import ClassData
from core.arrays import Ints
from core.discriminant.classifier import Predictions
from core.findings import Finding, InputError, named
from core.preparing.design import Design, design_for
from core.preparing.label_findings import similar_labels
from core.preparing.rows import require_rows
from core.reading.labels import likeness
from core.reading.table import Table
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

    @cached_property
    def confusion(self) -> Ints:
        size = len(self.scored.classes)
        return metrics.confusion_matrix(self.scored.actual, self.predicted.classes, size)

    @property
    def rows(self) -> int:
        return len(self.scored.actual)

    @property
    def errors(self) -> int:
        return self.rows - int(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return (self.rows - self.errors) / self.rows

    @property
    def interval(self) -> tuple[float, float]:
        """95%. Rows of one group are not independent evidence, so they count for less."""
        return metrics.wilson_interval(self.accuracy, self._effective_rows)

    @cached_property
    def _effective_rows(self) -> float:
        if self.scored.groups is None:
            return self.rows
        right = self.scored.actual == self.predicted.classes
        return metrics.effective_rows(right, self.scored.groups)

    @cached_property
    def per_class(self) -> dict[str, metrics.OneAgainstRest]:
        return dict(zip(self.scored.classes, metrics.one_against_rest(self.confusion), strict=True))

    @cached_property
    def rocs(self) -> dict[str, metrics.Roc | None]:
        by_class = zip(self.scored.classes, self.predicted.probabilities.T, strict=False)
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
        rows, classes, labels.codes_in(classes), in_test_file=True, findings=findings
    )
