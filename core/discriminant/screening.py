"""Find, from a few γ, the rows that are right for every γ or wrong for every γ. Most rows are.

A row's squared distance to class k is dₖ(γ) = Σⱼ (zⱼ − μₖⱼ)² / (γ·λⱼ + 1 − γ). Each term is convex
in γ. So between two knots dₖ lies below its chord, and above (1 − ε) times the chord, where
ε = ((ρ − 1)/(ρ + 1))² and ρ is the largest factor by which a denominator changes. A lead of more
than ε·d/2 at every knot therefore holds in between. The other rows are scored in full, so the
counts are exact.
"""

from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.discriminant.scores import LinearScores
from core.discriminant.statistics import Labelled

KNOT_SPACING = 0.45
"""The logarithm of ρ to aim for, which makes ε about 5%."""
WORTHWHILE_SCORES = 500_000


def screen(
    scorer: LinearScores, gammas: Floats, shift: Floats, data: Labelled, rows: Ints
) -> tuple[Ints, Ints]:
    """The rows still in doubt, and each class's count of rows that are wrong for every γ."""
    always_wrong = np.zeros(data.class_count, dtype=np.intp)
    if len(rows) * scorer.constants.size < WORTHWHILE_SCORES:
        return rows, always_wrong
    knots, slack = _knots(scorer.spectrum.eigenvalues, gammas)
    if len(knots) > len(gammas) / 3 or not len(scorer.precisions):
        return rows, always_wrong

    spectrum, precisions = scorer.spectrum, scorer.precisions[:, knots].T  # (T, r)
    weights = (spectrum.means[:, None] * precisions).reshape(-1, precisions.shape[1])
    constants = (scorer.constants[:, knots] + shift[:, None])[:, :, None]
    rows = rows[np.argsort(data.classes[rows], kind="stable")]
    highest_prior, in_doubt = (scorer.log_priors + shift).max(), []
    for block in blocks(len(rows), len(weights) + data.x.shape[1], at_least=256):
        classes = data.classes[rows[block]]
        z = spectrum.project(data.x.take(rows[block], axis=0)).T
        scores = (weights @ z).reshape(data.class_count, len(knots), -1)  # (K, T, m)
        scores += constants
        ceiling = precisions @ z**2 / 2 + highest_prior  # ceiling − score is at least d/2
        own = _take_own(scores, classes)
        rival = scores.max(axis=0)
        open_rows = np.flatnonzero((own - rival <= slack * (ceiling - rival)).any(axis=0))
        # To be wrong throughout, a row must lose to one and the same class at every knot.
        nemesis = scores[scores[:, len(knots) // 2, open_rows].argmax(axis=0), :, open_rows].T
        own, ceiling = own[:, open_rows], ceiling[:, open_rows]
        beaten = (nemesis - own > slack * (ceiling - own)).all(axis=0)
        always_wrong += np.bincount(classes[open_rows[beaten]], minlength=data.class_count)
        in_doubt.append(rows[block][open_rows[~beaten]])
    return np.concatenate(in_doubt), always_wrong


def _take_own(scores: Floats, classes: Ints) -> Floats:
    """Move out each row's scores for its own class, leaving its rivals'. `classes` is sorted."""
    own = np.empty(scores.shape[1:])
    for start, stop in pairwise([0, *(np.flatnonzero(np.diff(classes)) + 1), len(classes)]):
        run = scores[classes[start], :, start:stop]
        own[:, start:stop], run[:] = run, -np.inf
    return own


def _knots(eigenvalues: Floats, gammas: Floats) -> tuple[Ints, Floats]:
    """Places in `gammas`, and for each the larger ε of the stretches on its two sides."""
    extremes = np.array([[eigenvalues.min(initial=1)], [eigenvalues.max(initial=1)]])
    logs = np.log(np.maximum(extremes * gammas + 1 - gammas, 1e-300))
    stretch = (logs[1] - logs[0]) // KNOT_SPACING
    knots = np.union1d(np.flatnonzero(np.diff(stretch)) + 1, [0, len(gammas) - 1])
    epsilon = np.tanh(np.abs(np.diff(logs[:, knots])).max(axis=0) / 2) ** 2 * (np.diff(knots) > 1)
    sides = np.pad(epsilon, 1)
    return knots, np.maximum(sides[:-1], sides[1:])[:, None] + 1e-9
