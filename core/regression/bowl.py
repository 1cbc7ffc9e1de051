"""The error on centred and whitened data, where the valley of E is a round bowl."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Bowl:
    """Some rows' means and triangular factor R: all that an adaptive descent knows of them.

    A place in the bowl is a line's weights on the whitened predictors, then its height above the
    mean of y, all in standard deviations of y.
    """

    rows: int
    mean_x: Floats  # (p,)
    mean_y: float
    columns: Bools  # (p,): the r independent predictors; the rest keep a slope of 0
    root: Floats  # (r, r): R of those predictors, centred
    y_column: Floats  # (r,): R's column for y, which is Σ y·x over the whitened predictors
    sd_y: float

    @cached_property
    def covariances(self) -> Floats:
        """The mean product of standardised y with each whitened predictor, and with 1."""
        covariances = np.zeros(len(self.mean_x) + 1)
        covariances[: len(self.root)] = self.y_column / self._length
        return covariances

    def place(self, point: Floats) -> Floats:
        slopes, place = point[:-1][self.columns], np.zeros(len(point))
        place[: len(slopes)] = self.root @ slopes / self._length
        place[-1] = (slopes @ self.mean_x[self.columns] + point[-1] - self.mean_y) / self._unit
        return place

    def points(self, places: Floats) -> Floats:
        """The lines at these places, in the data's own units."""
        points, weights = np.zeros(places.shape), places[:, : len(self.root)] * self._length
        slopes = points[:, :-1]
        slopes[:, self.columns] = np.linalg.solve(self.root, weights.T).T
        points[:, -1] = self.mean_y + places[:, -1] * self._unit - slopes @ self.mean_x
        return points

    @property
    def _unit(self) -> float:
        return self.sd_y or abs(self.mean_y) or 1.0

    @property
    def _length(self) -> float:
        return self._unit * math.sqrt(self.rows)


def gradient(places: Floats, covariances: Floats) -> Floats:
    """The mean of e·x, which is (XᵀX·P − Xᵀy)/n. Whitening has made XᵀX/n the identity."""
    return places - covariances
