"""The two passes of a classification: one merges moments, and the other tallies predictions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial, reduce
from operator import add

import numpy as np

from core.arrays import Floats, Ints
from core.batches.class_rows import ClassReader
from core.batches.dataset import Batch
from core.batches.gaps import Gaps
from core.batches.sample import Deal
from core.discriminant.classifier import Classifier
from core.discriminant.predictions import Joined, Predictions
from core.discriminant.training import Training
from core.preparing.steps import Steps
from core.settings.classification import DiscriminantSettings
from core.stats.folds import members
from core.stats.metrics import confusion_matrix
from core.stats.moments import Labelled, Moments, summarise


class MergedTraining(Training):
    """Its moments are those of a whole table, and its rows only a sample."""

    def _scatter_from_rows(self, k: int, basis: Floats) -> Floats:
        assert self.by_class is not None
        return basis.T @ self.by_class(k).full_scatter() @ basis


@dataclass(frozen=True, eq=False)
class PartMoments:
    """The moments of each part of a `Deal` that has rows."""

    pooled: dict[int, Moments] = field(default_factory=dict)
    by_class: dict[tuple[int, int], Moments] = field(default_factory=dict)
    """By part and class. Only curved boundaries need them."""

    @classmethod
    def of(cls, data: Labelled, parts: Ints, curved: bool) -> "PartMoments":
        found = cls()
        for part in np.unique(parts).tolist():
            rows = np.flatnonzero(parts == part)
            found.pooled[part] = summarise(data, rows)
            for k, own in enumerate(members(data.classes[rows], data.class_count) * curved):
                if len(own):
                    found.by_class[part, k] = Moments.of(data.x[rows[own]])
        return found

    def __add__(self, other: "PartMoments") -> "PartMoments":
        pooled, by_class = self.pooled | other.pooled, self.by_class | other.by_class
        for part in self.pooled.keys() & other.pooled.keys():
            pooled[part] = self.pooled[part] + other.pooled[part]
        for key in self.by_class.keys() & other.by_class.keys():
            by_class[key] = self.by_class[key] + other.by_class[key]
        return PartMoments(pooled, by_class)

    def training(
        self, sample: Labelled, settings: DiscriminantSettings, steps: Steps, without: int | None
    ) -> Training:
        """Of all parts but one, or of all. The sample has been through the steps."""
        parts = sorted(self.pooled.keys() - {without})
        moments = reduce(add, (self.pooled[part] for part in parts))
        rows: Ints = np.arange(len(sample.classes))
        by_class = partial(self._of_class, parts)
        return MergedTraining(sample, [rows], moments, settings, steps, by_class)

    def _of_class(self, parts: list[int], k: int) -> Moments:
        return reduce(add, (self.by_class[p, k] for p in parts if (p, k) in self.by_class))


@dataclass(frozen=True, eq=False)
class Summary:
    """What the first pass gives."""

    tuned: PartMoments = field(default_factory=PartMoments)
    plain: PartMoments = field(default_factory=PartMoments)
    """Of the columns as plain LDA takes them: filled, and no more."""
    gaps: Gaps = field(default_factory=Gaps)

    def __add__(self, later: "Summary") -> "Summary":
        return Summary(self.tuned + later.tuned, self.plain + later.plain, self.gaps + later.gaps)


def summarise_batch(
    batch: Batch, reader: ClassReader, deal: Deal, steps: Steps, curved: bool
) -> Summary:
    total, count = Summary(), len(reader.classes)
    for design, classes in reader.read(batch):
        parts = deal.parts(batch.places(design.lines))
        filled = Steps(steps.fill).apply(design.x)
        x = Steps(None, steps.logs, steps.kept).apply(filled)
        tuned = plain = PartMoments.of(Labelled(x, classes, count), parts, curved)
        if x is not filled:
            plain = PartMoments.of(Labelled(filled, classes, count), parts, curved=False)
        total += Summary(tuned, plain, Gaps.of(design))
    return total


@dataclass(frozen=True, eq=False)
class FoldRules:
    """The classifier that predicts each fold. A test file is a single fold."""

    steps: Steps
    classifiers: list[Classifier]

    def predict(self, x: Floats, folds: Ints) -> Predictions:
        x, own = self.steps.apply(x), members(folds, len(self.classifiers))
        pairs = zip(self.classifiers, own, strict=True)
        return Joined([(rows, rule.predict(x, rows)) for rule, rows in pairs])

    def confusion(self, x: Floats, actual: Ints, parts: Ints, classes: int) -> Ints:
        """Without the rows that were tuned on, whose part follows the last fold."""
        x, tally = self.steps.apply(x), np.zeros((classes, classes), np.intp)
        for fold, rule in enumerate(self.classifiers):
            rows = np.flatnonzero(parts == fold)
            tally += confusion_matrix(actual[rows], rule.decide(rule.scores(x, rows)), classes)
        return tally


@dataclass(frozen=True, eq=False)
class Tally:
    """What the second pass gives."""

    confusions: Ints  # (rules, K, K)
    gaps: Gaps

    def __add__(self, later: "Tally") -> "Tally":
        return Tally(self.confusions + later.confusions, self.gaps + later.gaps)


def tally_batch(
    batch: Batch, reader: ClassReader, deal: Deal | None, rules: Iterable[FoldRules]
) -> list[Tally]:
    """With no deal, the batch is of a test file."""
    tallies = []
    for design, actual in reader.read(batch):
        parts = deal.parts(batch.places(design.lines)) if deal else np.zeros_like(actual)
        found = [rule.confusion(design.x, actual, parts, len(reader.classes)) for rule in rules]
        tallies.append(Tally(np.array(found), Gaps.of(design)))
    return tallies
