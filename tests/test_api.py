import inspect
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import core
from core import InputError, classify, cross_validate_line, load_model, read_table, regress
from core.analysis.api import request
from core.analysis.memo import LastResults
from core.present.report import html_report
from core.settings.classification import DiscriminantSettings
from tests.data import blob_frame

FRAME = blob_frame(gap=4)
LINE = pd.DataFrame({"dose": np.arange(20), "effect": 2.0 * np.arange(20) + [1.1, 0.9] * 10})


def test_a_frame_gives_what_its_file_gives():
    from_frame = classify(FRAME, test=FRAME[::2], predict=FRAME[:4])
    from_file = classify(FRAME.to_csv(index=False).encode(), predict=FRAME[:4])
    assert from_frame.evaluation.rows == len(FRAME[::2])
    assert_allclose(from_frame.predictions.probabilities, from_file.predictions.probabilities)


def test_a_frames_types_are_obeyed():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3], "Int64"),
            "code": ["01", "02", "03"],
            "mixed": [1, "a", None],
            "level": pd.Categorical([10, 20, 10]),
            "day": pd.date_range("2020-01-01", periods=3),
            "band": pd.cut([1, 2, 3], 2),
            ("a", "b"): pd.arrays.SparseArray([0.5, 0, 0]),
        },
        index=pd.Index([7, 8, 9], name="plot"),
    )
    table = read_table(frame)
    assert {column.name: column.kind for column in table.columns} == {
        **dict.fromkeys(["plot", "0", "a b"], "number"),
        **dict.fromkeys(["code", "mixed", "level", "band"], "text"),
        "day": "date",
    }
    assert_allclose(table.frame["0"], [1, np.nan, 3])
    assert table.column("mixed").missing.tolist() == [False, False, True]


def test_an_unnamed_index_is_not_a_column():
    assert list(read_table(LINE.iloc[[5, 2, 9]]).frame) == ["dose", "effect"]


def test_numbered_columns_and_classes():
    frame = FRAME.assign(kind=pd.factorize(FRAME["kind"])[0] * 5).set_axis(range(4), axis=1)
    label = list(FRAME).index("kind")
    predicted = classify(frame, label=label).predict(frame)
    assert predicted["Predicted class"].tolist() == frame[label].tolist()


def test_predictions_keep_the_index_and_types():
    new = pd.DataFrame(
        {"note": pd.Categorical([*"aba"]), "dose": pd.array([4, None, 14], "Int32")},
        index=[9, 9, 2],
    )
    with pytest.warns(core.FindingWarning, match="line 2"):
        predicted = regress(LINE, method="exact").predict(new)
    line = np.polyfit(LINE["dose"], LINE["effect"], 1)
    assert_allclose(predicted.iloc[:, 0], np.polyval(line, [4, np.nan, 14]))
    assert_frame_equal(predicted[["note", "dose"]], new, check_column_type=False)


def test_a_file_is_predicted_by_line():
    predicted = regress(LINE).predict(b"dose\n4\n14\n")
    assert predicted["Predicted effect"].round().to_dict() == {2: 9, 3: 29}


@pytest.mark.parametrize(("analyse", "frame"), [(classify, FRAME), (regress, LINE)])
def test_a_saved_model_predicts_alike(analyse, frame, tmp_path):
    result = analyse(frame)
    result.save_model(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert_frame_equal(model.predict(frame), result.predict(frame))
    assert max(len(repr(shown)) for shown in (result, result.model, model)) < 200


def test_a_model_does_not_replace_a_table(tmp_path):
    (path := tmp_path / "data.csv").write_text("a,b\n")
    with pytest.raises(InputError, match="not a saved model"):
        regress(LINE).save_model(path)
    assert path.read_text() == "a,b\n"


def test_documented_objects_have_short_reprs():
    fit = regress(LINE).fit
    shown = fit, fit.folds[0], fit.least_squares, read_table(LINE), classify(FRAME).evaluation
    assert max(len(repr(thing)) for thing in shown) < 100


@pytest.mark.parametrize(
    ("analyse", "task", "frame"),
    [(classify, "classification", FRAME), (regress, "regression", LINE)],
)
def test_tables_and_figures_are_the_reports(analyse, task, frame):
    result, memo = analyse(frame), LastResults()
    report = html_report(request(task, memo, frame, None, None, None, {}), task, memo)
    charts = result.figures.keys() - {"Confusion"}  # a report has the matrix as a table
    assert len(charts) == report.count('class="plotly-graph-div"')
    titles = [*result.figures, *(title for title, table in result.tables.items() if len(table))]
    assert set(titles) <= set(map(unescape, re.findall(r">([^<>]+)</(?:h\d|summary)>", report)))


def test_summary_and_notebook_display():
    result = regress(LINE.rename(columns={"dose": "<img src=x>"}))
    assert "<img src=x>" in result.summary() and "R²" in repr(result.summary())
    assert "&lt;img src=x&gt;" in result._repr_html_() and "<img" not in result._repr_html_()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: classify(FRAME, gama=1), "Did you mean gamma?"),
        (lambda: regress(LINE, predcit=LINE), "Did you mean predict?"),
        (lambda: read_table(LINE, seperator=";"), "Did you mean separator?"),
        (lambda: cross_validate_line([1, 2], [1, 2], fold=2), "Did you mean folds?"),
        (lambda: core.RegularizedLDA().set_params(alfa=1), "Did you mean alpha?"),
        (lambda: cross_validate_line([[1], [2, 3]], [1, 2]), "rows of one length"),
        (lambda: cross_validate_line({"a": 1}, [1]), "only numbers"),
        (lambda: classify(None), "not NoneType"),
        (lambda: classify(FRAME, test=np.eye(3)), "not ndarray"),
        (lambda: regress(LINE[:0]), "empty"),
        (lambda: regress(LINE[["dose", "dose"]]), "several columns named “dose”"),
        (lambda: regress(LINE).predict(FRAME), "no column “dose”"),
        (lambda: regress(LINE).save_model(None), "needs a path"),
        (lambda: load_model(b"a,b\n1,2\n"), "model"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=re.escape(words)):
        call()


@pytest.mark.parametrize(
    "name",
    ["classify", "regress", "read_table", "cross_validate_line", "load_model", "RegularizedLDA"],
)
def test_help_explains_every_parameter(name):
    assert name in dir(core)
    public = getattr(core, name)
    explained = re.findall(r"(?m)^(\w+) : .*\n +\S", inspect.getdoc(public))
    assert explained == list(inspect.signature(public).parameters)


def test_help_uses_the_settings_own_words():
    assert DiscriminantSettings.definitions()["gamma"].help in " ".join(classify.__doc__.split())
