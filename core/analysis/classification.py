"""Which class is this? The analysis of a table, stage by stage."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysis import pitfalls
from core.analysis.class_data import ClassData, class_data
from core.analysis.evaluation import Evaluation, EvaluationSet, test_set, training_set
from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.discriminant import tuning
from core.discriminant.classifier import Classifier
from core.discriminant.novelty import Novelty
from core.discriminant.path import TuningResults
from core.discriminant.training import Training
from core.findings import Finding
from core.models.classes import ClassModel, ClassPredictions
from core.settings.classification import ClassificationSettings, DiscriminantSettings
from core.settings.reading import CellSettings, ReadSettings
from core.stats.moments import Partition


@dataclass(frozen=True, eq=False)
class Classification:
    settings: ClassificationSettings
    """With the columns and the number of folds resolved."""
    reading: ReadSettings
    data: ClassData
    fit: tuning.Fit
    evaluation: Evaluation
    plain_accuracy: float
    """Of plain LDA, on the same rows."""
    baseline: float
    """The accuracy of always guessing the largest class."""
    findings: tuple[Finding, ...]
    predictions: ClassPredictions | None = None

    @cached_property
    def model(self) -> ClassModel:
        return _model(self.data, self.fit, self.reading)

    @property
    def classifier(self) -> Classifier:
        return self.fit.classifier

    @property
    def training(self) -> Training:
        return self.fit.training

    @property
    def path(self) -> TuningResults | None:
        return self.fit.path

    @property
    def classes(self) -> tuple[str, ...]:
        return self.data.classes

    @property
    def rows_used(self) -> int:
        return len(self.data.design.rows)


def run_classification(analysis: Analysis, memo: Memo = afresh) -> Classification:
    data, partition, settings = _prepared_inputs(analysis, memo)
    if analysis.test is None:
        scored = memo(training_set, data)
    else:
        test = analysis.test_table(memo)
        scored = memo(test_set, test, data, analysis.reading.part(CellSettings))
    path = memo(tuning.search, partition, settings) if settings.searches else None
    fit = memo(tuning.refit, partition, settings, path)
    evaluation = memo(_evaluate, partition, fit, scored)
    plain = DiscriminantSettings(gamma=1, priors=settings.priors, threshold=settings.threshold)
    baseline = float(np.mean(scored.actual == fit.training.moments.counts.argmax()))

    findings = memo(_pitfalls, data, scored)
    findings += pitfalls.no_better_than_guessing(evaluation, baseline)
    findings += pitfalls.tiny_classes(data, fit.classifier, len(partition.folds))
    findings += data.design.findings + scored.findings
    predictions = None
    if analysis.predict is not None:
        model = memo(_model, data, fit, analysis.reading)
        predictions = memo(ClassModel.predict, model, analysis.predict_table(memo))
        findings += predictions.findings
    return Classification(
        analysis.classification.changed(**data.columns.values(), folds=len(partition.folds)),
        analysis.reading,
        data,
        fit,
        evaluation,
        memo(_plain_accuracy, partition, plain, scored),
        baseline,
        findings,
        predictions,
    )


def unpinned_search(analysis: Analysis, memo: Memo = afresh) -> tuning.Fit:
    """The search that a pinned γ skips. With a memo, it is the one made before the pin."""
    _, partition, settings = _prepared_inputs(analysis, memo)
    unpinned = settings.changed(gamma=None)
    return memo(tuning.refit, partition, unpinned, memo(tuning.search, partition, unpinned))


def _prepared_inputs(
    analysis: Analysis, memo: Memo
) -> tuple[ClassData, Partition, DiscriminantSettings]:
    data, settings = class_data(analysis, memo), analysis.classification.part(DiscriminantSettings)
    return data, memo(tuning.split, data.labelled, settings.folds, settings.seed), settings


def _model(data: ClassData, fit: tuning.Fit, reading: ReadSettings) -> ClassModel:
    known = str(data.columns.label), data.design.recipe, data.profile, reading
    return ClassModel(*known, data.classes, fit.classifier.reduced(), Novelty.of(fit.training))


def _evaluate(partition: Partition, fit: tuning.Fit, scored: EvaluationSet) -> Evaluation:
    if scored.in_test_file:
        return Evaluation("test", scored, fit.classifier.predict(scored.design.x))
    settings = fit.training.settings
    predicted = tuning.held_out_predictions(partition, settings)
    return Evaluation("nested" if settings.searches else "folds", scored, predicted)


def _plain_accuracy(
    partition: Partition, settings: DiscriminantSettings, scored: EvaluationSet
) -> float:
    return _evaluate(partition, tuning.fit(partition, settings), scored).accuracy


def _pitfalls(data: ClassData, scored: EvaluationSet) -> tuple[Finding, ...]:
    findings = pitfalls.giveaways(data) + pitfalls.repeated_rows(data, scored)
    return findings + (() if scored.in_test_file else pitfalls.ungrouped_replicates(data))
