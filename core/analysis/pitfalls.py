"""Classes too small to learn, and scored rows that have a twin in training."""

import math

import numpy as np

from core.analysis.class_data import ClassData
from core.analysis.evaluation import EvaluationSet
from core.arrays import Floats, Ints, blocks
from core.discriminant.classifier import Classifier
from core.findings import Finding, Fix, counted, listed, named, quoted

SAMPLE_ROWS = 2000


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


def repeated_rows(data: ClassData, scored: EvaluationSet) -> tuple[Finding, ...]:
    """Scored rows that have an identical twin among the training rows."""
    x = data.filled.x
    if (data.labelled.groups is not None and not scored.in_test_file) or _repeats_are_natural(x):
        return ()
    training = _fingerprints(x)
    tested = _fingerprints(scored.design.x) if scored.in_test_file else None
    twins = _twins(training, tested)
    of_one_class = _twins(
        training + data.labelled.classes.astype(np.uint64),
        None if tested is None else tested + scored.actual.astype(np.uint64),
    )
    # Copies share their class. Rows that are alike by coincidence often do not.
    if twins < 0.05 * len(scored.actual) or of_one_class < 0.8 * twins:
        return ()
    message = (
        f"Of the {counted(len(scored.actual), 'row')} scored, {twins:,} have an identical twin "
        "among the training rows, so the score is better than new rows would get."
    )
    remedy = "Remove the repeats, or set a group column that keeps them together."
    return (Finding("repeated_rows", message, remedy, serious=True),)


def _twins(training: Ints, tested: Ints | None) -> int:
    if tested is not None:
        return int(np.isin(tested, training).sum())
    counts = np.unique(training, return_counts=True)[1]
    return int(counts[counts > 1].sum())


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
