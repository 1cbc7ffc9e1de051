import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core import InputError, RegularizedLDA, classify
from core.analysis.classification import run_classification, unpinned_search
from core.analysis.memo import LastResults
from core.analysis.samples import SAMPLES, open_sample
from core.present import class_tables
from tests.data import IRIS, blob_frame, codes, csv


def finding(result, code):
    return result.findings[codes(result).index(code)]


def test_a_file_and_the_estimator_give_one_model():
    frame, result = pd.read_csv(IRIS), classify(IRIS, preset="linear", predict=IRIS)
    model = RegularizedLDA().fit(frame.iloc[:, :4], frame["species"])
    assert result.model.gamma == model.gamma_
    assert_allclose(result.predictions.probabilities, model.predict_proba(frame))


@pytest.mark.parametrize(
    ("settings", "kind"), [({}, "nested"), ({"gamma": 1}, "folds"), ({"test": IRIS}, "test")]
)
def test_the_kind_of_evaluation(settings, kind):
    result = classify(IRIS, **settings)
    assert result.evaluation.kind == kind
    assert {c.tp + c.fp + c.fn + c.tn for c in result.evaluation.per_class.values()} == {150}
    assert result.baseline == pytest.approx(1 / 3)


@pytest.mark.parametrize("name", [n for n, s in SAMPLES.items() if s.page == "classification"])
def test_the_samples_raise_no_false_alarm(name):
    assert run_classification(open_sample(name)).findings == ()


def test_gamma_matters_on_the_spectra_sample():
    result = run_classification(open_sample("spectra"))
    assert result.evaluation.accuracy > result.plain_accuracy + 0.15


@pytest.mark.parametrize(
    "giveaway",
    [
        lambda frame: frame["kind"].map({"A": 0.5, "B": 1.5, "C": 2.5}),
        lambda frame: frame["kind"].str.lower(),
        lambda frame: frame["kind"].map(ord) + frame["f0"] / 100,
    ],
)
def test_a_column_that_gives_the_class_away(giveaway):
    text = csv(blob_frame().assign(hint=giveaway))
    leak = finding(classify(text, label="kind"), "possible_leak")
    assert "“hint”" in leak.message
    assert codes(classify(text, label="kind", **leak.fix.changes)) == []


@pytest.mark.parametrize("name", ["plant", "plant_id"])
def test_replicates_are_noticed_and_grouping_them_gives_an_honest_score(name):
    random, plant = np.random.default_rng(0), np.repeat(np.arange(24), 4)
    noise = random.normal(size=(24, 30))[plant] + random.normal(size=(96, 30)) / 20
    frame = pd.DataFrame(noise).add_prefix("f")
    kind = np.take(["A", "B"], plant % 2)
    kind[0] = "B"  # one slip must not hide the replicates
    text = csv(frame.assign(**{name: [f"P{i}" for i in plant]}, kind=kind))
    assert classify(text, groups="none").evaluation.accuracy > 0.9
    honest = classify(text)
    assert f"“{name}”" in finding(honest, "groups_assumed").message
    assert honest.evaluation.accuracy < 0.72
    assert "no_better_than_baseline" in codes(honest)
    assert np.ptp(honest.evaluation.interval) > 0.3


def test_repeated_rows():
    frame = blob_frame()
    assert (
        "120 have an identical twin"
        in finding(classify(csv(pd.concat([frame] * 2)), groups="none"), "repeated_rows").message
    )
    assert "repeated_rows" in codes(classify(csv(frame), test=csv(frame)))
    few_combinations = blob_frame(300, 2).round()
    assert "repeated_rows" not in codes(classify(csv(few_combinations)))


def test_tiny_classes_and_similar_labels():
    frame = blob_frame()
    frame.loc[0, "kind"] = "a"
    result = classify(csv(frame))
    assert "“a” (1)" in finding(result, "tiny_class").message
    assert classify(csv(frame), **finding(result, "similar_labels").fix.changes).classes == (
        "A",
        "B",
        "C",
    )


def test_new_rows_keep_their_places():
    training = csv(blob_frame(gap=3).assign(site=["n", "s"] * 30))
    first = ",".join(map(str, blob_frame(gap=3).iloc[0, :3]))
    new = f"SITE,f0,f1,f2\nn,{first}\nwest,{first}\ns,,1,1\nn,500,0,0\n".encode()
    result = classify(training, label="kind", missing="drop", predict=new)
    assert [name is None for name in result.predictions.classes] == [False, True, True, False]
    assert result.predictions.classes[0] == "A"
    assert "line 3 " in finding(result, "unseen_category").message
    assert ": line 5 of" in finding(result, "unlike_any_class").message
    assert classify(
        training, label="kind", missing="drop", predict=b"site,f0,f1,f2\nn,1,,3\n"
    ).predictions.classes == [None]
    with pytest.raises(InputError, match="no column “f2”"):
        classify(training, label="kind", predict=b"site,f0,f1\nn,1,2\n")


@pytest.mark.parametrize("features", [4, 200])
def test_ordinary_new_rows_are_not_called_strange(features):
    frame = blob_frame(120, features)
    assert "unlike_any_class" not in codes(classify(csv(frame[:60]), predict=csv(frame[60:])))


def test_labels_match_between_files_and_an_unseen_class_counts_as_wrong():
    training = b"v,k\n0.1,1\n0.4,1\n9.1,2\n9.5,2\n"
    result = classify(training, gamma=1, test=b"k,v\n1.0,0.2\n2.0,9.2\n3.0,9.3\n")
    assert result.evaluation.confusion.tolist() == [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
    assert "unseen_class" in codes(result)


def test_the_equations_table_reproduces_the_predictions():
    frame = blob_frame(classes=2, gap=0.5)
    result = classify(csv(frame), alpha=0.5, threshold=0.3, predict=csv(frame))
    table = class_tables.discriminant_equations(result).set_index("Term")
    terms = [frame.assign(Constant=1.0).eval(term.replace("×", "*")) for term in table.index]
    winners = (np.column_stack(terms) @ table.to_numpy()).argmax(axis=1)
    assert table.columns[winners].tolist() == result.predictions.classes


def test_pinning_gamma_rereads_and_retunes_nothing():
    memo, analysis = LastResults(), open_sample("wine").changed("classification", preset="linear")
    searched = run_classification(analysis, memo)
    for gamma in (0.1, 0.2, 0.3):
        pinned = analysis.changed("classification", gamma=gamma)
        assert run_classification(pinned, memo).data is searched.data
        assert unpinned_search(pinned, memo).path is searched.path


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"label": "f0"}, "measurement"),
        ({"label": "kind", "features": "kind,f0"}, "one role"),
        ({"exclude": "f0,f1,f2"}, "no feature"),
        ({"exclude": "kind"}, "no column that looks like classes"),
        ({"folds": 61}, "61 folds need"),
        ({"test": b"f0,f1,f2,kind\n1,2,3,X\n"}, "are not those"),
    ],
)
def test_refusals(settings, words):
    with pytest.raises(InputError, match=words):
        classify(csv(blob_frame()), **settings)


def test_decimal_labels_match_exactly_if_they_can_and_by_value_if_not():
    training = b"v,class\n1.5,1.1\n2,1.1\n5,1.10\n6,1.10\n20,2.50\n21,2.50\n"
    result = classify(training, gamma=1, test=b"v,class\n5.4,1.10\n20.4,2.5\n")
    assert result.evaluation.confusion.diagonal().tolist() == [0, 1, 1]
    assert "similar_labels" in codes(result)
