"""A fit's covariances in the data's own units, or the corner of them that some features have."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.discriminant.classifier import Classifier
from core.discriminant.training import Training


@dataclass(frozen=True, eq=False)
class Covariances:
    training: Training
    classifier: Classifier
    features: slice

    def pooled(self) -> Floats:
        """Σ"""
        moments = self.training.moments
        if moments.residuals is None:
            return moments.full_scatter()[self.features, self.features] / moments.degrees_of_freedom
        residuals = moments.residuals[:, self.features]
        return residuals.T @ residuals / moments.degrees_of_freedom

    def regularised(self) -> Floats:
        """Σ(γ), ESL 4.14"""
        gamma, target = self.classifier.gamma, self.classifier.spectrum.target[self.features]
        return gamma * self.pooled() + (1 - gamma) * np.diag(target)

    def of_class(self, k: int) -> Floats:
        """Σₖ; for a class of one row, Σ."""
        rows, mean = self.training.class_rows[k], self.training.moments.means[k, self.features]
        if len(rows) < 2:
            return self.pooled()
        residuals = self.training.data.x[rows, self.features] - mean
        return residuals.T @ residuals / (len(rows) - 1)

    def of_class_regularised(self, k: int) -> Floats:
        """Σₖ(α, γ), ESL 4.13"""
        alpha = self.classifier.alpha
        return alpha * self.of_class(k) + (1 - alpha) * self.regularised()
