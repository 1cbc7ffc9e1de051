"""Each row's class and probabilities, without a rows × classes array unless one is asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.progress import tracked

MOST_CELLS = 2**24
"""The probabilities that `by_class` works out at a time: 128 MB."""


class Predictions:
    def __init__(self, classes: Ints, probabilities: Floats) -> None:
        self.classes = classes  # (m,)
        self.probabilities = probabilities  # (m, K)
        self.class_count: int = probabilities.shape[1]

    @cached_property
    def confidence(self) -> Floats:
        """Each row's probability of the class that it is given."""
        return self.probabilities[np.arange(len(self.classes)), self.classes]

    def of_classes(self, some: slice) -> Floats:
        """Those columns of `probabilities`."""
        return self.probabilities[:, some]

    def by_class(self) -> Iterator[Floats]:
        """Each column of `probabilities` in turn."""
        step = max(MOST_CELLS // max(len(self.classes), 1), 1)
        starts = range(0, self.class_count, step)
        for start in tracked(starts, len(starts), "Scoring each class"):
            yield from map(np.copy, self.of_classes(slice(start, start + step)).T)


class _OnDemand(Predictions):
    @cached_property
    def probabilities(self) -> Floats:  # type: ignore[override]
        return self.of_classes(slice(None))

    def _empty(self, some: slice) -> Floats:
        return np.empty((len(self.classes), len(range(self.class_count)[some])), order="F")


class Rescored(_OnDemand):
    """Keeps the two numbers that turn a row's scores into probabilities, and scores it again."""

    def __init__(
        self, scores: Callable[[], Iterable[tuple[slice, Floats]]], rows: int, shift: Floats
    ) -> None:
        self._scores, self.class_count = scores, len(shift)
        self.classes = np.empty(rows, dtype=np.intp)
        self._peaks, self._totals = np.empty((2, rows, 1))
        self.confidence = np.empty(rows)
        for block, part in scores():
            self.classes[block] = chosen = (part + shift).argmax(axis=1)
            self._peaks[block] = part.max(axis=1, keepdims=True)
            odds = np.exp(part - self._peaks[block])
            self._totals[block] = odds.sum(axis=1, keepdims=True)
            self.confidence[block] = odds[np.arange(len(odds)), chosen] / self._totals[block, 0]

    def of_classes(self, some: slice) -> Floats:
        found = self._empty(some)
        for block, part in self._scores():
            found[block] = np.exp(part[:, some] - self._peaks[block]) / self._totals[block]
        return found


class Joined(_OnDemand):
    """The predictions of several models, each for its own rows."""

    def __init__(self, parts: Sequence[tuple[Ints, Predictions]]) -> None:
        self._parts, self.class_count = parts, parts[0][1].class_count
        count = sum(len(rows) for rows, _ in parts)
        self.classes, self.confidence = np.empty(count, dtype=np.intp), np.empty(count)
        for rows, part in parts:
            self.classes[rows], self.confidence[rows] = part.classes, part.confidence

    def of_classes(self, some: slice) -> Floats:
        found = self._empty(some)
        for rows, part in self._parts:
            found[rows] = part.of_classes(some)
        return found
