import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import classify, load_model, regress
from core.batches import files, predicting, regression, sample


def _frame(rows=3000):
    random = np.random.default_rng(5)
    kind = random.integers(2, size=rows)
    a, b, noise = random.normal(size=(3, rows))
    numbers = pd.DataFrame({"a": a, "b": b + 3 * kind, "y": 2 * a + 1 + noise / 2}).round(4)
    return numbers.assign(kind=np.array(["low", "high"])[kind])


FRAME = _frame()


def shrink_samples(monkeypatch):
    """So that a few thousand rows are not simply fitted in memory."""
    monkeypatch.setattr(sample, "SAMPLE_ROWS", 400)
    monkeypatch.setattr(regression, "SHOWN_ROWS", 400)


def write_parts(folder):
    folder.mkdir()
    for part in range(3):
        FRAME[1000 * part : 1000 * (part + 1)].to_csv(folder / f"{part}.csv", index=False)
    return folder


@pytest.fixture(autouse=True)
def tables(foldline, tmp_path, monkeypatch):
    """One table as a file over the upload limit, and as a folder. Each takes many batches."""
    shrink_samples(monkeypatch)
    monkeypatch.setattr(files, "BATCH_BYTES", 8_000)
    monkeypatch.setattr(files, "HEAD_BYTES", 8_000)
    FRAME.to_csv("big.csv", index=False)
    FRAME[:5].to_csv("new.csv", index=False)
    write_parts(tmp_path / "parts")
    classify("big.csv").save_model("classes.json")
    regress("big.csv", x="a", y="y").save_model("line.json")
    monkeypatch.setenv("FOLDLINE_MAX_UPLOAD_MB", "0.02")


@pytest.mark.parametrize("data", ["big.csv", "parts", "parts/*.csv"])
def test_a_line_uses_every_row(data, foldline):
    exact = foldline("regress", data, "--x", "a", "--y", "y", "--json").json["least_squares"]
    assert [*exact["slopes"], exact["intercept"]] == pytest.approx(np.polyfit(FRAME.a, FRAME.y, 1))


@pytest.mark.parametrize(("command", "answer"), [("classify", "class"), ("regress", "value")])
def test_every_output(command, answer, foldline):
    outputs = "--report", "r.html", "--save-model", "m.json", "--predict", "new.csv"
    result = foldline(command, "big.csv", "--json", *outputs).json
    assert result["rows_used"] == 3000
    saved = load_model("m.json").predict("new.csv").iloc[:, 0].tolist()
    assert [row[answer] for row in result["predictions"]] == pytest.approx(saved)
    assert f"foldline {command} big.csv --predict=new.csv" in Path("r.html").read_text("utf-8")
    assert "3,000" in foldline(command, "big.csv").out


def test_python_reads_a_folder():
    result = classify("parts", predict=FRAME[:5])
    assert (result.rows_used, len(result.tables["Predictions"])) == (3000, 5)
    assert result.evaluation.accuracy == pytest.approx(0.933, abs=0.02)  # Φ(1.5)


def test_inspect_counts_every_row(foldline):
    result = foldline("inspect", "parts", "--json").json
    assert (result["rows"], [c["name"] for c in result["columns"]]) == (3000, list(FRAME))
    assert foldline("inspect", "big.csv").out.startswith("3,000 rows in all.")


def test_a_raised_limit_keeps_the_table_in_memory(foldline, monkeypatch):
    monkeypatch.setenv("FOLDLINE_MAX_UPLOAD_MB", "1")
    assert foldline("classify", "big.csv", "--save", "a.foldline").code == 0
    assert foldline("open", "a.foldline", "--json").json["rows_used"] == 3000


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("classify big.csv --save a.foldline", "--save needs every row"),
        ("classify new.csv --predict big.csv", "--predict needs every new row"),
        ("regress big.csv --predict parts", "--predict needs every new row"),
        ("classify big.csv --repeats 2", "--repeats needs every row"),
        ("regress big.csv new.csv", "A parameter file"),
        ("classify parts --report parts/r.html", "among the files"),
        ("classify parts/* --save-model parts/m.json", "among the files"),
        ("predict line.json parts/*.csv --out parts/3.csv", "among the files"),
        ("predict line.json **/?.csv --out parts/3.csv", "among the files"),
        ("predict line.json parts --out parts/1.csv", "destroy a file in use"),
    ],
)
def test_refusals_write_nothing(command, words, foldline, tmp_path):
    before = set(tmp_path.rglob("*"))
    run = foldline(*command.split())
    assert (run.code, run.out, words in run.err) == (2, "", True), run.err
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("data", "out"), [("parts/*.csv", "parts/3.txt"), ("b*.csv", "parts/b.csv"), ("parts", "p.csv")]
)
def test_an_output_beside_the_inputs_is_written(data, out, foldline):
    assert foldline("predict", "line.json", data, "--out", out).out.startswith("Wrote 3,000 rows")


def test_a_large_workbook_says_how_to_read_it(foldline):
    FRAME.to_excel("big.xlsx", index=False)
    run = foldline("classify", "big.xlsx")
    assert run.code == 2
    assert all(words in run.err for words in ("CSV", "Parquet", "read in batches")), run.err


@pytest.mark.parametrize("model", ["classes.json", "line.json"])
@pytest.mark.parametrize("data", ["big.csv", "big.csv.gz"])
def test_streamed_predictions_are_those_made_in_memory(model, data, foldline, monkeypatch):
    Path("big.csv.gz").write_bytes(gzip.compress(Path("big.csv").read_bytes()))
    monkeypatch.setattr(predicting, "MOST_CELLS", 4000)
    streamed = foldline("predict", model, data, "--out", "streamed.csv", "--json").json
    printed = foldline("predict", model, data).out
    monkeypatch.delenv("FOLDLINE_MAX_UPLOAD_MB")
    whole = foldline("predict", model, data, "--out", "whole.csv", "--json").json
    assert list(streamed) == list(whole)
    assert [row["line"] for row in streamed["predictions"]] == list(range(2, 3002))
    for text in ("streamed.csv", io.StringIO(printed)):
        pd.testing.assert_frame_equal(pd.read_csv(text), pd.read_csv("whole.csv"))


def test_each_row_names_its_file(foldline):
    rows = foldline("predict", "line.json", "parts", "--out", "o.csv", "--json").json["predictions"]
    places = [(f"{part}.csv", line) for part in range(3) for line in range(2, 1002)]
    assert [(row["file"], row["line"]) for row in rows] == places
    assert list(pd.read_csv("o.csv")[["File", "Line"]].itertuples(index=False)) == places


def test_a_finding_in_many_batches_is_given_once(foldline):
    FRAME.assign(a=FRAME.a.mask(FRAME.index % 1000 == 0, 50)).to_csv("far.csv", index=False)
    (finding,) = foldline("predict", "line.json", "far.csv", "--json").json["findings"]
    assert finding["code"] == "extrapolation"
    assert "line 2 " in finding["message"] and "2 later parts" in finding["message"]


def test_rows_with_no_answer_keep_their_place(foldline):
    FRAME.assign(a=FRAME.a.mask(FRAME.index < 1000)).to_csv("gaps.csv", index=False)
    rows = foldline("predict", "line.json", "gaps.csv", "--json").json["predictions"]
    assert [row["value"] is None for row in rows] == [True] * 1000 + [False] * 2000


def test_a_late_bad_cell_leaves_the_old_output(foldline, tmp_path):
    foldline("predict", "line.json", "new.csv", "--out", "o.csv")
    old, before = Path("o.csv").read_bytes(), set(tmp_path.iterdir())
    with Path("big.csv").open("a") as file:
        file.write("oops,1,1,low\n")
    run = foldline("predict", "line.json", "big.csv", "--out", "o.csv")
    assert (run.code, "line 3002" in run.err) == (2, True)
    assert (Path("o.csv").read_bytes(), set(tmp_path.iterdir())) == (old, before)
