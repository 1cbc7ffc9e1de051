"""A line fitted in batches is the line fitted in memory."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose, assert_array_equal

from core.analysis.regression import run_regression
from core.analysis.request import Analysis
from core.batches import excerpt, files, regression, sample
from core.batches.classification import classify_in_batches
from core.batches.regression import regress_in_batches
from core.batches.workers import Workers, local_workers
from core.findings import InputError
from core.present import figures, line_tables
from core.present.as_json import regression_json
from core.present.text import regression_text
from core.reading.source import Source
from core.regression.robust import newey_west_lags
from core.settings.classification import ClassificationSettings
from core.settings.reading import ReadSettings
from core.settings.regression import RegressionSettings
from core.storage import model_file

ROWS = 4000


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(files, "BATCH_BYTES", 2**15)
    monkeypatch.setattr(sample, "SAMPLE_ROWS", 200)
    monkeypatch.setattr(regression, "SHOWN_ROWS", 1000)
    monkeypatch.setattr(excerpt, "PILE_ROWS", 100)


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"u": random.uniform(1, 9, ROWS), "v": random.normal(size=ROWS)})
    frame["site"] = random.choice(["east", "north", "west"], ROWS)
    frame["y"] = 20 + 2 * frame.u - frame.v + (frame.site == "west") + random.normal(size=ROWS)
    return frame


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="rows.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def in_batches(path, threads=1, reading=None, **settings):
    with ThreadPoolExecutor(threads) as pool:
        workers, chosen = Workers(pool.submit, threads), RegressionSettings().changed(**settings)
        return regress_in_batches(path, reading or ReadSettings(), chosen, workers)


def in_memory(path, **settings):
    source = Source(path.name, path.read_bytes())
    return run_regression(Analysis(source, regression=RegressionSettings().changed(**settings)))


def message(result, code):
    (found,) = (finding.message for finding in result.findings if finding.code == code)
    return found


def assert_same_line(got, expected, rtol=1e-8):
    assert (got.rows_used, got.fit.predictors) == (expected.rows_used, expected.fit.predictors)
    assert_allclose(got.fit.point, expected.fit.point, rtol=rtol)
    errors = [result.fit.least_squares.std_errors for result in (got, expected)]
    assert_allclose(*errors, rtol=rtol)
    assert_allclose(got.model.ranges, expected.model.ranges, rtol=1e-12)
    assert got.model.highest_leverage == pytest.approx(expected.model.highest_leverage, rel=1e-6)


def assert_same_folds(got, expected):
    for ours, theirs in zip(got.fit.folds, expected.fit.folds, strict=True):
        assert_allclose([*ours.point, ours.rmse], [*theirs.point, theirs.rmse], rtol=1e-8)
        assert_array_equal(ours.histogram.counts, theirs.histogram.counts)
        assert ours.histogram.outside == theirs.histogram.outside


@pytest.mark.parametrize(
    "settings",
    [
        pytest.param({}, id="adaptive"),
        pytest.param({"method": "exact", "folds": 7}, id="exact, with a remainder"),
        pytest.param({"method": "fixed", "iterations": 20}, id="fixed"),
        pytest.param({"train_on_fold": True, "folds": 2}, id="trained on the fold"),
        pytest.param({"y": "log(y)", "x": ("sqrt(u)", "v", "v^2")}, id="transformed"),
    ],
)
def test_folds_in_file_order_equal_those_in_memory(frame, saved, settings):
    path, settings = saved(frame), {"x": ("u", "v", "site"), "shuffle": False} | settings
    got, expected = in_batches(path, **settings), in_memory(path, **settings)
    assert got.line.is_sampled
    assert_same_line(got, expected)
    assert_same_folds(got, expected)


def test_classical_errors_equal_statsmodels(frame, saved):
    got, expected = in_batches(saved(frame), x=("u", "v")), smf.ols("y ~ u + v", frame).fit()
    assert [verdict.holds for verdict in got.line.trust.verdicts] == [True] * 5
    assert_allclose(got.fit.point, np.roll(expected.params, -1), rtol=1e-9)
    assert_allclose(got.fit.least_squares.std_errors, np.roll(expected.bse, -1), rtol=1e-9)
    assert list(line_tables.folds(got.line)["Test rows"][:5]) == [ROWS / 5] * 5


@pytest.mark.parametrize("kind", ["HC3", "Newey-West"])
def test_robust_errors_are_those_of_every_row(frame, saved, kind):
    noise = np.random.default_rng(1).normal(size=ROWS + 4)
    if kind == "HC3":
        frame["y"], options = frame.u * (1 + noise[4:]), {"cov_type": "HC3"}
    else:
        frame["y"] = frame.u + np.convolve(noise, np.ones(5), "valid")
        options = {"cov_type": "HAC", "cov_kwds": {"maxlags": newey_west_lags(ROWS)}}
    robust = in_batches(saved(frame), x=("u", "v")).line.trust.robust
    expected = smf.ols("y ~ u + v", frame).fit(**options)
    assert robust.kind == kind
    assert_allclose(robust.std_errors, np.roll(expected.bse, -1), rtol=1e-9)


def test_batch_size_and_workers_change_nothing_but_the_seed_does(frame, saved, monkeypatch):
    first = in_batches(path := saved(frame))
    assert len(files.files_at(path)[0].survey().spans) > 5
    monkeypatch.setattr(files, "BATCH_BYTES", 50_001)
    second = in_batches(path, threads=3)
    assert_same_folds(first, second)
    assert_array_equal(first.line.data.design.lines, second.line.data.design.lines)
    assert in_batches(path, seed=1).fit.folds[0].rmse != pytest.approx(first.fit.folds[0].rmse)


def test_timestamps_and_near_copies_keep_their_digits(frame, saved):
    frame["stamp"] = 1.7e9 + frame.v
    frame["rounded"], frame["double"] = (frame.u / 2.54).round(5), frame.u * 2
    path, x = saved(frame), ("stamp", "u", "rounded", "double")
    got = in_batches(path, x=x, y="y")
    assert_same_line(got, in_memory(path, x=x, y="y"), rtol=1e-6)
    assert "“double” is left out" in message(got, "column_left_out")


def test_one_early_date_one_rare_level_and_one_changed_value_are_found(frame, saved):
    frame["day"] = pd.date_range("2020-01-01", periods=ROWS).strftime("%Y-%m-%d")
    frame["flag"] = 0
    frame.loc[3001, "day"], frame.loc[2002, "site"], frame.loc[1003, "flag"] = "2019-06-01", "a", 1
    path, x = saved(frame), ("day", "site", "flag", "u")
    got = in_batches(path, x=x, y="y")
    assert_same_line(got, in_memory(path, x=x, y="y"))
    assert "2019-06-01" in message(got, "dates_as_days")


def test_one_wild_row_is_named(frame, saved):
    frame.loc[2500, ["u", "y"]] = 312.5, -987.5
    assert "line 2502 " in message(in_batches(saved(frame)), "influential_rows")


def test_a_curve_comes_with_its_cure(frame, saved):
    frame["y"] += frame.u**2
    (curved,) = (f for f in in_batches(saved(frame)).findings if f.code == "curved")
    assert curved.fix.changes == {"x": ("u", "u^2")}


@pytest.mark.parametrize(
    ("cell", "x", "problem"),
    [(-1, "log(u)", "“b.csv” does not have on line 1502"), ("oops", "u", "“b.csv”, line 1502")],
)
def test_a_bad_cell_is_refused_with_its_file_and_line(frame, saved, cell, x, problem):
    saved(frame, "a.csv")
    frame["u"] = frame.u.astype(object)
    frame.loc[1500, "u"] = cell
    with pytest.raises(InputError, match=problem):
        in_batches(saved(frame, "b.csv").parent, x=(x,))


def test_rows_left_out_are_counted_across_batches(frame, saved):
    frame.loc[[700, 2000, 3900], "y"] = np.nan
    got = in_batches(path := saved(frame), shuffle=False)
    assert_same_folds(got, in_memory(path, shuffle=False))
    assert "3 rows with a missing" in message(got, "rows_left_out")
    assert "the first on line 702 of “rows.csv”" in message(got, "rows_left_out")


def test_leave_one_out_is_refused_by_name(frame, saved):
    with pytest.raises(InputError, match="--folds needs every row in memory"):
        in_batches(saved(frame), folds=ROWS)


def test_a_folder_of_small_files_is_one_small_table(frame, saved, tmp_path):
    expected = in_memory(saved(frame[:12]), folds=12)
    (tmp_path / "parts").mkdir()
    for start in (0, 4, 8):
        saved(frame[start : start + 4], f"parts/{start}.csv")
    got = in_batches(tmp_path / "parts", folds=12)
    assert_same_line(got, expected)
    assert_same_folds(got, expected)


def test_parquet_gives_the_same_line(frame, saved, tmp_path):
    frame.to_parquet(tmp_path / "rows.parquet", row_group_size=900)
    x = ("u", "site")
    assert_same_folds(in_batches(tmp_path / "rows.parquet", x=x), in_batches(saved(frame), x=x))


def test_text_json_charts_and_model_file(frame, saved):
    got, expected = in_batches(path := saved(frame)), in_memory(path)
    assert "Fitted to 4,000 rows" in regression_text(got)
    assert json.loads(regression_json(got))["rows_used"] == ROWS
    assert f"a sample of {len(got.line.x):,}" in message(got, "read_in_batches")
    assert figures.of_regression(got).keys() == figures.of_regression(expected).keys()
    tables = [
        line_tables.every_table(result)["Influential rows"][:50] for result in (got, expected)
    ]
    pd.testing.assert_frame_equal(*tables)
    model = model_file.from_source(Source("model", model_file.to_bytes(got.model)))
    new = model.read(Source("new.csv", b"u\n2\n7\n"))
    assert_allclose(*(m.predict(new).prediction_interval for m in (model, expected.model)))


def test_a_date_is_read_back_as_a_date(saved):
    days = pd.date_range("2024-03-01", periods=10).strftime("%Y-%m-%d")
    path = saved(pd.DataFrame({"day": days, "y": np.arange(10) * 2}))
    table = line_tables.inverse(in_memory(path, inverse=(8, 9, 1e12)))
    assert list(table["day"]) == ["2024-03-05", "2024-03-05 12:00", "after the year 9999"]
    assert_allclose(table["Days from 2024-03-01"], [4, 4.5, 5e11])


def test_a_column_of_row_numbers_is_neither_x_nor_a_feature(frame, saved):
    frame.insert(0, "n", range(1, ROWS + 1))
    path = saved(frame)
    assert in_batches(path).settings.x == in_memory(path).settings.x == ("u",)
    with local_workers() as workers:
        settings = ClassificationSettings(label="site")
        classified = classify_in_batches(path, None, ReadSettings(), settings, workers)
    assert classified.settings.features == ("u", "v", "y")
