"""Tell a line's rounding noise from its numbers, so that 3.6e-15 is printed as 0."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import EPSILON, Floats

if TYPE_CHECKING:
    from core.analysis.regression import FittedLine
    from core.preparing.transforms import Transform
    from core.regression.surface import Surface

ROUNDINGS = 64
"""How many rounding errors a fit may pile up."""


@dataclass(frozen=True, eq=False)
class Noise:
    """The sizes below which a number moves no prediction by more than rounding does."""

    fitted: float
    """On the scale that the line was fitted on."""
    error: float
    """In y's own units."""
    parameters: Floats
    """For each slope, then the intercept."""

    @classmethod
    def of(cls, line: "FittedLine") -> Self:
        return cls.of_line(line.fit.least_squares.surface, line.ranges, line.data.y_scale)

    @classmethod
    def of_line(cls, surface: "Surface", ranges: Floats, y_scale: "Transform") -> Self:
        sizes = np.append(np.abs(ranges).max(axis=0), 1)
        fitted = float(ROUNDINGS * EPSILON * (np.abs(surface.minimum) @ sizes + surface.sd_y))
        centre = surface.minimum @ np.append(surface.mean_x, 1)
        low, high = y_scale.restore(centre + np.array([0, fitted]))
        return cls(fitted, float(high - low), fitted / sizes)


def zeroed(values: Floats | float, noise: Floats | float) -> Floats:
    return np.where(np.abs(values) <= noise, 0.0, values)
