"""Fisher's discriminant axes: the directions that best separate the class means (ESL 4.3.3)."""

from typing import Self

import numpy as np

from core.arrays import Floats, Ints
from core.discriminant.classifier import Classifier


class Projection:
    """Up to two axes, each scaled so that the spread within a class, under Σ(γ), is 1."""

    def __init__(self, model: Classifier) -> None:
        self._model = model
        spectrum, priors = model.spectrum, model.priors
        whitening = np.sqrt(spectrum.precisions(np.array([model.gamma]))[:, 0])
        means = spectrum.means * whitening
        weighted = (means - priors @ means) * np.sqrt(priors)[:, None]
        _, spreads, axes = np.linalg.svd(weighted, full_matrices=False)
        self._rank = int(np.count_nonzero(spreads > 1e-9 * spreads.max(initial=0)))
        axes = axes[: max(self._rank, 1)]
        axes = axes * np.where((means[-1] - means[0]) @ axes.T < 0, -1, 1)[:, None]
        self._all_means, self._all_weights = means @ axes.T, (axes * whitening).T
        axes = axes[:2]

        self.shares: Floats = spreads[: len(axes)] ** 2 / (spreads @ spreads or 1)
        """Each axis's share of the separation between the classes."""
        self.weights: Floats = spectrum.basis @ (axes * whitening).T  # (p, axes)
        self._lift = np.divide(axes, whitening, out=np.zeros_like(axes), where=whitening > 0)

    @property
    def complete(self) -> bool:
        """Whether a row's place on these axes settles its class."""
        if self._model.alpha > 0:
            return len(self._model.spectrum.eigenvalues) == len(self.shares)
        return self._rank <= len(self.shares)

    def of(self, x: Floats) -> Floats:
        return (x - self._model.spectrum.centre) @ self.weights

    def aligned(self, x: Floats, onto: Self) -> Floats:
        """Rows as this model sees them, on the axes of another model of the same classes.

        The whole discriminant space is shifted and turned, never stretched, until its class means
        lie nearest to the other's (orthogonal Procrustes).
        """
        spectrum, priors = self._model.spectrum, self._model.priors
        centre, other_centre = priors @ self._all_means, priors @ onto._all_means
        cross = (self._all_means - centre).T * priors @ (onto._all_means - other_centre)
        left, _, right = np.linalg.svd(cross, full_matrices=False)
        places = (x - spectrum.centre) @ (spectrum.basis @ self._all_weights)
        turned: Floats = (places - centre) @ left @ right + other_centre
        return turned[:, : len(onto.shares)]

    def classes_at(self, places: Floats) -> Ints:
        """The class predicted at places on the axes, for rows that are average in all else."""
        return self._model.decide(
            self._model.scorer(places @ self._lift)[:, :, 0] / self._model.temperature
        )
