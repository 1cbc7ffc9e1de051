import numpy as np
import pytest
from sklearn import metrics as peer
from statsmodels.stats.proportion import proportion_confint

from core.stats import metrics


def test_matrices_agree_with_scikit_learn():
    actual, predicted = np.random.default_rng(0).integers(4, size=(2, 200))
    confusion = metrics.confusion_matrix(actual, predicted, 4)
    assert confusion.tolist() == peer.confusion_matrix(actual, predicted).tolist()
    ours = metrics.one_against_rest(confusion)
    expected = peer.multilabel_confusion_matrix(actual, predicted).tolist()
    assert [[[c.tn, c.fp], [c.fn, c.tp]] for c in ours] == expected
    scores = np.array(peer.precision_recall_fscore_support(actual, predicted)[:3]).T
    assert np.array([[c.precision, c.recall, c.f1] for c in ours]) == pytest.approx(scores)


def test_zero_over_zero_is_undefined():
    never_predicted = metrics.one_against_rest(np.array([[2, 0], [1, 0]]))[1]
    assert (never_predicted.precision, never_predicted.recall) == (None, 0)


def test_auc_with_ties():
    random = np.random.default_rng(0)
    inside = random.random(300) < 0.3
    probability = (random.random(300) + 0.4 * inside).round(1)
    assert metrics.roc(inside, probability).auc == pytest.approx(
        peer.roc_auc_score(inside, probability)
    )


@pytest.mark.parametrize("right", [0, 17, 20])
def test_wilson_interval(right):
    expected = proportion_confint(right, 20, method="wilson")
    assert metrics.wilson_interval(right / 20, 20) == pytest.approx(expected, abs=1e-12)


def test_replicates_that_always_agree_count_once():
    right = np.repeat([True, False, True, True], 5)
    assert metrics.effective_rows(right, np.repeat(np.arange(4), 5)) == pytest.approx(4)


def ranked_rows():
    random = np.random.default_rng(1)
    is_class = np.arange(90) < 30
    return is_class, (random.normal(size=90) + is_class).round(1)


def test_delongs_interval_agrees_with_every_pair_compared():
    is_class, score = ranked_rows()
    wins = (np.sign(score[is_class, None] - score[~is_class]) + 1) / 2
    error = np.sqrt(wins.mean(axis=1).var(ddof=1) / 30 + wins.mean(axis=0).var(ddof=1) / 60)
    expected = peer.roc_auc_score(is_class, score) + np.array([-1, 1]) * 1.959964 * error
    assert metrics.auc_interval(is_class, score) == pytest.approx(expected)


def test_copies_within_a_group_do_not_narrow_the_auc_interval():
    is_class, score = ranked_rows()
    copies = [np.repeat(column, 4) for column in (is_class, score, np.arange(90))]
    once = metrics.auc_interval(is_class, score)
    assert metrics.auc_interval(*copies) == pytest.approx(once)
    assert np.ptp(metrics.auc_interval(*copies[:2])) == pytest.approx(np.ptp(once) / 2, rel=0.02)


def test_a_perfect_auc_on_few_rows_is_not_certain():
    interval = metrics.auc_interval(np.arange(20) >= 15, np.arange(20.0))
    assert interval == pytest.approx(proportion_confint(5, 5, method="wilson"))
