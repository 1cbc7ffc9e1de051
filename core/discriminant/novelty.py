"""Rows that resemble no class, for which even a confident prediction means little."""

import numpy as np

from core.arrays import Bools, Floats, blocks
from core.discriminant.model import Model

REFERENCE_ROWS = 5000


def unlike_any_class(model: Model, x: Floats) -> Bools:
    """Rows far beyond what both the training rows and a normal distribution would allow."""
    from scipy.special import chdtri

    training = model.training.data.x
    usual = _distances(model, training[:: len(training) // REFERENCE_ROWS + 1])
    features = max(int(np.count_nonzero(model.spectrum.target)), 1)
    limit = max(2 * float(np.quantile(usual, 0.99)), float(chdtri(features, 1e-5)))
    return _distances(model, x) > limit


def _distances(model: Model, x: Floats) -> Floats:
    """Squared distance to the nearest class mean, in standard deviations.

    Correlations count only when there are rows enough to know them: otherwise every new row
    would lie further out than the rows that the covariance was fitted to.
    """
    spectrum = model.training.spectrum("diagonal")
    correlated = spectrum.counts.sum() >= 10 * len(spectrum.centre)
    whitening = np.sqrt(spectrum.precisions(np.array([0.99 if correlated else 0.0]))[:, 0])
    used, means = spectrum.target > 0, spectrum.means * whitening
    distances = np.empty(len(x))
    for block in blocks(len(x), x.shape[1] + len(means)):
        z = spectrum.project(x[block])
        whole = ((x[block] - spectrum.centre)[:, used] ** 2 / spectrum.target[used]).sum(axis=1)
        outside_basis = whole - (z**2).sum(axis=1)
        z *= whitening
        nearest = ((means**2).sum(axis=1) - 2 * z @ means.T).min(axis=1)
        distances[block] = outside_basis + (z**2).sum(axis=1) + nearest
    return distances
