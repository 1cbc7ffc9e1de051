import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core import InputError, regress
from core.analysis import cures
from core.analysis.line_data import line_data
from core.analysis.memo import afresh
from core.analysis.replacing import replaced
from core.analysis.request import Analysis
from core.analysis.resolved import resolved
from core.analysis.typed_rows import as_file
from core.reading.source import Source
from core.storage import model_file
from tests.data import codes, csv


def cars(rows=120):
    rng = np.random.default_rng(1)
    hp, weight = rng.uniform(45, 230, rows), rng.uniform(1, 3, rows)
    mpg = 60 - 0.47 * hp + 0.0012 * hp**2 - weight + rng.normal(0, 1, rows)
    return pd.DataFrame({"hp": hp, "weight": weight, "mpg": mpg})


def analysis_of(text, **columns):
    return Analysis(Source("data.csv", text)).changed("regression", **columns)


def dated(cells, days):
    return csv(pd.DataFrame({"when": cells, "y": 5 + 2 * np.array(days, dtype=float)}))


@pytest.mark.parametrize(
    ("x", "y", "formula"),
    [
        ("hp,hp^2", "mpg", "mpg ~ hp + I(hp**2)"),
        ("hp,weight,hp^2,hp^3", "mpg", "mpg ~ hp + weight + I(hp**2) + I(hp**3)"),
        ("log(hp),sqrt(weight)", "log(mpg)", "np.log(mpg) ~ np.log(hp) + np.sqrt(weight)"),
        ("hp^2", "sqrt(mpg)", "np.sqrt(mpg) ~ I(hp**2)"),
    ],
)
def test_terms_agree_with_statsmodels(x, y, formula):
    fit, peer = regress(csv(cars()), x=x, y=y).fit, smf.ols(formula, cars()).fit()
    assert fit.predictors == tuple(x.split(","))
    assert_allclose(fit.least_squares.surface.minimum, np.roll(peer.params, -1), rtol=1e-7)
    assert_allclose(fit.least_squares.std_errors, np.roll(peer.bse, -1), rtol=1e-7)


def test_a_real_column_wins():
    text = b"x,x^2,y\n1,7,14\n2,3,6\n3,5,10\n4,1,2\n"
    assert_allclose(regress(text, x="x^2", y="y").fit.point, [2, 0], atol=1e-7)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ("log(x)", "y", "above 0.*line 3 holds “0”"),
        ("x", "sqrt(y)", "from 0 up.*line 4 holds “-2”"),
        ("log(kind)", "y", "needs numbers"),
        ("x", "y^2", "cannot be a power"),
        ("log(y)", "y", "both x and y"),
        ("x^4", "y", "no column “x\\^4”"),
        ("log(x+1)", "y", "no column “x\\+1”"),
    ],
)
def test_refusals(x, y, message):
    with pytest.raises(InputError, match=message):
        regress(b"x,kind,y\n1,a,3\n0,b,5\n3,a,-2\n4,b,9\n", x=x, y=y)


@pytest.mark.parametrize("start", [2018, 1_700_000_000])
def test_powers_of_large_values_are_kept(start):
    steps = np.arange(0, 4, 0.25)
    text = csv(pd.DataFrame({"t": start + steps, "y": steps**3 - 2 * steps**2}))
    line = regress(text, x="t,t^2,t^3", y="y").line
    assert line.fit.predictors == ("t", f"(t − {start + 2})^2", f"(t − {start + 2})^3")
    assert_allclose(line.fit.least_squares.slopes, [4, 4, 1], rtol=1e-6)


def test_a_saved_model_needs_only_the_raw_column_and_skips_rows_outside_the_domain():
    text = csv(pd.DataFrame({"x": [1, 2, 4, 8], "y": [1, 2, 3, 4]}))
    model = model_file.from_source(
        Source("m.json", model_file.to_bytes(regress(text, x="log(x)").model))
    )
    new = model.predict(model.read(Source("new.csv", b"x\n16\n-1\n")))
    assert_allclose(new.values, [5, np.nan])
    assert "line 3" in next(f.message for f in new.findings if f.code == "outside_domain")


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["2024-03-01", "2024-02-28", "2024-03-31"], [2, 0, 32]),
        (["28/02/2024", "01/03/2024", "02/03/2024"], [0, 2, 3]),
        (["2/28/24", "3/1/24", "3/2/24"], [0, 2, 3]),
        (["28 Feb 2024", "Mar 1, 2024", "2-Mar-24"], [0, 2, 3]),
        (["Jan-24", "Feb-24", "Mar-24"], [0, 31, 60]),
        (["2024-01", "2024-02", "2024-03"], [0, 31, 60]),
        (["1/13/2024 12:00 AM", "1/13/2024 6:00 PM", "1/14/2024 12:00 PM"], [0, 0.75, 1.5]),
        (["2024-01-01T00:00Z", "2024-01-01T13:00+01:00", "2024-01-02 00:00 UTC"], [0, 0.5, 1]),
    ],
)
def test_dates_count_days_from_the_first(cells, days):
    result = regress(dated(cells, days))
    assert_allclose(result.line.data.along, days)
    assert "date_order_guessed" not in codes(result)


def test_dates_that_read_both_ways_say_which_was_taken():
    cells = [f"01/{month:02}/{year}" for year in (2022, 2023) for month in range(1, 13)]
    result = regress(dated(cells, range(24)))
    message = next(f.message for f in result.findings if f.code == "date_order_guessed")
    assert "“01/02/2022” is read as 2022-02-01" in message


def test_new_and_typed_dates_are_read_as_in_training():
    result = regress(dated(["28/02/2024", "01/03/2024", "02/03/2024"], [0, 2, 3]))
    model = model_file.from_source(Source("m.json", model_file.to_bytes(result.model)))
    typed = [(("when", "04/03/2024"),), (("when", "2024-03-05"),)]
    rows = as_file(typed, model.recipe, model.reading)
    assert_allclose(model.predict(model.read(rows)).values, [15, 17])
    with pytest.raises(InputError, match=r"line 2.*“31/02/2024” is not a usable date"):
        model.predict(model.read(Source("new.csv", b"when\n31/02/2024\n")))


def test_dates_are_not_the_default_beside_two_columns_of_numbers():
    text = b"when,a,b\n2024-01-01,1.5,3\n2024-01-02,2.5,4\n2024-01-03,4.5,8\n"
    assert regress(text).settings.x == ("a",)


def test_times_alone_are_refused():
    with pytest.raises(InputError, match="no whole dates"):
        regress(b"t,y\n0:01,1.5\n0:02,2.5\n0:04,3.5\n", x="t")


def test_stored_and_replaced_analyses_keep_terms():
    analysis = analysis_of(csv(cars()), x="HP,hp ^ 2,sqrt(weight)", y="LOG(mpg)")
    stored = resolved(analysis, "regression", afresh)
    assert stored.regression.x == ("hp", "hp^2", "sqrt(weight)")
    other = Source("other.csv", csv(cars(50).drop(columns="weight")))
    line = replaced(stored, [other], None, afresh, afresh).analysis.regression
    assert (line.x, line.y) == (("hp", "hp^2"), "log(mpg)")


def test_a_curve_runs_along_the_one_column():
    text = b"x,z,y\n1,2,1\n2,1,4\n5,7,20\n"
    along, x = line_data(analysis_of(text, x="x^2,x", y="y")).curve(3)
    assert (along.tolist(), x.tolist()) == ([1, 3, 5], [[1, 1], [9, 3], [25, 5]])
    assert line_data(analysis_of(text, x="x,z", y="y")).curve(3) is None


@pytest.mark.parametrize(
    ("shape", "changes"),
    [
        (lambda x: (x - 5) ** 2, {"x": ("x", "x^2")}),
        (np.log, {"x": ("log(x)",)}),
        (np.sqrt, {"x": ("sqrt(x)",)}),
        (np.exp, {"y": "log(y)"}),
        (lambda x: 3 * x + 1, None),
    ],
    ids=["parabola", "logarithm", "root", "growth", "straight"],
)
def test_the_cure_is_the_shape(shape, changes):
    x = np.linspace(1, 9, 33)
    line = regress(csv(pd.DataFrame({"x": x, "y": shape(x)}))).line
    cure = cures.best(line.data, line.fit)
    assert (cure and cure.fix.changes) == changes


@pytest.mark.parametrize(
    "settings", [{}, {"folds": 120}, {"train_on_fold": True}, {"y": "log(mpg)"}]
)
def test_a_cure_gives_the_error_that_it_promised(settings):
    settings = {"x": "hp,weight", "y": "mpg", "method": "exact"} | settings
    line = regress(csv(cars()), **settings).line
    cure = cures.best(line.data, line.fit)
    cured = regress(csv(cars()), **settings | cure.fix.changes).fit
    assert_allclose([cure.rmse_before, cure.rmse_after], [line.fit.mean_rmse, cured.mean_rmse])


def test_the_bent_column_is_found_in_a_large_wide_table():
    frame = pd.DataFrame(np.random.default_rng(2).normal(size=(8000, 20))).add_prefix("c")
    text = csv(frame.assign(y=frame.sum(axis=1) + frame["c13"] ** 2))
    line = regress(text, x=list(frame.columns), y="y").line
    assert cures.best(line.data, line.fit).term == "c13^2"
