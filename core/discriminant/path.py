"""Held-out results for every α and γ, and the choice among them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints, blocks
from core.discriminant.scores import LinearScores, Scores, softmax
from core.discriminant.screening import count_by_class, screened_errors
from core.discriminant.training import Training
from core.progress import tracked
from core.settings.classification import DiscriminantSettings

ALPHA_GRID = np.linspace(0, 1, 11).round(12)
SMALLEST_PROBABILITY = 1e-15


class PathPoint(NamedTuple):
    gamma: float
    errors: int


@dataclass(eq=False)
class TuningResults:
    """Tallies over held-out rows. Two-dimensional results have a row per α and a column per γ."""

    settings: DiscriminantSettings
    alphas: Floats
    gammas: Floats  # descending
    class_rows: Ints  # (K,)
    class_errors: Floats  # (A, K, G)
    loss_sums: Floats  # (A, 2, G): the sums of the log-loss and of its square, if it is used

    @classmethod
    def empty(cls, settings: DiscriminantSettings, classes: int) -> "TuningResults":
        alphas = ALPHA_GRID if settings.alpha == "auto" else np.array([settings.alpha])
        if settings.gamma is None:
            steps = settings.gamma_steps if settings.gamma_max > settings.gamma_min else 1
            gammas = np.linspace(settings.gamma_max, settings.gamma_min, steps).round(12)
        else:
            gammas = np.array([settings.gamma])
        errors, losses = (np.zeros((len(alphas), rows, len(gammas))) for rows in (classes, 2))
        return cls(settings, alphas, gammas, np.zeros(classes, dtype=np.intp), errors, losses)

    def add(self, training: Training, held_out: Ints) -> None:
        """Tally how every model from `training` does on the rows `held_out`."""
        data = training.data
        self.class_rows += np.bincount(data.classes[held_out], minlength=data.class_count)
        for a in tracked(range(len(self.alphas)), len(self.alphas), "Tuning"):
            for share, scorer in training.scores(float(self.alphas[a]), self.gammas):
                self._tally(training, scorer, held_out, (a, slice(None), share))

    def _tally(
        self, training: Training, scorer: Scores, held_out: Ints, place: tuple[int, slice, slice]
    ) -> None:
        data = training.data
        if isinstance(scorer, LinearScores) and self.settings.criterion != "log-loss":
            gammas, shift = self.gammas[place[2]], training.decision_shift
            if (errors := screened_errors(scorer, gammas, shift, data, held_out)) is not None:
                self.class_errors[place] += errors
                return
        for block in blocks(len(held_out), scorer.constants.size, at_least=128):
            rows = held_out[block]
            classes = data.classes[rows]
            scores = scorer(scorer.spectrum.project(data.x.take(rows, axis=0)))
            if self.settings.criterion == "log-loss":
                own = softmax(scores)[np.arange(len(rows)), classes]
                loss = -np.log(np.maximum(own, SMALLEST_PROBABILITY))
                self.loss_sums[place] += [loss.sum(axis=0), (loss**2).sum(axis=0)]
            if self.settings.threshold is not None:
                scores += training.decision_shift[:, None]
            wrong = _wrong(scores, classes)
            self.class_errors[place] += count_by_class(wrong, classes, data.class_count)

    @property
    def rows(self) -> int:
        return int(self.class_rows.sum())

    @property
    def errors(self) -> Ints:
        return np.asarray(self.class_errors.sum(axis=1), dtype=np.intp)

    @property
    def seen(self) -> Bools:
        """With `max_errors`, the search ends at the first γ that has more."""
        most = self.settings.max_errors
        over = self.errors > (self.rows if most is None else most)
        return np.asarray(over.cumsum(axis=1) - over == 0)

    def place_of(self, alpha: float) -> tuple[int, Bools]:
        """An index into the two-dimensional results, for the γ that were tried at one α."""
        a = int(np.abs(self.alphas - alpha).argmin())
        return a, self.seen[a]

    def points(self, alpha: float) -> list[PathPoint]:
        a, seen = self.place_of(alpha)
        return list(map(PathPoint, self.gammas[seen].tolist(), self.errors[a, seen].tolist()))

    def criterion(self) -> tuple[Floats, Floats]:
        """The value that the search lowers, and its standard error."""
        if self.settings.criterion == "log-loss":
            mean, mean_square = self.loss_sums.transpose(1, 0, 2) / self.rows
            return mean, np.sqrt(np.maximum(mean_square - mean**2, 0) / self.rows)
        if self.settings.criterion == "balanced":
            sizes = self.class_rows[self.class_rows > 0, None]
            rates = self.class_errors[:, self.class_rows > 0] / sizes
            variance = (rates * (1 - rates) / sizes).sum(axis=1)
            return rates.mean(axis=1), np.sqrt(variance) / len(sizes)
        rate = self.errors / self.rows
        return rate, np.sqrt(rate * (1 - rate) / self.rows)

    def choose(self, ledoit_wolf: Callable[[], float]) -> tuple[float, float]:
        """The winning (α, γ). Between equally good α, the smallest is the simplest model."""
        values, standard_errors = self.criterion()
        values = np.where(self.seen, values, np.inf)
        best = values.argmin()
        one_se = self.settings.select == "one-se"
        good = values <= values.flat[best] + (standard_errors.flat[best] if one_se else 0) + 1e-13
        a = good.any(axis=1).argmax()
        gammas = self.gammas[good[a]]
        if one_se:
            pick = int(np.abs(gammas - ledoit_wolf()).argmin())
        else:
            pick = 0 if self.settings.tuning == "holdout" else len(gammas) // 2
        return float(self.alphas[a]), float(gammas[pick])


def _wrong(scores: Floats, classes: Ints) -> Bools:
    """(m, G): where `scores.argmax(axis=1)` is not the row's class, at a tenth of its cost."""
    own_place = np.arange(len(classes)), classes
    own = scores[own_place]
    scores[own_place] = -np.inf
    rival = scores.max(axis=1)
    if (rival == own).any():
        scores[own_place] = own
        return np.asarray(scores.argmax(axis=1) != classes[:, None])
    return np.asarray(rival > own)
