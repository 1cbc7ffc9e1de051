import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import config_context
from sklearn.feature_selection import RFE
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from core import InputError, RegularizedLDA
from tests.data import blob_frame, blobs


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_estimator_checks():
    results = check_estimator(RegularizedLDA(), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    # These two demand scikit-learn's own NotFittedError and DataConversionWarning.
    assert failed.keys() == {"check_estimators_unfitted", "check_supervised_y_2d"}, failed
    assert len(results) > 40


def test_grid_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), RegularizedLDA())
    search = GridSearchCV(pipeline, {"regularizedlda__gamma": [0.2, 1]}).fit(
        *blobs(90, 4, 3, gap=3)
    )
    assert (search.cv_results_["mean_test_score"] > 0.9).all()


def test_feature_elimination_drops_noise_with_a_large_mean():
    y = np.arange(300) % 3
    x = np.random.default_rng(0).normal(size=(300, 3)) + np.outer(y, [2, 0, -2]) + [0, 500, 0]
    chosen = RFE(RegularizedLDA(gamma=1), n_features_to_select=2).fit(x, y)
    assert chosen.support_.tolist() == [True, False, True]


def test_routing_changes_no_score():
    x, y = blobs(90, 4, 3)
    pipeline = make_pipeline(StandardScaler(), RegularizedLDA())
    with config_context(enable_metadata_routing=True):
        routed = cross_val_score(pipeline, x, y, error_score="raise")
    assert_allclose(routed, cross_val_score(pipeline, x, y))


@pytest.mark.parametrize("asked", [None, True, False])
def test_groups_are_routed_to_fit_unless_declined(asked):
    x, y = blobs(90, 4, 3, gap=0.5)
    groups, model = np.arange(90) // 6, RegularizedLDA()
    if asked is not None:
        model.set_fit_request(groups=asked)
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(make_pipeline(model), {}, cv=GroupKFold(3)).fit(x, y, groups=groups)
    grouped, plain = (RegularizedLDA().fit(x, y, given).path_ for given in (groups, None))
    assert grouped != plain
    assert search.best_estimator_[0].path_ == (plain if asked is False else grouped)


def test_weighted_score():
    model = RegularizedLDA().fit([[0], [1], [5], [6]], list("aabb"))
    assert model.score([[0], [6]], ["a", "a"], sample_weight=[3, 1]) == 0.75


def test_log_probabilities_do_not_underflow():
    model = RegularizedLDA(gamma=1).fit([[-2], [0], [0], [2]], list("aabb"))
    assert_allclose(model.predict_log_proba([[0], [5000]]), [[-np.log(2)] * 2, [-5000, 0]])


@pytest.mark.parametrize("alpha", [0, 0.5])
@pytest.mark.parametrize("shape", [(60, 4), (18, 40)], ids=["tall", "wide"])
def test_a_fitted_model_holds_no_rows(shape, alpha):
    x, y = blobs(*shape, 3)
    model = RegularizedLDA(alpha=alpha).fit(x, y)
    own, stored = [np.cov(x[y == k].T) for k in range(3)], pickle.dumps(model)
    cells = np.append(x, x - model.means_[y])
    assert not any(cell.tobytes() in stored for cell in cells)
    x[:] = 0
    assert_allclose(model.class_covariances_, own)
    assert_allclose(pickle.loads(stored).class_covariances_, own)


def test_fitting_does_not_import_scikit_learn_or_pandas():
    code = (
        "import sys, core; core.RegularizedLDA().fit([[0], [1], [5], [6]], 'a a b b'.split());"
        "print({'sklearn', 'pandas', 'streamlit'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_data_frames_are_matched_by_name():
    frame = blob_frame(gap=3)
    model = RegularizedLDA().fit(frame.drop(columns="kind"), frame[["kind"]])
    assert model.predict(frame[["f2", "kind", "f0", "f1"]]).tolist() == frame["kind"].tolist()
    numbered = pd.DataFrame(frame.iloc[:, :3].to_numpy())
    assert (
        RegularizedLDA().fit(numbered, frame["kind"]).score(numbered[[2, 0, 1]], frame["kind"]) == 1
    )
    with pytest.raises(InputError, match="lacks the column “f1”"):
        model.predict(frame[["f0", "f2"]])


@pytest.mark.parametrize("labels", [[7, -2, 30], [0.5, 2.25, 1.5], ["b", "None", "a"]])
def test_any_kind_of_label(labels):
    x, y = blobs(30, 8, 3, gap=4)
    model = RegularizedLDA().fit(x.tolist(), pd.Series(np.take(labels, y)))
    assert model.classes_.tolist() == sorted(labels)
    assert model.predict(x[:3]).tolist() == labels


X, Y = blobs(30, 2, 3)


@pytest.mark.parametrize(
    ("x", "y", "settings", "words"),
    [
        (Y, X, {}, "swapped"),
        (X, 0 * Y, {}, "only one class"),
        (X, X[:, 0], {}, "measurement"),
        (X[:3], Y[:3], {}, "3 classes in 3 rows"),
        (np.where(X > 1, np.nan, X), Y, {}, "NaN"),
        (X, ["a", "b", np.nan] * 10, {}, "NaN"),
        (X, ["a", "b", None] * 10, {}, "None"),
        (X, Y, {"gamma": 2}, "gamma must be a number from 0 to 1, not “2”"),
        (X, Y, {"priors": [0.5, 0.5]}, "2 priors for 3 classes"),
        (X, Y, {"threshold": 0.3}, "two classes"),
        (X, Y, {"gamma_min": 0.9, "gamma_max": 0.1}, "above gamma_max"),
    ],
)
def test_refusals(x, y, settings, words):
    with pytest.raises(InputError, match=words):
        RegularizedLDA(**settings).fit(x, y)
