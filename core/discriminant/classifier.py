"""A fitted discriminant rule. It is only parameters, and refers to no row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.discriminant.scores import Scores, scorer_for, softmax
from core.discriminant.spectrum import Spectrum


@dataclass(frozen=True, eq=False)
class Predictions:
    classes: Ints  # (m,)
    probabilities: Floats  # (m, K)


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
        for block in blocks(len(scores), x.shape[1] + scores.shape[1]):
            part = x[block] if rows is None else x.take(rows[block], axis=0)
            scores[block] = self.scorer(self.spectrum.project(part))[:, :, 0]
        scores /= self.temperature
        return scores

    def decide(self, scores: Floats) -> Ints:
        return np.asarray((scores + self.decision_shift).argmax(axis=1))

    def predict(self, x: Floats, rows: Ints | None = None) -> Predictions:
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
