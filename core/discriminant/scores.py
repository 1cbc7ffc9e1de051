"""Discriminant scores δₖ(x) for many γ at once. The largest score wins.

Scores leave out terms that all classes share, since those change no probability.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from core.arrays import Floats, blocks
from core.discriminant.spectrum import Spectrum

ALMOST_QDA = 1 - 1e-10
"""Stands in for α = 1, so that a singular Σₖ has a limit in place of a division by zero."""
IMPOSSIBLE = -1e300
"""The log prior of a class with no training rows. Finite, since −∞ × 0 is NaN."""
MANY_AXES = 128
"""From here on, projecting the rows is most of the work of scoring them."""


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

    @property
    def skips_projection(self) -> bool:
        """Whether the scores are so few beside the axes that rows are best scored directly."""
        return len(self.precisions) >= max(MANY_AXES, 2 * self.constants.size)

    @cached_property
    def _column_weights(self) -> Floats:
        return self.spectrum.basis @ self.weights[:-1]

    def of_rows(self, x: Floats) -> Floats:
        """(m, K, G) scores of rows in the data's coordinates."""
        if not self.skips_projection:
            return self(self.spectrum.project(x))
        scores: Floats = (x - self.spectrum.centre) @ self._column_weights + self.weights[-1]
        return scores.reshape(len(x), *self.constants.shape)

    def by_gamma(self, z: Floats) -> Iterator[tuple[slice, Floats]]:
        """(G, K, m) scores, for as many γ at a time as stay in the processor's cache."""
        classes, gammas = self.constants.shape
        weights = self.weights.reshape(-1, classes, gammas).T
        padded = np.vstack([z.T, np.ones(len(z))])
        for some in blocks(gammas, classes * len(z), at_least=1):
            yield some, np.ascontiguousarray(weights[some]) @ padded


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
            # With a last row of ones, one product gives the finished scores.
            squares = np.ones((len(means), len(curved) + 1, len(z)))
            np.square(self.axes[some].mT @ (curved - means[:, self.curved]), out=squares[:, :-1])
            weights = np.hstack([self.precisions[some] / -2, self.constants[some, None]])
            np.matmul(weights.mT, squares, out=scores[some])
            if len(flat):
                scores[some] -= self.flat_precisions.T / 2 @ (flat - means[:, ~self.curved]) ** 2
        return scores.transpose(2, 0, 1)

    def of_rows(self, x: Floats) -> Floats:
        return self(self.spectrum.project(x))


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
