"""The surface of all rows but one fold, from the merged moments of the other folds."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add

import numpy as np

from core.arrays import Floats, Ints, blocks
from core.regression.bowl import Bowl
from core.regression.inference import LeastSquares
from core.regression.least_squares import cholesky_if_safe, factorise, side_by_side
from core.regression.surface import FactoredSurface, predict
from core.stats.moments import FoldMoments, Moments


class Whitening:
    """Coordinates in which a fit's predictors have the identity as scatter, and y is its residual.

    Cross-products lose no digits here, however collinear the predictors or close the fit.
    """

    def __init__(self, fit: LeastSquares) -> None:
        self._fit = fit
        self._origin = np.append(
            fit.surface.mean_x, predict(fit.surface.minimum, fit.surface.mean_x)
        )
        self._axes = np.eye(len(self._origin))
        self._axes[:-1, :-1], self._axes[-1, :-1] = fit.whitener.T, -fit.slopes

    def moments(self, x: Floats, y: Floats) -> Moments:
        """The moments of a batch of rows. Those of several batches add up."""
        return Moments.of((self._axes @ side_by_side(x, y, self._origin).T).T)

    def surface(self, moments: Moments) -> FactoredSurface | None:
        """In the data's own units. None if these rows barely vary in some direction."""
        whole, root = self._fit.surface, self._fit.root
        products, mean = moments.full_scatter(), moments.means[0]
        scatter, pull = products[:-1, :-1], products[:-1, -1]
        triangle = cholesky_if_safe(scatter, 1.0)
        if triangle is None:
            return None
        tilt = np.linalg.solve(scatter, pull)
        mean_x, change = whole.mean_x + mean[:-1] @ root, self._fit.whitener @ tilt
        minimum = whole.minimum + np.append(change, mean[-1] - change @ mean_x)
        sse = max(float(products[-1, -1] - tilt @ pull), 0.0)
        rows, own_root = int(moments.counts[0]), triangle @ root
        # The moments are of y less a line. Adding that line back gives the factor of y itself.
        y_column = np.linalg.solve(triangle.T, pull) + own_root @ self._fit.slopes
        mean_y = float(self._origin[-1] + mean[-1] + mean[:-1] @ root @ self._fit.slopes)
        sd_y = math.sqrt((y_column @ y_column + sse) / rows)
        bowl = Bowl(rows, mean_x, mean_y, np.full(len(root), True), own_root, y_column, sd_y)
        return FactoredSurface(rows, mean_x, own_root.T @ own_root, minimum, sse, bowl)


def surfaces_without(
    folds: Sequence[Ints], x: Floats, y: Floats, whole: LeastSquares
) -> Iterator[FactoredSurface]:
    """For each fold in turn, the surface of the other rows.

    A fold that holds nearly all the spread in some direction, such as a rare level, is refitted
    from the rows. There can be about one such fold per predictor, however many folds there are.
    """
    whitening, width = Whitening(whole), len(whole.surface.minimum)

    def summarise(rows: Ints) -> Moments:
        batches = (rows[part] for part in blocks(len(rows), 4 * width, at_least=4 * width))
        return reduce(add, (whitening.moments(x.take(b, axis=0), y.take(b)) for b in batches))

    for fold, moments in FoldMoments(summarise, folds).each_without():
        yield (
            whitening.surface(moments)
            or factorise(np.delete(x, folds[fold], axis=0), np.delete(y, folds[fold])).surface
        )
