import errno
import io
import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.data import HEIGHTS, IRIS, blob_frame, csv

LINE = {"d.csv": "x,y\n1,3\n2,5\n3,7\n4,9\n"}


def test_the_assignments_output_is_exact(foldline):
    # With no steps the line stays y = x + 0.5, so the errors are −1.5, −3.5 and then 0.5, 0.5.
    files = {
        "d.txt": "---\nData samples\n---\n1 3\n2 6\n3 3\n4 4\n",
        "p.txt": "num_iterations: 0\nnum_folds: 2\nstart_a: 1\nstart_b: 0.5\n",
    }
    assert foldline("regress", "d.txt", "p.txt", files=files).out.splitlines() == [
        "-" * 81,
        "Output of the validation",
        "-" * 81,
        "  1.000   0.500   2.693   0.000   0.000   0.000   0.500   0.000   0.000   0.500   0.000"
        "   0.000   0.000",
        "  1.000   0.500   0.500   0.000   0.000   0.000   0.000   0.000   1.000   0.000   0.000"
        "   0.000   0.000",
    ]
    short = foldline("regress", "d.txt", "p.txt", "--precision", 5, "--no-histograms")
    assert short.out.splitlines()[3] == "  1.00000   0.50000   2.69258"


def test_options_override_the_parameter_file(foldline):
    run = foldline("regress", *HEIGHTS, "--iterations", 51, "--folds", 4, "--json")
    assert [round(fold["slopes"][0], 2) for fold in run.json["folds"]] == [1.9] * 4
    assert "warning [not_converged]" in run.err
    assert "--method adaptive" in run.err


def test_regress_as_text_and_json(foldline):
    files = LINE | {"n.csv": "x\n10\nNA\n"}
    text = foldline("regress", "d.csv", "--predict", "n.csv", files=files).out
    assert text.startswith("y = 2 × x + 1\n")
    assert "Predicted y" in text
    result = foldline("regress", "d.csv", "--predict", "n.csv", "--json").json
    assert [row["value"] for row in result["predictions"]] == [pytest.approx(21), None]
    assert (result["rows_used"], result["predictors"], len(result["folds"])) == (4, ["x"], 4)


def test_classify_as_text_and_json(foldline):
    text = foldline("classify", IRIS, "--predict", IRIS).out
    assert text.count("predicted yes") == 3
    assert "nested validation" in text
    result = foldline("classify", IRIS, "--gamma-steps", 3, "--test", IRIS, "--json").json
    assert [point["gamma"] for point in result["path"]] == [1, 0.5, 0]
    assert (
        result["per_class"][0] | {"class": "setosa", "tp": 50, "tn": 100} == result["per_class"][0]
    )


def test_inspect_shows_the_reading_and_what_is_left_out(foldline):
    files = {"d.csv": "Trial\nid;v\n7;1,5\n8;-200\n9;2,5\n"}
    run = foldline("inspect", "d.csv", "--missing-values", "-200", files=files)
    assert "semicolon; decimal mark: comma; header on line 2" in run.out
    assert all(code in run.err for code in ("lines_skipped", "column_left_out", "rows_left_out"))
    column = foldline("inspect", "d.csv", "--missing-values", "-200", "--json").json["columns"][1]
    assert (column["kind"], column["missing"], column["mean"]) == ("number", 1, 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["regress", "nowhere.csv"], "No such file"),
        (["regress", "d.csv", "--folds", "many"], "folds must be a whole number"),
        (["regress", "d.csv", "--folds", 9], "--folds 4"),
        (["regress", "d.csv", "--learning-rate", "nan"], "learning_rate must be"),
        (["regress", "d.csv", "--save", "d.csv"], "would destroy"),
        (["regress", "d.csv", "--report", "no/such/folder.html"], "Cannot write"),
        (["classify", IRIS, "--priors", "0.9,0.9,0.9"], "sum of 1"),
        (["open", "d.csv"], "not a Foldline analysis"),
        (["regress", "d.csv", "--wrong"], "No such option"),
    ],
)
def test_bad_input_exits_with_two_and_one_message(foldline, tmp_path, arguments, words):
    run = foldline(*arguments, files=LINE)
    assert (run.code, run.out) == (2, "")
    assert words in run.err
    assert (tmp_path / "d.csv").read_text() == LINE["d.csv"]


def test_a_cell_cannot_give_the_terminal_orders(foldline):
    run = foldline("inspect", "d.csv", files={"d.csv": "a\x1b]0;hi\x07,b\n1,2\n3,5\n"})
    assert "a�]0;hi�" in run.out


def test_an_assignment_loads_no_heavy_library():
    code = "from core.cli.commands import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", code, "regress", *HEIGHTS]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "numpy" in imported
    assert not {"pandas", "pyarrow", "scipy", "pydantic", "streamlit", "rich"} & set(imported)


def test_a_suggested_option_can_be_pasted_into_a_shell(foldline):
    frame = blob_frame().assign(**{"a = b (cm)": [0, 1, 2] * 20})
    advice = foldline("classify", "t.csv", files={"t.csv": csv(frame).decode()}).err
    suggested = shlex.split(re.search(r"Leave it out: (.*)\)", advice)[1])
    assert foldline("classify", "t.csv", *suggested, "--json").json["features"] == list(frame)[:3]


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EPIPE], ids=["full disk", "closed pipe"])
def test_standard_output_that_fails_is_explained(foldline, monkeypatch, code):
    class Failing(io.StringIO):
        def write(self, text):
            if text:
                raise OSError(code, os.strerror(code))
            return super().write(text)

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Failing())
        run = foldline("regress", "d.csv", files=LINE)
    assert run.code == 2
    assert run.err == f"error: Cannot write to standard output: {os.strerror(code)}.\n"
