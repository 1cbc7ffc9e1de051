"""What a line's verdicts, cure and inverse look like in each output."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner
from numpy.testing import assert_allclose

from core import regress
from core.cli.commands import regress as command
from core.present import words
from core.present.as_json import regression_json
from tests.data import blob_frame, codes, csv

X = np.linspace(1, 10, 200)
NOISE = np.random.default_rng(0).normal(size=len(X))
STRAIGHT = pd.DataFrame({"x": X, "y": 2 * X + 1 + NOISE})


def traces(figure):
    return {trace.name: trace for trace in figure.data}


def test_a_curve_comes_with_a_cure_that_gains_what_it_says_and_is_then_drawn():
    frame = pd.DataFrame({"x": X, "y": (X - 4) ** 2 + NOISE})
    before = regress(frame)
    curved = before.findings[codes(before).index("curved")]
    after = regress(frame, **curved.fix.changes)
    assert f"from {before.fit.mean_rmse:.3g} to {after.fit.mean_rmse:.3g}" in curved.remedy
    assert "curved" not in codes(after)
    drawn = traces(after.figures["The line"])["Fitted line"]
    assert_allclose(drawn.y, np.polyval(np.polyfit(X, frame.y, 2), drawn.x), atol=1e-6)


def test_a_log_y_is_drawn_and_scored_in_its_own_units():
    frame = pd.DataFrame({"x": X, "y": np.exp(X / 2 + NOISE / 20)})
    result = regress(frame, y="log(y)")
    figure = result.figures["The line"]
    drawn = traces(figure)["Fitted line"]
    assert figure.layout.yaxis.title.text == "y"
    assert_allclose(traces(figure)["Rows"].y, frame.y)
    assert_allclose(drawn.y, np.exp(np.polyval(np.polyfit(X, np.log(frame.y), 1), drawn.x)))
    assert "in the units of “y”" in words.line_summary(result)


def test_dates_are_drawn_on_a_date_axis():
    result = regress(csv(STRAIGHT.assign(x=pd.date_range("2024-01-01", periods=len(X)))), x="x")
    figure = result.figures["The line"]
    assert figure.layout.xaxis.type == "date"
    assert pd.Timestamp(traces(figure)["Fitted line"].x[-1]) == pd.Timestamp("2024-07-18")
    assert words.line_summary(result).startswith("One more day of “x”")


def test_unequal_spread_gives_robust_tables_and_json_keeps_the_classical_too():
    frame = pd.DataFrame({"x": X, "y": X + NOISE * X})
    result, peer = regress(frame), smf.ols("y ~ x", frame)
    robust = peer.fit(cov_type="HC3", use_t=True)
    slope, content = result.tables["Least squares"].iloc[0], json.loads(regression_json(result))
    assert_allclose(
        slope[["Standard error (HC3)", "95% from", "95% to", "p-value"]].astype(float),
        [robust.bse.x, *robust.conf_int().loc["x"], robust.pvalues.x],
    )
    assert_allclose(content["robust"]["slope_std_errors"], [robust.bse.x])
    assert_allclose(content["least_squares"]["slope_std_errors"], [peer.fit().bse.x])
    assert "robust (HC3)" in result.summary()


@pytest.mark.parametrize(("robust", "kind"), [(True, "HC3"), (False, "nonrobust")])
def test_predictions_have_robust_intervals_unless_turned_off(robust, kind):
    frame, new = pd.DataFrame({"x": X, "y": X + NOISE * X}), pd.DataFrame({"x": [2.0]})
    result = regress(frame, predict=new, robust_predictions=robust)
    peer = smf.ols("y ~ x", frame).fit(cov_type=kind, use_t=True).get_prediction(new)
    assert_allclose(result.predictions.mean_interval, peer.conf_int())
    assert ("The intervals are robust" in result.summary()) == robust


def test_a_well_behaved_line_stays_classical():
    result = regress(STRAIGHT)
    content = json.loads(regression_json(result))
    assert (content["robust"], content["settled"], content["inverse"]) == (None, True, [])
    assert list(result.tables["Trust"].Verdict) == ["Holds"] * 5
    assert "robust" not in result.summary()


@pytest.mark.parametrize(
    "options",
    [
        ["--inverse=5", "--inverse=9"],
        ["--inverse=5,9"],
        ["--inverse=1", "--inverse=", "--inverse=5,9"],
    ],
)
def test_the_command_reads_each_y_back(tmp_path, options):
    (tmp_path / "line.csv").write_bytes(csv(STRAIGHT))
    printed = CliRunner().invoke(command, [str(tmp_path / "line.csv"), "--json", *options])
    slope, intercept = np.polyfit(X, STRAIGHT.y, 1)
    found = [(row["y"], row["value"]) for row in json.loads(printed.stdout)["inverse"]]
    assert_allclose(found, [(y, (y - intercept) / slope) for y in (5, 9)])


def test_python_reads_back_a_single_number():
    table = regress(b"x,y\n1,3\n2,5\n3,7\n4,9\n", inverse=6).tables["Inverse predictions"]
    assert_allclose(table.iloc[0], [6, 2.5, 2.5, 2.5])


def test_the_reference_level_is_named():
    assert "“kind” is compared with “A”" in regress(blob_frame(), x="f0,kind", y="f1").summary()


def test_every_influential_row_is_listed():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(1000, 2)), columns=["x", "y"])
    distance = smf.ols("y ~ x", frame).fit().get_influence().cooks_distance[0]
    assert len(regress(frame).tables["Influential rows"]) == (distance > 4 / 1000).sum() > 10


@pytest.mark.parametrize("method", ["adaptive", "exact"])
def test_rounding_noise_is_printed_as_zero(method):
    result = regress(pd.DataFrame({"x": X, "y": 0.3 * X}), method=method)
    assert words.equation(result) == "y = 0.3 × x + 0"
    assert "e-1" not in result.summary()


def test_really_small_data_keep_their_digits():
    result = regress(pd.DataFrame({"x": X, "y": 2e-20 * X + 3e-21}))
    assert words.equation(result) == "y = 2e-20 × x + 3e-21"


@pytest.mark.parametrize(("width", "shown"), [(2, True), (6, False)])
def test_only_a_narrow_fold_table_has_its_coefficients_in_the_text(width, shown):
    names = list("abcdef"[:width])
    frame = pd.DataFrame(np.random.default_rng(2).normal(size=(50, 7)), columns=list("abcdefy"))
    text = regress(frame, x=names, y="y").summary()
    assert "Error (RMSE)" in text
    assert ("a (b)" in text) == shown


def test_predictions_lead_with_the_users_id():
    result = regress(STRAIGHT, predict=b"x,sample_id\n2.5,s1\n3.5,s2\n")
    assert list(result.tables["Predictions"])[:2] == ["sample_id", "Predicted y"]
