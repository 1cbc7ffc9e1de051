"""The candidates that a search tries."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Bools, Floats
from core.settings.classification import DiscriminantSettings

EVEN_ALPHAS = np.linspace(0, 1, 11).round(12)
FEW_ALPHAS = np.array([0, 0.3, 0.7, 0.9, 0.98])
GAMMAS = np.array([1, 0.9999, 0.999, 0.995, 0.98, 0.95, *np.linspace(0.9, 0, 10).round(12)])
"""Finer towards 1, where spectra have their best."""
CURVED_GAMMAS = np.array([0.999, 0.98, 0.9, 0.5, 0.2])
MOST_CURVED_RANK, MOST_CURVED_WORK = 128, 2e7
"""Beyond this rank, or classes × rank³, a covariance for each class costs more than it brings."""
LIST_SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 200)


class Variant(NamedTuple):
    """A way to prepare the columns."""

    keep: int | None = None
    logs: bool = False


def variants(settings: DiscriminantSettings, width: int) -> list[Variant]:
    """The simplest first."""
    sizes = list_sizes(width) if isinstance(settings.keep, str) else [settings.keep]
    logs = {"none": [False], "log": [True], "auto": [False, True]}[settings.transform]
    return [Variant(size, log) for size in sizes for log in logs]


def list_sizes(width: int) -> list[int]:
    return [*(size for size in LIST_SIZES if size < width), width]


@dataclass(frozen=True, eq=False)
class Grid:
    alphas: Floats
    gammas: Floats  # descending
    tried: Bools  # (A, G)
    eligible: Bools  # (A, G)
    """All that are tried, but for a γ that is there only because it is pinned."""

    @classmethod
    def of(cls, settings: DiscriminantSettings, rank: int, classes: int) -> Self:
        recommended, pin = settings.preset == "recommended", settings.gamma
        alphas = EVEN_ALPHAS if settings.alpha == "auto" else np.array([settings.alpha], float)
        if recommended and settings.alpha == "auto":
            affordable = rank <= MOST_CURVED_RANK and classes * rank**3 <= MOST_CURVED_WORK
            alphas = FEW_ALPHAS if affordable else FEW_ALPHAS[:1]
        searched = np.array([pin]) if pin is not None and not recommended else _gammas(settings)
        gammas = searched if pin is None else np.union1d(searched, pin)[::-1]
        eligible = np.tile(np.isin(gammas, searched), (len(alphas), 1))
        if recommended and len(alphas) > 1:
            nearest = np.abs(searched[:, None] - CURVED_GAMMAS).argmin(axis=0)
            eligible[1:] = np.isin(gammas, searched[nearest])
        return cls(alphas, gammas, eligible | (gammas == pin), eligible)


def _gammas(settings: DiscriminantSettings) -> Floats:
    low, high = settings.gamma_min, settings.gamma_max
    if settings.gamma_steps is None:
        return np.unique(np.clip(GAMMAS, low, high))[::-1]
    return np.linspace(high, low, settings.gamma_steps if high > low else 1).round(12)
