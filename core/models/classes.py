"""A fitted classifier, and its answers for a table."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.discriminant.classifier import Classifier
from core.discriminant.novelty import Novelty
from core.findings import Finding, on_lines
from core.models.base import Model
from core.reading.table import Table


@dataclass(frozen=True, eq=False)
class ClassPredictions:
    """A place for every row of the table, with None and NaN where there is no prediction."""

    model: "ClassModel"
    table: Table
    classes: list[str | None]
    probabilities: Floats
    findings: tuple[Finding, ...]

    def probabilities_of(self, classes: int) -> Floats:
        """With a probability of 0 for each further class, which only a test file has."""
        return np.pad(self.probabilities, [(0, 0), (0, classes - self.probabilities.shape[1])])


@dataclass(frozen=True, eq=False)
class ClassModel(Model):
    classes: tuple[str, ...]
    classifier: Classifier
    novelty: Novelty

    @property
    def gamma(self) -> float:
        return self.classifier.gamma

    @property
    def alpha(self) -> float:
        return self.classifier.alpha

    def predict(self, table: Table) -> ClassPredictions:
        new = self.design(table)
        predicted = self.classifier.predict(x := self.recipe.steps.apply(new.x))
        codes = np.full(table.rows, -1)
        probabilities = np.full((table.rows, len(self.classes)), np.nan)
        codes[new.rows], probabilities[new.rows] = predicted.classes, predicted.probabilities
        findings = new.findings
        if (strange := self.novelty.distances(x) > self.novelty.limit).any():
            message = f"Unlike every class: {on_lines(new.lines[strange])} of {table.title}."
            remedy = (
                "Check the values and their units. Even a confident prediction means little there."
            )
            findings += (Finding("unlike_any_class", message, remedy, serious=True),)
        classes = np.array([*self.classes, None], dtype=object)[codes].tolist()
        return ClassPredictions(self, table, classes, probabilities, findings)
