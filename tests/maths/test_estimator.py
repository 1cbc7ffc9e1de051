import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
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
