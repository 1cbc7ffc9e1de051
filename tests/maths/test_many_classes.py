"""The short cuts for many classes and many columns give what the long way gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.discriminant import classifier, predictions, scores, screening, tuning
from core.settings.classification import DiscriminantSettings
from core.stats.moments import Labelled


def partition(rows, width, count):
    random, classes = np.random.default_rng(0), np.arange(rows) % count
    x = random.normal(size=(count, width))[classes] / width**0.5 + random.normal(size=(rows, width))
    return tuning.split(Labelled(x, classes, count), 5, 0)


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_probabilities_on_demand_are_those_that_would_be_kept(monkeypatch, alpha):
    folds, settings = partition(600, 2, 20), DiscriminantSettings(gamma=0.5, alpha=alpha)
    kept = tuning.held_out_predictions(folds, settings)
    monkeypatch.setattr(classifier, "MOST_KEPT_PROBABILITIES", 0)
    monkeypatch.setattr(predictions, "MOST_CELLS", 600 * 7)
    found = tuning.held_out_predictions(folds, settings)

    assert_array_equal(found.classes, kept.classes)
    assert_array_equal(found.confidence, kept.probabilities.max(axis=1))
    assert_array_equal(list(found.by_class()), kept.probabilities.T)
    assert "probabilities" not in vars(found)
    assert_array_equal(found.probabilities, kept.probabilities)


@pytest.mark.parametrize("criterion", ["log-loss", "brier"])
def test_losses_are_the_same_beside_screened_errors(monkeypatch, criterion):
    folds, settings = partition(3000, 4, 50), DiscriminantSettings(criterion=criterion)
    quick = tuning.fit(folds, settings).path
    monkeypatch.setattr(screening, "WORTHWHILE_SCORES", np.inf)
    plain = tuning.fit(folds, settings).path

    assert_array_equal(quick.class_errors, plain.class_errors)
    assert_allclose(quick.loss_sums, plain.loss_sums, rtol=1e-12)


def test_rows_scored_directly_are_as_if_projected(monkeypatch):
    folds, settings = partition(600, 140, 3), DiscriminantSettings(gamma_steps=11)
    direct = tuning.fit(folds, settings)
    assert direct.classifier.scorer.skips_projection
    found = direct.predict(folds.data.x).probabilities
    monkeypatch.setattr(scores, "MANY_AXES", np.inf)
    projected = tuning.fit(folds, settings)

    assert_array_equal(direct.path.class_errors, projected.path.class_errors)
    assert_allclose(found, projected.predict(folds.data.x).probabilities, atol=1e-12)
