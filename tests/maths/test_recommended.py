"""The recommended preset: what it may see, what it computes, and what it prefers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from core import InputError, RegularizedLDA, classify
from core.discriminant import tuning
from core.discriminant.grid import Variant
from core.settings.classification import ClassificationSettings
from core.stats.moments import Labelled, Partition
from tests.data import blob_frame, blobs, csv
from tests.maths import direct


def settings_for(**given):
    return ClassificationSettings(**{"preset": "recommended"} | given).discriminant


def labelled(x, y, groups=None):
    return Labelled(x, y, int(y.max()) + 1, groups, bool(np.isnan(x).any()))


def fitted(x, y, **given):
    settings = settings_for(**given)
    return tuning.fit(tuning.split(labelled(x, y), settings.folds, settings.seed), settings)


def straight(seed=0, rows=200):
    return blobs(rows, 4, 2, seed, gap=0.7)


def curved(seed=0, rows=200):
    x, y = blobs(rows, 4, 2, seed, gap=0.2)
    return x * (1 + 2 * y[:, None]), y


def skewed(seed=0, rows=200):
    x, y = blobs(rows, 4, 2, seed, gap=0.7)
    return np.exp(x), y


def with_gaps(x):
    return np.where(np.random.default_rng(0).random(x.shape) < 0.08, np.nan, x)


def learned(fit):
    """Everything that a fit takes from its rows."""
    steps, choice = fit.steps, fit.choice
    return {
        "fill": steps.fill.tolist(),
        "log scale": steps.logs and [part.tolist() for part in vars(steps.logs).values()],
        "kept": None if steps.kept is None else steps.kept.tolist(),
        "family": (choice.variant, choice.alpha > 0),
        "alpha and gamma": (choice.alpha, choice.gamma),
        "temperature": choice.temperature,
        "scores": fit.predict(np.ones((1, len(steps.fill)))).probabilities.tolist(),
        "search": [results.loss_sums.tolist() for results in fit.search.results.values()],
    }


def relabel(x, y, rows):
    y[rows] = np.where(x[rows, -1] > 1, 0, 1)


def revalue(x, y, rows):
    x[rows] = np.random.default_rng(1).normal(-50, 30, x[rows].shape)
    x[rows, -1] += 1000 * y[rows]


def empty(x, y, rows):
    x[rows, :2] = np.nan


@pytest.mark.parametrize("change", [relabel, revalue, empty])
@pytest.mark.parametrize(
    ("given", "gaps", "sample"),
    [
        pytest.param({}, False, 4000, id="family and temperature"),
        pytest.param({}, True, 4000, id="fill"),
        pytest.param({"transform": "log"}, False, 4000, id="log scale"),
        pytest.param({"keep": 2}, False, 4000, id="kept features"),
        pytest.param({"keep": "auto"}, True, 4000, id="how many to keep"),
        pytest.param({"folds": 3}, True, 4000, id="inner folds of their own"),
        pytest.param({"folds": 11}, True, 4000, id="many folds"),
        pytest.param({"tuning": "holdout"}, True, 4000, id="holdout"),
        pytest.param({}, True, 60, id="a sample"),
        pytest.param({"folds": 3}, True, 60, id="a sample in few folds"),
    ],
)
def test_a_folds_model_learns_nothing_from_that_fold(monkeypatch, change, given, gaps, sample):
    monkeypatch.setattr(tuning, "SAMPLE_ROWS", sample)
    (x, y), settings = skewed(rows=120), settings_for(**given)
    x = with_gaps(x) if gaps else x
    folds = tuning.split(labelled(x, y), settings.folds, 0).folds

    def models():
        partition = Partition(labelled(x.copy(), y.copy()), folds)
        return [learned(fit) for _, fit in tuning.fold_fits(partition, settings)]

    before = models()
    change(x, y, folds[1])
    after = models()
    for step, value in before[1].items():
        assert_alike(after[1][step], value, step)
    assert after[0]["scores"] != before[0]["scores"]


def assert_alike(one, other, step):
    if step in ("scores", "search"):
        assert_allclose(np.concatenate(one, None), np.concatenate(other, None), 1e-5, err_msg=step)
    else:
        assert one == other, step


def test_a_held_out_row_is_predicted_without_its_neighbours():
    x, y = skewed()
    x, settings = with_gaps(x), settings_for(keep=3, transform="log")
    partition = tuning.split(labelled(x.copy(), y), None, 0)
    before = tuning.held_out_predictions(partition, settings).probabilities
    watched, others = np.array_split(partition.folds[2], 2)
    revalue(x, y, others)
    after = tuning.held_out_predictions(Partition(labelled(x, y), partition.folds), settings)
    assert_allclose(after.probabilities[watched], before[watched])


def test_a_large_table_is_searched_on_a_sample_and_fitted_on_all(monkeypatch):
    monkeypatch.setattr(tuning, "SAMPLE_ROWS", 200)
    fit = fitted(*straight(rows=1000))
    assert fit.path.rows == pytest.approx(200, abs=10)
    assert fit.training.moments.counts.tolist() == [500, 500]


@pytest.mark.parametrize("make", [straight, curved, skewed])
def test_the_probabilities_are_esl_on_the_prepared_columns(make):
    (x, y), new = make(), with_gaps(make(seed=1, rows=30)[0])
    fit = fitted(x := with_gaps(x), y, keep=3)
    choice, logs = fit.choice, fit.steps.logs

    def prepared(rows):
        rows = np.where(np.isnan(rows), np.nanmedian(x, axis=0), rows)
        for j, sign, origin, floor in zip(*vars(logs).values(), strict=True) if logs else ():
            rows[:, j] = sign * np.log(np.maximum(sign * (rows[:, j] - origin), floor))
        return rows[:, fit.steps.kept]

    scores = direct.scores(prepared(x), y, prepared(new), choice.gamma, choice.alpha)
    expected = softmax(scores / choice.temperature, axis=1)
    assert_allclose(fit.predict(new).probabilities, expected, atol=1e-8)


def test_the_brier_tally_is_the_direct_one():
    x, y = blobs(90, 3, 3)
    partition = tuning.split(labelled(x, y), None, 0)
    results = tuning.search(partition, settings_for()).results[Variant()]
    for a, g in np.argwhere(results.grid.tried):
        total = 0
        for fold, rows in enumerate(partition.folds):
            others = partition.rows_without(fold)
            scores = direct.scores(
                x[others], y[others], x[rows], results.gammas[g], results.alphas[a]
            )
            total += ((softmax(scores, axis=1) - np.eye(3)[y[rows]]) ** 2).sum()
        assert results.criterion()[0][a, g] == pytest.approx(total / 90, rel=1e-4)


def test_calibration_cools_a_wide_fit_and_changes_no_class():
    x, y = blobs(460, 80, 3, gap=0.2)
    fit = fitted(x[:60], y[:60], transform="none")
    new, raw = x[60:], replace(fit.classifier, temperature=1.0)
    calibrated, plain = fit.predict(new), raw.predict(new)
    assert_array_equal(calibrated.classes, plain.classes)
    right = np.arange(400), y[60:]
    assert (
        np.log(calibrated.probabilities[right]).mean() > np.log(plain.probabilities[right]).mean()
    )


@pytest.mark.parametrize("threshold", [0.2, 0.7])
def test_a_threshold_applies_to_the_calibrated_probability(threshold):
    x, y = blobs(460, 80, 2, gap=0.2)
    fit = fitted(x[:60], y[:60], threshold=threshold)
    predicted = fit.predict(x[60:])
    assert abs(fit.choice.temperature - 1) > 0.2
    assert_array_equal(predicted.classes, predicted.probabilities[:, 1] > threshold)


@pytest.mark.parametrize(
    ("make", "family"),
    [(straight, (False, False)), (curved, (True, False)), (skewed, (False, True))],
)
def test_the_family_suits_the_data(make, family):
    choices = [fitted(*make(seed, rows=300)).choice for seed in range(10)]
    assert [(c.alpha > 0, c.variant.logs) for c in choices].count(family) >= 7


@pytest.mark.parametrize("make", [straight, curved, skewed])
def test_units_change_no_prediction(make):
    (x, y), units = make(), np.array([1e-9, 1, 2.54, 1e9])
    x = with_gaps(x)
    one, other = (fitted(x * u, y, keep=3).predict(x * u) for u in (1, units))
    assert_array_equal(one.classes, other.classes)
    assert_allclose(one.probabilities, other.probabilities, atol=1e-6)


@pytest.mark.parametrize("make", [straight, curved, skewed])
def test_any_new_value_has_finite_probabilities(make):
    new = np.array([0, -1, 1e-300, 1e30, -1e30, np.nan])[:, None] * np.ones(4)
    assert_allclose(fitted(*make()).predict(new).probabilities.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("given", "preset"),
    [
        ({}, "recommended"),
        ({"folds": 3, "seed": 1, "priors": "equal", "threshold": 0.3}, "recommended"),
        ({"gamma_min": 0.2, "gamma_max": 0.8}, "recommended"),
        ({"keep": 2, "transform": "log", "repeats": 3}, "recommended"),
        ({"gamma": 0}, "linear"),
        ({"alpha": 0}, "linear"),
        ({"target": "diagonal"}, "linear"),
        ({"tuning": "kfold"}, "linear"),
        ({"criterion": "errors"}, "linear"),
        ({"select": "one-se"}, "linear"),
        ({"gamma_steps": 5}, "linear"),
        ({"max_errors": 0}, "linear"),
        ({"preset": "recommended", "gamma": 0.5}, "recommended"),
        ({"preset": "textbook", "tuning": "kfold"}, "textbook"),
    ],
)
def test_which_preset_applies(given, preset):
    settings = ClassificationSettings(**given).discriminant
    assert settings.preset == preset
    assert all(getattr(settings, name, value) == value for name, value in given.items())


@pytest.mark.parametrize("preset", ["recommended", "linear", "textbook"])
class TestEveryPreset:
    def test_the_gamma_range(self, preset):
        fit = fitted(*curved(), preset=preset, gamma_min=0.25, gamma_max=0.45)
        assert fit.path.gammas[[0, -1]].tolist() == [0.45, 0.25]
        assert 0.25 <= fit.choice.gamma <= 0.45

    def test_a_pin(self, preset):
        assert fitted(*curved(), preset=preset, gamma=0.123).classifier.gamma == 0.123

    def test_priors(self, preset):
        x, y = straight()
        even, tilted = (fitted(x, y, preset=preset, priors=p) for p in ("equal", (0.1, 0.9)))
        assert_allclose(tilted.classifier.priors, [0.1, 0.9])
        assert tilted.predict(x).classes.sum() > even.predict(x).classes.sum()

    def test_groups_keep_twins_from_vouching_for_each_other(self, preset):
        random, plant = np.random.default_rng(0), np.repeat(np.arange(40), 3)
        x = random.normal(size=(40, 50))[plant] + random.normal(size=(120, 50)) / 20
        accuracy = {}
        for name, groups in (("rows", None), ("plants", plant)):
            partition = tuning.split(labelled(x, plant % 2, groups), None, 0)
            predicted = tuning.held_out_predictions(partition, settings_for(preset=preset))
            accuracy[name] = np.mean(predicted.classes == plant % 2)
        assert accuracy["plants"] < 0.7 < 0.9 < accuracy["rows"]


@pytest.mark.parametrize("keep", [5, "auto"])
def test_a_short_list_from_noise_scores_at_chance(keep):
    x, y = np.random.default_rng(0).normal(size=(80, 400)), np.arange(80) % 2
    partition = tuning.split(labelled(x, y), None, 0)
    predicted = tuning.held_out_predictions(partition, settings_for(keep=keep))
    assert np.mean(predicted.classes == y) == pytest.approx(0.5, abs=0.15)


def test_the_estimator_stays_linear_and_refuses_gaps():
    x, y = curved()
    model = RegularizedLDA().fit(x, y)
    assert (model.alpha_, model.model_.temperature, len(model.path_)) == (0, 1, 101)
    with pytest.raises(InputError, match="NaN"):
        model.fit(with_gaps(x), y)


FRAME = blob_frame(18, gap=3)
AWKWARD = {
    "ordinary": FRAME,
    "a class of one row": FRAME.assign(kind=["Z", *FRAME.kind[1:]]),
    "three rows and a gap": FRAME.iloc[[0, 1, 3]].assign(f0=[np.nan, 1, 2]),
    "constant but for one row": FRAME.assign(f0=[1.5] + [0] * 17),
    "empty but for two rows": FRAME.assign(f0=[1.5, 2.5] + [np.nan] * 16),
    "nothing varies in a fold": pd.DataFrame({"f0": [1.5] + [0] * 17, "kind": FRAME.kind}),
    "no spread in a class": FRAME.assign(f0=FRAME.kind.map({"A": 0.5, "B": 1, "C": 90})),
    "wide": blob_frame(9, 30),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize(
    "given",
    [
        {},
        {"folds": 2},
        {"folds": "one row each"},
        {"keep": 99},
        {"keep": 1, "transform": "log"},
        {"keep": "auto", "repeats": 2},
        {"tuning": "holdout"},
        {"criterion": "balanced", "select": "one-se", "priors": "equal"},
        {"alpha": 1, "target": "scalar", "max_errors": 0},
    ],
    ids=str,
)
def test_awkward_data_gives_probabilities(name, given):
    frame = AWKWARD[name]
    if given.get("folds") == "one row each":
        given = {"folds": len(frame)}
    columns = {"label": "kind", "features": list(frame)[:-1]}
    result = classify(csv(frame), preset="recommended", predict=csv(frame), **columns, **given)
    assert_allclose(result.evaluation.predicted.probabilities.sum(axis=1), 1)
    assert_allclose(result.predictions.probabilities.sum(axis=1), 1)


def test_two_rows_are_too_few():
    with pytest.raises(InputError, match="no class has a second row"):
        classify(csv(FRAME[:2]), label="kind")
