import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core import InputError, regress
from core.course.experiments import compare_rates
from core.present import line_tables, words
from tests.data import HEIGHTS, blob_frame, codes, csv

LINE = b"x,y\n1,3\n2,5\n3,7\n4,9\n"


def test_default_columns_skip_identifiers_but_a_two_column_table_uses_both():
    result = regress(csv(blob_frame().reset_index(names="n")))
    assert (result.settings.x, result.settings.y) == (("f0",), "f2")
    assert "“n”" in result.findings[0].message
    assert words.equation(regress(LINE)) == "y = 2 × x + 1"


def test_text_predictors_agree_with_statsmodels():
    frame = blob_frame()
    fit, peer = regress(csv(frame), x="f0,kind", y="f1").fit, smf.ols("f1 ~ f0 + kind", frame).fit()
    assert fit.predictors == ("f0", "kind = B", "kind = C")
    assert_allclose(fit.point, peer.params[["f0", "kind[T.B]", "kind[T.C]", "Intercept"]])


def test_only_columns_in_use_cost_rows():
    text = b"x,other,y\n1,,3\n2,5.l,5\n,1,6\n3,1,7\n4,1,9\n5,2,11\n6,1,13\n"
    result = regress(text, x="x")
    assert result.rows_used == 6
    assert "“x”, on line 4" in result.findings[0].message
    with pytest.raises(InputError, match="missing values in “x”, on line 4"):
        regress(text, x="x", missing="error")
    with pytest.raises(InputError, match=r"line 3, column “other”: “5\.l”") as refusal:
        regress(text, x="other")
    assert regress(text, x="other", **refusal.value.fixes[0].changes).rows_used == 5


def test_predictions_keep_their_places_and_flag_extrapolation():
    result = regress(LINE, predict=b"note,X\na,2.5\nb,NA\nc,10\n")
    assert_allclose(result.predictions.values, [6, np.nan, 21])
    assert codes(result) == ["rows_left_out", "extrapolation"]
    assert "line 4" in result.findings[1].message


def test_a_row_that_dominates_the_line_is_named():
    frame = blob_frame()
    frame.loc[10, ["f0", "f2"]] = -999, 50
    assert "line 12 " in regress(csv(frame)).findings[0].message


def test_the_equation_has_digits_enough_to_predict_with():
    t = 1.7e12 + 1000 * np.arange(20)
    result = regress(csv(pd.DataFrame({"t": t, "v": (t - t[0]) / 700 + np.sin(t)})))
    right_side = words.equation(result).split("=")[1].replace("×", "*").replace("−", "-")
    assert eval(right_side, {"t": t[5]}) == pytest.approx(result.fit.predict([t[5]])[0], abs=0.02)


def test_the_traces_first_rows_match_hand_arithmetic():
    result = regress(LINE, method="fixed")
    trace = line_tables.trace(result, result.fit.descent)
    assert_allclose(trace.iloc[0], [0, 0, 0, -70, -24, 82])
    a, b, x = 7 / 74, 2.4 / 74, np.arange(1, 5)
    errors = a * x + b - (2 * x + 1)
    assert_allclose(trace.iloc[1], [1, a, b, errors @ x, errors.sum(), errors @ errors / 2])


@pytest.mark.parametrize("iterations", [50, 51])
def test_learning_rates_crawl_then_bounce(iterations):
    line = regress(*HEIGHTS, iterations=iterations).line
    verdicts = [trial.verdict for trial in compare_rates(line)]
    assert verdicts == ["too few steps", "too few steps", "bouncing", "bouncing"]


@pytest.mark.parametrize(
    ("text", "settings", "words"),
    [
        (LINE, {"x": "y", "y": "y"}, "both x and y"),
        (b"x,y\n1,a\n2,b\n", {}, "two usable columns.*“a”"),
        (b"x,y\n1,a\n2,b\n", {"x": "x", "y": "y"}, "y must be numbers"),
        (LINE, {"inverse": "five"}, "inverse must be one or more numbers"),
        (LINE, {"inverse": [float("nan")]}, "inverse must be one or more numbers"),
        (b"x,y\n1,NA\nNA,2\n3,NA\nNA,4\n", {"x": "x", "y": "y"}, "No row"),
        (b"x,y\n1,2\n", {}, "constant"),
        (b"x,1.5,2.5,3.5,4.5\ny,3.1,5.2,6.9,9.1\n", {}, "a row for each variable"),
        (b"t,y,z\n0:01,1.5,\n0:02,2.5,\n", {}, "“t” is a date or time. “z” is empty"),
        (LINE, {"predict": b"2\n4\n"}, "has no header"),
        (LINE, {"learning_rate": 1e100}, "cannot be as large"),
        (LINE, {"gamma": 1}, "no parameter “gamma”"),
    ],
)
def test_refusals(text, settings, words):
    with pytest.raises(InputError, match=words):
        regress(text, **settings)


def test_a_column_passed_over_as_y_is_named():
    result = regress(b"dose,temp,effect\n1.5,20,10\n2.5,21,ND\n3,25,ND\n4,22,14\n5,23,19\n")
    assert (
        "“effect” is read as text" in result.findings[codes(result).index("read_as_text")].message
    )


def test_a_column_called_x_is_x_even_if_it_counts_the_rows():
    assert regress(b"X,Y,error\n1,2.5,.1\n2,4.5,.2\n3,6,.4\n4,8,.1\n").settings.x == ("X",)


def test_a_time_passed_over_as_x_is_named():
    result = regress(b"t,u,v\n0:01,1.5,2\n0:02,2.5,3\n0:03,3,7\n")
    assert "“t”" in result.findings[codes(result).index("column_left_out")].message


@pytest.mark.parametrize(
    "new", [b"x\n1.500\n", b"id;x\na;1.500\n", b"id,x\na,1500.0\n", b"id;x\na;1500,0\n"]
)
def test_new_rows_follow_the_tables_decimal_mark_where_they_could_mean_either(new):
    result = regress(b"x;y\n900;1,8\n1.250;2,5\n3.500;7\n4.000;8\n", predict=new)
    assert_allclose(result.predictions.values, [3])


def rates(*cells):
    return ("x,y\n" + "".join(f"{cell},{i}\n" for i, cell in enumerate(cells, start=1))).encode()


@pytest.mark.parametrize(
    ("known", "new"),
    [
        (["0.1", "0.2", "0.3"], "15%"),
        (["10%", "20%", "30%"], "0.15"),
        (["10 cm", "20 cm", "30 cm"], "150 mm"),
        (["$10", "$20", "$30"], "€15"),
    ],
)
def test_new_rows_on_another_scale_are_refused(known, new):
    with pytest.raises(InputError, match=r"“x”.*may not be on one scale"):
        regress(rates(*known), predict=rates(new))


@pytest.mark.parametrize(
    ("known", "new"), [("{}%", "15"), ("{}", "15%"), ("{} cm", "15"), ("{} mL", "15 ml")]
)
def test_new_rows_on_the_same_scale_may_be_spelled_otherwise(known, new):
    result = regress(rates(*map(known.format, (10, 20, 30))), predict=rates(new))
    assert_allclose(result.predictions.values, [1.5])


def test_an_empty_column_holds_its_place_in_a_file_with_no_header():
    result = regress(b"1,10,2\n5,20,4\n3,25,7\n9,31,8\n", predict=b",4\n,6\n")
    assert np.isnan(result.predictions.values).all()
    assert "matched_by_position" in codes(result)
