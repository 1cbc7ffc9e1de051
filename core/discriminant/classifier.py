"""A fitted discriminant rule. It is only parameters, and refers to no row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.discriminant.predictions import Predictions as Predictions
from core.discriminant.predictions import Rescored
from core.discriminant.scores import Scores, scorer_for, softmax
from core.discriminant.spectrum import Spectrum

MOST_KEPT_PROBABILITIES = 2**18
"""Beyond this, where they would also outweigh the rows, they are worked out on demand."""


@dataclass(frozen=True, eq=False)
class Classifier:
    spectrum: Spectrum
    alpha: float
    gamma: float
    priors: Floats  # (K,)
    decision_shift: Floats  # (K,)
    """Added to the scores before choosing, so that the largest obeys the threshold."""
    class_covariances: Floats | None = None  # (K, r, r) in the spectrum's coordinates, if α > 0
    temperature: float = 1.0
    """Divides the scores, which calibrates their probabilities and keeps their order."""

    @cached_property
    def scorer(self) -> Scores:
        gammas = np.array([self.gamma])
        return scorer_for(self.spectrum, self.priors, self.alpha, gammas, self.class_covariances)

    def scores(self, x: Floats, rows: Ints | None = None) -> Floats:
        """(m, K) scores of `x`, or of just some of its rows."""
        # Column-major, which makes the maximum and sum over a few classes several times faster.
        scores = np.empty((len(x if rows is None else rows), len(self.priors)), order="F")
        for block, part in self._scores_in_blocks(x, rows):
            scores[block] = part
        return scores

    def _scores_in_blocks(self, x: Floats, rows: Ints | None) -> Iterator[tuple[slice, Floats]]:
        for block in blocks(len(x if rows is None else rows), x.shape[1] + len(self.priors)):
            part = x[block] if rows is None else x.take(rows[block], axis=0)
            yield block, np.divide(self.scorer.of_rows(part)[:, :, 0], self.temperature, order="F")

    def decide(self, scores: Floats) -> Ints:
        return np.asarray((scores + self.decision_shift).argmax(axis=1))

    def predict(self, x: Floats, rows: Ints | None = None) -> Predictions:
        count, classes = len(x if rows is None else rows), len(self.priors)
        if count * classes > MOST_KEPT_PROBABILITIES and classes > x.shape[1] + 3:
            own = x.copy() if rows is None else x.take(rows, axis=0)
            return Rescored(partial(self._scores_in_blocks, own, None), count, self.decision_shift)
        scores = self.scores(x, rows)
        return Predictions(self.decide(scores), softmax(scores))

    def reduced(self) -> Self:
        """The same scores from fewer numbers: a linear rule needs only the span of the means."""
        spectrum = self.spectrum
        if self.alpha > 0 or len(spectrum.eigenvalues) <= len(self.priors):
            return self
        whitening = np.sqrt(spectrum.precisions(np.array([self.gamma]))[:, 0])
        means = spectrum.means * whitening
        axes = np.linalg.qr(means.T)[0]
        basis = spectrum.basis @ (whitening[:, None] * axes)
        within = replace(spectrum, basis=basis, eigenvalues=np.ones(len(means)), means=means @ axes)
        return replace(self, spectrum=within)
