import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from core import cross_validate_line


@pytest.mark.parametrize("predictors", [1, 4])
def test_statistics_agree_with_statsmodels(predictors):
    random = np.random.default_rng(0)
    x, new = random.normal(10, 3, (35, predictors)), random.normal(10, 6, (5, predictors))
    y = x @ random.normal(size=predictors) + random.standard_t(3, 35)
    ours = cross_validate_line(x, y).least_squares
    peer = sm.OLS(y, sm.add_constant(x, prepend=False)).fit()

    assert_allclose(ours.surface.minimum, peer.params)
    assert_allclose(ours.std_errors, peer.bse)
    assert_allclose(ours.p_values, peer.pvalues)
    assert_allclose(ours.surface.minimum - ours.margins, peer.conf_int()[:, 0])
    assert ours.r2 == pytest.approx(peer.rsquared)

    bands = peer.get_prediction(sm.add_constant(new, prepend=False)).summary_frame()
    mean, single = ours.bands(new)
    assert_allclose(ours.predict(new) + mean, bands["mean_ci_upper"])
    assert_allclose(ours.predict(new) - single, bands["obs_ci_lower"])

    diagnostics, influence = ours.diagnose(x, y), peer.get_influence()
    assert_allclose(diagnostics.leverage, influence.hat_matrix_diag)
    assert_allclose(diagnostics.studentised, influence.resid_studentized_internal)
    assert_allclose(diagnostics.cooks_distance, influence.cooks_distance[0])


def test_two_points_have_no_standard_error():
    exact = cross_validate_line([1, 2], [3, 5]).least_squares
    assert_allclose(exact.slopes, [2])
    assert np.isnan(exact.std_errors).all()
