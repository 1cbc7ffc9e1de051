"""Which class is this? The analysis of a table, stage by stage."""

from dataclasses import dataclass

import numpy as np

from core.analysis import pitfalls
from core.analysis.class_data import ClassData, class_data
from core.analysis.design import Design
from core.analysis.evaluation import Evaluation, Truth, training_truth, truth_in
from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.arrays import Floats
from core.discriminant import tuning
from core.discriminant.model import Model
from core.discriminant.novelty import unlike_any_class
from core.discriminant.path import Path
from core.discriminant.statistics import Partition
from core.findings import Finding, on_lines
from core.reading.table import Table
from core.settings.classification import ClassificationSettings, DiscriminantSettings
from core.settings.reading import CellSettings


@dataclass(frozen=True, eq=False)
class ClassPredictions:
    """A place for every row of the file, with None and NaN where there is no prediction."""

    design: Design
    classes: list[str | None]
    probabilities: Floats
    findings: tuple[Finding, ...]

    def probabilities_of(self, classes: int) -> Floats:
        """With a probability of 0 for each further class, which only a test file has."""
        return np.pad(self.probabilities, [(0, 0), (0, classes - self.probabilities.shape[1])])


@dataclass(frozen=True, eq=False)
class Classification:
    settings: ClassificationSettings
    """With the columns and the number of folds spelled out."""
    data: ClassData
    model: Model
    path: Path | None
    evaluation: Evaluation
    plain_accuracy: float
    """Of plain LDA, on the same rows."""
    baseline: float
    """The accuracy of always guessing the largest class."""
    predictions: ClassPredictions | None
    findings: tuple[Finding, ...]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.data.classes

    @property
    def rows_used(self) -> int:
        return len(self.data.design.rows)


def run_classification(analysis: Analysis, memo: Memo = afresh) -> Classification:
    data, partition, settings = _foundations(analysis, memo)
    if analysis.test is None:
        truth = memo(training_truth, data)
    else:
        test = analysis.test_table(memo)
        truth = memo(truth_in, test, data, analysis.reading.part(CellSettings))
    fit = memo(tuning.fit if settings.searches else _pinned, partition, settings)
    evaluation = memo(_evaluate, partition, fit.model, truth)
    plain = DiscriminantSettings(gamma=1, priors=settings.priors, threshold=settings.threshold)
    largest = fit.model.training.statistics.counts.argmax()
    baseline = float(np.mean(truth.actual == largest))

    findings = memo(_pitfalls, data, truth)
    findings += pitfalls.no_better_than_guessing(evaluation, baseline)
    findings += pitfalls.tiny_classes(data, fit.model, len(partition.folds))
    findings += data.design.findings + truth.findings
    predictions = None
    if analysis.predict is not None:
        new = analysis.predict_table(memo)
        predictions = memo(_predict, data, fit.model, new, analysis.reading.bad_cells)
        findings += predictions.findings
    return Classification(
        analysis.classification.changed(**data.columns.values(), folds=len(partition.folds)),
        data,
        fit.model,
        fit.path,
        evaluation,
        memo(_plain_accuracy, partition, plain, truth),
        baseline,
        predictions,
        findings,
    )


def unpinned_search(analysis: Analysis, memo: Memo = afresh) -> tuning.Fit:
    """The search that a pinned γ skips. With a memo, it is the one made before the pin."""
    _, partition, settings = _foundations(analysis, memo)
    return memo(tuning.fit, partition, settings.changed(gamma=None))


def _foundations(
    analysis: Analysis, memo: Memo
) -> tuple[ClassData, Partition, DiscriminantSettings]:
    data, settings = class_data(analysis, memo), analysis.classification.part(DiscriminantSettings)
    return data, memo(tuning.split, data.labelled, settings.folds, settings.seed), settings


def _pinned(partition: Partition, settings: DiscriminantSettings) -> tuning.Fit:
    """`fit` as a stage of its own, so that a memo never forgets a search for a pin."""
    return tuning.fit(partition, settings)


def _evaluate(partition: Partition, model: Model, truth: Truth) -> Evaluation:
    if truth.in_test_file:
        return Evaluation("test", truth, model.predict(truth.design.x))
    settings = model.training.settings
    predicted = tuning.held_out_predictions(partition, settings)
    return Evaluation("nested" if settings.searches else "folds", truth, predicted)


def _plain_accuracy(partition: Partition, settings: DiscriminantSettings, truth: Truth) -> float:
    return _evaluate(partition, tuning.fit(partition, settings).model, truth).accuracy


def _pitfalls(data: ClassData, truth: Truth) -> tuple[Finding, ...]:
    findings = pitfalls.giveaways(data) + pitfalls.repeated_rows(data, truth)
    return findings + (() if truth.in_test_file else pitfalls.ungrouped_replicates(data))


def _predict(data: ClassData, model: Model, table: Table, bad_cells: str) -> ClassPredictions:
    new = data.design.matched(table, CellSettings(bad_cells=bad_cells))
    predicted = model.predict(new.x)
    codes, probabilities = np.full(table.rows, -1), np.full((table.rows, len(data.classes)), np.nan)
    codes[new.rows], probabilities[new.rows] = predicted.classes, predicted.probabilities
    findings = new.findings
    if (strange := unlike_any_class(model, new.x)).any():
        message = f"Unlike every class: {on_lines(new.lines[strange])} of {table.title}."
        remedy = "Check the values and their units. Even a confident prediction means little there."
        findings += (Finding("unlike_any_class", message, remedy, serious=True),)
    classes = np.array([*data.classes, None], dtype=object)[codes].tolist()
    return ClassPredictions(new, classes, probabilities, findings)
