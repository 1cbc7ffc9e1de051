"""What is learned from training rows before a fit: fill values, log scales and kept columns."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, blocks

SKEWED = 0.75
OFFSETS = np.array([0.03, 0.1, 0.3, 1, 3])
"""How far beyond a column's end its logarithm may start, in standard deviations."""
SAMPLE_ROWS = 2000


@dataclass(frozen=True, eq=False)
class LogScale:
    """`sign · log(sign · (x − origin))`. Its sign is −1 where the long tail is on the left."""

    columns: Ints
    signs: Floats
    origins: Floats
    floors: Floats
    """The least distance from the origin in training. A new value gets no nearer."""

    @classmethod
    def of(cls, x: Floats, rows: Ints) -> Self:
        """For each skewed column, the origin that leaves it least skewed.

        A column that is mostly at its end, as a count of rare events is, has no tail to pull in.
        """
        sample = x[rows[:: len(rows) // SAMPLE_ROWS + 1]]
        skew = _skewness(sample)
        columns = np.flatnonzero(np.abs(skew) > SKEWED)
        signs = np.sign(skew[columns])
        ends: Floats = np.full(len(columns), np.inf)
        for block in blocks(len(rows), x.shape[1]) if len(columns) else ():
            signed = x.take(rows[block], axis=0).T[columns] * signs[:, None]
            ends = np.minimum(ends, signed.min(axis=1))
        beyond = sample[:, columns] * signs - ends
        has_tail = (beyond == 0).mean(axis=0) < 0.5
        columns, signs, ends = columns[has_tail], signs[has_tail], ends[has_tail]
        beyond = beyond[:, has_tail]

        floors = OFFSETS[:, None] * beyond.std(axis=0)
        floors = np.vstack([np.where((signs > 0) & (ends > 0), ends, floors[0]), floors])
        left = [np.abs(_skewness(np.log1p(beyond / floor))) for floor in floors]
        floor = floors[np.argmin(left, axis=0), np.arange(len(columns))]
        return cls(columns, signs, signs * (ends - floor), floor)

    def apply(self, x: Floats) -> Floats:
        if not len(self.columns):
            return x
        origins, signs, floors = (v[:, None] for v in (self.origins, self.signs, self.floors))
        logged = np.empty(x.shape)
        for block in blocks(*x.shape):
            logged[block] = x[block]
            values = logged[block].T[self.columns]
            values -= origins
            values *= signs
            np.log(np.maximum(values, floors, out=values), out=values)
            values *= signs
            logged[block].T[self.columns] = values
        return logged

    def among(self, columns: Ints) -> Self:
        """For a matrix that has only these columns, which are in order."""
        own = np.isin(self.columns, columns)
        places = np.searchsorted(columns, self.columns[own])
        return type(self)(places, self.signs[own], self.origins[own], self.floors[own])


@dataclass(frozen=True, eq=False)
class Steps:
    """Applied in this order. None is a step that does nothing."""

    fill: Floats | None = None
    logs: LogScale | None = None
    kept: Ints | None = None
    """In order."""

    def apply(self, x: Floats) -> Floats:
        x = x if self.fill is None else filled(x, self.fill)
        x = x if self.logs is None else self.logs.apply(x)
        return x if self.kept is None else x.take(self.kept, axis=1)

    def among(self, columns: Ints) -> Self:
        """For a matrix that has only these columns, which are in order and include the kept."""
        return replace(
            self,
            fill=None if self.fill is None else self.fill[columns],
            logs=self.logs and self.logs.among(columns),
            kept=None if self.kept is None else np.searchsorted(columns, self.kept),
        )


def medians(x: Floats, rows: Ints | None = None) -> Floats:
    """Of each column's numbers, in `rows` if given; 0 if it has none, which leaves it constant."""
    rows = np.arange(len(x)) if rows is None else rows
    ordered = np.empty((x.shape[1], len(rows)))
    for block in blocks(len(rows), x.shape[1]):
        ordered[:, block] = x.take(rows[block], axis=0).T
    ordered.sort()
    counts = len(rows) - np.isnan(ordered).sum(axis=1)
    middle = np.take_along_axis(ordered.T, np.array([(counts - 1) // 2, counts // 2]), axis=0)
    fill: Floats = np.nan_to_num(middle.mean(axis=0))
    return fill


def filled(x: Floats, fill: Floats) -> Floats:
    return np.where(gaps, fill, x) if (gaps := np.isnan(x)).any() else x


def ranking(x: Floats, classes: Ints) -> Ints:
    """The columns by the F statistic of a one-way analysis of variance, the largest first."""
    centred, counts = x - x.mean(axis=0), np.bincount(classes)
    sums = np.array([centred[classes == k].sum(axis=0) for k in np.flatnonzero(counts)])
    between, total = (1 / counts[counts > 0]) @ sums**2, (centred**2).sum(axis=0)
    explained = np.divide(between, total, out=np.zeros_like(total), where=np.ptp(x, axis=0) > 0)
    return np.argsort(-explained, kind="stable")


def _skewness(x: Floats) -> Floats:
    centred = x - x.mean(axis=0)
    centred /= np.maximum(np.abs(centred).max(axis=0, initial=0), 1e-300)
    squares = centred * centred
    variances = np.maximum(squares.mean(axis=0), 1e-30)
    skewness: Floats = np.einsum("ij,ij->j", squares, centred) / len(x) / variances**1.5
    return skewness
