"""How accuracy depends on the number of features kept, and how steadily each is chosen."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Ints
from core.discriminant.grid import list_sizes
from core.discriminant.tuning import Fit, rows_without_each
from core.progress import tracked
from core.stats.moments import Partition


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Features are ranked afresh in each fold. α, γ and the log scale are those of the fit."""

    sizes: list[int]
    accuracies: Floats
    """Held-out, for each size."""
    times_chosen: Ints  # (p,)
    """In how many folds each feature is on a list as long as the fit's."""
    folds: int

    @classmethod
    def of(cls, partition: Partition, fit: Fit) -> Self:
        data, choice = partition.data, fit.choice
        width, count = data.x.shape[1], len(partition.folds)
        kept = min(choice.variant.keep or width, width)
        sizes = sorted({*list_sizes(width), kept})
        right, chosen = np.zeros(len(sizes)), np.zeros(width, np.intp)
        others = rows_without_each(partition, fit.rows.settings)
        for fold, rows in tracked(others, count, "Trying shorter lists"):
            held_out = partition.folds[fold]
            chosen[rows.ranking(choice.variant.logs)[:kept]] += 1
            for i, size in enumerate(sizes):
                training = rows.training(choice.variant._replace(keep=size))
                rule = training.classifier(choice.alpha, choice.gamma, choice.temperature)
                predicted = rule.predict(training.data.x, held_out).classes
                right[i] += np.count_nonzero(predicted == data.classes[held_out])
        return cls(sizes, right / len(data.classes), chosen, count)
