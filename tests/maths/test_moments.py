import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.regression.fold_surfaces import Whitening
from core.regression.inference import LeastSquares
from core.regression.least_squares import factorise, from_moments, side_by_side
from core.stats import folds
from core.stats.moments import FoldMoments, Moments


def table(gap=1.0):
    random = np.random.default_rng(0)
    x = random.normal(50, 3, (60, 1)) + gap * random.normal(size=(60, 2))
    return x, x @ [2, -1] + random.normal(size=60)


def best_line(x, y):
    return np.linalg.lstsq(np.column_stack([x, np.ones(len(y))]), y, rcond=None)[0]


@pytest.mark.parametrize("count", [2, 5, 60])
def test_merged_folds_have_the_moments_of_the_other_rows(count):
    x, _ = table()
    parts = folds.shuffled(60, count, 0)
    merged = dict(FoldMoments(lambda rows: Moments.of(x[rows]), parts).each_without())
    assert list(merged) == list(range(count))
    for fold, moments in merged.items():
        others = np.delete(x, parts[fold], axis=0)
        assert_allclose(moments.means[0], others.mean(axis=0))
        assert_allclose(moments.scatter, np.cov(others.T) * (len(others) - 1))


def test_a_line_is_fitted_from_the_moments_of_batches():
    x, y = table()
    origin = np.append(x[0], y[0])
    rows = side_by_side(x, y, origin)
    fit = from_moments(Moments.of(rows[:7]) + Moments.of(rows[7:]), origin)
    assert_allclose(fit.surface.minimum, best_line(x, y), rtol=1e-10)
    assert_allclose(fit.root.T @ fit.root, np.cov(x.T) * 59)


def test_nearly_collinear_predictors_need_rows_for_the_whole_fit_but_not_for_a_fold():
    x, y = table(gap=1e-5)
    assert from_moments(Moments.of(np.column_stack([x, y])), np.zeros(3)) is None
    whole = factorise(x, y)
    whitening = Whitening(LeastSquares(whole.surface, whole.root))
    merged = whitening.moments(x[5:20], y[5:20]) + whitening.moments(x[20:], y[20:])
    surface, line = whitening.surface(merged), best_line(x[5:], y[5:])
    assert_allclose(surface.minimum, line, rtol=1e-6)
    assert_allclose(surface.scatter, np.cov(x[5:].T) * 54)
    assert surface.lowest_sse == pytest.approx(np.sum((x[5:] @ line[:2] + line[2] - y[5:]) ** 2))
