"""Scores of a classifier, from its confusion matrix and its probabilities."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints

Z_95 = 1.959963984540054


def ratio(part: float, whole: float) -> float | None:
    """`part / whole`; 0/0 is undefined."""
    return part / whole if whole else None


@dataclass(frozen=True)
class OneAgainstRest:
    """One class's 2×2 matrix. Any row that neither is nor is called this class counts as `tn`."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def precision(self) -> float | None:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> float | None:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def f1(self) -> float | None:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


def confusion_matrix(actual: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts with actual classes in rows and predicted classes in columns."""
    cells = actual.astype(np.intp) * classes + predicted
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def one_against_rest(confusion: Ints) -> tuple[OneAgainstRest, ...]:
    tp = np.diag(confusion)
    fp, fn = confusion.sum(axis=0) - tp, confusion.sum(axis=1) - tp
    cells = np.column_stack([tp, fp, fn, confusion.sum() - tp - fp - fn])
    return tuple(OneAgainstRest(*row) for row in cells.tolist())


def effective_rows(right: Bools, groups: Ints) -> float:
    """How many independent rows would pin the accuracy down as well as these grouped ones do."""
    share, count = float(right.mean()), len(np.unique(groups))
    clustered = float((np.bincount(groups, weights=right - share) ** 2).sum()) / len(right) ** 2
    if clustered == 0:
        return count
    return min(share * (1 - share) / clustered, len(right))


def wilson_interval(share: float, rows: float) -> tuple[float, float]:
    """Wilson's 95% interval for a proportion."""
    centre = share * rows + Z_95**2 / 2
    reach = Z_95 * math.sqrt(share * (1 - share) * rows + Z_95**2 / 4)
    scale = rows + Z_95**2
    return max((centre - reach) / scale, 0.0), min((centre + reach) / scale, 1.0)


@dataclass(frozen=True, eq=False)
class Roc:
    false_positive_rate: Floats
    true_positive_rate: Floats

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.true_positive_rate, self.false_positive_rate))


def roc(is_class: Bools, probability: Floats) -> Roc | None:
    """The ROC curve of one class; undefined unless there are rows in it and outside it."""
    inside, outside = np.sort(probability[is_class]), np.sort(probability[~is_class])
    if not (len(inside) and len(outside)):
        return None
    # The curve turns only where the threshold meets a row of the class: just above it, then at it.
    thresholds = np.unique(inside)[::-1]

    def share_passing(rows: Floats) -> Floats:
        below = [np.searchsorted(rows, thresholds, "right"), np.searchsorted(rows, thresholds)]
        return np.concatenate([[0.0], 1 - np.column_stack(below).ravel() / len(rows), [1.0]])

    return Roc(share_passing(outside), share_passing(inside))


def auc_interval(
    is_class: Bools, probability: Floats, groups: Ints | None = None
) -> tuple[float, float]:
    """DeLong's 95% interval. Each group's rows are summed first, as Obuchowski (1997) does."""
    units = np.arange(len(is_class)) if groups is None else groups
    inside, outside = probability[is_class], probability[~is_class]
    placements = _share_below(inside, outside), 1 - _share_below(outside, inside)
    auc, influence, counts = float(placements[0].mean()), np.empty(len(units)), []
    for side, placed in zip((is_class, ~is_class), placements, strict=True):
        counts.append(count := len(np.unique(units[side])))
        influence[side] = (placed - auc) / len(placed) * math.sqrt(count / max(count - 1, 1))
    variance = max((np.bincount(units, weights=influence) ** 2).sum(), influence @ influence)
    if variance == 0 or min(counts) == 1:
        # There is no spread to measure, as when the classes do not overlap. That is not certainty.
        return wilson_interval(auc, min(counts))
    reach = Z_95 * math.sqrt(variance)
    return max(auc - reach, 0.0), min(auc + reach, 1.0)


def _share_below(values: Floats, others: Floats) -> Floats:
    """For each value, the share of the others that it exceeds. A tie counts half."""
    ordered = np.sort(others)
    below = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    return below / (2 * len(others))


def count_above(values: Floats, thresholds: Floats) -> Ints:
    return len(values) - np.searchsorted(np.sort(values), thresholds, "right")
