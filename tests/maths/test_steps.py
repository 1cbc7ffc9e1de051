"""Filled gaps, the log scale and the ranking of features."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import skew
from sklearn.feature_selection import f_classif

from core import InputError, classify, regress
from core.preparing.steps import LogScale, Steps, medians, ranking
from tests.data import blob_frame, blobs, codes, csv

ROWS = np.arange(300)
NORMAL = np.random.default_rng(0).normal(size=(300, 1))
GAPS = (
    b"v,soil,kind\n1.5,clay,A\n2,loam,A\n,clay,A\n3,,A\n"
    b"10,loam,B\n11,clay,B\n50,,B\n12,loam,B\n900,clay,\n"
)


def test_medians_pass_over_gaps():
    x = np.array([[1, 4, np.nan], [np.nan, 1, np.nan], [9, 2, np.nan], [2, 8, np.nan]])
    assert medians(x).tolist() == [2, 3, 0]


def test_the_ranking_is_by_the_f_statistic():
    x, y = blobs(100, 30, 3, gap=0.5)
    assert_array_equal(ranking(x, y), np.argsort(-f_classif(x, y)[0]))


def test_a_constant_column_ranks_last_and_a_perfect_one_first():
    x, y = blobs(30, 1, 2)
    assert ranking(np.column_stack([np.full(30, 0.1), x, y]), y).tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    "x",
    [np.exp(NORMAL), np.exp(NORMAL) - 7, 100 - np.exp(NORMAL)],
    ids=["right", "below 0", "left"],
)
def test_the_log_scale_pulls_in_a_tail_and_keeps_the_order(x):
    logged = LogScale.of(x, ROWS).apply(x)
    assert abs(skew(logged)[0]) < 0.5
    assert_array_equal(logged.argsort(axis=0), x.argsort(axis=0))


@pytest.mark.parametrize(
    "x",
    [NORMAL, np.ones((300, 1)), 1.0 * (NORMAL > 1.5), np.maximum(NORMAL - 1, 0)],
    ids=["symmetric", "constant", "a rare level", "mostly zero"],
)
def test_a_column_without_a_tail_is_left_alone(x):
    assert_array_equal(LogScale.of(x, ROWS).apply(x), x)


def test_a_value_beyond_the_training_rows_counts_as_their_end():
    x = np.exp(NORMAL)
    scale = LogScale.of(x, ROWS)
    assert_allclose(scale.apply(np.array([[0.0], [-1e9]])), scale.apply(x).min())


def test_steps_give_the_same_from_only_the_columns_they_need():
    x = np.exp(blobs(300, 5, 2)[0])
    steps = Steps(medians(x), LogScale.of(x, ROWS), np.array([1, 4]))
    x[::7, 4], columns = np.nan, np.array([1, 3, 4])
    assert_array_equal(steps.among(columns).apply(x[:, columns]), steps.apply(x))


def test_gaps_are_filled_and_a_row_without_a_class_is_left_out():
    result = classify(GAPS, label="kind")
    assert result.rows_used == 8
    assert result.recipe.names == ["v", "soil = loam", "soil = (empty)"]
    assert result.recipe.steps.fill[0] == 10
    assert {"cells_filled", "rows_left_out"} <= set(codes(result))


def test_gaps_can_be_dropped_or_refused():
    assert classify(GAPS, label="kind", missing="drop").rows_used == 5
    with pytest.raises(InputError, match="missing values"):
        classify(GAPS, label="kind", missing="error")


def test_a_line_still_leaves_out_rows_with_gaps():
    result = regress(b"x,y\n1,3\n2,5\n,100\n3,7\n4,9\n5,11\n")
    assert result.rows_used == 5
    assert "cells_filled" not in codes(result)


def test_other_files_get_the_training_median_even_if_training_had_no_gap():
    frame = blob_frame(gap=0.5)
    new = frame[:6].assign(f0=[np.nan, 5, 6, 7, 8, 9])
    gap, median = (
        classify(csv(frame), test=csv(rows), predict=csv(rows))
        for rows in (new, new.fillna(frame.f0.median()))
    )
    expected = median.predictions.probabilities
    assert_allclose(gap.predictions.probabilities, expected)
    assert_allclose(gap.evaluation.predicted.probabilities, expected)
    assert "cells_filled" in codes(gap)
    assert "cells_filled" not in codes(median)


def test_a_new_row_with_no_feature_gets_no_prediction():
    result = classify(csv(blob_frame()), predict=b"f0,f1,f2,note\n1,,3,a\n,,,b\n")
    assert [name is None for name in result.predictions.classes] == [False, True]
