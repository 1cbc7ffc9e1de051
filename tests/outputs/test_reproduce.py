"""The Code tab's command and Python give the page's numbers, whatever the settings."""

import json
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.memo import afresh
from core.analysis.request import Analysis, open_files
from core.analysis.resolved import concise
from core.analysis.samples import open_sample
from core.present import as_json, reproduce
from core.reading.source import Source
from core.settings.reading import ReadSettings
from tests.data import blob_frame, csv, study
from tests.outputs.test_exports import numbers
from tests.outputs.test_payload import result_of

FOLDS = {"folds": st.sampled_from([None, 2, 3, 4]), "seed": st.integers(0, 9)}
LINE = {
    "method": st.sampled_from(["adaptive", "fixed", "exact"]),
    "iterations": st.sampled_from([0, 50, 51, 1000]),
    "learning_rate": st.sampled_from([0.1, 1e-3]),
    "start_a": st.floats(-2, 2),
    "start_b": st.floats(-2, 2),
    "shuffle": st.booleans(),
    "train_on_fold": st.booleans(),
    "histograms": st.booleans(),
}
CLASSES = {
    "preset": st.sampled_from([None, "recommended", "linear", "textbook"]),
    "transform": st.sampled_from(["auto", "none", "log"]),
    "keep": st.sampled_from([None, 1, 2, "auto"]),
    "repeats": st.integers(1, 2),
    "gamma": st.none() | st.floats(0, 1),
    "gamma_steps": st.integers(1, 5),
    "target": st.sampled_from(["diagonal", "scalar"]),
    "tuning": st.sampled_from(["kfold", "holdout"]),
    "criterion": st.sampled_from(["errors", "balanced", "log-loss", "brier"]),
    "select": st.sampled_from(["lowest", "one-se"]),
    "alpha": st.sampled_from([0, 0.5, "auto"]),
    "priors": st.sampled_from([None, "equal", (0.2, 0.3, 0.5), {"C": 0.2, "A": 0.3, "B": 0.5}]),
    "groups": st.sampled_from([None, "none"]),
    "features": st.sampled_from([None, list(blob_frame())[:2], list(blob_frame())[2::-2]]),
}
SETTINGS = {
    "regression": st.fixed_dictionaries({}, optional=FOLDS | LINE),
    "classification": st.fixed_dictionaries({}, optional=FOLDS | CLASSES),
}
NAMES = st.sampled_from(["d.csv", "D.CSV", "test_d.csv", "-d.csv", "it's $d?.csv"])
POINTS = b"1 3\n2 6\n3 3\n4 4\n5 9\n6 7\n7 12\n8 9\n9 11\n10 15\n"
LINES = {
    "table": Analysis(Source("d.csv", b"x y\n" + POINTS)),
    "one assignment file": open_files(
        [Source("d.txt", b"---\nData samples\n---\n" + POINTS)], ReadSettings()
    ),
    "two assignment files": open_sample("heights"),
}


@pytest.fixture
def assert_reproduced(foldline, tmp_path, capsys):
    def check(analysis, page):
        expected, shown = numbers(result_of(analysis, page)), concise(analysis, afresh)
        names = reproduce.file_names(shown, page)
        assert len({name.lower() for name in names.values()}) == len(analysis.files)
        for role, name in names.items():
            (tmp_path / name).write_bytes(analysis.files[role].data)
        _, *arguments = shlex.split(reproduce.command(shown, page))
        assert numbers(foldline(*arguments, "--json").json) == expected
        exec(reproduce.snippet(shown, page), scope := {})
        assert capsys.readouterr().out
        assert numbers(json.loads(getattr(as_json, f"{page}_json")(scope["result"]))) == expected

    return check


@pytest.mark.parametrize("kind", LINES)
@settings(max_examples=25)
@given(changes=SETTINGS["regression"])
def test_any_line(assert_reproduced, kind, changes):
    assert_reproduced(LINES[kind].changed("regression", **changes), "regression")


@settings(max_examples=25)
@given(changes=SETTINGS["classification"], names=st.tuples(NAMES, NAMES, NAMES), held=st.booleans())
def test_any_classifier(assert_reproduced, changes, names, held):
    data, test, new = (
        Source(name, csv(blob_frame(rows, gap=0.5)))
        for name, rows in zip(names, (60, 30, 9), strict=True)
    )
    analysis = Analysis(data, test=test if held else None, predict=new)
    assert_reproduced(analysis.changed("classification", **changes), "classification")


@settings(max_examples=20)
@given(
    changes=st.fixed_dictionaries(
        {},
        optional={
            "groups": st.sampled_from(["none", "who"]),
            "positive": st.sampled_from(["a=1, b", "k1"]),
            "threshold": st.sampled_from([0.2, 0.7]),
            "priors": st.sampled_from(["equal", {"k1": 0.3, "a=1, b": 0.7}]),
        },
    )
)
def test_two_classes_with_replicates(assert_reproduced, changes):
    analysis = Analysis(Source("d.csv", csv(study().replace("k0", "a=1, b"))))
    assert_reproduced(analysis.changed("classification", gamma=0.5, **changes), "classification")


def test_an_assignment_after_leave_one_out_is_turned_off(assert_reproduced):
    analysis = open_sample("heights").changed("regression", folds=None)
    assert "--folds=5" in reproduce.command(analysis, "regression")
    assert_reproduced(analysis, "regression")


@pytest.mark.parametrize(
    ("given_names", "expected"),
    [
        (["a.csv", "b.csv", "c.csv"], ["a.csv", "b.csv", "c.csv"]),
        (["a.csv", "A.csv", "a.csv"], ["a.csv", "test_A.csv", "predict_a.csv"]),
        (["a?.csv", "a*.csv", ".c"], ["a_.csv", "test_a_.csv", "_c"]),
    ],
)
def test_files_are_renamed_only_if_they_could_not_be_saved_together(given_names, expected):
    data, test, new = (Source(name, b"") for name in given_names)
    analysis = Analysis(data, test=test, predict=new)
    assert list(reproduce.file_names(analysis, "classification").values()) == expected
