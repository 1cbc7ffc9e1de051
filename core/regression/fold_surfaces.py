"""The surface of all rows but one fold, from the whole's cross-products less the fold's."""

import numpy as np

from core.arrays import Floats, Ints
from core.regression.least_squares import factorise
from core.regression.surface import Surface, predict

SAFE_PIVOT = 1e-9
"""Below this share of a predictor's whole scatter, the subtraction has too few digits left."""


class Remainders:
    """Works on the whole fit's residuals, not on y, so that each fold solves for a small change."""

    def __init__(self, x: Floats, y: Floats, whole: Surface) -> None:
        self._x, self._y, self._whole = x, y, whole
        self._spread = np.diag(whole.scatter)
        self._jitter = np.diag(self._spread * SAFE_PIVOT / 1000)

    def without(self, fold: Ints, x: Floats, y: Floats) -> Surface:
        """The surface without the rows `fold`, whose values are `x` and `y`."""
        whole, size = self._whole, len(y)
        rows = whole.rows - size
        centred, residuals = x - whole.mean_x, y - predict(whole.minimum, x)
        # Over all rows, the centred predictors, the residuals and their products each sum to zero.
        moved, level = np.ones(size) @ centred / -rows, residuals.sum() / -rows
        scatter = whole.scatter - centred.T @ centred - rows * moved[:, None] * moved
        pull = -(residuals @ centred) - rows * level * moved
        sse = whole.lowest_sse - residuals @ residuals - rows * level**2
        if not self._well_determined(scatter):
            return factorise(np.delete(self._x, fold, axis=0), np.delete(self._y, fold)).surface

        mean_x, change = whole.mean_x + moved, np.linalg.solve(scatter, pull)
        minimum = whole.minimum.copy()
        minimum[:-1] += change
        minimum[-1] += level - change @ mean_x
        return Surface(rows, mean_x, scatter, minimum, max(float(sse - change @ pull), 0.0))

    def _well_determined(self, scatter: Floats) -> bool:
        try:
            pivots = np.linalg.cholesky(scatter + self._jitter).diagonal() ** 2
        except np.linalg.LinAlgError:
            return False
        return bool((pivots > SAFE_PIVOT * self._spread).all())
