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
from core.analysis.samples import open_sample
from core.analysis.spelled_out import concise, spelled_out
from core.cli.results import Outputs, answer
from core.present import as_json, class_tables, line_tables, reproduce
from core.present.spreadsheet import csv_file
from core.reading.source import Source
from tests.data import HOSTILE_COLUMNS, csv, hostile_frame

HOSTILE = csv(hostile_frame().rename(columns={"=1+1": "-a, 'b' $(c)"}))
AWKWARD = Analysis(Source("-my $data's.csv", HOSTILE), predict=Source("new rows.csv", HOSTILE))
ANALYSES = [
    ("regression", open_sample("heights").changed("regression", iterations=51, shuffle=True)),
    ("regression", open_sample("heights").changed("regression", method="adaptive", folds=None)),
    ("regression", open_sample("diabetes").changed("regression", x=["bmi", "bp"], start_b=-3)),
    ("regression", AWKWARD.changed("regression", missing_values=["-200", "a,b"])),
    ("classification", open_sample("wine").changed("classification", exclude=["ash"], seed=3)),
    ("classification", AWKWARD.changed("classification", priors=[0.2, 0.3, 0.5], alpha="auto")),
    ("classification", replace(AWKWARD, test=AWKWARD.predict)),
]


def numbers(result):
    return {key: value for key, value in result.items() if key != "findings"}


@pytest.mark.parametrize(("page", "analysis"), ANALYSES)
def test_the_command_and_the_snippet_give_the_same_numbers(page, analysis, foldline, tmp_path):
    expected = json.loads(answer(analysis, page, afresh, Outputs(as_json=True))[0])
    for source in filter(None, (analysis.data, analysis.predict)):
        (tmp_path / source.name).write_bytes(source.data)
    shared = concise(spelled_out(analysis, page, afresh), afresh)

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


def test_no_exported_table_holds_a_formula():
    text = csv(hostile_frame())
    tables = [
        *class_tables.every_table(classify(text, predict=text)).values(),
        *line_tables.every_table(regress(text, x=HOSTILE_COLUMNS[:2], predict=text)).values(),
    ]
    exported = [cell for table in tables for cell in cells(table)]
    assert {"'=1+1", "'=2+2"} <= set(exported)
    assert not [cell for cell in exported if cell.startswith("=")]
