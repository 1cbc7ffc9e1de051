"""Held-out results for every α and γ, and the choice among them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Bools, Floats, Ints, blocks
from core.discriminant.calibration import temperature
from core.discriminant.grid import Grid
from core.discriminant.scores import LinearScores, Scores
from core.discriminant.screening import count_by_class, screened_errors
from core.discriminant.spectrum import Spectrum
from core.discriminant.training import Training
from core.progress import tracked
from core.settings.classification import DiscriminantSettings

LEAST_LOG_PROBABILITY = float(np.log(1e-15))
MOST_KEPT_SCORES = 2**21


class PathPoint(NamedTuple):
    gamma: float
    errors: int


Place = tuple[int, int]
"""Of an α and a γ in the grid."""


class _HeldOut(NamedTuple):
    """What is kept of a block of rows under some γ at one α."""

    places: Ints  # (G,) in the grid's gammas
    classes: Ints  # (m,)
    weights: Floats  # (m,)
    losses: Floats  # (G, m)
    scores: Floats  # (G, K, m / stride)
    stride: int


class TuningResults:
    """Tallies over held-out rows. Two-dimensional results have a row per α and a column per γ."""

    def __init__(self, settings: DiscriminantSettings, grid: Grid, classes: int) -> None:
        self.settings, self.grid = settings, grid
        self.alphas, self.gammas = grid.alphas, grid.gammas
        self.class_rows: Ints = np.zeros(classes, dtype=np.intp)
        self.class_errors: Floats = np.zeros((len(self.alphas), classes, len(self.gammas)))
        self.loss_sums: Floats = np.zeros((len(self.alphas), 2, len(self.gammas)))
        """The sums of each row's loss and of its square, if the criterion is one of losses."""
        self._held_out: list[list[_HeldOut]] = [[] for _ in self.alphas]

    def add(self, training: Training, held_out: Ints) -> None:
        """Tally how every model from `training` does on the rows `held_out`."""
        data = training.data

        @lru_cache(maxsize=2)
        def project(spectrum: Spectrum, start: int, stop: int) -> Floats:
            """With many columns this is most of the work, and it is the same for every α."""
            return spectrum.project(data.x.take(held_out[start:stop], axis=0))

        self.class_rows += np.bincount(data.classes[held_out], minlength=data.class_count)
        for a in tracked(range(len(self.alphas)), len(self.alphas), "Tuning"):
            places = np.flatnonzero(self.grid.tried[a])
            for share, scorer in training.scores(float(self.alphas[a]), self.gammas[places]):
                self._tally(training, scorer, held_out, project, a, places[share])

    def merge(self, other: Self) -> None:
        """Take in tallies of other rows, on the same grid."""
        self.class_rows += other.class_rows
        self.class_errors += other.class_errors
        self.loss_sums += other.loss_sums
        for own, more in zip(self._held_out, other._held_out, strict=True):
            own.extend(more)

    def _tally(
        self,
        training: Training,
        scorer: Scores,
        held_out: Ints,
        project: Callable[[Spectrum, int, int], Floats],
        a: int,
        places: Ints,
    ) -> None:
        data, settings = training.data, self.settings
        # A threshold is for calibrated probabilities, which a search does not yet have.
        shift = training.decision_shift * (not settings.calibrates)
        needs_losses = settings.calibrates or settings.criterion in ("brier", "log-loss")
        if isinstance(scorer, LinearScores) and not settings.calibrates:
            errors = screened_errors(scorer, self.gammas[places], shift, data, held_out)
            if errors is not None:
                self.class_errors[a][:, places] += errors
                width = data.class_count + data.x.shape[1]
                for block in blocks(len(held_out), width) if needs_losses else ():
                    classes = data.classes[held_out[block]]
                    z = project(scorer.spectrum, block.start, block.stop)
                    for some, scores in scorer.by_gamma(z):
                        self._add_losses(training, scores, classes, a, places[some])
                return
        for block in blocks(len(held_out), scorer.constants.size, at_least=128):
            classes = data.classes[held_out[block]]
            if isinstance(scorer, LinearScores) and scorer.skips_projection:
                scores = scorer.of_rows(data.x.take(held_out[block], axis=0))
            else:
                scores = scorer(project(scorer.spectrum, block.start, block.stop))
            if needs_losses:
                self._add_losses(training, scores.T.copy(), classes, a, places)
            if shift.any():
                scores += shift[:, None]
            wrong = _wrong(scores, classes)
            self.class_errors[a][:, places] += count_by_class(wrong, classes, data.class_count)

    def _add_losses(
        self, training: Training, relative: Floats, classes: Ints, a: int, places: Ints
    ) -> None:
        """From (G, K, m) scores, in which sums over K are fastest. They are overwritten."""
        relative -= relative.max(axis=1, keepdims=True)
        if self.settings.calibrates:
            relative = np.maximum(relative, -1e30, out=relative).astype(np.float32)
        odds = np.maximum(relative, -40, out=None if self.settings.calibrates else relative)
        own = slice(None), classes, np.arange(len(classes))
        own_scores = odds[own]
        total = np.exp(odds, out=odds).sum(axis=1)
        weights = training.class_weights[classes]
        if self.settings.criterion == "log-loss":
            losses = -np.maximum(own_scores - np.log(total), LEAST_LOG_PROBABILITY)
        else:
            odds[own] -= total
            losses = np.einsum("gkm,gkm->gm", odds, odds) / total**2 * weights
        self.loss_sums[a][:, places] += [losses.sum(axis=1), (losses**2).sum(axis=1)]
        if self.settings.calibrates:
            size = int(self.grid.tried.sum() * training.moments.counts.sum()) * odds.shape[1]
            stride = size // MOST_KEPT_SCORES + 1
            kept = relative[:, :, ::stride].copy()
            self._held_out[a].append(_HeldOut(places, classes, weights, losses, kept, stride))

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
        return np.asarray((over.cumsum(axis=1) - over == 0) & self.grid.tried)

    def place_of(self, alpha: float) -> tuple[int, Bools]:
        """An index into the two-dimensional results, for the γ that were tried at one α."""
        a = int(np.abs(self.alphas - alpha).argmin())
        return a, self.seen[a]

    def points(self, alpha: float) -> list[PathPoint]:
        a, seen = self.place_of(alpha)
        return list(map(PathPoint, self.gammas[seen].tolist(), self.errors[a, seen].tolist()))

    def criterion(self) -> tuple[Floats, Floats]:
        """The value that the search lowers, and its standard error."""
        if self.settings.criterion in ("brier", "log-loss"):
            mean, mean_square = self.loss_sums.transpose(1, 0, 2) / self.rows
            return mean, np.sqrt(np.maximum(mean_square - mean**2, 0) / self.rows)
        if self.settings.criterion == "balanced":
            sizes = self.class_rows[self.class_rows > 0, None]
            rates = self.class_errors[:, self.class_rows > 0] / sizes
            variance = (rates * (1 - rates) / sizes).sum(axis=1)
            return rates.mean(axis=1), np.sqrt(variance) / len(sizes)
        rate = self.errors / self.rows
        return rate, np.sqrt(rate * (1 - rate) / self.rows)

    def tied(self, among: Bools) -> Bools:
        """The best candidates at those α; with `one-se`, all within a standard error of them."""
        values, standard_errors = self.criterion()
        values = np.where(self.seen & self.grid.eligible & among[:, None], values, np.inf)
        best = values.argmin()
        slack = standard_errors.flat[best] if self.settings.select == "one-se" else 0
        return np.asarray(values <= values.flat[best] + slack + 1e-13)

    def choose(self, among: Bools, ledoit_wolf: Callable[[], float]) -> Place:
        """The winner at those α. Between equally good α, the smallest is the simplest model."""
        good = self.tied(among)
        a = int(good.any(axis=1).argmax())
        places = np.flatnonzero(good[a])
        if self.settings.select == "one-se":
            return a, int(places[np.abs(self.gammas[places] - ledoit_wolf()).argmin()])
        return a, int(places[0 if self.settings.tuning == "holdout" else len(places) // 2])

    def losses(self, place: Place) -> Floats | None:
        """Each held-out row's, in an order that all candidates share; None if not kept."""
        if not self.settings.calibrates or self.settings.criterion not in ("brier", "log-loss"):
            return None
        return np.concatenate([part.losses[g] for part, g in self._parts(place)])

    def temperature(self, place: Place) -> float:
        if not self.settings.calibrates:
            return 1.0
        parts = self._parts(place)
        return temperature(
            np.hstack([part.scores[g] for part, g in parts]),
            np.concatenate([part.classes[:: part.stride] for part, _ in parts]),
            np.concatenate([part.weights[:: part.stride] for part, _ in parts]),
        )

    def _parts(self, place: Place) -> list[tuple[_HeldOut, int]]:
        a, g = place
        return [(p, p.places.tolist().index(g)) for p in self._held_out[a] if g in p.places]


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
