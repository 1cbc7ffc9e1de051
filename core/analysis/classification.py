"""Which class is this? The analysis of a table, stage by stage."""

from dataclasses import dataclass, replace
from functools import cached_property

from core.analysis import leaks, pitfalls, verdicts
from core.analysis.class_data import ClassData, class_data
from core.analysis.evaluation import Evaluation, EvaluationSet, test_set, training_set
from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.discriminant import tuning
from core.discriminant.classifier import Classifier
from core.discriminant.labels import in_class_order, place_of
from core.discriminant.novelty import Novelty
from core.discriminant.path import TuningResults
from core.discriminant.shortlist import Shortlist
from core.discriminant.training import Training
from core.findings import Finding
from core.models.classes import ClassModel, ClassPredictions
from core.preparing.recipe import Recipe
from core.progress import tracked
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
    plain_balanced_accuracy: float
    baseline: float
    """The accuracy of always guessing the largest class."""
    repeats: tuple[float, ...]
    """The accuracy under each deal of the folds. The first is the evaluation's."""
    shortlist: Shortlist | None
    findings: tuple[Finding, ...]
    predictions: ClassPredictions | None = None

    @cached_property
    def model(self) -> ClassModel:
        return _model(self.data, self.fit, self.reading)

    @cached_property
    def recipe(self) -> Recipe:
        return replace(self.data.design.recipe, steps=self.training.steps)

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
    def positive(self) -> int | None:
        """Of two classes, the place of the one that is looked for: by default, the rarer."""
        if len(self.classes) != 2:
            return None
        if self.settings.positive is not None:
            return place_of(self.settings.positive, self.classes, "positive")
        first, second = self.training.moments.counts
        says_yes = self.classes[1].casefold() in ("1", "yes", "y", "true", "positive", "pos")
        return int(says_yes or self.settings.threshold is not None or second <= first)

    @property
    def rows_used(self) -> int:
        return int(self.training.moments.counts.sum())


def run_classification(analysis: Analysis, memo: Memo = afresh) -> Classification:
    data = class_data(analysis, memo)
    if analysis.test is None:
        scored = memo(training_set, data)
    else:
        test = analysis.test_table(memo)
        scored = memo(test_set, test, data, analysis.reading.part(CellSettings))
    result = classify_rows(data, scored, analysis.reading, analysis.classification, memo)
    if analysis.predict is None:
        return result
    model = memo(_model, data, result.fit, analysis.reading)
    predictions = memo(ClassModel.predict, model, analysis.predict_table(memo))
    return replace(result, findings=result.findings + predictions.findings, predictions=predictions)


def classify_rows(
    data: ClassData,
    scored: EvaluationSet,
    reading: ReadSettings,
    chosen: ClassificationSettings,
    memo: Memo = afresh,
) -> Classification:
    """The analysis of rows that are all in memory."""
    partition, settings = folds_and_settings(data, chosen, memo)
    path = memo(tuning.search, partition, settings) if settings.searches else None
    fit = memo(tuning.refit, partition, settings, path)
    evaluation = memo(_evaluate, partition, settings, fit, scored)
    findings = memo(row_pitfalls, data, scored)
    findings += judged(data, fit, evaluation, len(partition.folds))
    return Classification(
        resolved(chosen, data, len(partition.folds)),
        reading,
        data,
        fit,
        evaluation,
        *memo(_accuracies, partition, plain_lda(settings), scored),
        baseline(fit, evaluation),
        (evaluation.accuracy, *memo(_repeats, data, settings, scored, chosen.repeats)),
        None if settings.keep is None else memo(Shortlist.of, partition, fit),
        findings + data.design.findings + scored.findings,
    )


def resolved(chosen: ClassificationSettings, data: ClassData, folds: int) -> ClassificationSettings:
    return chosen.changed(**data.columns.values() | chosen.discriminant.values() | {"folds": folds})


def plain_lda(settings: DiscriminantSettings) -> DiscriminantSettings:
    return DiscriminantSettings(gamma=1, priors=settings.priors, threshold=settings.threshold)


def baseline(fit: tuning.Fit, evaluation: Evaluation) -> float:
    return evaluation.share_of(int(fit.training.moments.counts.argmax()))


def judged(
    data: ClassData, fit: tuning.Fit, evaluation: Evaluation, folds: int
) -> tuple[Finding, ...]:
    """The findings that need only counts."""
    settings = fit.training.settings
    return (
        *verdicts.rare_class_missed(evaluation, settings),
        *verdicts.no_better_than_guessing(evaluation, baseline(fit, evaluation), settings),
        *pitfalls.tiny_classes(data, fit.classifier, folds),
    )


def unpinned_search(analysis: Analysis, memo: Memo = afresh) -> tuning.Fit:
    """A fit whose search covers every γ, which a pin skips under the linear presets."""
    data = class_data(analysis, memo)
    partition, settings = folds_and_settings(data, analysis.classification, memo)
    unpinned = settings if settings.calibrates else settings.changed(gamma=None)
    return memo(tuning.refit, partition, unpinned, memo(tuning.search, partition, unpinned))


def folds_and_settings(
    data: ClassData, chosen: ClassificationSettings, memo: Memo = afresh
) -> tuple[Partition, DiscriminantSettings]:
    settings = in_class_order(chosen.discriminant, data.classes, chosen.positive)
    return memo(tuning.split, data.labelled, settings.folds, settings.seed), settings


def _model(data: ClassData, fit: tuning.Fit, reading: ReadSettings) -> ClassModel:
    steps = fit.steps if reading.missing == "fill" else fit.training.steps
    recipe = replace(data.design.recipe, steps=steps).pruned()
    known = str(data.columns.label), recipe, data.profile.of_features(recipe), reading
    return ClassModel(*known, data.classes, fit.classifier.reduced(), Novelty.of(fit.training))


def _evaluate(
    partition: Partition,
    settings: DiscriminantSettings,
    fit: tuning.Fit | None,
    scored: EvaluationSet,
) -> Evaluation:
    if fit and scored.in_test_file:
        return Evaluation("test", scored, fit.predict(scored.design.x))
    predicted = tuning.held_out_predictions(partition, settings)
    return Evaluation("nested" if settings.searches else "folds", scored, predicted)


def _accuracies(
    partition: Partition, settings: DiscriminantSettings, scored: EvaluationSet
) -> tuple[float, float]:
    """Over all rows, and with every class counted alike."""
    fit = tuning.fit(partition, settings) if scored.in_test_file else None
    evaluation = _evaluate(partition, settings, fit, scored)
    return evaluation.accuracy, evaluation.balanced_accuracy


def _repeats(
    data: ClassData, settings: DiscriminantSettings, scored: EvaluationSet, count: int
) -> list[float]:
    """The accuracy under each seed after the first."""
    others = (settings.changed(seed=(settings.seed + i) % 2**32) for i in range(1, count))
    return [
        _accuracies(tuning.split(data.labelled, other.folds, other.seed), other, scored)[0]
        for other in tracked(others, count - 1, "Repeating with other folds")
    ]


def row_pitfalls(data: ClassData, scored: EvaluationSet) -> tuple[Finding, ...]:
    return leaks.giveaways(data) + pitfalls.repeated_rows(data, scored)
