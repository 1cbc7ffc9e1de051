"""One temperature that makes held-out probabilities as sure as they deserve to be."""

import numpy as np

from core.arrays import Floats, Ints

COLDEST, HOTTEST = 0.25, 1e4
OUTLIER = -8.0
"""A log probability below this counts as this, so that one wild row cannot flatten all the rest."""


def temperature(scores: Floats, classes: Ints, weights: Floats) -> float:
    """For (K, m) scores, the divisor with the least log-loss against Platt's smoothed targets."""
    count, rows = scores.shape
    sizes = np.bincount(classes)[classes]
    sure = (sizes + 1) / (sizes + 2)
    targets = np.tile((1 - sure) / (count - 1), (count, 1))
    targets[classes, np.arange(rows)] = sure
    targets = (targets * weights).astype(np.float32)

    def loss(divisor: float) -> float:
        cooled = scores / np.float32(divisor)
        logs = cooled - np.log(np.exp(np.maximum(cooled, -60)).sum(axis=0))
        return -float((targets * np.maximum(logs, OUTLIER)).sum())

    coarse = min(np.geomspace(COLDEST, HOTTEST, 16), key=loss)
    return float(min(coarse * np.geomspace(0.55, 1 / 0.55, 13), key=loss))
