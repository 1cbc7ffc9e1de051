"""What line fits a table that is read in batches?"""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import accumulate, chain, compress
from operator import add
from typing import TypeVar

import numpy as np

from core.analysis.line_data import LineData
from core.analysis.regression import FittedLine, Regression, fitted, regression_of
from core.analysis.request import Analysis
from core.analysis.trust import Trust, Verdict, residual_verdicts, robust_kind
from core.arrays import Floats
from core.batches.dataset import MOST_FOLDS, Dataset, needs_memory, open_dataset
from core.batches.excerpt import Excerpt, Shortlist
from core.batches.line_rows import Encoder, LineReader, Stretch, Survey, survey
from core.batches.line_scores import Folding, Scoring
from core.batches.sample import take_samples
from core.batches.workers import Workers
from core.findings import Finding, InputError, counted
from core.preparing.transforms import IDENTITY
from core.reading.source import Source
from core.regression.descent import descend_each
from core.regression.histogram import Histogram
from core.regression.inference import LeastSquares
from core.regression.least_squares import Factor, factorise
from core.regression.robust import Robust, Scores
from core.regression.validation import (
    Fold,
    check_limits,
    require_predictors,
    restored_rounding,
    untested,
)
from core.settings.reading import CellSettings, PlanSettings, ReadSettings
from core.settings.regression import LineColumns, LineSettings, RegressionSettings
from core.stats.folds import fold_count
from core.stats.moments import Moments

T = TypeVar("T", Factor, Moments, Histogram)
SHOWN_ROWS, SHOWN_CELLS = 20_000, 1_000_000
"""A table with no more than these is fitted in memory."""


def regress_in_batches(
    data: str | os.PathLike[str],
    reading: ReadSettings,
    settings: RegressionSettings,
    workers: Workers,
) -> Regression:
    dataset = open_dataset(data, reading.part(PlanSettings), workers)
    samples = take_samples(dataset, reading.part(PlanSettings), settings.seed, workers)
    found = survey(
        dataset, samples, settings.part(LineColumns), reading.part(CellSettings), workers
    )
    size = min(SHOWN_ROWS, max(SHOWN_CELLS // len(dataset.layout.columns), 500))
    if found.rows <= size:
        parts = workers.map(partial(_every_row, found.reader), found.stretches, "Reading")
        whole = Excerpt.joining([*chain.from_iterable(parts)])
        line = fitted(found.data(whole), settings.part(LineSettings))
    else:
        line = _fit(found, settings.part(LineSettings), size, workers)
    analysis = Analysis(Source(dataset.name, b""), reading=reading, regression=settings)
    result = regression_of(line, analysis)
    return replace(result, findings=result.findings + _how_read(line, dataset))


def _fit(found: Survey, settings: LineSettings, size: int, workers: Workers) -> FittedLine:
    count = fold_count(settings.folds, found.rows)
    if count > MOST_FOLDS:
        problem = needs_memory("folds", f"a table this large with more than {MOST_FOLDS} folds")
        raise InputError(problem.problem, f"Use at most {MOST_FOLDS} folds.")
    known = found.data(found.known)
    recipe = known.design.recipe
    check_limits(found.rows, len(recipe.terms), count, settings)
    encoder = Encoder(recipe, found.reader.columns[-1].name, known.y_scale)
    x, y = encoder.arrays(known.design.table, known.design.rows[:256])
    origin = np.append(np.median(x, axis=0), np.median(y))
    folding = Folding(found.reader, encoder, settings, count, found.rows, size, origin)

    factors: list[Factor] = []
    runs = []
    for own, run in chain.from_iterable(workers.map(folding.factors, found.stretches, "Fitting")):
        factors = _added(factors, own)
        runs.append(run)
    given = reduce(add, factors).factorisation()
    used = require_predictors(given, recipe.names)
    factors = [factor.only(used) for factor in factors]
    whole, others = reduce(add, factors).factorisation(), _each_without(factors)
    trained, tested = (factors, others) if settings.train_on_fold else (others, factors)
    surfaces = chain([whole.surface], (factor.factorisation().surface for factor in trained))
    descent, *descents = descend_each(surfaces, int(used.sum()), settings)
    exact, points = LeastSquares(whole.surface, whole.root), [d.trace.points[-1] for d in descents]

    sample = _data_of(Excerpt.joining(runs), known, encoder)
    residuals = _residual_verdicts(sample.design.x[:, used], sample.y)
    scoring = Scoring(folding, used, exact, points, robust_kind(residuals))
    histograms, robust, notable = _score(scoring, tested, found.stretches, workers)

    shown = Excerpt.joining([*runs, notable])
    data = _data_of(shown, known, encoder)
    folds = tuple(map(Fold, points, folding.members(shown.keys), histograms, descents))
    fit = replace(untested(given, recipe.names, exact, descent, settings), folds=folds)
    diagnostics = exact.diagnose(data.design.x[:, used], data.y)
    terms = list(compress(recipe.terms, used))
    trust = Trust.given(residuals, robust, exact, diagnostics, terms, data.design.lines)
    return FittedLine(data, fit, trust)


def _score(
    scoring: Scoring, tested: list[Factor], stretches: list[Stretch], workers: Workers
) -> tuple[list[Histogram], Robust | None, Excerpt]:
    """The bins depend on the errors' moments, which the factors hold unless y is transformed."""
    y_scale, kind = scoring.folding.encoder.y_scale, scoring.kind
    if y_scale == IDENTITY:
        moments = list(map(Factor.errors, tested, scoring.points))
    else:
        parts = workers.map(scoring.error_moments, stretches, "Measuring errors")
        moments = reduce(_added, chain.from_iterable(parts))
    spreads = [(m.means.item(), math.sqrt(m.full_scatter().item() / m.counts[0])) for m in moments]
    score = partial(
        scoring.score, spreads, restored_rounding(scoring.exact.surface, y_scale.restore)
    )

    histograms: list[Histogram] = []
    scores: Scores | None = None
    notable = Shortlist(scoring.folding.reader.plan, scoring.notable)
    for part in chain.from_iterable(workers.map(score, stretches, "Testing folds")):
        histograms = _added(histograms, part.histograms)
        scores = scores + part.scores if scores and part.scores else part.scores
        notable.add(part.notable)
    robust = Robust.of(kind, scoring.exact, scores) if kind and scores else None
    return histograms, robust, notable.best()


def _added(totals: list[T], more: list[T]) -> list[T]:
    return list(map(add, totals, more)) if totals else more


def _each_without(factors: Sequence[Factor]) -> list[Factor]:
    before, after = [*accumulate(factors[:-1])], [*accumulate(factors[:0:-1])][::-1]
    return [after[0], *map(add, before, after[1:]), before[-1]]


def _every_row(reader: LineReader, stretch: Stretch) -> list[Excerpt]:
    return [piece.excerpt(np.arange(len(piece.rows))) for piece in reader.pieces(stretch)]


def _data_of(excerpt: Excerpt, known: LineData, encoder: Encoder) -> LineData:
    """Other rows under the same recipe."""
    like = known.design.table
    table, rows = excerpt.table(like.name, like.plan), np.arange(len(excerpt.keys))
    design = replace(known.design, table=replace(table, findings=like.findings), rows=rows)
    return replace(known, design=design, y=encoder.arrays(table, rows)[1])


def _residual_verdicts(x: Floats, y: Floats) -> list[Verdict]:
    """The tests need the sample's own line, to whose predictors its residuals are orthogonal."""
    x = x[:, factorise(x, y).independent]
    own = factorise(x, y)
    exact = LeastSquares(own.surface, own.root)
    return residual_verdicts(exact, x, y, exact.diagnose(x, y))


def _how_read(line: FittedLine, dataset: Dataset) -> tuple[Finding, ...]:
    sentences = []
    if line.is_sampled:
        sentences.append(
            "The line, its standard errors and the folds' errors come from all "
            f"{counted(line.fit.least_squares.surface.rows, 'row')}. The charts, and the checks "
            f"of shape, spread and independence, use a sample of {len(line.data.y):,}."
        )
    if dataset.batches[-1].lines_before:
        sentences.append("Where no one file is named, lines are counted on through the files.")
    finding = Finding("read_in_batches", " ".join(sentences), "There is nothing to change.")
    return (finding,) if sentences else ()
