"""One fitted model: its predictions, and its parameters in the data's own units."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.discriminant.scores import Training, softmax
from core.folds import members


@dataclass(frozen=True, eq=False)
class Predictions:
    classes: Ints  # (m,)
    probabilities: Floats  # (m, K)


class Model:
    def __init__(self, training: Training, alpha: float, gamma: float) -> None:
        self.training = training
        self.alpha = alpha
        self.gamma = gamma
        ((_, self.scorer),) = training.scores(alpha, np.array([gamma]))
        self.spectrum = self.scorer.spectrum

    def scores(self, x: Floats, rows: Ints | None = None) -> Floats:
        """(m, K) scores of `x`, or of just some of its rows."""
        # Column-major, which makes the maximum and sum over a few classes several times faster.
        scores = np.empty((len(x if rows is None else rows), len(self.training.priors)), order="F")
        for block in blocks(len(scores), x.shape[1] + scores.shape[1]):
            part = x[block] if rows is None else x.take(rows[block], axis=0)
            scores[block] = self.scorer(self.spectrum.project(part))[:, :, 0]
        return scores

    def decide(self, scores: Floats) -> Ints:
        return np.asarray((scores + self.training.decision_shift).argmax(axis=1))

    def predict(self, x: Floats, rows: Ints | None = None) -> Predictions:
        scores = self.scores(x, rows)
        return Predictions(self.decide(scores), softmax(scores))

    @property
    def class_rows(self) -> list[Ints]:
        data = self.training.data
        return members(data.classes, data.class_count)

    def pooled_covariance(self, features: slice = slice(None)) -> Floats:
        """Σ, or the corner of it that belongs to some features."""
        statistics = self.training.statistics
        if statistics.residuals is None:
            return statistics.full_scatter()[features, features] / statistics.degrees_of_freedom
        residuals = statistics.residuals[:, features]
        return residuals.T @ residuals / statistics.degrees_of_freedom

    def covariance(self, features: slice = slice(None)) -> Floats:
        """Σ(γ), ESL 4.14"""
        target = np.diag(self.spectrum.target[features])
        return self.gamma * self.pooled_covariance(features) + (1 - self.gamma) * target

    def class_covariance(self, k: int, features: slice = slice(None)) -> Floats:
        """Σₖ; for a class of one row, Σ."""
        data = self.training.data
        residuals = (
            data.x[data.classes == k, features] - self.training.statistics.means[k, features]
        )
        if len(residuals) < 2:
            return self.pooled_covariance(features)
        return residuals.T @ residuals / (len(residuals) - 1)

    def regularised_class_covariance(self, k: int, features: slice = slice(None)) -> Floats:
        """Σₖ(α, γ), ESL 4.13"""
        own = self.class_covariance(k, features)
        return self.alpha * own + (1 - self.alpha) * self.covariance(features)
