import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.outliers_influence import variance_inflation_factor

from core.regression import assumptions
from core.regression.inference import LeastSquares
from core.regression.least_squares import factorise
from core.regression.robust import Robust, newey_west_lags


def fitted(x, y):
    factors = factorise(x, y)
    exact = LeastSquares(factors.surface, factors.root)
    return exact, exact.diagnose(x, y)


def with_ones(x):
    return np.column_stack([x, np.ones(len(x))])


@pytest.fixture(params=[(25, 1), (80, 3), (50_000, 3)], ids=["one", "three", "several blocks"])
def case(request):
    rows, width = request.param
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, width)) + rng.normal(5, 1, size=(rows, 1))
    noise = rng.normal(size=rows) * (1 + x[:, 0] / rows**0.5)
    y = x.sum(axis=1) + x[:, 0] ** 2 / rows**0.5 + noise
    return x, *fitted(x, y), sm.OLS(y, with_ones(x)).fit()


def test_reset_agrees_with_statsmodels(case):
    x, exact, diagnostics, theirs = case
    ours = assumptions.Curve.of(exact, x, diagnostics, degree=3).test()
    assert ours.p_value == pytest.approx(linear_reset(theirs, 3, use_f=True).pvalue, rel=1e-6)


def test_breusch_pagan_agrees_with_statsmodels(case):
    x, exact, diagnostics, theirs = case
    ours = assumptions.breusch_pagan(exact, x, diagnostics.residuals)
    assert ours.p_value == pytest.approx(het_breuschpagan(theirs.resid, with_ones(x))[1])


def test_variance_inflation_agrees_with_statsmodels(case):
    x, exact, *_ = case
    columns = range(x.shape[1])
    ours = assumptions.variance_inflation(exact, [[column] for column in columns])
    expected = [variance_inflation_factor(with_ones(x), column) for column in columns]
    assert [test.size for test in ours] == pytest.approx(expected)


@pytest.mark.parametrize("case", [(25, 1), (80, 3)], indirect=True)
def test_outlier_p_values_agree_with_statsmodels(case):
    x, exact, diagnostics, theirs = case
    ours = assumptions.outlier_p_values(exact, diagnostics, np.arange(len(x)))
    assert ours == pytest.approx(theirs.outlier_test()[:, 2])


@pytest.mark.parametrize(("make", "kind"), [(Robust.hc3, "HC3"), (Robust.newey_west, "HAC")])
def test_robust_errors_agree_with_statsmodels(case, make, kind):
    x, exact, diagnostics, classical = case
    options = {"maxlags": newey_west_lags(len(x))} if kind == "HAC" else {}
    theirs = classical.get_robustcov_results(kind, use_t=True, **options)
    ours = make(exact, x, diagnostics)
    assert ours.std_errors == pytest.approx(theirs.bse)
    assert ours.p_values == pytest.approx(theirs.pvalues)
    assert ours.margins == pytest.approx(theirs.conf_int()[:, 1] - theirs.params)
    new = theirs.get_prediction(with_ones(2 * x[:5]))
    mean, single = ours.bands(exact, 2 * x[:5])
    assert mean == pytest.approx(new.conf_int()[:, 1] - new.predicted_mean)
    assert single == pytest.approx(new.conf_int(obs=True)[:, 1] - new.predicted_mean)


def test_robust_bands_lose_no_digits_to_timestamps():
    x, y = np.arange(60.0)[:, None], np.random.default_rng(0).normal(size=60)
    bands = []
    for shifted in (x, x + 1.7e9):
        exact, diagnostics = fitted(shifted, y)
        bands.append(Robust.hc3(exact, shifted, diagnostics).bands(exact, shifted)[0])
    assert bands[1] == pytest.approx(bands[0], rel=1e-6)
