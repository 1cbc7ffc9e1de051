from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import cross_validate_line, progress
from core.regression import descent
from core.regression.least_squares import factorise
from core.regression.validation import fit_line
from core.settings.regression import LineSettings
from tests.data import codes
from tests.maths.test_line_fit import COURSE, heights


def table(rows=60):
    random = np.random.default_rng(5)
    x = random.normal(size=(rows, 3)) @ random.normal(size=(3, 3)) + [4, -20, 300]
    return x, x @ [1, -2, 0.5] + 7 + random.normal(size=rows)


def best_line(x, y):
    return np.linalg.lstsq(np.column_stack([x, np.ones(len(y))]), y, rcond=None)[0]


BROKEN_GRADIENTS = {
    "uphill": lambda places, covariances: covariances - places,
    "zero": lambda places, covariances: 0 * places,
    "without y": lambda places, covariances: places.copy(),
    "half of y": lambda places, covariances: places - covariances / 2,
}


@pytest.mark.parametrize("name", BROKEN_GRADIENTS)
def test_a_broken_gradient_breaks_the_fit_and_every_fold(name, monkeypatch):
    x, y = table()
    monkeypatch.setattr(descent, "gradient", BROKEN_GRADIENTS[name])
    fit = cross_validate_line(x, y, iterations=300)
    assert (fit.converged, fit.settled, codes(fit)) == (False, False, ["not_converged"])
    assert min(np.abs(fold.slopes - [1, -2, 0.5]).max() for fold in fit.folds) > 0.5


def test_the_descent_needs_no_minimum():
    x, y = table()
    blind = replace(factorise(x, y).surface, minimum=np.full(4, np.nan), lowest_sse=np.nan)
    assert_allclose(descent.descend(blind, LineSettings()).points[-1], best_line(x, y), rtol=1e-9)


def test_every_step_follows_the_gradient_of_the_rows():
    x, y = table()
    fit = cross_validate_line(x, y, iterations=25, start_a=3, start_b=-5)
    design = np.column_stack([x, np.ones(len(y))])
    whitened, root = np.linalg.qr(design)
    point, step, expected = np.array([3.0, 3, 3, -5]), 0.1 * y.std() * np.sqrt(len(y)), []
    for _ in range(26):
        expected.append(point)
        gradient = whitened.T @ (design @ point - y)
        tried = point - np.linalg.solve(root, step * gradient / np.linalg.norm(gradient))
        falls = np.sum((design @ tried - y) ** 2) < np.sum((design @ point - y) ** 2)
        point, step = (tried, step * 1.25) if falls else (point, step / 2)
    assert_allclose(fit.descent.trace.points, expected, rtol=1e-8)


@pytest.mark.parametrize("noise", [0, 0.3])
@pytest.mark.parametrize("tick", [1, 1e3, 1e9], ids=["seconds", "milliseconds", "nanoseconds"])
def test_timestamps(tick, noise):
    seconds = np.arange(200.0)
    y = 20 + 0.05 * seconds + np.random.default_rng(6).normal(0, noise, 200)
    slope, level = np.polyfit(seconds, y, 1)
    fit = cross_validate_line((1.7e9 + seconds) * tick, y)
    assert fit.settled
    assert_allclose(fit.point, [slope / tick, level - slope * 1.7e9], rtol=1e-8)


@pytest.mark.parametrize("level", [0, 0.1, 5])
def test_a_constant_y_is_reached_from_elsewhere(level):
    fit = cross_validate_line(np.arange(12.0), np.full(12, level), start_a=2, start_b=1)
    assert fit.settled
    assert_allclose(fit.point, [0, level], atol=1e-13)


def test_folds_in_several_batches_get_their_own_lines(monkeypatch):
    x, y = table()
    monkeypatch.setattr(descent, "NUMBERS_IN_A_BATCH", 6000)
    for fold in cross_validate_line(x, y, folds=60).folds:
        others = np.delete(x, fold.rows, axis=0), np.delete(y, fold.rows)
        assert_allclose(fold.point, best_line(*others), rtol=1e-8)


@pytest.mark.parametrize(
    ("settings", "converged", "verdict"),
    [
        (COURSE, True, "bouncing"),
        (COURSE | {"iterations": 51}, False, "bouncing"),
        (COURSE | {"iterations": 5}, False, "too few steps"),
        (COURSE | {"iterations": 5000, "learning_rate": 0.001}, True, "converged"),
        ({}, True, "converged"),
        ({"method": "exact"}, True, "converged"),
    ],
)
def test_a_lucky_last_step_has_not_settled(settings, converged, verdict):
    # The best line is (2.001, 0) and the gradient runs along a: 20 steps of 0.1, then to and fro.
    x = np.resize([-9.0, 9.0], 12)
    y = 2.001 * x + np.resize([1.0, 1.0, -1.0, -1.0], 12)
    fit = cross_validate_line(x, y, **settings)
    assert (fit.converged, fit.verdict, fit.settled) == (converged, verdict, verdict == "converged")


def test_errors_are_measured_in_restored_units():
    x, y = heights()
    fit = fit_line(x[:, None], np.log(y), ["x"], LineSettings(), np.exp)
    for fold in fit.folds:
        line = np.polyfit(np.delete(x, fold.rows), np.log(np.delete(y, fold.rows)), 1)
        errors = np.exp(np.polyval(line, x[fold.rows])) - y[fold.rows]
        assert fold.rmse == pytest.approx(np.sqrt(np.mean(errors**2)))


@pytest.mark.parametrize("method", ["adaptive", "fixed"])
def test_a_descent_can_be_abandoned(method, monkeypatch):
    def abandon(label, share):
        raise TimeoutError(label)

    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.watching(abandon), pytest.raises(TimeoutError, match="Descending"):
        cross_validate_line(*heights(), method=method)
