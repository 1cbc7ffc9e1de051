"""Discriminant scores δₖ(x) for many γ at once. The largest score wins.

Scores leave out terms that all classes share, since those change no probability.
"""

from functools import cached_property

import numpy as np

from core.arrays import Floats, blocks
from core.discriminant.spectrum import Spectrum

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
        # Rows go on the last axis, so that every loop inside NumPy is a long one.
        curved, flat = z.T[self.curved], z.T[~self.curved]
        scores = np.empty((*self.constants.shape, len(z)))
        for some in blocks(len(scores), z.size, at_least=1):
            means = self.spectrum.means[some, :, None]
            gaps = self.axes[some].mT @ (curved - means[:, self.curved])
            np.matmul(self.precisions[some].mT, np.square(gaps, out=gaps), out=scores[some])
            if len(flat):
                scores[some] += self.flat_precisions.T @ (flat - means[:, ~self.curved]) ** 2
        scores *= -0.5
        scores += self.constants[:, :, None]
        return scores.transpose(2, 0, 1)


Scores = LinearScores | QuadraticScores


def scorer_for(
    spectrum: Spectrum, priors: Floats, alpha: float, gammas: Floats, own: Floats | None
) -> Scores:
    """`own` holds each class's covariance in the spectrum's coordinates, if α is above 0."""
    log_priors = np.log(priors, out=np.full(len(priors), IMPOSSIBLE), where=priors > 0)
    if own is None:
        return LinearScores(spectrum, gammas, log_priors)
    return QuadraticScores(spectrum, gammas, log_priors, alpha, own)


def softmax(scores: Floats) -> Floats:
    """Probabilities from scores with classes on axis 1."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    probabilities: Floats = odds / odds.sum(axis=1, keepdims=True)
    return probabilities
