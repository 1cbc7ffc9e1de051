"""What an analysis says of doubtful cells and columns, and what its fixes do."""

import numpy as np
import pytest

from core import InputError, classify, read_table, regress
from core.analysis.regression import run_regression
from core.analysis.request import Analysis
from core.findings import Fix
from core.preparing.roles import why_unsuitable
from core.reading.source import Source
from tests.data import blob_frame, codes, csv

LINE = Analysis(Source("d.csv", b"x,y\n1,3\n2,5\n3,7\n4,9\n"))
CENSORED = b"x,y\n<0.5,1\n1,3\n2,5\n3,7\n4,9\n5,11\n"


def refusal(function, *arguments, **settings):
    with pytest.raises(InputError) as caught:
        function(*arguments, **settings)
    return caught.value


def finding(result, code):
    return next(found for found in result.findings if found.code == code)


def test_another_sheet_forgets_what_was_set_for_the_old_one():
    old = LINE.changed("regression", header_row=2, skip_lines="4", x="a", decimal="comma", seed=3)
    old = old.changed("classification", label="k", column_kinds="a=text", transpose=True)
    new = old.changed("regression", sheet="Two", y="b", keep_lines="9")
    assert new == LINE.changed("regression", sheet="Two").changed(
        "regression", y="b", keep_lines="9", decimal="comma", seed=3
    )
    assert new.changed("data", sheet="Two") == new


def test_a_fix_adds_to_lines_and_columns_and_moves_a_line_between_sets():
    before = LINE.changed("data", skip_lines="2-6", keep_lines="9", column_kinds="a=text,b=date")
    kept = before.fixed("data", Fix("", {"keep_lines": ((4, 4),)})).reading
    assert (kept.skip_lines, kept.keep_lines) == (((2, 3), (5, 6)), ((4, 4), (9, 9)))
    skipped = before.fixed("data", Fix("", {"skip_lines": "9"})).reading
    assert (skipped.skip_lines, skipped.keep_lines) == (((2, 6), (9, 9)), ())
    kinds = before.fixed("data", Fix("", {"column_kinds": {"b": "number", "c": "text"}})).reading
    assert dict(kinds.column_kinds) == {"a": "text", "b": "number", "c": "text"}


@pytest.mark.parametrize("setting", [{"y": "gone"}, {"x": "gone"}, {"column_units": "gone=cm"}])
def test_a_setting_for_a_column_that_is_gone_has_a_fix(setting):
    analysis = LINE.changed("regression", **setting)
    error = refusal(run_regression, analysis)
    assert "no column “gone”" in error.problem
    assert analysis.fixed("regression", *error.fixes) == LINE


def test_a_name_in_the_first_column_offers_to_transpose():
    text = b"name,s1,s2,s3,s4\ndose,1,2,3,4\ngain,3,5,7,9\nage,4,1,8,2\nmass,7,7,2,1\n"
    error = refusal(regress, text, x="dose", y="gain", transpose=False)
    assert "--transpose" in error.remedy
    assert regress(text, x="dose", y="gain", **error.fixes[0].changes).fit.slopes == pytest.approx(
        [2]
    )
    assert "--transpose" not in refusal(regress, text, y="size", transpose=False).remedy


def test_a_censored_cell_is_a_question_with_a_fix_for_each_answer():
    error = refusal(regress, CENSORED)
    assert "line 2, column “x”: “<0.5”" in error.problem
    assert "--censored" in error.remedy
    half, limit, missing, text = (fix.changes for fix in error.fixes)
    firsts = [regress(CENSORED, **answer).line.x[0, 0] for answer in (half, limit, missing)]
    assert firsts == [0.25, 0.5, 1]
    assert read_table(CENSORED, **text).column("x").kind == "text"
    assert regress(CENSORED, bad_cells="skip").rows_used == 5


def test_a_stray_cell_offers_its_line_but_only_in_the_data_file():
    text = CENSORED.replace(b"<0.5", b"0").replace(b"3,7", b"3,oops")
    as_missing, leave_out = refusal(regress, text).fixes
    assert leave_out.changes == {"skip_lines": ((5, 5),)}
    assert regress(text, **leave_out.changes).rows_used == 5
    assert refusal(regress, LINE.data, predict=b"x\n1\n2\n3\noops\n5\n").fixes == (as_missing,)


def test_line_options_add_up(foldline):
    files = {"d.csv": CENSORED.decode()}
    run = foldline("regress", "d.csv", "--skip-lines", 2, "--skip-lines", 4, "--json", files=files)
    assert run.json["rows_used"] == 4


def test_a_lettered_identifier_costs_its_column_and_not_its_rows():
    frame = blob_frame().assign(family=[*map(str, np.arange(58) // 2 + 1), "13A", "13A"])
    error = refusal(classify, csv(frame), label="kind")
    assert "--exclude" in error.remedy
    assert classify(csv(frame), label="kind", **error.fixes[0].changes).rows_used == 60


def test_a_slip_among_measurements_is_no_identifier():
    counts = np.random.default_rng(0).integers(1, 20, 59)
    error = refusal(classify, csv(blob_frame().assign(n=[*counts, "13A"])), label="kind")
    assert error.fixes[0].changes == {"bad_cells": "skip"}


def test_a_column_read_as_text_can_be_made_numbers():
    text = csv(blob_frame().assign(n=["low", "1", "2", "high", "3"] * 12))
    fix = finding(classify(text, label="kind"), "read_as_text").fix
    assert read_table(text, **fix.changes).column("n").kind == "number"


@pytest.mark.parametrize(
    ("levels", "similar"),
    [
        (["control", "control.", "dosed"], True),
        (["AA", "Aa", "aa"], False),
        (["a", "b", "c"], False),
    ],
)
def test_similar_levels_of_a_feature(levels, similar):
    result = regress(csv(blob_frame().assign(kind=levels * 20)), x="f0,kind", y="f1")
    assert len(result.fit.slopes) == 3
    assert ("similar_labels" in codes(result)) == similar


def test_na_among_codes_can_be_made_a_label_and_stays_missing_among_numbers():
    frame = blob_frame().assign(kind=["EU", "NA", "AS"] * 20).astype({"f0": object})
    frame.loc[0, "f0"] = "NA"
    found = finding(classify(csv(frame)), "label_read_as_missing")
    assert "--missing-values" in found.remedy
    result = classify(csv(frame), missing="drop", **found.fix.changes)
    assert (result.classes, result.rows_used) == (("AS", "EU", "NA"), 59)


def test_na_as_the_only_other_class_is_offered_in_the_refusal():
    text = csv(blob_frame().assign(kind=["EU", "NA"] * 30))
    (fix,) = refusal(classify, text, label="kind").fixes
    assert classify(text, label="kind", **fix.changes).classes == ("EU", "NA")


@pytest.mark.parametrize("labels", [["red", "NA", "blue"], ["EU", "", "AS"], ["YES", "NA", "NO"]])
def test_a_gap_that_is_no_code_is_only_missing(labels):
    assert "label_read_as_missing" not in codes(
        classify(csv(blob_frame().assign(kind=labels * 20)))
    )


@pytest.mark.parametrize(
    ("name", "start", "why"),
    [
        ("n", 0, "a row number"),
        ("n", 1, "a row number"),
        ("subject", 101, "a row number"),
        ("nm", 400, None),
        ("x", 400, None),
        ("when", 1961, None),
    ],
)
def test_a_row_number_starts_at_0_or_1(name, start, why):
    table = read_table(csv(blob_frame().assign(**{name: np.arange(60) + start})))
    assert why_unsuitable(table, table.column(name)) == why


def test_a_second_table_to_the_right_gives_no_default_column():
    rows = [f"{x},{2 * x + 1},,{f'{x % 4},{x * x}' if x < 8 else ','}\n" for x in range(10)]
    result = regress(("dose,gain,,plot,area\n" + "".join(rows)).encode())
    assert (result.settings.x, result.settings.y, result.rows_used) == (("dose",), "gain", 10)
