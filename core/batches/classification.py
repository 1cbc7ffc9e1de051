"""Which class is this? For a table of any size: tune on a sample, then fit and score in passes."""

import os
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import chain
from operator import add
from typing import Self

import numpy as np

from core.analysis import classification as stages
from core.analysis.class_data import ClassData, prepare
from core.analysis.classification import Classification
from core.analysis.evaluation import Evaluation, EvaluationSet, test_set, training_set
from core.batches.class_passes import FoldRules, Summary, summarise_batch, tally_batch
from core.batches.class_rows import ClassReader
from core.batches.dataset import MOST_FOLDS, Batch, Dataset, Origin, needs_memory, open_dataset
from core.batches.gaps import OF_ROWS, Gaps
from core.batches.sample import Deal, Samples, take_samples
from core.batches.workers import Workers
from core.discriminant import tuning
from core.discriminant.shortlist import Shortlist
from core.discriminant.training import Training, TrainingRows
from core.findings import Finding, Fix, InputError, counted, quoted
from core.preparing.steps import Steps
from core.reading.files import meanings_in
from core.reading.grid import Grid, joined
from core.reading.plan import ReadPlan
from core.reading.read import Rows
from core.reading.source import Source
from core.reading.table import Table
from core.settings.classification import NO_GROUPS, ClassColumns, ClassificationSettings
from core.settings.reading import CellSettings, PlanSettings, ReadSettings
from core.stats.folds import members
from core.stats.moments import Labelled


@dataclass(frozen=True, eq=False)
class MergedFit(tuning.Fit):
    """Chosen on one sample and fitted to every row. Its `rows` are the sample that is shown."""

    whole: Training

    @property
    def training(self) -> Training:
        return self.whole


@dataclass(frozen=True, eq=False)
class _Input:
    """The training table or the test table."""

    dataset: Dataset
    samples: Samples
    cells: CellSettings
    workers: Workers

    @classmethod
    def at(
        cls,
        path: str | os.PathLike[str],
        reading: ReadSettings,
        settings: ClassificationSettings,
        workers: Workers,
        main: ReadPlan | None = None,
    ) -> Self:
        planning = reading.part(PlanSettings)
        if main is not None:
            planning = meanings_in(planning)
        dataset = open_dataset(path, planning, workers, main)
        samples = take_samples(dataset, planning, settings.seed, workers, settings.label, main)
        return cls(dataset, samples, reading.part(CellSettings), workers)

    @cached_property
    def sampled(self) -> Table:
        """Both samples as one table, in the files' order."""
        samples, name = self.samples, self.dataset.name
        first, second = samples.tuning.grid, samples.shown.grid
        assert first is not None
        assert second is not None
        places = np.concatenate([samples.tuning_places, samples.shown_places])
        order = np.unique(places, return_index=True)[1]
        pairs = zip(first.columns, second.columns, strict=True)
        columns = [joined(list(pair)).take(order) for pair in pairs]
        lines = np.concatenate([first.lines, second.lines])[order]
        origin, plan = Origin(Source(name, b""), samples.plan.format), samples.plan
        table = Rows(origin, Grid(columns, lines, declared=first.declared), plan).table(plan)
        return replace(table, findings=samples.tuning.findings)

    @property
    def fits_in_memory(self) -> bool:
        samples = self.samples
        return len(samples.tuning_places) + len(samples.shown_places) == samples.rows

    @property
    def lenient(self) -> CellSettings:
        """For a sample, which does not know a row's file. The passes refuse what these let by."""
        missing = "fill" if self.cells.missing == "fill" else "drop"
        return CellSettings(missing=missing, bad_cells="skip")

    def reader(self, data: ClassData, classes: tuple[str, ...]) -> ClassReader:
        label, merge = str(data.columns.label), data.columns.merge_labels
        return ClassReader(self.samples.plan, data.design.recipe, self.cells, label, classes, merge)

    def findings(self, gaps: Gaps) -> tuple[Finding, ...]:
        return gaps.findings(self.dataset.name, self.samples.rows)

    def checked(self, data: ClassData) -> tuple[Finding, ...]:
        """A pass that only refuses bad cells and counts gaps, file by file."""
        check = partial(_gaps_in, reader=self.reader(data, data.classes))
        return self.findings(reduce(add, self.workers.map(check, self.dataset.batches, "Checking")))

    def evaluations(
        self, data: ClassData, scored: EvaluationSet, deal: Deal | None, rules: list[FoldRules]
    ) -> tuple[list[Evaluation], Gaps]:
        """Each rule's, from a pass over every row. `scored` is the sample to show."""
        score = partial(
            tally_batch, reader=self.reader(data, scored.classes), deal=deal, rules=rules
        )
        tallies = self.workers.map(score, self.dataset.batches, "Testing on held-out rows")
        tally = reduce(add, chain.from_iterable(tallies))
        rows = scored.design.rows
        folds = deal.parts(self.samples.shown_places[rows]) if deal else np.zeros_like(rows)
        return [
            Evaluation("folds" if deal else "test", scored, rule.predict(scored.design.x, folds), n)
            for rule, n in zip(rules, tally.confusions, strict=True)
        ], tally.gaps


@dataclass(frozen=True, eq=False)
class _Fitted:
    """A model and plain LDA, ready to be scored."""

    fit: tuning.Fit
    rules: list[FoldRules]
    folds: int
    shortlist: Shortlist | None
    findings: tuple[Finding, ...]
    deal: Deal | None = None
    shown: EvaluationSet | None = None


def classify_in_batches(
    data: str | os.PathLike[str],
    test: str | os.PathLike[str] | None,
    reading: ReadSettings,
    settings: ClassificationSettings,
    workers: Workers,
) -> Classification:
    """Tables that are no larger than their samples get the ordinary analysis."""
    source = _Input.at(data, reading, settings, workers)
    table = source.sampled if source.fits_in_memory else source.samples.tuning
    prepared = prepare(table, settings.part(ClassColumns), source.lenient)
    of_columns = _without_lines(prepared.design.findings)
    prepared = replace(prepared, design=replace(prepared.design, findings=of_columns))
    tested, scored = None, training_set(prepared)
    if test is not None:
        named = settings.changed(label=prepared.columns.label)
        tested = _Input.at(test, reading, named, workers, source.samples.plan)
        scored = test_set(tested.sampled, prepared, tested.lenient)
        scored = replace(scored, findings=_without_lines(scored.findings))

    inputs = [source, tested] if tested else [source]
    if all(each.fits_in_memory for each in inputs):
        gaps = tuple(finding for each in inputs for finding in each.checked(prepared))
        result = stages.classify_rows(prepared, scored, reading, settings)
        return replace(result, findings=(*result.findings, *gaps, _joined(source)))
    _require_independent_rows(prepared, settings)
    if source.fits_in_memory:
        fitted = _fit_in_memory(source, prepared, settings)
    else:
        fitted = _fit_in_batches(source, prepared, settings, by_fold=tested is None)

    of_rows = tuple(map(_of_a_sample, stages.row_pitfalls(prepared, scored)))
    (evaluation, plain), in_test = (tested or source).evaluations(
        prepared, fitted.shown or scored, fitted.deal, fitted.rules
    )
    findings = of_rows + stages.judged(prepared, fitted.fit, evaluation, fitted.folds)
    findings += of_columns + fitted.findings
    if tested:
        findings += scored.findings + tested.findings(in_test)
    return Classification(
        stages.resolved(settings, prepared, fitted.folds),
        reading,
        prepared,
        fitted.fit,
        evaluation,
        plain.accuracy,
        plain.balanced_accuracy,
        stages.baseline(fitted.fit, evaluation),
        (evaluation.accuracy,),
        fitted.shortlist,
        (*findings, _in_batches(prepared, fitted.fit, evaluation)),
    )


def _fit_in_memory(source: _Input, data: ClassData, chosen: ClassificationSettings) -> _Fitted:
    """For a small table with a large test file."""
    findings = source.checked(data)
    partition, settings = stages.folds_and_settings(data, chosen)
    fit, plain = tuning.fit(partition, settings), tuning.fit(partition, stages.plain_lda(settings))
    rules = [FoldRules(each.steps, [each.classifier]) for each in (fit, plain)]
    shortlist = None if settings.keep is None else Shortlist.of(partition, fit)
    return _Fitted(fit, rules, len(partition.folds), shortlist, findings)


def _fit_in_batches(
    source: _Input, data: ClassData, chosen: ClassificationSettings, by_fold: bool
) -> _Fitted:
    if (chosen.folds or 0) > MOST_FOLDS:
        fix = Fix(f"Use {MOST_FOLDS} folds", {"folds": MOST_FOLDS})
        problem = needs_memory(f"folds above {MOST_FOLDS}").problem
        raise InputError(problem, "With so many rows, a few folds score as well.", fix)
    partition, settings = stages.folds_and_settings(data, chosen)
    tuned, samples, count = tuning.fit(partition, settings), source.samples, len(partition.folds)
    choice, steps = tuned.choice, tuned.steps
    if source.cells.missing != "fill":
        steps = tuned.training.steps
    deal = Deal(settings.seed, count, samples.tuning_places)
    reader = source.reader(data, data.classes)
    work = partial(summarise_batch, reader=reader, deal=deal, steps=steps, curved=choice.alpha > 0)
    summary = sum(source.workers.map(work, source.dataset.batches, "Fitting"), Summary())

    design, classes = replace(reader, cells=source.lenient).rows_of(samples.shown)
    shown = Labelled(design.x, classes, len(data.classes), None, bool(np.isnan(design.x).any()))
    sample = replace(shown, x=steps.apply(shown.x), has_gaps=False)
    own = partial(summary.tuned.training, sample, settings, steps)
    plain = partial(summary.plain.training, sample, stages.plain_lda(settings), Steps(steps.fill))
    left_out = list(range(count)) if by_fold else [None]
    rules = [
        FoldRules(
            steps,
            [own(i).classifier(choice.alpha, choice.gamma, choice.temperature) for i in left_out],
        ),
        FoldRules(Steps(steps.fill), [plain(i).classifier(0, 1) for i in left_out]),
    ]
    folds = members(deal.parts(samples.shown_places[design.rows]), count)
    rows = TrainingRows(shown, [fold for fold in folds if len(fold)], settings)
    return _Fitted(
        MergedFit(rows, choice, tuned.search, own(None)),
        rules,
        count,
        None if settings.keep is None else Shortlist.of(partition, tuned),
        source.findings(summary.gaps),
        deal if by_fold else None,
        EvaluationSet(design, data.classes, classes) if by_fold else None,
    )


def _require_independent_rows(data: ClassData, chosen: ClassificationSettings) -> None:
    """Groups and repeats both deal the folds again, which takes every row."""
    if chosen.repeats > 1:
        raise needs_memory("repeats")
    if data.groups is None:
        return
    refusal = needs_memory("groups")
    if chosen.groups is not None:
        raise refusal
    raise InputError(
        f"Rows with the same {quoted(data.groups.name)} seem to be replicates of one subject, and "
        f"would be scored too well. {refusal.problem}",
        "Keep one row of each subject, or use --groups none if the rows are independent.",
        Fix("They are independent", {"groups": NO_GROUPS}),
    )


def _gaps_in(batch: Batch, reader: ClassReader) -> Gaps:
    return sum((Gaps.of(reader.design(table)) for table in batch.tables(reader.plan)), Gaps())


def _without_lines(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    return tuple(finding for finding in findings if finding.code not in OF_ROWS)


def _of_a_sample(finding: Finding) -> Finding:
    return replace(finding, message=f"{finding.message} That is judged from a sample.")


def _joined(source: _Input) -> Finding:
    files = counted(len({batch.file for batch in source.dataset.batches}), "file")
    message = f"{quoted(source.dataset.name)} is {files}, analysed as one table."
    return Finding("read_in_batches", message, "A line's number is that in its own file.")


def _in_batches(data: ClassData, fit: tuning.Fit, evaluation: Evaluation) -> Finding:
    tuned, rows = len(data.design.rows), int(fit.training.moments.counts.sum())
    sample = f"a sample of {tuned:,} rows" if tuned < rows else "the training rows"
    others = "rows of the test file" if evaluation.kind == "test" else "other rows"
    return Finding(
        "read_in_batches",
        f"Read in batches: the model was prepared and tuned on {sample}, scored on "
        f"{evaluation.rows:,} {others}, and fitted to all {rows:,}. The rows are taken to be "
        "independent.",
        "AUC and all else that needs each row's probability is from a sample of "
        f"{len(evaluation.scored.actual):,} scored rows.",
    )
