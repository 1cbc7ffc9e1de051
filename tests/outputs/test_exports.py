import csv as csv_module
import io
import json
import shlex
from dataclasses import replace

import pandas as pd
import pytest

from core import classify, regress
from core.analysis.memo import afresh
from core.analysis.request import Analysis
from core.analysis.resolved import concise, resolved
from core.analysis.samples import open_sample
from core.cli.results import Outputs, answer
from core.present import as_json, class_tables, line_tables, reproduce
from core.present.spreadsheet import csv_file
from core.reading.source import Source
from tests.data import HOSTILE_COLUMNS, csv, hostile_frame

HOSTILE = csv(hostile_frame().rename(columns={"=1+1": "-a, 'b' $(c)"}))
AWKWARD = Analysis(Source("-my $data's.csv", HOSTILE), predict=Source("new rows.csv", HOSTILE))
KINDS = {"-a, 'b' $(c)": "number"}
ANALYSES = [
    ("regression", open_sample("heights").changed("regression", iterations=51, shuffle=True)),
    ("regression", open_sample("heights").changed("regression", method="adaptive", folds=None)),
    ("regression", open_sample("diabetes").changed("regression", x=["bmi", "bp"], start_b=-3)),
    ("regression", AWKWARD.changed("regression", missing_values=["-200", "a,b"])),
    ("regression", AWKWARD.changed("regression", missing_values=[], transpose=False)),
    ("regression", AWKWARD.changed("regression", skip_lines="2,5-7", column_kinds=KINDS)),
    ("classification", open_sample("wine").changed("classification", exclude=["ash"], seed=3)),
    ("classification", AWKWARD.changed("classification", priors=[0.2, 0.3, 0.5], alpha="auto")),
    ("classification", replace(AWKWARD, test=AWKWARD.predict)),
]


def numbers(result):
    return {key: value for key, value in result.items() if key != "findings"}


@pytest.mark.parametrize(("page", "analysis"), ANALYSES)
def test_the_command_and_the_snippet_give_the_same_numbers(page, analysis, foldline, tmp_path):
    expected = json.loads(answer(analysis, page, afresh, Outputs(as_json=True))[0])
    for role, name in reproduce.file_names(analysis, page).items():
        (tmp_path / name).write_bytes(analysis.files[role].data)
    shared = concise(resolved(analysis, page, afresh), afresh)

    program, *arguments = shlex.split(reproduce.command(shared, page))
    assert program == "foldline"
    assert numbers(foldline(*arguments, "--json").json) == numbers(expected)

    exec(reproduce.snippet(shared, page), scope := {})
    dump = as_json.regression_json if page == "regression" else as_json.classification_json
    assert numbers(json.loads(dump(scope["result"]))) == numbers(expected)


def cells(frame, delimiter=","):
    text = io.StringIO(csv_file(frame).decode("utf-8-sig"), newline="")
    return [cell for row in csv_module.reader(text, delimiter=delimiter) for cell in row]


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=A1": ["=1+1", "+a", "-a", "@a", " =1", "\t1", "-1", None], "n": -2.5})
    assert cells(frame)[::2] == ["'=A1", "'=1+1", "'+a", "'-a", "'@a", "' =1", "'\t1", "-1", ""]
    assert cells(frame)[3] == "-2.5"
    assert cells(pd.DataFrame({"v": ["a;=1+1"]}), delimiter=";") == ["v", "a", "'=1+1"]


@pytest.mark.parametrize(
    "cell", ["-1,5", "-1.5E-3", "-1 234,5", "-1'234", "-5%", "-$5", "-5 €", "-"]
)
def test_a_negative_number_in_any_spelling_is_left_alone(cell):
    assert cells(pd.DataFrame({"v": [cell]})) == ["v", cell]


@pytest.mark.parametrize(
    ("cell", "guarded"),
    [
        ("a\n=1+1", "a\n'=1+1"),
        ("a\r\n @b", "a\r\n' @b"),
        ("a\r+b", "a\r'+b"),
        ("-1\n=A1", "'-1\n'=A1"),
        ("-1+A1", "'-1+A1"),
        ("two\nlines", "two\nlines"),
    ],
)
def test_the_guard_covers_every_line_of_a_cell(cell, guarded):
    assert cells(pd.DataFrame({"v": [cell]})) == ["v", guarded]


def test_carried_columns_come_back_as_written():
    written = ["0007", "1.10", "1E1", "105b", "123456789012345678", "NA", " Loam", ""]
    frame = pd.DataFrame(
        {"x": [1.5, 2, 3, 4, 11, 12, 13, 15], "kind": [*"AAAABBBB"], "id": written}
    )
    frame = frame.join(pd.DataFrame({f"c{i}": ["1.10"] * 8 for i in range(260)})).assign(note="")
    text = csv(frame)
    classes = classify(text, label="kind", features=["x"], folds=2, predict=text)
    line = regress(b"x,y\n1,2\n2,4\n3,7\n4,8\n5,9\n", predict=text)
    for table, rows in [
        (class_tables.predictions(classes.predictions), 8),
        (line_tables.predictions(line.predictions), 8),
        (class_tables.rows_in_cell(classes.evaluation, 0, 0), 4),
    ]:
        back = pd.read_csv(io.BytesIO(csv_file(table)), dtype=str, keep_default_na=False)
        assert back["id"].tolist() == written[:rows]
        assert back[["c259", "note"]].to_numpy().tolist() == [["1.10", ""]] * rows


def test_settings_are_spelled_as_they_are_typed():
    analysis = Analysis(Source("a.csv", b"")).changed(
        "data", transpose=False, skip_lines=[2, 5, 6], missing_values=[], column_units={"x": "cm"}
    )
    assert reproduce.command(analysis, "data") == (
        "foldline inspect a.csv --no-transpose --skip-lines=2,5-6 --missing-values '' "
        "--column-units=x=cm"
    )
    assert "skip_lines='2,5-6',\n" in reproduce.snippet(analysis, "data")


def test_inspect_shows_the_plan(foldline, tmp_path):
    (tmp_path / "a.csv").write_bytes(b"x;y\n1,5;2\n2,5;4\n3,5;7\n9;9\n")
    found = foldline("inspect", "a.csv", "--skip-lines=3", "--json").json
    assert found["layout"] == {
        "format": "delimited text",
        "separator": "semicolon",
        "header_row": 1,
        "sheet": None,
        "sheets": [],
    }
    assert found["plan"]["skipped"] == [{"reason": "chosen", "lines": [[3, 3]]}]
    assert "Lines left out: 3 (your choice)." in foldline("inspect", "a.csv", "--skip-lines=3").out


def test_no_exported_table_holds_a_formula():
    text = csv(hostile_frame())
    tables = [
        *class_tables.every_table(classify(text, predict=text)).values(),
        *line_tables.every_table(regress(text, x=HOSTILE_COLUMNS[:2], predict=text)).values(),
    ]
    exported = [cell for table in tables for cell in cells(table)]
    assert {"'=1+1", "'=2+2"} <= set(exported)
    assert not [cell for cell in exported if cell.startswith("=")]
