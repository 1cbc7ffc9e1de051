import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from core.findings import InputError
from core.reading.source import Source
from core.storage import model_file

X = np.arange(1.0, 81)
NOISE = np.random.default_rng(1).normal(size=80)
FAN = 200 + 3 * X + X * NOISE


@pytest.fixture
def saved(foldline):
    """The model that the command fits to these columns, read back from its file."""

    def fit(*options, **columns):
        files = {"t.csv": pd.DataFrame(columns).to_csv(index=False)}
        run = foldline("regress", "t.csv", *options, "--save-model", "m.json", files=files)
        assert run.code == 0, run.err
        return model_file.from_source(Source("m.json", Path("m.json").read_bytes()))

    return fit


def predicted(model, x):
    text = pd.DataFrame({"x": x}).to_csv(index=False)
    return model.predict(model.read(Source("new.csv", text.encode())))


def test_a_saved_model_keeps_its_robust_intervals(saved):
    model = saved(x=X, y=FAN)
    theirs = sm.OLS(FAN, sm.add_constant(X)).fit(cov_type="HC3", use_t=True)
    expected = theirs.get_prediction([[1, 5], [1, 70]])
    ours = predicted(model, [5, 70])
    assert model.robust.kind == "HC3"
    assert ours.mean_interval == pytest.approx(expected.conf_int())
    assert ours.prediction_interval == pytest.approx(expected.conf_int(obs=True))
    assert model_file.to_bytes(model) == Path("m.json").read_bytes()


def test_a_saved_model_keeps_its_terms_and_predicts_in_the_units_of_y(saved):
    logs = 1 + X / 10 - (X / 40) ** 2 + NOISE / 10
    model = saved("--x", "x,x^2", "--y", "log(y)", x=X, y=np.exp(logs))
    theirs = sm.OLS(logs, np.vander(X, 3)).fit().get_prediction(np.vander([5, 70], 3))
    ours = predicted(model, [5, 70])
    assert ours.values == pytest.approx(np.exp(theirs.predicted_mean))
    assert ours.prediction_interval == pytest.approx(np.exp(theirs.conf_int(obs=True)))


def test_a_robust_model_holds_no_rows(saved):
    saved(x=X, y=FAN)
    size = Path("m.json").stat().st_size
    many = np.linspace(1, 80, 5000)
    model = saved(x=many, y=many + many * np.random.default_rng(0).normal(size=5000))
    assert model.robust.kind == "HC3"
    assert Path("m.json").stat().st_size < 1.2 * size


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("kind", "HC9"),
        ("degrees_of_freedom", 0),
        ("covariance", {"shape": [1, 1], "values": [1.0]}),
        ("covariance", {"shape": [2, 2], "values": [-1.0, 0, 0, 1]}),
    ],
)
def test_damaged_robust_errors_are_refused(saved, key, value):
    saved(x=X, y=FAN)
    content = json.loads(Path("m.json").read_text())
    content["model"]["robust"][key] = value
    with pytest.raises(InputError, match="damaged"):
        model_file.from_source(Source("m.json", json.dumps(content).encode()))


def test_a_descent_that_stopped_short_predicts_inside_intervals_that_hold_the_classical(saved):
    y = 100 + X / 2 + NOISE
    model = saved("--method", "fixed", "--iterations", 5, "--learning-rate", 1e-6, x=X, y=y)
    ours = predicted(model, [5, 70])
    classical = sm.OLS(y, sm.add_constant(X)).fit().get_prediction([[1, 5], [1, 70]])
    assert (ours.values < classical.conf_int(obs=True)[:, 0]).all()
    for interval, single in ((ours.mean_interval, False), (ours.prediction_interval, True)):
        assert (interval[:, 0] < ours.values).all()
        assert interval[:, 1] == pytest.approx(classical.conf_int(obs=single)[:, 1])


def calibration(x, y, given):
    (slope, intercept), n = np.polyfit(x, y, 1), len(x)
    sd = np.sqrt(((y - slope * x - intercept) ** 2).sum() / (n - 2))
    root = np.sqrt(1 + 1 / n + (given - y.mean()) ** 2 / (slope**2 * n * x.var()))
    half = stats.t.ppf(0.975, n - 2) * sd / abs(slope) * root
    return (given - intercept) / slope + np.array([0, -half, half])


@pytest.mark.parametrize("slope", [2, -2])
def test_x_is_read_back_with_the_calibration_interval(saved, slope):
    y = slope * X + NOISE
    model = saved(x=X, y=y)
    ((given, value, interval),) = model.inverse([30 * slope])
    assert [value, *interval] == pytest.approx(calibration(X, y, given))
    assert model.inverse_findings([given]) == ()


def test_x_is_read_back_through_logs(saved):
    y = 3 * X**1.5 * np.exp(NOISE / 20)
    ((_, value, interval),) = saved("--x", "log(x)", "--y", "log(y)", x=X, y=y).inverse([500])
    expected = np.exp(calibration(np.log(X), np.log(y), np.log(500)))
    assert [value, *interval] == pytest.approx(expected)


def test_a_date_is_read_back_as_days_from_the_first(saved):
    dates = pd.date_range("2024-01-01", periods=80)
    assert saved("--x", "x", x=dates, y=2 * X).inverse([22])[0].value == pytest.approx(10)


@pytest.mark.parametrize(
    ("y", "given", "codes"),
    [
        (X + NOISE, 500, ["extrapolation"]),
        (X / 10, 8, []),
        (NOISE, NOISE.mean(), ["weak_calibration"]),
    ],
    ids=["beyond", "at the last row", "no slope to speak of"],
)
def test_a_doubtful_reading_is_flagged(saved, y, given, codes):
    assert [finding.code for finding in saved(x=X, y=y).inverse_findings([given])] == codes


@pytest.mark.parametrize(
    ("x", "y", "given", "cause"),
    [
        ("x,noise", "y", 5, "has 2 predictors"),
        ("kind", "y", 5, "is text"),
        ("x^2", "y", 5, "two values"),
        ("x", "parabola", 5, "slope is 0"),
        ("x", "log(y)", -5, "never gives"),
        ("sqrt(x)", "y", -500, "never gives"),
        ("x", "y", 1e308, "never gives"),
    ],
)
def test_what_cannot_be_read_back_is_refused(saved, x, y, given, cause):
    columns = {"noise": NOISE, "kind": ["a", "b"] * 40, "parabola": (X - 40.5) ** 2}
    model = saved("--x", x, "--y", y, x=X, y=FAN, **columns)
    with pytest.raises(InputError, match=cause):
        model.inverse([given])
