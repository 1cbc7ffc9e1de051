import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from statsmodels.datasets import longley

from core import InputError, cross_validate_line
from core.regression.histogram import histogram
from tests.data import codes

COURSE = {"method": "fixed", "iterations": 50, "folds": 3, "shuffle": False}


def heights(rows=100):
    random = np.random.default_rng(0)
    x = random.normal(86, 5, rows)
    return x, 1.998 * x + random.normal(0, 5, rows)


def descend_row_by_row(x, y, iterations, rate, start):
    design, point = np.column_stack([x, np.ones(len(y))]), np.array(start, dtype=float)
    for _ in range(iterations):
        gradient = design.T @ (design @ point - y)
        point -= rate * gradient / np.linalg.norm(gradient)
    return point


@pytest.mark.parametrize("predictors", [1, 3])
@pytest.mark.parametrize("train_on_fold", [False, True])
def test_fixed_descent_matches_a_direct_implementation(predictors, train_on_fold):
    random = np.random.default_rng(1)
    x = random.normal(3, 2, (47, predictors))
    y = x.sum(axis=1) * 2 + random.normal(size=47)
    fit = cross_validate_line(
        x, y, **COURSE | {"iterations": 25}, start_a=0.5, start_b=-1, train_on_fold=train_on_fold
    )
    assert [len(fold.rows) for fold in fit.folds] == [15, 15, 17]
    for fold in fit.folds:
        train = np.isin(np.arange(47), fold.rows) == train_on_fold
        point = descend_row_by_row(x[train], y[train], 25, 0.1, [0.5] * predictors + [-1])
        errors = x[~train] @ point[:-1] + point[-1] - y[~train]
        edges = errors.mean() + errors.std() * np.linspace(-3, 3, 11)
        assert_allclose(fold.point, point, rtol=1e-9)
        assert fold.rmse == pytest.approx(np.sqrt(np.mean(errors**2)))
        assert fold.histogram.counts.tolist() == np.histogram(errors, edges)[0].tolist()


def test_first_step_by_hand():
    # At (0, 0) the errors are −y, so g = (−Σxy, −Σy) = (−70, −24), whose length is 74.
    fit = cross_validate_line([1, 2, 3, 4], [3, 5, 7, 9], method="fixed", iterations=1, folds=2)
    assert_allclose(fit.point, [0.1 * 70 / 74, 0.1 * 24 / 74])


def test_a_zero_gradient_leaves_the_point_alone():
    x = np.array([0.1, 0.7, 1.3, 2.9, 3.3])
    fit = cross_validate_line(x, 0.3 * x + 0.7, method="fixed", start_a=0.3, start_b=0.7, folds=2)
    assert fit.converged
    assert [fold.point.tolist() for fold in fit.folds] == [[0.3, 0.7]] * 2


@pytest.mark.parametrize(
    ("offset", "settings", "cause"),
    [
        (0, {"iterations": 51}, "bouncing"),
        (0, {"iterations": 5}, "too few steps"),
        (1.7e12, {}, "badly scaled"),
        (0, {"method": "adaptive", "iterations": 3}, "too few steps"),
    ],
)
def test_the_cause_of_not_converging_is_named_and_its_fix_works(offset, settings, cause):
    x, y = heights()
    (finding,) = cross_validate_line(x + offset, y, **COURSE | settings).findings
    assert finding.code == "not_converged"
    assert cause in finding.message
    assert cross_validate_line(x + offset, y, **COURSE | settings | finding.fix.changes).converged


POWERS = st.integers(-9, 12).map(lambda power: 10.0**power)


@given(POWERS, POWERS, POWERS, POWERS, st.integers(0, 99))
def test_adaptive_reaches_least_squares_in_any_units(scale_x, offset_x, scale_y, offset_y, seed):
    # An offset is capped where float64 would have no digits left for the spread.
    offset_x, offset_y = min(offset_x, 1e12 * scale_x), min(offset_y, 1e12 * scale_y)
    random = np.random.default_rng(seed)
    z = random.normal(size=30)
    x, y = offset_x + scale_x * z, offset_y + scale_y * (z + random.normal(size=30) / 3)
    fit = cross_validate_line(x, y)
    slope = np.polyfit((x - offset_x) / scale_x, (y - offset_y) / scale_y, 1)[0] * scale_y / scale_x
    assert fit.converged
    assert fit.slopes[0] == pytest.approx(slope, rel=1e-6, abs=0)
    assert fit.intercept == pytest.approx(y.mean() - slope * x.mean(), rel=1e-6, abs=1e-9 * scale_y)


def test_adaptive_never_raises_the_error():
    descent = cross_validate_line(*heights()).descent
    assert (np.diff(descent.surface.energy(descent.trace.points)) <= 1e-6).all()


@pytest.mark.parametrize("method", ["exact", "adaptive"])
def test_nist_longley(method):
    data = longley.load_pandas()
    fit = cross_validate_line(data.exog, data.endog, method=method)
    certified = [  # NIST Statistical Reference Datasets
        *(15.0618722713733, -0.358191792925910e-01, -2.02022980381683, -1.03322686717359),
        *(-0.511041056535807e-01, 1829.15146461355, -3482258.63459582),
    ]
    assert_allclose(fit.point, certified, rtol=1e-10)


@pytest.mark.parametrize("folds", [2, 7, 40])
@pytest.mark.parametrize("oddity", ["none", "outlier", "rare level"])
def test_fold_lines_agree_with_scikit_learn(folds, oddity):
    random = np.random.default_rng(2)
    x = random.normal(size=(40, 3))
    y = x @ [1, -2, 0.5] + random.normal(size=40)
    if oddity == "outlier":
        x[3, 0] = 1e5
    if oddity == "rare level":
        x[:, 2] = np.arange(40) == 7
    fit = cross_validate_line(x, y, folds=folds)
    assert sorted(np.concatenate([fold.rows for fold in fit.folds])) == list(range(40))
    assert np.ptp([len(fold.rows) for fold in fit.folds]) <= 1
    for fold in fit.folds:
        peer = LinearRegression(tol=1e-12).fit(np.delete(x, fold.rows, 0), np.delete(y, fold.rows))
        assert_allclose(fold.point, [*peer.coef_, peer.intercept_], rtol=1e-6, atol=1e-9)


def test_a_long_descent_keeps_a_short_trace():
    x, y = heights()
    fit = cross_validate_line(x, y, **COURSE | {"iterations": 20_001})
    assert len(fit.descent.trace.steps) < 1000
    assert fit.descent.trace.steps[[0, 1, 2, -1]].tolist() == [0, 1, 2, 20_001]
    assert_allclose(fit.point, descend_row_by_row(x, y, 20_001, 0.1, [0, 0]), rtol=1e-6)


def test_constant_and_dependent_predictors_are_left_out():
    a, b = np.random.default_rng(3).normal(size=(2, 20))
    fit = cross_validate_line(np.column_stack([a, 0 * a + 0.1, 3 * a + 1, b, a - b]), a + 2 * b)
    assert fit.predictors == ("x1", "x4")
    assert codes(fit) == ["column_left_out"] * 3
    assert_allclose(fit.slopes, [1, 2])


def test_more_predictors_than_rows():
    x = np.random.default_rng(4).normal(size=(6, 30))
    fit = cross_validate_line(x, np.arange(6.0))
    assert len(fit.predictors) == 5
    assert np.isfinite(fit.mean_rmse)


def test_errors_of_a_perfect_fit_all_fall_in_bin_six():
    x = np.linspace(0.1, 7.3, 30)
    for fold in cross_validate_line(x, 0.7 * x + 0.1).folds:
        assert fold.histogram.frequencies.tolist() == [0] * 5 + [1] + [0] * 4


def test_histogram_edges():
    # Mean 0 and σ 1, with errors exactly on both ends and on the middle edge.
    assert histogram(np.array([-3.0, 3.0] + [0.0] * 16)).counts.tolist() == [
        1,
        *[0] * 4,
        16,
        0,
        0,
        0,
        1,
    ]
    far = histogram(np.array([50.0] + [0.0] * 30))
    assert (far.outside, far.frequencies.sum()) == (1, 1)


@pytest.mark.parametrize(
    ("x", "settings", "words"),
    [
        ([2, 2, 2], {}, "constant"),
        ([1, 2, np.nan], {}, "NaN"),
        (["a", "b", "c"], {}, "only numbers"),
        (np.array(["2020", "NaT", "2022"], "datetime64"), {}, "dates"),
        ([1, 2], {}, "shape"),
        ([1, 2, 3], {"folds": 4}, "4 folds need"),
        ([1, 2, 3], {"learning_rate": 0}, "learning_rate must be a number above 0, not “0”"),
        ([1, 2, 3], {"iterations": 10**9}, "over the limit"),
    ],
)
def test_refusals(x, settings, words):
    with pytest.raises(InputError, match=words):
        cross_validate_line(x, [1, 2, 4], **settings)


def test_reprs_are_short():
    fit = cross_validate_line([0, 1, 2, 3], [1, 3, 2, 6], method="exact", folds=2, shuffle=False)
    assert repr(fit.least_squares) == "LeastSquares(slopes=[1.4], intercept=0.9, r2=0.7, rows=4)"
    assert repr(fit.folds[1]) == "Fold(slopes=[2], intercept=1, rmse=2.236, rows=2)"
    assert repr(fit) == (
        "LineFit(slopes=[1.4], intercept=0.9, mean_rmse=4.159, folds=2, converged=True)"
    )
