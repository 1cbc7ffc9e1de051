"""Each class's spread about its mean, in a form that needs no training row."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, blocks


@dataclass(frozen=True, eq=False)
class ClassScatter:
    """Residualsᵀ·residuals, or for fewer rows than features a factor F that gives it as FᵀF."""

    values: Floats
    is_factor: bool

    @classmethod
    def of(cls, x: Floats, rows: Ints, mean: Floats) -> Self:
        width = len(mean)
        if len(rows) < width:
            # Rotated onto their principal axes, residuals tell no more than the covariance does.
            residuals = x.take(rows, axis=0)
            residuals -= mean
            return cls(np.linalg.eigh(residuals @ residuals.T)[1].T @ residuals, is_factor=True)
        scatter = np.zeros((width, width))
        for block in blocks(len(rows), width, at_least=4 * width):
            residuals = x.take(rows[block], axis=0)
            residuals -= mean
            scatter += residuals.T @ residuals
        return cls(scatter, is_factor=False)

    def matrix(self) -> Floats:
        return self.values.T @ self.values if self.is_factor else self.values
