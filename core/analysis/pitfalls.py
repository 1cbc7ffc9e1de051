"""What makes a classifier's score misleading."""

import math

import numpy as np

from core.analysis.class_data import ClassData
from core.analysis.evaluation import Evaluation, EvaluationSet
from core.arrays import Bools, Floats, Ints, blocks
from core.discriminant.classifier import Classifier
from core.discriminant.spectrum import column_spread
from core.discriminant.threads import threads_for
from core.findings import Finding, Fix, counted, listed, named, quoted
from core.reading.table import Column
from core.stats.moments import summarise

SAMPLE_ROWS = 2000


def giveaways(data: ClassData) -> tuple[Finding, ...]:
    """Columns that settle the class on their own."""
    table, rows = data.design.table, data.design.rows
    with threads_for(data.filled.x):
        moments = summarise(data.filled, np.arange(len(rows)))
    telling = column_spread(moments).decisive | _never_overlap(data)
    findings, place = [], 0
    for feature in data.design.recipe.features:
        own, place = telling[place : place + len(feature.terms)], place + len(feature.terms)
        nested = feature.levels and _values_within_classes(data, table.column(feature.name))
        if nested and nested > len(data.classes) and not data.columns.groups:
            findings.append(_replicates(data, feature.name))
        elif nested or own.any():
            findings.append(_leak(data, feature.name))
    return tuple(findings[:5])


def _values_within_classes(data: ClassData, column: Column) -> int:
    """The number of values, if they repeat and each keeps to one class, slips aside; else 0."""
    codes = column.labels.codes[data.design.rows].astype(np.intp) + 1
    values = int(np.count_nonzero(np.bincount(codes)))
    if values > 0.6 * len(codes):
        return 0
    pairs = np.sort(codes * len(data.classes) + data.labelled.classes)
    return values if 1 + np.count_nonzero(np.diff(pairs)) <= 1.1 * values else 0


def _never_overlap(data: ClassData) -> Bools:
    """Columns in which each class has a range to itself, where chance cannot explain that."""
    x, classes, count = data.filled.x, data.labelled.classes, len(data.classes)
    sizes = np.bincount(classes).tolist()
    log_orders = math.lgamma(len(x) + 1) - sum(math.lgamma(size + 1) for size in sizes)
    apart = np.full(x.shape[1], log_orders - math.lgamma(count + 1) > math.log(1e12 * x.shape[1]))
    # A sample rules out nearly every column; only the rest are checked against all the rows.
    for rows in (_sample(len(x)), slice(None)):
        if not apart.any():
            break
        values, among = x[rows][:, apart], classes[rows]
        ranges = [
            (part.min(axis=0), part.max(axis=0))
            for k in range(count)
            if len(part := values[among == k])
        ]
        lows, highs = np.sort(np.array(ranges), axis=0).transpose(1, 0, 2)
        apart[apart] = (lows[1:] > highs[:-1]).all(axis=0)
    return apart


def _without(data: ClassData, name: str) -> dict[str, object]:
    return {"exclude": (*data.columns.exclude, name)}


def _leak(data: ClassData, name: str) -> Finding:
    return Finding(
        "possible_leak",
        f"{quoted(name)} gives the class away on its own.",
        "If it was made from the class, or would be unknown for a new row, leave it out.",
        Fix("Leave it out", _without(data, name)) if len(data.design.recipe.features) > 1 else None,
        serious=True,
    )


def _replicates(data: ClassData, name: str) -> Finding:
    return Finding(
        "possible_leak",
        f"Each value of {quoted(name)} keeps to one class, so it gives the class away.",
        "If it says which rows are replicates of one thing, make it the group column.",
        Fix("Group rows by it", {"groups": name}),
        serious=True,
    )


def ungrouped_replicates(data: ClassData) -> tuple[Finding, ...]:
    """An unused column that ties several rows of one class together, as a subject's code does."""
    table, rows = data.design.table, data.design.rows
    used = {data.columns.label, *(data.columns.features or ())}
    for column in () if data.columns.groups else table.columns:
        if column.name in used or column.kind == "date" or column.missing[rows].any():
            continue
        if _values_within_classes(data, column) >= 2 * len(data.classes):
            message = (
                f"Rows with the same {quoted(column.name)} have the same class. If they "
                "are replicates, each is being predicted from its twins, which inflates the score."
            )
            remedy = "Make it the group column, so that replicates are held out together."
            fix = Fix("Group rows by it", {"groups": column.name})
            return (Finding("repeated_rows", message, remedy, fix, serious=True),)
    return ()


def tiny_classes(data: ClassData, model: Classifier, folds: int) -> tuple[Finding, ...]:
    counts = dict(zip(data.classes, model.spectrum.counts.tolist(), strict=True))
    findings = []
    if tiny := [
        f"{quoted(name)} ({n})" for name, n in counts.items() if n < min(folds, 5) or n < 3
    ]:
        message = f"These classes have too few rows to be learnt or scored well: {listed(tiny)}."
        remedy = "Add rows, or merge them into a related class."
        findings.append(Finding("tiny_class", message, remedy, serious=True))
    directions = np.count_nonzero(model.spectrum.eigenvalues)
    if model.alpha == 1 and (few := [name for name, n in counts.items() if n <= directions]):
        message = f"At α = 1 a class needs more rows than features, and {named(few)} has not."
        fix = Fix("Tune alpha", {"alpha": "auto"})
        findings.append(Finding("singular_class", message, "Lower α.", fix, serious=True))
    return tuple(findings)


def no_better_than_guessing(evaluation: Evaluation, baseline: float) -> tuple[Finding, ...]:
    if evaluation.interval[0] > baseline:
        return ()
    message = (
        f"An accuracy of {evaluation.accuracy:.1%} is not clearly better than the {baseline:.1%} "
        "from always guessing the largest class."
    )
    remedy = "Look at each class's recall. More rows or other features may be needed."
    return (Finding("no_better_than_baseline", message, remedy, serious=True),)


def repeated_rows(data: ClassData, scored: EvaluationSet) -> tuple[Finding, ...]:
    """Scored rows that have an identical twin among the training rows."""
    x = data.filled.x
    if (data.columns.groups and not scored.in_test_file) or _repeats_are_natural(x):
        return ()
    training = _fingerprints(x)
    if scored.in_test_file:
        twins = int(np.isin(_fingerprints(scored.design.x), training).sum())
    else:
        counts = np.unique(training, return_counts=True)[1]
        twins = int(counts[counts > 1].sum())
    if twins < 0.05 * len(scored.actual):
        return ()
    message = (
        f"Of the {counted(len(scored.actual), 'row')} scored, {twins:,} have an identical twin "
        "among the training rows, so the score is better than new rows would get."
    )
    remedy = "Remove the repeats, or set a group column that keeps them together."
    return (Finding("repeated_rows", message, remedy, serious=True),)


def _repeats_are_natural(x: Floats) -> bool:
    """Whether the features have so few combinations that rows must repeat by chance."""
    sample = np.sort(x[_sample(len(x)), :200], axis=0)
    distinct = 1 + np.count_nonzero(np.diff(sample, axis=0), axis=0)
    continuous = (distinct > len(sample) / 5) & (distinct > 100)
    return not continuous.any() and float(np.log(distinct).sum()) < math.log(100 * len(x))


def _sample(rows: int) -> Ints | slice:
    if rows <= SAMPLE_ROWS:
        return slice(None)
    return np.random.default_rng(0).choice(rows, SAMPLE_ROWS, replace=False)


def _fingerprints(x: Floats) -> Ints:
    """A 64-bit hash of each row."""
    multipliers = np.random.default_rng(0).integers(2**63, size=x.shape[1], dtype=np.uint64) * 2 + 1
    hashes = np.empty(len(x), dtype=np.uint64)
    for block in blocks(*x.shape):
        bits = x[block].view(np.uint64)
        hashes[block] = (bits ^ (bits >> np.uint64(32))) @ multipliers
    return hashes
