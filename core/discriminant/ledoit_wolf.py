"""Ledoit and Wolf's (2004) estimate of the γ that best recovers the true covariance."""

import numpy as np

from core.arrays import blocks
from core.discriminant.training import Training


def ledoit_wolf_gamma(training: Training) -> float:
    """One minus their shrinkage, from the within-class residuals scaled by the target."""
    data, moments = training.data, training.moments
    spectrum, rows = training.spectrum(training.settings.target), np.concatenate(training.folds)
    used = spectrum.target > 0
    weights = np.divide(1, spectrum.target, out=np.zeros(len(used)), where=used)
    fourth_powers = 0.0
    for block in blocks(len(rows), len(used)):
        residuals = data.x[rows[block]] - moments.means[data.classes[rows[block]]]
        fourth_powers += float(((residuals**2 @ weights) ** 2).sum())

    eigenvalues = spectrum.eigenvalues * moments.degrees_of_freedom / len(rows)
    squared_norm = float(eigenvalues @ eigenvalues)
    from_target = squared_norm - float(eigenvalues.sum()) ** 2 / max(int(used.sum()), 1)
    noise = (fourth_powers / len(rows) - squared_norm) / len(rows)
    return float(np.clip(1 - noise / from_target, 0, 1)) if from_target > 0 else 1.0
