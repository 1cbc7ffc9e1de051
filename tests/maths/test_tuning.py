import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import log_softmax
from sklearn.covariance import ledoit_wolf_shrinkage

from core import RegularizedLDA
from core.discriminant import screening, tuning
from core.discriminant.grid import Grid
from core.discriminant.ledoit_wolf import ledoit_wolf_gamma
from core.discriminant.path import TuningResults
from core.settings.classification import DiscriminantSettings
from core.stats.moments import Labelled
from tests.data import blobs
from tests.maths import direct


def split(x, y, folds=5, groups=None):
    return tuning.split(Labelled(x, y, y.max() + 1, groups), folds, 0)


def direct_scores(x, y, folds, gamma, **options):
    """Held-out scores, and the true classes, from a fresh fit in every fold."""
    scores = []
    for i, test in enumerate(folds):
        train = np.concatenate(folds[:i] + folds[i + 1 :])
        scores.append(direct.scores(x[train], y[train], x[test], gamma, **options))
    return np.vstack(scores), y[np.concatenate(folds)]


def direct_errors(x, y, folds, gammas, **options):
    held_out = (direct_scores(x, y, folds, gamma, **options) for gamma in gammas)
    return [int((scores.argmax(axis=1) != actual).sum()) for scores, actual in held_out]


@pytest.mark.parametrize("target", ["diagonal", "scalar"])
@pytest.mark.parametrize(
    ("rows", "features", "classes", "folds", "alpha"),
    [
        (90, 6, 3, 5, 0),
        (90, 6, 3, 2, 0.5),
        (30, 50, 3, 5, 0),
        (30, 27, 2, 5, 0),
        (26, 3, 2, 26, 0),
        (3000, 8, 30, 3, 0),
    ],
)
def test_the_path_equals_a_fresh_fit_for_every_gamma(rows, features, classes, folds, alpha, target):
    x, y = blobs(rows, features, classes, gap=0.5 if classes < 10 else 1.5)
    partition = split(x, y, folds)
    path = tuning.fit(partition, DiscriminantSettings(target=target, alpha=alpha)).path
    expected = direct_errors(x, y, partition.folds, path.gammas[::10], target=target, alpha=alpha)
    assert path.errors[0, ::10].tolist() == expected


def test_the_other_criteria():
    x, y = blobs(90, 4, 3, gap=0.6)
    y[:20] = 0
    partition = split(x, y)
    scores, actual = direct_scores(x, y, partition.folds, 0.5)
    wrong = scores.argmax(axis=1) != actual
    expected = {
        "balanced": np.mean([wrong[actual == k].mean() for k in range(3)]),
        "log-loss": -log_softmax(scores, axis=1)[np.arange(90), actual].mean(),
    }
    for criterion, value in expected.items():
        fit = tuning.fit(partition, DiscriminantSettings(criterion=criterion, gamma_steps=3))
        values = fit.path.criterion()[0][0]
        assert values[1] == pytest.approx(value)
        assert values[fit.path.gammas == fit.classifier.gamma] == values.min()


def test_nested_evaluation_repeats_the_tuning_without_the_outer_fold():
    x, y = blobs(60, 20, 3, gap=0.4)
    partition, gammas = split(x, y), np.linspace(1, 0, 11)
    predicted = tuning.held_out_predictions(partition, DiscriminantSettings(gamma_steps=11))
    for i, test in enumerate(partition.folds):
        inner = partition.folds[:i] + partition.folds[i + 1 :]
        errors = np.array(direct_errors(x, y, inner, gammas))
        tied, train = gammas[errors == errors.min()], np.concatenate(inner)
        scores = direct.scores(x[train], y[train], x[test], tied[len(tied) // 2])
        assert_allclose(
            predicted.probabilities[test], np.exp(log_softmax(scores, axis=1)), atol=1e-8
        )


@pytest.mark.parametrize(
    ("folds", "settings"),
    [
        (5, {}),
        (2, {}),
        (5, {"tuning": "holdout"}),
        (5, {"select": "one-se"}),
        (3, {"alpha": "auto"}),
    ],
)
def test_a_folds_own_labels_never_affect_its_predictions(folds, settings):
    x, y = blobs(60, 10, 3, gap=0.4)
    partition, settings = split(x, y, folds), DiscriminantSettings(**settings)
    fold, other = partition.folds[1], y.copy()
    other[fold] = (y[fold] + 1) % 3
    changed = tuning.Partition(Labelled(x, other, 3), partition.folds)
    before, after = (tuning.held_out_predictions(p, settings) for p in (partition, changed))
    assert_array_equal(before.probabilities[fold], after.probabilities[fold])


def test_shuffled_labels_score_at_chance():
    accuracies = []
    for seed in range(30):
        x, y = blobs(40, 30, 2, seed)
        y = np.random.default_rng(seed).permutation(y)
        predicted = tuning.held_out_predictions(split(x, y), DiscriminantSettings())
        accuracies.append(np.mean(predicted.classes == y))
    assert np.mean(accuracies) == pytest.approx(0.5, abs=0.045)


@pytest.mark.parametrize(
    ("settings", "chosen"),
    [
        ({}, 0.5),
        ({"tuning": "holdout"}, 0.75),
        ({"select": "one-se"}, 0.0),
        ({"max_errors": 11}, 1.0),
    ],
)
def test_selection_rules(settings, chosen):
    settings = DiscriminantSettings(gamma_steps=5, **settings)
    path = TuningResults(settings, Grid.of(settings, rank=1, classes=1), 1)
    path.class_rows[:], path.class_errors[0, 0] = 100, [20, 10, 10, 10, 12]
    a, g = path.choose(np.array([True]), lambda: 0.1)
    assert (a, path.gammas[g]) == (0, chosen)


def test_max_errors_ends_the_path_at_the_first_gamma_over_it():
    x, y = blobs(90, 6, 3, gap=0.5)
    whole = RegularizedLDA().fit(x, y).path_
    most = whole[0].errors
    end = next(i for i, point in enumerate(whole) if point.errors > most)
    assert RegularizedLDA(max_errors=most).fit(x, y).path_ == whole[: end + 1]


def test_ledoit_wolf_agrees_with_scikit_learn():
    x, y = blobs(40, 12, 2)
    training = tuning.fit(split(x, y), DiscriminantSettings(gamma=1)).training
    residuals = x - training.moments.means[y]
    shrinkage = ledoit_wolf_shrinkage(residuals / residuals.std(axis=0), assume_centered=True)
    assert ledoit_wolf_gamma(training) == pytest.approx(1 - shrinkage)


def test_tuning_alpha_finds_curved_boundaries():
    y = np.arange(200) % 2
    x = np.random.default_rng(0).normal(size=(200, 3)) * (1 + 3 * y[:, None])
    model = RegularizedLDA(alpha="auto").fit(x, y)
    assert model.alpha_ > 0.5
    assert model.score(x, y) > 0.85


def test_folds_are_stratified_and_keep_groups_whole():
    x, y = blobs(103, 2, 4)
    counts = np.array([np.bincount(y[fold]) for fold in split(x, y).folds])
    assert np.ptp(counts, axis=0).max() == np.ptp(counts.sum(axis=1)) == 1
    groups = np.arange(103) % 16
    in_folds = [set(groups[fold]) for fold in split(x, y, groups=groups).folds]
    assert sum(map(len, in_folds)) == 16


def test_holdout_tests_a_fifth_of_the_rows():
    x, y = blobs(100, 2, 2)
    path = tuning.fit(split(x, y), DiscriminantSettings(tuning="holdout")).path
    assert path.class_rows.tolist() == [10, 10]


@pytest.mark.parametrize(
    "settings", [{}, {"target": "scalar"}, {"priors": [0.98, 0.02], "threshold": 0.1}]
)
@pytest.mark.parametrize("gap", [0.05, 0.5, 3])
@pytest.mark.parametrize("oddity", ["none", "duplicate column", "unlike units"])
def test_screening_rows_changes_no_count(settings, gap, oddity, monkeypatch):
    x, y = blobs(3000, 6, 2 if "priors" in settings else 5, gap=gap)
    if oddity == "duplicate column":
        x[:, 1] = x[:, 0]
    if oddity == "unlike units":
        x[:, 1] = 30 * x[:, 1] + 100 * x[:, 0]
    paths = []
    for worthwhile in (0, np.inf):
        monkeypatch.setattr(screening, "WORTHWHILE_SCORES", worthwhile)
        paths.append(tuning.fit(split(x, y), DiscriminantSettings(**settings)).path.class_errors)
    assert_array_equal(*paths)


def test_screening_many_classes_gives_ties_to_the_earlier_one(monkeypatch):
    x, y = blobs(600, 8, 30, gap=0.7)
    x[y == 1] = x[y == 0]
    training = tuning.fit(split(x, y), DiscriminantSettings(gamma=1)).training
    gammas = np.linspace(1, 0, 101)
    ((_, scorer),) = training.scores(0, gammas)
    scorer.spectrum.means[1], scorer.constants[1] = scorer.spectrum.means[0], scorer.constants[0]
    monkeypatch.setattr(screening, "WORTHWHILE_SCORES", 0)
    errors = screening.screened_errors(scorer, gammas, np.zeros(30), training.data, np.arange(600))
    scores = np.stack(
        [(scorer.spectrum.project(x) * m) @ scorer.precisions for m in scorer.spectrum.means], 1
    )
    wrong = (scores + scorer.constants).argmax(axis=1) != y[:, None]
    assert_array_equal(errors, [wrong[y == k].sum(axis=0) for k in range(30)])
    assert errors[0].max() < errors[1].min() == 20
