import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.datasets import load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core import RegularizedLDA
from core.discriminant.equations import equations
from core.discriminant.projection import Projection
from tests.data import blobs
from tests.maths import direct

TARGETS = ["diagonal", "scalar"]


@given(
    st.sampled_from([(40, 1), (40, 5), (24, 22), (15, 40)]),
    st.integers(2, 4),
    st.sampled_from([0, 0.3, 0.95, 1]),
    st.sampled_from([0, 0.2, 0.9]),
    st.sampled_from(TARGETS),
    st.integers(0, 99),
)
def test_probabilities_agree_with_the_direct_formula(shape, classes, gamma, alpha, target, seed):
    x, y = blobs(*shape, classes, seed, gap=0.4)
    new = blobs(10, shape[1], classes, seed + 1)[0]
    alpha = 0 if gamma == 1 and shape[0] < 40 else alpha  # the direct determinant would be zero
    model = RegularizedLDA(gamma=gamma, alpha=alpha, target=target).fit(x, y)
    expected = softmax(direct.scores(x, y, new, gamma, alpha, target), axis=1)
    assert_allclose(model.predict_proba(new), expected, atol=1e-7)


def test_iris_as_published_by_r_mass():
    x, y = load_iris(return_X_y=True)
    rows = [70, 83, 133]  # predict(lda(Species ~ ., iris))$posterior[c(71, 84, 134), ]
    linear = RegularizedLDA(gamma=1).fit(x, y).predict_proba(x[rows])
    assert_allclose(linear[:, 1], [0.2532282, 0.1433919, 0.7293881], atol=1e-7)
    quadratic = RegularizedLDA(gamma=1, alpha=1).fit(x, y).predict_proba(x[rows])  # and qda
    assert_allclose(quadratic[:, 1], [0.3359442, 0.1543483, 0.6049611], atol=1e-7)


@pytest.mark.parametrize("gamma", [0.1, 0.6, 1])
def test_agrees_with_scikit_learn_apart_from_its_divisor(gamma):
    x, y = blobs(90, 6, 3)
    ours = RegularizedLDA(gamma=gamma, target="scalar").fit(x, y)
    peer = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=1 - gamma).fit(x, y)
    assert_allclose(ours.covariance_ * 87 / 90, peer.covariance_)
    assert_allclose(ours.coef_ * 90 / 87, peer.coef_ - peer.coef_.mean(axis=0))
    assert_array_equal(ours.predict(x), peer.predict(x))


@pytest.mark.parametrize("shape", [(60, 4), (12, 30)])
def test_attributes_are_the_quantities_in_esl(shape):
    x, y = blobs(*shape, 3)
    model = RegularizedLDA(gamma=0.4).fit(x, y)
    own = np.array([np.cov(x[y == k].T) for k in range(3)])
    assert_allclose(model.class_covariances_, own)
    assert_allclose(model.pooled_covariance_, own.mean(axis=0))
    shrunk = 0.4 * own.mean(axis=0) + 0.6 * np.diag(np.diag(own.mean(axis=0)))
    assert_allclose(model.covariance_, shrunk)
    assert_allclose(model.means_, [x[rows].mean(axis=0) for rows in model.class_indices_])
    linear = np.linalg.solve(shrunk, model.means_.T).T
    constants = np.log(1 / 3) - (linear * model.means_).sum(axis=1) / 2
    assert_allclose(model.coef_, linear - linear.mean(axis=0))
    assert_allclose(model.intercept_, constants - constants.mean())
    assert (model.n_classes_, model.n_samples_, model.n_features_in_) == (3, *shape)
    assert model.class_counts_.tolist() == [shape[0] // 3] * 3


@pytest.mark.parametrize("settings", [{}, {"gamma": 1, "target": "scalar"}, {"alpha": 0.5}])
def test_units_and_offsets_change_no_prediction(settings):
    x, y = load_wine(return_X_y=True)
    changed = x * 10.0 ** np.resize([-6, 0, 6], 13) + np.resize([0, 1e9, 0], 13)
    plain, model = (RegularizedLDA(**settings).fit(data, y) for data in (x, changed))
    assert model.gamma_ == plain.gamma_
    assert_allclose(model.predict_proba(changed), plain.predict_proba(x), atol=1e-4)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("shape", [(80, 4), (20, 50)])
def test_linear_equations_reproduce_every_prediction(offset, shape):
    x, y = blobs(*shape, 2, gap=0.3)
    model = RegularizedLDA(threshold=0.2, priors=[0.3, 0.7]).fit(x + offset, y)
    new = blobs(200, shape[1], 2, seed=1)[0] + offset
    assert_array_equal((new @ model.coef_.T + model.intercept_).argmax(axis=1), model.predict(new))
    assert_array_equal(model.predict(new), model.predict_proba(new)[:, 1] > 0.2)


@pytest.mark.parametrize("shape", [(80, 4), (12, 20)])
def test_quadratic_equations_reproduce_the_probabilities(shape):
    x, y = blobs(*shape, 3, gap=0.3)
    model = RegularizedLDA(gamma=0.5, alpha=0.6).fit(x, y)
    found, new = equations(model.model_, model.means_), blobs(30, shape[1], 3, seed=1)[0]
    scores = found.constants + new @ found.linear.T
    scores += np.einsum("ni,kij,nj->nk", new, found.quadratic, new)
    assert_allclose(softmax(scores, axis=1), model.predict_proba(new), atol=1e-9)
    assert not hasattr(model, "coef_")


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@pytest.mark.parametrize("target", TARGETS)
def test_redundant_columns_change_nothing_at_gamma_one(alpha, target):
    x, y = load_iris(return_X_y=True)
    padded = np.column_stack([x, x[:, 0], x[:, 1] - x[:, 2], np.full(150, 0.1)])
    model = RegularizedLDA(gamma=1, alpha=alpha, target=target)
    assert_allclose(
        model.fit(padded, y).predict_proba(padded), model.fit(x, y).predict_proba(x), atol=1e-7
    )


@pytest.mark.parametrize(
    "settings", [{}, {"gamma": 1}, {"gamma": 0, "alpha": 0.5}, {"gamma": 0.5, "target": "scalar"}]
)
@pytest.mark.parametrize("features", [3, 60])
def test_a_column_that_is_constant_within_classes_decides(settings, features):
    x, y = blobs(30, features, 3, gap=0)
    model = RegularizedLDA(**settings).fit(np.column_stack([x, 0.1 * y]), y)
    new = np.column_stack([blobs(30, features, 3, seed=5, gap=0)[0], 0.1 * y])
    assert_array_equal(model.predict(new), y)


@pytest.mark.parametrize("alpha", [0, 1, "auto"])
@pytest.mark.parametrize("tuning", ["kfold", "holdout"])
def test_a_class_of_one_row(alpha, tuning):
    x, y = blobs(31, 3, 2, gap=3)
    x[-1], y[-1] = 40, 2
    model = RegularizedLDA(alpha=alpha, tuning=tuning, criterion="log-loss").fit(x, y)
    assert model.predict(x[-1:]).tolist() == [2]


def test_twenty_thousand_features_need_no_square_matrix():
    random, y = np.random.default_rng(0), np.arange(100) % 2
    x = random.normal(size=(100, 20_000)) + 0.3 * y[:, None]
    tracemalloc.start()
    model = RegularizedLDA().fit(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * x.nbytes
    assert model.predict(random.normal(size=(2, 20_000)) + np.array([[0], [0.3]])).tolist() == [
        0,
        1,
    ]


def test_the_map_agrees_with_scikit_learn_and_with_the_predictions():
    x, y = load_iris(return_X_y=True)
    model = RegularizedLDA(gamma=1).fit(x, y)
    projection, peer = Projection(model.model_), LinearDiscriminantAnalysis().fit(x, y)
    assert_allclose(projection.shares, peer.explained_variance_ratio_)
    assert abs(np.corrcoef(projection.of(x)[:, 1], peer.transform(x)[:, 1])[0, 1]) == pytest.approx(
        1
    )
    assert projection.complete
    assert_array_equal(projection.classes_at(projection.of(x)), model.predict(x))
    assert not Projection(RegularizedLDA().fit(*blobs(80, 5, 4)).model_).complete
