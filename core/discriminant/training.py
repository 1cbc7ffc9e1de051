"""What one set of training rows gives, shared between every α and γ tried on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.discriminant.classifier import Classifier
from core.discriminant.grid import Variant
from core.discriminant.scores import Scores, scorer_for
from core.discriminant.spectrum import Spectrum, decompose
from core.preparing.steps import LogScale, Steps, medians, ranking
from core.settings.classification import DiscriminantSettings
from core.stats.folds import members
from core.stats.moments import ClassMoments, Labelled, Moments, summarise


@dataclass(eq=False)
class Training:
    data: Labelled
    folds: list[Ints]
    moments: Moments
    settings: DiscriminantSettings
    steps: Steps = field(default_factory=Steps)
    """Those that made `data`, learned from `folds` alone."""
    by_class: ClassMoments | None = None

    def __post_init__(self) -> None:
        self._spectra: dict[str, Spectrum] = {}
        self._class_covariances: dict[Spectrum, Floats] = {}
        self._scorers: dict[tuple[float, bytes], list[tuple[slice, Scores]]] = {}

    @cached_property
    def priors(self) -> Floats:
        counts, chosen = self.moments.counts, self.settings.priors
        shares = chosen if isinstance(chosen, tuple) else 1.0
        weights = counts if chosen is None else (counts > 0) * np.asarray(shares)
        priors: Floats = weights / weights.sum()
        return priors

    @cached_property
    def class_weights(self) -> Floats:
        """How much a row of each class counts, so that together they are as the priors say."""
        counts = self.moments.counts
        return np.where(counts > 0, self.priors * counts.sum() / np.maximum(counts, 1), 1)

    @cached_property
    def decision_shift(self) -> Floats:
        if (threshold := self.settings.threshold) is None:
            return np.zeros(self.data.class_count)
        return np.array([0, math.log((1 - threshold) / threshold)])

    @cached_property
    def class_rows(self) -> list[Ints]:
        rows = _in_order(self.folds, self.data)
        return [rows[own] for own in members(self.data.classes[rows], self.data.class_count)]

    def spectrum(self, target: str) -> Spectrum:
        if target not in self._spectra:
            self._spectra[target] = decompose(self.moments, target)
        return self._spectra[target]

    def classifier(self, alpha: float, gamma: float, temperature: float = 1) -> Classifier:
        ((_, spectrum),) = self._spectra_for(alpha, np.array([gamma]))
        own = self.class_covariances(spectrum) if alpha else None
        return Classifier(
            spectrum, alpha, gamma, self.priors, self.decision_shift, own, temperature
        )

    def scores(self, alpha: float, gammas: Floats) -> list[tuple[slice, Scores]]:
        """Scorers that between them cover `gammas`, which descend, each with its share of them."""
        if (key := (alpha, gammas.tobytes())) not in self._scorers:
            self._scorers[key] = [
                (share, scorer_for(spectrum, self.priors, alpha, gammas[share], own))
                for share, spectrum in self._spectra_for(alpha, gammas)
                for own in [self.class_covariances(spectrum) if alpha else None]
            ]
        return self._scorers[key]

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
        for k, count in enumerate(self.moments.counts.tolist()):
            if count < 2:
                covariances[k] = np.diag(spectrum.eigenvalues[curved])
            elif self.by_class and spectrum.well_conditioned:
                covariances[k] = basis.T @ self.by_class(k).full_scatter() @ basis / (count - 1)
            else:
                covariances[k] = self._scatter_from_rows(k, basis) / (count - 1)
        return self._class_covariances.setdefault(spectrum, covariances)

    def _scatter_from_rows(self, k: int, basis: Floats) -> Floats:
        """Projecting before squaring keeps the digits of directions with little spread."""
        rows, scatter = self.class_rows[k], np.zeros((basis.shape[1], basis.shape[1]))
        for block in blocks(len(rows), len(basis)):
            residuals = (self.data.x.take(rows[block], axis=0) - self.moments.means[k]) @ basis
            scatter += residuals.T @ residuals
        return scatter


class TrainingRows:
    """Some folds, under each way of preparing the columns. Only they inform the preparation."""

    def __init__(
        self,
        data: Labelled,
        folds: list[Ints],
        settings: DiscriminantSettings,
        moments: Moments | None = None,
        by_class: ClassMoments | None = None,
    ) -> None:
        """`moments` and `by_class`, if known, are those of these rows as they are."""
        self.data, self.folds, self.settings = data, folds, settings
        self._moments, self._by_class = moments, by_class
        self._trainings: dict[Variant, Training] = {}
        self._prepared: dict[bool, tuple[Steps, Floats]] = {}
        self._rankings: dict[bool, Ints] = {}

    @cached_property
    def rows(self) -> Ints:
        return _in_order(self.folds, self.data)

    def training(self, variant: Variant) -> Training:
        steps, x = self._prepare(variant.logs)
        if variant.logs and steps.logs is None:
            return self.training(variant._replace(logs=False))
        if variant not in self._trainings:
            if variant.keep is not None:
                kept = np.sort(self.ranking(variant.logs)[: variant.keep])
                steps, x = replace(steps, kept=kept), x.take(kept, axis=1)
            data, moments = replace(self.data, x=x), self._moments
            if moments is None or x is not self.data.x:
                moments = summarise(data, self.rows)
            by_class = self._by_class if x is self.data.x else None
            self._trainings[variant] = Training(
                data, self.folds, moments, self.settings, steps, by_class
            )
        return self._trainings[variant]

    def ranking(self, logs: bool) -> Ints:
        if logs not in self._rankings:
            x = self._prepare(logs)[1]
            self._rankings[logs] = ranking(x[self.rows], self.data.classes[self.rows])
        return self._rankings[logs]

    def _prepare(self, logs: bool) -> tuple[Steps, Floats]:
        if logs in self._prepared:
            return self._prepared[logs]
        if logs:
            steps, x = self._prepare(False)
            if len((scale := LogScale.of(x, self.rows)).columns):
                steps, x = replace(steps, logs=scale), scale.apply(x)
        else:
            steps = Steps(medians(self.data.x, self.rows) if self.data.has_gaps else None)
            x = steps.apply(self.data.x)
        return self._prepared.setdefault(logs, (steps, x))


def _in_order(folds: list[Ints], data: Labelled) -> Ints:
    """The rows of these folds, sorted. Marking them is quicker than a sort."""
    marks = np.zeros(len(data.classes), dtype=bool)
    for rows in folds:
        marks[rows] = True
    return np.flatnonzero(marks)
