"""Coordinates in which Σ(γ) is diagonal for every γ at once.

Scaled so that the target T is the identity, Σ(γ) = γ·Σ + (1 − γ)·I (ESL 4.14). It has the
eigenvectors of Σ, and eigenvalues γ·λ + 1 − γ. One eigendecomposition serves the whole path.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import EPSILON, Bools, Floats, Ints, blocks
from core.stats.moments import Moments

NULL = 1e-11
"""An eigenvalue below this share of the largest is zero."""
DECISIVE = 1e-9
"""The share of its overall variance given to a column that never varies within a class."""


@dataclass(frozen=True, eq=False)
class Spectrum:
    """`basis` may omit directions that hold no spread and no difference between class means."""

    counts: Ints  # (K,)
    centre: Floats  # (p,)
    target: Floats  # (p,): the diagonal of T; zero for a column that is ignored
    basis: Floats  # (p, r), including the scaling
    eigenvalues: Floats  # (r,)
    means: Floats  # (K, r)

    def project(self, x: Floats) -> Floats:
        return (x - self.centre) @ self.basis

    def precisions(self, gammas: Floats) -> Floats:
        """(r, G) eigenvalues of Σ(γ)⁻¹; of its pseudo-inverse where Σ is singular and γ = 1."""
        variances = self.eigenvalues[:, None] * gammas + (1 - gammas)
        return np.divide(1, variances, out=np.zeros_like(variances), where=variances > 0)

    @property
    def well_conditioned(self) -> bool:
        return bool(self.eigenvalues.min(initial=1) > 1e-6 * self.eigenvalues.max(initial=1))


@dataclass(frozen=True, eq=False)
class ColumnSpread:
    centre: Floats
    within: Floats
    between: Floats
    constant: Bools
    decisive: Bools
    """Constant within every class, but different between some."""


def column_spread(moments: Moments) -> ColumnSpread:
    means, shares = moments.means, moments.counts / moments.counts.sum()
    largest = means[shares.argmax()]
    centre = largest + shares @ (means - largest)
    within, between = moments.variances, shares @ (means - centre) ** 2
    rounding = (EPSILON * centre) ** 2
    flat = within <= rounding + EPSILON**2 * between
    constant = flat & (between <= rounding)
    return ColumnSpread(centre, np.where(flat, 0, within), between, constant, flat & ~constant)


def decompose(moments: Moments, target: str) -> Spectrum:
    spread = column_spread(moments)
    varying = spread.within > 0
    shared = spread.within.sum() / max(np.count_nonzero(varying), 1)
    diagonal = varying * shared if target == "scalar" else spread.within
    diagonal = diagonal + spread.decisive * DECISIVE * spread.between
    scale = np.divide(1, np.sqrt(diagonal), out=np.zeros_like(diagonal), where=diagonal > 0)
    means = (moments.means - spread.centre) * scale * (moments.counts > 0)[:, None]

    eigenvalues, axes = _eigenpairs(moments, scale * varying, spare=2 * len(means))
    rank = len(eigenvalues)
    if rank < np.count_nonzero(diagonal):
        # Where Σ is zero, only the few directions in which the means differ affect a score.
        found, rest = axes[:rank], means * varying
        null = _directions_of(rest - (rest @ found.T) @ found, np.abs(rest).max())
        null -= (null @ found.T) @ found
        sure = _directions_of(means * spread.decisive, np.abs(means).max())
        eigenvalues = np.concatenate([eigenvalues, np.zeros(len(null)), np.ones(len(sure))])
        axes[rank : len(eigenvalues)] = np.vstack([null, sure])
    basis = axes[: len(eigenvalues)].T
    coordinates = means @ basis
    basis *= scale[:, None]
    return Spectrum(moments.counts, spread.centre, diagonal, basis, eigenvalues, coordinates)


def _eigenpairs(moments: Moments, scale: Floats, spare: int) -> tuple[Floats, Floats]:
    """The non-zero eigenvalues of the scaled Σ, and their eigenvectors as rows.

    `spare` rows follow, so that directions can be added without copying the rest. With
    p > N the rest is as large as the data: at 100 × 20,000, `decompose` peaks at 1.2 times the
    data's size, and with the copy at 2.1.
    """
    scale, residuals = scale / np.sqrt(moments.degrees_of_freedom), moments.residuals
    if residuals is None:
        eigenvalues, vectors = _positive_part(moments.full_scatter() * scale * scale[:, None])
        return eigenvalues, np.vstack([vectors.T, np.empty((spare, len(scale)))])
    # With p > N, the N×N products of the rows have the same non-zero eigenvalues.
    products = np.zeros((len(residuals), len(residuals)))
    for columns in blocks(len(scale), len(residuals), at_least=len(residuals)):
        scaled = residuals[:, columns] * scale[columns]
        products += scaled @ scaled.T
    eigenvalues, weights = _positive_part(products)
    axes = np.empty((len(eigenvalues) + spare, len(scale)))
    found = np.matmul((weights / np.sqrt(eigenvalues)).T, residuals, out=axes[: len(eigenvalues)])
    found *= scale
    return eigenvalues, axes


def _positive_part(matrix: Floats) -> tuple[Floats, Floats]:
    eigenvalues, vectors = np.linalg.eigh(matrix)
    first = np.searchsorted(eigenvalues, NULL * eigenvalues[-1], side="right")
    return eigenvalues[first:], vectors[:, first:]


def _directions_of(rows: Floats, magnitude: float) -> Floats:
    """Orthonormal rows that span `rows`, but for what is rounding beside `magnitude`."""
    if not rows.any():
        return rows[:0]
    vectors, lengths, _ = np.linalg.svd(rows.T, full_matrices=False)
    directions: Floats = vectors.T[lengths > 1e-9 * magnitude]
    return directions
