"""The scores δₖ written out as equations in the data's own units."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.discriminant.classifier import Classifier
from core.discriminant.scores import LinearScores, QuadraticScores

FAR_ORIGIN = 1e8
"""The squared distance from the data to zero beyond which ESL 4.10 as written loses its digits."""


@dataclass(frozen=True, eq=False)
class Equations:
    """δₖ(x) = constant + linear·x + xᵀ·quadratic·x"""

    constants: Floats  # (K,)
    linear: Floats  # (K, p)
    quadratic: Floats | None = None  # (K, p, p)


def equations(model: Classifier, means: Floats) -> Equations:
    if isinstance(model.scorer, QuadraticScores):
        found = _quadratic(model.scorer, means)
    else:
        found = _linear(model.scorer, model.gamma)
    curved = None if found.quadratic is None else found.quadratic / model.temperature
    return Equations(found.constants / model.temperature, found.linear / model.temperature, curved)


def _linear(scorer: LinearScores, gamma: float) -> Equations:
    spectrum, precisions = scorer.spectrum, scorer.precisions[:, 0]
    centre = spectrum.centre
    linear = (spectrum.means * precisions) @ spectrum.basis.T  # Σ(γ)⁻¹(μₖ − centre)
    constants = scorer.constants[:, 0] - linear @ centre

    # Adding Σ(γ)⁻¹·centre to every class gives ESL 4.10 as printed, and changes no prediction.
    # Outside the basis, Σ(γ) is (1 − γ)·T.
    outside = 1 / (1 - gamma) if gamma < 1 else 0.0
    used = spectrum.target > 0
    shared = spectrum.basis @ ((precisions - outside) * (centre @ spectrum.basis))
    shared[used] += outside * centre[used] / spectrum.target[used]
    if abs(shared @ centre) > FAR_ORIGIN:
        return Equations(constants, linear)
    return Equations(constants - shared @ centre / 2, linear + shared)


def _quadratic(scorer: QuadraticScores, means: Floats) -> Equations:
    basis = scorer.spectrum.basis
    curved, flat = basis[:, scorer.curved] @ scorer.axes, basis[:, ~scorer.curved]
    precision = (curved * scorer.precisions[:, None, :, 0]) @ curved.mT
    precision += (flat * scorer.flat_precisions[:, 0]) @ flat.T
    linear = np.einsum("kij,kj->ki", precision, means)
    constants = scorer.constants[:, 0] - (linear * means).sum(axis=1) / 2
    return Equations(constants, linear, -precision / 2)
