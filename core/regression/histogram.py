"""The assignment's histogram of a fold's errors."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints

BINS = 10


@dataclass(frozen=True, eq=False)
class Histogram:
    """Ten equal bins over mean ± 3σ, closed on the left; the last is closed on both sides."""

    mean: float
    sd: float
    counts: Ints
    outside: int

    def __add__(self, other: "Histogram") -> "Histogram":
        """Of more errors, in the same bins."""
        return replace(
            self, counts=self.counts + other.counts, outside=self.outside + other.outside
        )

    @property
    def edges(self) -> Floats:
        return self.mean + self.sd * np.linspace(-3, 3, BINS + 1)

    @property
    def frequencies(self) -> Floats:
        return self.counts / int(self.counts.sum())

    @property
    def rmse(self) -> float:
        return math.hypot(self.mean, self.sd)


def histogram(errors: Floats, rounding: float = 0.0) -> Histogram:
    """Bin the errors. If they differ by no more than `rounding`, σ is 0 and all fall in bin 6."""
    mean = float(errors.sum()) / len(errors)
    deviations = errors - mean
    sd = math.sqrt(deviations @ deviations / len(errors))
    return binned(errors, mean, sd, rounding)


def binned(errors: Floats, mean: float, sd: float, rounding: float) -> Histogram:
    """Some of the errors whose mean and σ these are."""
    if sd <= rounding:
        return Histogram(mean, 0.0, np.bincount([BINS // 2], minlength=BINS) * len(errors), 0)
    slack = 1e-9  # keeps an error that is on an edge from being rounded off it
    bins_from_mean = (errors - mean) * (BINS / 6 / sd)
    inside = bins_from_mean[np.abs(bins_from_mean) <= BINS / 2 + slack]
    counts = np.bincount((inside + (BINS / 2 + slack)).astype(np.intp), minlength=BINS + 1)
    counts[BINS - 1] += counts[BINS]
    return Histogram(mean, sd, counts[:BINS], len(errors) - len(inside))
