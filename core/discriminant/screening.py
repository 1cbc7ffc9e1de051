"""Find, from a few γ, the rows that are right for every γ or wrong for every γ. Most rows are.

A row's squared distance to class k is dₖ(γ) = Σⱼ (zⱼ − μₖⱼ)² / (γ·λⱼ + 1 − γ). Each term is convex
in γ. So between two knots dₖ lies below its chord, and above (1 − ε) times the chord, where
ε = ((ρ − 1)/(ρ + 1))² and ρ is the largest factor by which a denominator changes. A lead of more
than ε·d/2 at every knot therefore holds in between. The other rows are scored for every γ,
against the few classes that come that close, so the counts are exact.
"""

from itertools import pairwise

import numpy as np

from core.arrays import Bools, Floats, Ints, blocks
from core.discriminant.scores import LinearScores
from core.stats.moments import Labelled

KNOT_SPACING = 0.45
"""The logarithm of ρ to aim for, which makes ε about 5%."""
WORTHWHILE_SCORES = 500_000


def screened_errors(
    scorer: LinearScores, gammas: Floats, shift: Floats, data: Labelled, rows: Ints
) -> Floats | None:
    """(K, G): each class's count of wrong rows. None where scoring them all is as quick."""
    if len(rows) * scorer.constants.size < WORTHWHILE_SCORES or not len(scorer.precisions):
        return None
    knots, slack = _knots(scorer.spectrum.eigenvalues, gammas)
    if len(knots) > len(gammas) / 3 or slack.max() > 0.5:
        return None

    spectrum, precisions = scorer.spectrum, scorer.precisions[:, knots].T  # (T, r)
    weights = (spectrum.means[:, None] * precisions).reshape(-1, precisions.shape[1])
    constants, highest_prior = scorer.constants + shift[:, None], (scorer.log_priors + shift).max()
    rows = rows[np.argsort(data.classes[rows], kind="stable")]
    errors = np.zeros_like(constants)
    for block in blocks(len(rows), len(weights) + data.x.shape[1], at_least=256):
        classes = data.classes[rows[block]]
        z = spectrum.project(data.x.take(rows[block], axis=0))
        scores = (weights @ z.T).reshape(data.class_count, len(knots), -1)  # (K, T, m)
        scores += constants[:, knots, None]
        ceiling = precisions @ z.T**2 / 2 + highest_prior  # ceiling − score is at least d/2
        own = _take_own(scores, classes)
        threats = (scores >= (own - slack * ceiling) / (1 - slack)).any(axis=1)  # (K, m)
        doubtful = np.flatnonzero(threats.any(axis=0))
        # To be wrong throughout, a row must lose to one and the same class at every knot.
        best_rival = scores[scores[:, len(knots) // 2, doubtful].argmax(axis=0), :, doubtful].T
        own, ceiling = own[:, doubtful], ceiling[:, doubtful]
        beaten = (best_rival - own > slack * (ceiling - own)).all(axis=0)
        errors += np.bincount(classes[doubtful[beaten]], minlength=data.class_count)[:, None]
        if len(close := doubtful[~beaten]):
            wrong = _pairwise_losses(
                scorer, constants, z[close], classes[close], threats[:, close].T
            )
            errors += count_by_class(wrong, classes[close], data.class_count)
    return errors


def count_by_class(wrong: Bools, classes: Ints, class_count: int) -> Floats:
    """(K, G) counts from (m, G) marks. A matrix product is the quickest way to add them up."""
    counts: Floats = (classes == np.arange(class_count)[:, None]).astype(np.float64) @ wrong
    return counts


def _pairwise_losses(
    scorer: LinearScores, constants: Floats, z: Floats, classes: Ints, threats: Bools
) -> Bools:
    """(m, G): where a row loses to any class that threatens it. A tie goes to the earlier class."""
    rows, rivals = np.nonzero(threats)
    own, means = classes[rows], scorer.spectrum.means
    leads = (z[rows] * (means[rivals] - means[own])) @ scorer.precisions  # (pairs, G)
    head_starts = constants[own] - constants[rivals]
    lost = (leads > head_starts) | ((leads == head_starts) & (rivals < own)[:, None])
    firsts = np.flatnonzero(np.diff(rows, prepend=-1))
    to_any: Bools = np.logical_or.reduceat(lost, firsts)
    return to_any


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
