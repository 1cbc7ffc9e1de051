"""Class counts, means and within-class scatter of a set of rows, and their merging."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.stats.folds import members

FEW_FOLDS = 12
"""Up to this many folds, each fold's scatter matrix is kept. Beyond, they would fill memory."""
TALL = 100
"""With this many rows per class and column, a scatter for each class is small beside the rows."""


@dataclass(frozen=True, eq=False)
class Labelled:
    x: Floats  # (N, p), row-major
    classes: Ints  # (N,), from 0 to K − 1
    class_count: int
    groups: Ints | None = None
    has_gaps: bool = False
    """Whether `x` holds NaN, and so must be filled before it is summarised."""


@dataclass(frozen=True, eq=False)
class Moments:
    """Exactly one of `scatter` and `residuals` is set: the latter when p > N, to stay small."""

    counts: Ints  # (K,)
    means: Floats  # (K, p); zero for a class with no rows
    scatter: Floats | None  # (p, p): residualsᵀ·residuals
    residuals: Floats | None  # (m, p)

    @classmethod
    def of(cls, rows: Floats) -> "Moments":
        """The moments of rows that are all of one class."""
        mean = np.ones(len(rows)) @ rows / len(rows)
        centred = rows - mean
        return cls(np.array([len(rows)]), mean[None, :], centred.T @ centred, None)

    @property
    def degrees_of_freedom(self) -> int:
        """N − K, counting only classes that have rows."""
        return max(int(self.counts.sum()) - int(np.count_nonzero(self.counts)), 1)

    @property
    def variances(self) -> Floats:
        """The diagonal of the pooled covariance Σ."""
        if self.residuals is None:
            return self.full_scatter().diagonal() / self.degrees_of_freedom
        squares: Floats = np.einsum("ij,ij->j", self.residuals, self.residuals)
        return squares / self.degrees_of_freedom

    def full_scatter(self) -> Floats:
        if self.scatter is not None:
            return self.scatter
        assert self.residuals is not None
        return self.residuals.T @ self.residuals

    def __add__(self, other: "Moments") -> "Moments":
        """Chan's update, class by class. Nothing is subtracted, so no digits are lost."""
        counts = self.counts + other.counts
        share = other.counts / np.maximum(counts, 1)
        gaps = other.means - self.means
        between = gaps * np.sqrt(self.counts * share)[:, None]
        scatter = self.full_scatter() + other.full_scatter()
        scatter += between.T @ between
        return Moments(counts, self.means + gaps * share[:, None], scatter, None)


ClassMoments = Callable[[int], Moments]
"""The moments of one class, which must have rows, worked out when first asked for."""


def summarise(data: Labelled, rows: Ints) -> Moments:
    width = data.x.shape[1]
    if len(rows) < width:
        return _summarise_block(data, rows)
    parts = blocks(len(rows), width, at_least=4 * width + 16 * data.class_count)
    total = reduce(add, (_summarise_block(data, rows[part]) for part in parts))
    return Moments(total.counts, total.means, total.full_scatter(), None)


def _summarise_class(x: Floats, rows: Ints) -> Moments:
    parts = blocks(len(rows), x.shape[1], at_least=4 * x.shape[1])
    return reduce(add, (Moments.of(x.take(rows[part], axis=0)) for part in parts))


def _summarise_block(data: Labelled, rows: Ints) -> Moments:
    classes, residuals = data.classes[rows], data.x.take(rows, axis=0)
    counts = np.bincount(classes, minlength=data.class_count)
    # Measuring from a member of each class leaves exact zeros where a column is constant.
    member = np.zeros(data.class_count, dtype=np.intp)
    member[classes] = np.arange(len(rows))
    anchors = residuals[member] * (counts > 0)[:, None]
    _subtract_by_class(residuals, anchors, classes)
    membership = np.zeros((data.class_count, len(rows)))
    membership[classes, np.arange(len(rows))] = 1.0
    offsets = membership @ residuals / np.maximum(counts, 1)[:, None]
    _subtract_by_class(residuals, offsets, classes)
    return Moments(counts, anchors + offsets, None, residuals)


def _subtract_by_class(values: Floats, amounts: Floats, classes: Ints) -> None:
    for block in blocks(len(values), values.shape[1], at_least=1):
        values[block] -= amounts.take(classes[block], axis=0)


class FoldMoments:
    """Folds of rows, able to give the moments of all but any of them by merging."""

    def __init__(self, summarise: Callable[[Ints], Moments], folds: Sequence[Ints]) -> None:
        self.folds = folds
        self._summarise = summarise
        self._kept: dict[int, Moments] = {}

    def whole(self) -> Moments:
        return self._merged(range(len(self.folds)))

    def each_without(self, also: int | None = None) -> Iterator[tuple[int, Moments]]:
        """For each fold in order, the moments of the others.

        Given `also`, that fold is always left out too, and only the folds after it are visited.
        """
        return self._halve(self._after(also), self._merged(range(also)) if also else None)

    def _after(self, fold: int | None) -> range:
        return range(0 if fold is None else fold + 1, len(self.folds))

    def _halve(self, folds: range, outside: Moments | None) -> Iterator[tuple[int, Moments]]:
        """Each half is outside the other, so k folds need about 2k merges and log k memory."""
        if len(folds) == 1 and outside is not None:
            yield folds[0], outside
        elif len(folds) > 1:
            left, right = folds[: len(folds) // 2], folds[len(folds) // 2 :]
            for half, other in ((left, right), (right, left)):
                added = self._merged(other)
                yield from self._halve(half, added if outside is None else outside + added)

    def _merged(self, folds: range) -> Moments:
        if len(self.folds) > FEW_FOLDS:
            return self._summarise(np.concatenate(self.folds[folds.start : folds.stop]))
        for fold in folds:
            if fold not in self._kept:
                self._kept[fold] = self._summarise(self.folds[fold])
        return reduce(add, (self._kept[fold] for fold in folds))


class Partition(FoldMoments):
    """Folds of labelled rows. With p > N nothing is merged, as that would form a p×p matrix."""

    def __init__(self, data: Labelled, folds: Sequence[Ints]) -> None:
        super().__init__(partial(summarise, data), folds)
        self.data = data
        self._wide = sum(map(len, folds)) < data.x.shape[1]
        self._by_class: dict[int, dict[int, Moments]] = {}

    def by_class_without(self, *left_out: int | None) -> ClassMoments | None:
        """Merged from the other folds'. None where it is better to go back to the rows."""
        rows, width = self.data.x.shape
        if len(self.folds) > FEW_FOLDS or rows < TALL * width * self.data.class_count:
            return None
        return partial(self._of_class, [i for i in range(len(self.folds)) if i not in left_out])

    def _of_class(self, folds: list[int], k: int) -> Moments:
        return reduce(add, (own[k] for own in map(self._classes_in, folds) if k in own))

    def _classes_in(self, fold: int) -> dict[int, Moments]:
        if fold not in self._by_class:
            rows, x = self.folds[fold], self.data.x
            places = members(self.data.classes[rows], self.data.class_count)
            self._by_class[fold] = {
                k: _summarise_class(x, rows[own]) for k, own in enumerate(places) if len(own)
            }
        return self._by_class[fold]

    def rows_without(self, *left_out: int) -> Ints:
        return np.concatenate([rows for i, rows in enumerate(self.folds) if i not in left_out])

    def whole(self) -> Moments:
        return self._summarise(self.rows_without()) if self._wide else super().whole()

    def each_without(self, also: int | None = None) -> Iterator[tuple[int, Moments]]:
        if not self._wide:
            return super().each_without(also)
        left_out = () if also is None else (also,)
        return ((i, self._summarise(self.rows_without(i, *left_out))) for i in self._after(also))
