"""Rows that resemble no class, for which even a confident prediction means little."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.arrays import Floats, blocks
from core.discriminant.training import Training

REFERENCE_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Novelty:
    centre: Floats  # (p,)
    scale: Floats  # (p,)
    whitening: Floats | None  # (p, p)
    """Correlations count only when there are rows enough to know them: otherwise every new row
    would lie further out than the rows that the covariance was fitted to."""
    means: Floats  # (K, p), scaled and whitened
    limit: float
    """Far beyond what both the training rows and a normal distribution would allow."""

    @classmethod
    def of(cls, training: Training) -> Self:
        from scipy.special import chdtri

        spectrum, x = training.spectrum("diagonal"), training.data.x
        spread, whitening = np.sqrt(spectrum.target), None
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
        means = (training.moments.means - spectrum.centre) * scale
        if spectrum.counts.sum() >= 10 * len(scale):
            axes, stretch = spectrum.basis * spread[:, None], spectrum.precisions(np.array([0.99]))
            whitening = np.eye(len(scale)) + axes @ ((np.sqrt(stretch) - 1) * axes.T)
            means = means @ whitening
        novelty = cls(spectrum.centre, scale, whitening, means, 0.0)
        usual = novelty.distances(x[:: len(x) // REFERENCE_ROWS + 1])
        normal = float(chdtri(max(int(np.count_nonzero(scale)), 1), 1e-5))
        return replace(novelty, limit=max(2 * float(np.quantile(usual, 0.99)), normal))

    def distances(self, x: Floats) -> Floats:
        """Squared distance to the nearest class mean, in standard deviations."""
        distances = np.empty(len(x))
        for block in blocks(len(x), x.shape[1] + len(self.means)):
            z = (x[block] - self.centre) * self.scale
            z = z if self.whitening is None else z @ self.whitening
            nearest = ((self.means**2).sum(axis=1) - 2 * z @ self.means.T).min(axis=1)
            distances[block] = (z**2).sum(axis=1) + nearest
        return distances
