"""Version 2 stores how each file was read, the open tab and the headline numbers."""

import io
import json
import zipfile
from dataclasses import replace
from importlib.metadata import version

import pandas as pd
import pytest

from core import InputError
from core.analysis.memo import LastResults, afresh
from core.analysis.regression import run_regression
from core.analysis.request import Analysis
from core.analysis.samples import open_sample
from core.reading.source import Source
from core.storage.analysis_file import MANIFEST, from_file, to_file
from tests.data import IRIS
from tests.outputs.test_payload import SAVED, edited

LINE = Analysis(
    Source("d.csv", b"x,y\n1,3\n2,5\n3,7\n4,9\n10,0\n"), predict=Source("n.csv", b"x\n5\n6\n")
).changed("regression", folds=2)
SKIP_LINE_6 = [{"reason": "summary", "lines": [[6, 6]]}]


def saved(change=lambda _: None, analysis=LINE):
    return edited(change, to_file(analysis, "regression", afresh, "Folds"))


def manifest_of(source):
    return json.loads(zipfile.ZipFile(io.BytesIO(source.data)).read(MANIFEST))


def test_guesses_are_stored_as_plans_and_not_as_settings():
    manifest = manifest_of(saved())
    assert (manifest["version"], manifest["foldline"]) == (2, version("foldline"))
    assert manifest["plans"].keys() == {"data", "predict"}
    assert manifest["plans"]["data"]["separator"] == "comma"
    assert manifest["reading"]["separator"] is manifest["reading"]["header_row"] is None
    assert manifest["headline"]["first slope"] == pytest.approx(-0.52)
    assert from_file(saved())[1:] == ("regression", "Folds", ())


def test_a_stored_plan_holds_until_a_reading_setting_or_the_file_changes():
    opened = from_file(saved(lambda m: m["plans"]["data"].update(skipped=SKIP_LINE_6))).analysis
    assert opened.table().rows == 4
    assert opened.changed("regression", folds=3, bad_cells="skip").table().rows == 4
    assert opened.changed("data", separator="comma").table().rows == 5
    assert replace(opened, data=Source("d.csv", LINE.data.data + b"11,1\n")).table().rows == 6
    other = replace(opened, predict=Source("n.csv", b"a;x\nb;1\nc;2\nd;4\n"))
    assert (other.table().rows, other.predict_table().rows) == (4, 3)


def test_a_result_that_has_changed_shows_both_numbers(foldline, tmp_path):
    source = saved(lambda m: m["plans"]["data"].update(skipped=SKIP_LINE_6))
    (finding,) = from_file(source).findings
    assert "rows used was 5 and is now 4; first slope was -0.52 and is now 2" in finding.message
    (tmp_path / "a.foldline").write_bytes(source.data)
    run = foldline("open", "a.foldline", "--json")
    assert run.json["findings"][0]["code"] == "result_changed"
    assert finding.message in run.err


def test_opening_leaves_its_work_in_the_memo():
    stages, last = [], LastResults()

    def memo(stage, *arguments):
        stages.append(result := last(stage, *arguments))
        return result

    opened = from_file(saved(), memo).analysis
    computed = {id(result) for result in stages}
    assert id(run_regression(opened, last).line) in computed


def test_a_long_analysis_is_not_run_for_its_headline_on_the_dashboard(monkeypatch):
    source = saved(lambda m: m["headline"].update(intercept=99))
    monkeypatch.setenv("FOLDLINE_MAX_SECONDS", "1e-9")
    assert from_file(source).findings == ()
    assert "intercept was 99" in from_file(source, time_limit=False).findings[0].message


def test_a_sample_has_a_tab_and_no_plan():
    opened = from_file(Source("a", to_file(open_sample("iris"), "classification", afresh, "ROC")))
    assert (opened.analysis.plans, opened.tab, opened.findings) == ((), "ROC", ())


@pytest.mark.parametrize(
    "part",
    [
        {"format": "scroll"},
        {"novelty": 1},
        {"separator": "dash"},
        {"separator": None},
        {"encoding": "rot13"},
        {"header_row": -1},
        {"censored": "some"},
        {"skipped": [{"reason": "note", "lines": [[5, 2]]}]},
        {"columns": []},
        {"columns": [{"name": "x"}, {"name": "x"}]},
        {"columns": [{"name": "x", "decimal": "dash"}, {"name": "y"}]},
    ],
)
def test_a_plan_is_validated(part):
    with pytest.raises(InputError, match="damaged"):
        from_file(saved(lambda m: m["plans"]["data"].update(part)))


def test_version_1_gets_the_values_that_it_acted_on():
    reading = from_file(Source("a", SAVED)).analysis.reading
    assert (reading.missing_values, reading.match_case, reading.transpose) == (None, True, False)
    own = edited(lambda m: m["reading"].update(missing_values=["NA", "-200"]))
    assert from_file(own).analysis.reading.missing_values == ("NA", "-200")


def test_version_1_read_numbers_in_parquet_text_as_numbers():
    frame = pd.DataFrame({"x": ["1", "2.5", "4"], "y": [2, 5, 8], "note": ["1", "a", "b"]})
    manifest = manifest_of(Source("a", SAVED)) | {"files": {"data": "t.parquet"}}
    manifest["reading"].update(separator=None, header_row=None)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
        archive.writestr("data", frame.to_parquet())
    opened = from_file(Source("a", content.getvalue())).analysis
    assert opened.reading.column_kinds == (("x", "number"),)
    assert opened.table().column("x").numbers.tolist() == [1, 2.5, 4]


def test_a_saved_analysis_is_not_taken_for_a_table(foldline):
    foldline("classify", IRIS, "--gamma", 1, "--save", "my a.foldline")
    run = foldline("classify", "my a.foldline")
    assert run.code == 2
    assert "foldline open 'my a.foldline'" in run.err
