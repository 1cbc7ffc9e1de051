"""Try every candidate on held-out rows, and take the simplest that is about as good as the best."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Ints
from core.discriminant.grid import Grid, Variant, variants
from core.discriminant.ledoit_wolf import ledoit_wolf_gamma
from core.discriminant.path import Place, TuningResults
from core.discriminant.training import Training, TrainingRows
from core.settings.classification import DiscriminantSettings
from core.stats.moments import Labelled

TOLERANCE = 0.5
"""In standard errors of the difference from the best."""


@dataclass(frozen=True)
class Choice:
    variant: Variant
    alpha: float
    gamma: float
    temperature: float = 1.0
    best_gamma: float | None = None
    """What the search found, which a pin overrides; None without a search."""


class _Family(NamedTuple):
    """The winner among candidates of one kind."""

    variant: Variant
    results: TuningResults
    place: Place

    @property
    def loss(self) -> float:
        return float(self.results.criterion()[0][self.place])


class Search:
    def __init__(self, settings: DiscriminantSettings, data: Labelled) -> None:
        self.settings = settings
        (rows, width), classes = data.x.shape, data.class_count
        self.results = {
            variant: TuningResults(
                settings,
                Grid.of(settings, min(rows, width, variant.keep or width), classes),
                classes,
            )
            for variant in variants(settings, width)
        }

    def add(self, rows: TrainingRows, held_out: Ints) -> None:
        """Variants that come to the same training, as when no column is skewed, share a tally."""
        tallies: dict[Training, TuningResults] = {}
        for variant, results in self.results.items():
            if (training := rows.training(variant)) not in tallies:
                tallies[training] = TuningResults(
                    self.settings, results.grid, rows.data.class_count
                )
                tallies[training].add(training, held_out)
            results.merge(tallies[training])

    def choose(self, rows: TrainingRows) -> Choice:
        """`rows` are those that the choice is for."""
        families = list(self._families(rows))
        best = min(families, key=lambda family: family.loss)
        variant, results, (a, g) = next(f for f in families if _about_as_good(f, best))
        found, pin = float(results.gammas[g]), self.settings.gamma
        g = g if pin is None else results.gammas.tolist().index(pin)
        alpha, gamma = float(results.alphas[a]), float(results.gammas[g])
        return Choice(variant, alpha, gamma, results.temperature((a, g)), found)

    def _families(self, rows: TrainingRows) -> Iterator[_Family]:
        """The simplest first: short lists, then straight boundaries, then no logarithms."""
        kinds = [
            (variant.keep or 0, order, variant, among)
            for variant, results in self.results.items()
            for order, among in enumerate(self._kinds_of(results))
        ]
        for *_, variant, among in sorted(kinds, key=lambda kind: kind[:2]):
            results = self.results[variant]
            yield _Family(
                variant, results, results.choose(among, partial(_estimate, rows, variant))
            )

    def _kinds_of(self, results: TuningResults) -> list[Bools]:
        straight = results.alphas == 0
        if self.settings.preset == "recommended" and len(straight) > 1:
            return [straight, ~straight]
        return [np.ones_like(straight)]


def _estimate(rows: TrainingRows, variant: Variant) -> float:
    return ledoit_wolf_gamma(rows.training(variant))


def _about_as_good(family: _Family, best: _Family) -> bool:
    own, least = family.results.losses(family.place), best.results.losses(best.place)
    if own is None or least is None:
        standard_error = float(best.results.criterion()[1][best.place])
    else:
        standard_error = float((own - least).std()) / len(own) ** 0.5
    return family.loss <= best.loss + TOLERANCE * standard_error + 1e-9
