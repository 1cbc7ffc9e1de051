"""Discriminant scores δₖ(x) for many γ at once. The largest score wins.

Scores leave out terms that all classes share, since those change no probability.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.discriminant.spectrum import Spectrum, decompose
from core.discriminant.statistics import Labelled, Statistics
from core.folds import members
from core.settings.classification import DiscriminantSettings

ALMOST_QDA = 1 - 1e-10
"""Stands in for α = 1, so that a singular Σₖ has a limit in place of a division by zero."""
IMPOSSIBLE = -1e300
"""The log prior of a class with no training rows. Finite, since −∞ × 0 is NaN."""


class LinearScores:
    """ESL 4.10"""

    def __init__(self, spectrum: Spectrum, gammas: Floats, log_priors: Floats) -> None:
        self.spectrum = spectrum
        self.log_priors = log_priors
        self.precisions = spectrum.precisions(gammas)  # (r, G)
        self.constants = log_priors[:, None] - spectrum.means**2 @ self.precisions / 2  # (K, G)

    @cached_property
    def weights(self) -> Floats:
        """(r + 1, K·G), with the constants in the last row."""
        weights = np.empty((len(self.precisions) + 1, *self.constants.shape))
        np.multiply(self.spectrum.means.T[:, :, None], self.precisions[:, None], out=weights[:-1])
        weights[-1] = self.constants
        return weights.reshape(len(weights), -1)

    def __call__(self, z: Floats) -> Floats:
        """(m, K, G) scores of rows in the spectrum's coordinates."""
        padded = np.ones((len(z), z.shape[1] + 1))
        padded[:, :-1] = z
        return (padded @ self.weights).reshape(len(z), *self.constants.shape)


class QuadraticScores:
    """ESL 4.12, with the covariances of 4.13.

    Σₖ(α, γ) is a straight line in γ, so one generalised eigendecomposition of its two ends
    diagonalises it for every γ. Where Σ is zero so is every Σₖ, and the score stays linear.
    """

    def __init__(
        self, spectrum: Spectrum, gammas: Floats, log_priors: Floats, alpha: float, own: Floats
    ) -> None:
        self.spectrum = spectrum
        alpha = min(alpha, ALMOST_QDA)
        self.curved = spectrum.eigenvalues > 0
        self.flat_precisions = spectrum.precisions(gammas)[~self.curved] / (1 - alpha)
        pooled = np.diag(spectrum.eigenvalues[self.curved])
        at_0 = alpha * own + (1 - alpha) * np.eye(len(pooled))  # (K, r, r)
        at_1 = alpha * own + (1 - alpha) * pooled
        root = np.linalg.cholesky(at_0)
        whitener = np.linalg.solve(root, np.eye(len(pooled)))
        ratios, vectors = np.linalg.eigh(whitener @ at_1 @ whitener.mT)
        variances = np.maximum(ratios, 1e-16)[:, :, None] * gammas + (1 - gammas)  # (K, r, G)
        self.axes = whitener.mT @ vectors
        self.precisions = 1 / variances
        log_root = np.log(root.diagonal(axis1=1, axis2=2)).sum(axis=1)
        self.constants = (log_priors - log_root)[:, None] - np.log(variances).sum(axis=1) / 2

    def __call__(self, z: Floats) -> Floats:
        scores = np.empty((len(z), *self.constants.shape))
        for k, mean in enumerate(self.spectrum.means):
            gaps = z - mean
            distances = (gaps[:, self.curved] @ self.axes[k]) ** 2 @ self.precisions[k]
            if len(self.flat_precisions):
                distances += gaps[:, ~self.curved] ** 2 @ self.flat_precisions
            scores[:, k] = self.constants[k] - distances / 2
        return scores


Scores = LinearScores | QuadraticScores


@dataclass(eq=False)
class Training:
    """What one set of training rows gives, shared between every α and γ tried on it."""

    data: Labelled
    folds: list[Ints]
    statistics: Statistics
    settings: DiscriminantSettings

    def __post_init__(self) -> None:
        self._spectra: dict[str, Spectrum] = {}
        self._class_covariances: dict[Spectrum, Floats] = {}

    @cached_property
    def priors(self) -> Floats:
        counts, chosen = self.statistics.counts, self.settings.priors
        shares = chosen if isinstance(chosen, tuple) else 1.0
        weights = counts if chosen is None else (counts > 0) * np.asarray(shares)
        priors: Floats = weights / weights.sum()
        return priors

    @cached_property
    def decision_shift(self) -> Floats:
        """Added to the scores before choosing, so that the largest obeys the threshold."""
        if (threshold := self.settings.threshold) is None:
            return np.zeros(self.data.class_count)
        return np.array([0, math.log((1 - threshold) / threshold)])

    def spectrum(self, target: str) -> Spectrum:
        if target not in self._spectra:
            self._spectra[target] = decompose(self.statistics, target)
        return self._spectra[target]

    def scores(self, alpha: float, gammas: Floats) -> Iterator[tuple[slice, Scores]]:
        """Scorers that between them cover `gammas`, which descend, each with its share of them."""
        target, plain = self.settings.target, 0
        if target == "scalar" and not self.spectrum(target).well_conditioned:
            # At γ = 1 or α = 1 the target plays no part, and rank is judged on standardised data.
            plain = len(gammas) if alpha == 1 else int(np.count_nonzero(gammas == 1))
        for share, name in ((slice(0, plain), "diagonal"), (slice(plain, None), target)):
            if len(gammas[share]):
                yield share, self._scores(self.spectrum(name), alpha, gammas[share])

    def _scores(self, spectrum: Spectrum, alpha: float, gammas: Floats) -> Scores:
        log_priors = np.full(len(self.priors), IMPOSSIBLE)
        np.log(self.priors, out=log_priors, where=self.priors > 0)
        if alpha == 0:
            return LinearScores(spectrum, gammas, log_priors)
        if spectrum not in self._class_covariances:
            self._class_covariances[spectrum] = self._own_covariances(spectrum)
        own = self._class_covariances[spectrum]
        return QuadraticScores(spectrum, gammas, log_priors, alpha, own)

    def _own_covariances(self, spectrum: Spectrum) -> Floats:
        """Each Σₖ in the spectrum's coordinates. A class with no spread to measure borrows Σ."""
        curved = spectrum.eigenvalues > 0
        basis, rows = spectrum.basis[:, curved], np.concatenate(self.folds)
        covariances = np.zeros((self.data.class_count, basis.shape[1], basis.shape[1]))
        for k, places in enumerate(members(self.data.classes[rows], self.data.class_count)):
            if len(places) < 2:
                covariances[k] = np.diag(spectrum.eigenvalues[curved])
                continue
            for block in blocks(len(places), len(basis)):
                residuals = (self.data.x[rows[places[block]]] - self.statistics.means[k]) @ basis
                covariances[k] += residuals.T @ residuals / (len(places) - 1)
        return covariances


def softmax(scores: Floats) -> Floats:
    """Probabilities from scores with classes on axis 1."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    probabilities: Floats = odds / odds.sum(axis=1, keepdims=True)
    return probabilities
