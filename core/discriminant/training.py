"""What one set of training rows gives, shared between every α and γ tried on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.discriminant.classifier import Classifier
from core.discriminant.scores import Scores, scorer_for
from core.discriminant.spectrum import Spectrum, decompose
from core.settings.classification import DiscriminantSettings
from core.stats.folds import members
from core.stats.moments import Labelled, Moments


@dataclass(eq=False)
class Training:
    data: Labelled
    folds: list[Ints]
    moments: Moments
    settings: DiscriminantSettings

    def __post_init__(self) -> None:
        self._spectra: dict[str, Spectrum] = {}
        self._class_covariances: dict[Spectrum, Floats] = {}

    @cached_property
    def priors(self) -> Floats:
        counts, chosen = self.moments.counts, self.settings.priors
        shares = chosen if isinstance(chosen, tuple) else 1.0
        weights = counts if chosen is None else (counts > 0) * np.asarray(shares)
        priors: Floats = weights / weights.sum()
        return priors

    @cached_property
    def decision_shift(self) -> Floats:
        if (threshold := self.settings.threshold) is None:
            return np.zeros(self.data.class_count)
        return np.array([0, math.log((1 - threshold) / threshold)])

    @cached_property
    def class_rows(self) -> list[Ints]:
        rows = np.sort(np.concatenate(self.folds))
        return [rows[own] for own in members(self.data.classes[rows], self.data.class_count)]

    def spectrum(self, target: str) -> Spectrum:
        if target not in self._spectra:
            self._spectra[target] = decompose(self.moments, target)
        return self._spectra[target]

    def classifier(self, alpha: float, gamma: float) -> Classifier:
        ((_, spectrum),) = self._spectra_for(alpha, np.array([gamma]))
        own = self.class_covariances(spectrum) if alpha else None
        return Classifier(spectrum, alpha, gamma, self.priors, self.decision_shift, own)

    def scores(self, alpha: float, gammas: Floats) -> Iterator[tuple[slice, Scores]]:
        """Scorers that between them cover `gammas`, which descend, each with its share of them."""
        for share, spectrum in self._spectra_for(alpha, gammas):
            own = self.class_covariances(spectrum) if alpha else None
            yield share, scorer_for(spectrum, self.priors, alpha, gammas[share], own)

    def _spectra_for(self, alpha: float, gammas: Floats) -> Iterator[tuple[slice, Spectrum]]:
        target, plain = self.settings.target, 0
        if target == "scalar" and not self.spectrum(target).well_conditioned:
            # At γ = 1 or α = 1 the target plays no part, and rank is judged on standardised data.
            plain = len(gammas) if alpha == 1 else int(np.count_nonzero(gammas == 1))
        for share, name in ((slice(0, plain), "diagonal"), (slice(plain, None), target)):
            if len(gammas[share]):
                yield share, self.spectrum(name)

    def class_covariances(self, spectrum: Spectrum) -> Floats:
        """Each Σₖ in the spectrum's coordinates. A class with no spread to measure borrows Σ."""
        if spectrum in self._class_covariances:
            return self._class_covariances[spectrum]
        curved = spectrum.eigenvalues > 0
        basis = spectrum.basis[:, curved]
        covariances = np.zeros((self.data.class_count, basis.shape[1], basis.shape[1]))
        for k, rows in enumerate(self.class_rows):
            if len(rows) < 2:
                covariances[k] = np.diag(spectrum.eigenvalues[curved])
                continue
            for block in blocks(len(rows), len(basis)):
                residuals = (self.data.x[rows[block]] - self.moments.means[k]) @ basis
                covariances[k] += residuals.T @ residuals / (len(rows) - 1)
        return self._class_covariances.setdefault(spectrum, covariances)
