import json
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from core.reading.source import Source
from core.storage import model_file
from core.storage.records import field_hints

FIXTURES = Path(__file__).parents[1] / "fixtures" / "model_1"
TRAINING, NEW = FIXTURES / "training.csv", FIXTURES / "new.csv"
ON_LOGS = ("--transform", "log")
MADE_BY = {
    "linear": ("classify", TRAINING, "--label", "kind", "--gamma", 0.8),
    "curved": ("classify", TRAINING, "--label", "kind", "--gamma", 0.8, "--alpha", 0.5),
    "prepared": ("classify", FIXTURES / "gaps.csv", "--label", "kind", "--keep", 2, *ON_LOGS),
    "line": ("regress", TRAINING, "--y", "height", "--x", "width,soil"),
}
"""Each, with `--save-model NAME.json --predict new.csv --json`, wrote the model and printed the
predictions in NAME.expected.json. Users have such files, so these are never made again."""


def assert_same(rows, expected):
    assert [list(row) for row in rows] == [list(row) for row in expected]
    for row, pinned in zip(rows, expected, strict=True):
        assert row == {key: pytest.approx(value) for key, value in pinned.items()}


@pytest.mark.parametrize("name", MADE_BY)
def test_a_version_1_model_predicts_what_it_did(foldline, name):
    rows = foldline("predict", FIXTURES / f"{name}.json", NEW, "--json").json["predictions"]
    assert_same(rows, json.loads((FIXTURES / f"{name}.expected.json").read_text()))


@pytest.mark.parametrize("name", MADE_BY)
def test_a_saved_model_is_the_fitted_one(foldline, name):
    fitted = foldline(*MADE_BY[name], "--save-model", "m.json", "--predict", NEW, "--json").json
    saved = foldline("predict", "m.json", NEW, "--json").json
    assert_same(saved["predictions"], fitted["predictions"])
    content = Path("m.json").read_bytes()
    assert model_file.to_bytes(model_file.from_source(Source("m", content))) == content


def test_a_new_file_needs_only_the_kept_columns_and_its_gaps_are_filled(foldline):
    training = pd.read_csv(FIXTURES / "gaps.csv")
    new = f"height,width\n,5\n{training.height.median()},5\n"
    run = foldline("predict", FIXTURES / "prepared.json", "n.csv", "--json", files={"n.csv": new})
    empty, median = run.json["predictions"]
    assert empty["probabilities"] == pytest.approx(median["probabilities"])
    assert "cells_filled" in [finding["code"] for finding in run.json["findings"]]


def keys_of(hint, path):
    for name, inner in field_hints(hint).items():
        yield f"{path}.{name}"
        yield from keys_of(inner, f"{path}.{name}")
    for part in get_args(hint):
        yield from keys_of(part, path)


def every_key():
    return sorted(key for name, kind in model_file.KINDS.items() for key in keys_of(kind, name))


def test_the_keys_are_those_of_this_version():
    """Once a version is released, a change here needs a new one, with its own fixtures."""
    pinned = FIXTURES.with_name(f"model_{model_file.VERSION}") / "keys.txt"
    assert every_key() == pinned.read_text().split()


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("linear", "classes", ["only"]),
        ("linear", "classes", "abc"),
        ("linear", "response", "\ud800"),
        ("linear", "unknown", 1),
        ("linear", "recipe.features", []),
        ("linear", "profile.plan.encoding", "no such"),
        ("linear", "reading.bad_cells", "perhaps"),
        ("linear", "classifier.gamma", float("nan")),
        ("linear", "classifier.gamma", 7),
        ("linear", "classifier.priors", {"shape": [1], "values": [1.0]}),
        ("linear", "classifier.priors.values", ["0.5", "0.5"]),
        ("linear", "classifier.priors.values", [float("inf"), 1]),
        ("linear", "classifier.spectrum.basis.shape", [10**12, 10**12]),
        ("curved", "classifier.class_covariances", None),
        ("prepared", "classifier.temperature", 0),
        ("prepared", "recipe.steps.fill", {"shape": [1], "values": [1.0]}),
        ("prepared", "recipe.steps.kept.values", [0, 9]),
        ("prepared", "recipe.steps.logs.columns.values", [0, 9]),
        ("prepared", "recipe.steps.logs.floors.values", [0.0, 1.0]),
        ("line", "least_squares.root.values", [0, 0, 0, 0]),
        ("line", "least_squares.surface.rows", 10**400),
        ("line", "least_squares.surface.lowest_sse", -1),
        ("line", "used.values", [True, False]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_an_inconsistent_model_is_refused(foldline, name, path, value):
    content = json.loads((FIXTURES / f"{name}.json").read_text())
    *parents, key = path.split(".")
    reduce(getitem, parents, content["model"])[key] = value
    run = foldline("predict", "m.json", NEW, files={"m.json": json.dumps(content)})
    assert (run.code, run.out) == (2, "")
    assert "damaged" in run.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"format": "foldline model", "version": 1, "kind": "li', "damaged or incomplete"),
        ('{"format": "foldline model", "version": 99}', "newer Foldline"),
        ('{"format": "another"}', "not a Foldline model"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(foldline, text, words):
    assert words in foldline("predict", "m.json", NEW, files={"m.json": text}).err


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["classify", "m.json"], "foldline predict m.json"),
        (["open", "m.json"], "foldline predict m.json"),
        (["predict", "m.json", "a.foldline"], "foldline open a.foldline"),
        (["predict", "a.foldline", NEW], "foldline open"),
        (["predict", NEW, NEW], "--save-model"),
        (["open", NEW], "foldline classify"),
    ],
)
def test_a_file_for_another_command_names_it(foldline, arguments, advice):
    foldline(*MADE_BY["line"], "--save-model", "m.json", "--save", "a.foldline")
    assert advice in foldline(*arguments).err


def test_a_saved_analysis_gives_its_model(foldline):
    foldline(*MADE_BY["line"], "--save-model", "m.json", "--save", "a.foldline")
    assert foldline("open", "a.foldline", "--save-model", "again.json").code == 0
    one, other = (foldline("predict", name, NEW).out for name in ("m.json", "again.json"))
    assert one == other != ""


@pytest.mark.parametrize(
    ("name", "first"),
    [("linear", ["Predicted class", "P(elm)"]), ("line", ["Predicted height", "95% of rows from"])],
)
def test_the_csv_has_the_answers_then_the_cells_as_written(foldline, name, first):
    for _ in range(2):
        assert foldline("predict", FIXTURES / f"{name}.json", NEW, "--out", "s.csv").code == 0
    scored, own = (pd.read_csv(file, dtype=str, keep_default_na=False) for file in ("s.csv", NEW))
    assert list(scored)[:2] == first
    assert scored.iloc[:, -own.shape[1] :].equals(own)


def test_reading_options_describe_the_new_file(foldline):
    files = {"d.csv": "x,y\n1,3\n2,5\n3,7\n4,9\n50,0\n"}
    foldline("regress", "d.csv", "--skip-lines", 6, "--save-model", "m.json", files=files)
    Path("n.csv").write_bytes("a|b\n名|x\na|1\nb|oops\nc|3\nd|4\n".encode("shift_jis"))
    layout = ("--encoding", "shift_jis", "--separator", "bar", "--header-row", 2)
    assert "--bad-cells skip" in foldline("predict", "m.json", "n.csv", *layout).err
    run = foldline("predict", "m.json", "n.csv", *layout, "--bad-cells", "skip", "--json")
    assert [row["value"] for row in run.json["predictions"]] == pytest.approx([3, None, 7, 9])


def accounts(seed):
    rng = np.random.default_rng(seed)
    rare = np.arange(600) % 30 == 0
    return pd.DataFrame(
        {
            "balance": rng.lognormal(6, 1, 600) * (rng.random(600) > 0.1),
            "level": rng.normal(np.where(rare, 108, 100), np.where(rare, 0.05, 1)),
            "late": np.where(rare, "yes", "no"),
        }
    ).round(3)


@pytest.mark.parametrize(
    ("change", "shifted"),
    [
        pytest.param(lambda d: d.assign(balance=d.balance / 1000), "balance", id="thousands"),
        pytest.param(lambda d: d.assign(balance=d.balance * 100), "balance", id="cents"),
        pytest.param(lambda d: d.assign(level=d.level + 32), "level", id="offset"),
        pytest.param(lambda d: d.assign(level=d.level * 40 - 3900), "level", id="wider"),
        pytest.param(lambda d: d.assign(level=d.level[::2] + 32), "level", id="with gaps"),
        pytest.param(lambda d: d, None, id="alike"),
        pytest.param(lambda d: d[d.late == "yes"], None, id="one rare class"),
        pytest.param(lambda d: d[:3].assign(balance=0.1), None, id="a few rows"),
        pytest.param(lambda d: d.assign(level=[1e6, *d.level[1:]]), None, id="one slip"),
    ],
)
def test_a_shifted_column_is_reported(foldline, change, shifted):
    accounts(0).to_csv("d.csv", index=False)
    change(accounts(1)).to_csv("n.csv", index=False)
    foldline("classify", "d.csv", "--label", "late", "--gamma", 1, "--save-model", "m.json")
    findings = foldline("predict", "m.json", "n.csv", "--json").json["findings"]
    named = [f["message"].split("“")[2] for f in findings if f["code"] == "shifted_column"]
    assert [text.split("”")[0] for text in named] == ([shifted] if shifted else [])
