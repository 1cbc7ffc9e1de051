"""Work that is shared between folds gives what the rows themselves give."""

import numpy as np
from numpy.testing import assert_allclose

from core.discriminant import tuning
from core.preparing.steps import medians
from core.settings.classification import DiscriminantSettings
from core.stats.moments import Labelled


def test_class_covariances_merged_from_folds_are_those_of_the_other_rows():
    classes = np.repeat([0, 1, 2], [600, 397, 3])
    x = np.random.default_rng(0).normal(size=(1000, 2)) * (1 + classes[:, None]) + 1e4
    partition = tuning.split(Labelled(x, classes, 3), 5, 0)
    for held_out, fit in tuning.fold_fits(partition, DiscriminantSettings(alpha=0.5, gamma=0.5)):
        assert fit.training.by_class is not None
        basis = fit.classifier.spectrum.basis
        kept, among = np.delete(x, held_out, axis=0), np.delete(classes, held_out)
        expected = [basis.T @ np.cov(kept[among == k].T) @ basis for k in range(3)]
        assert_allclose(fit.classifier.class_covariances, expected, atol=1e-9)


def test_medians_of_some_rows_ignore_gaps_and_the_other_rows():
    x = np.array([[1, np.nan, np.nan], [100, 100, 100], [2, 5, np.nan], [9, 6, np.nan]])
    assert medians(x, np.array([0, 2, 3])).tolist() == [2, 5.5, 0]
