import numpy as np
import pytest
from numpy.testing import assert_array_equal

from core import InputError, read_table
from core.preparing.roles import default_label, why_unsuitable
from tests.data import blob_frame, codes, csv


def column(cells, separator=";", **settings):
    rows = "".join(f'"{cell}"{separator}{i}\n' for i, cell in enumerate(cells))
    return read_table(f"v{separator}n\n{rows}".encode(), **settings).column("v")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ([".28", "3504.", "+2", "1e3", "-1.5E-2"], [0.28, 3504, 2, 1000, -0.015]),
        (["1,5", "-2,25", "1,5e3"], [1.5, -2.25, 1500]),
        (["1.000,5", "2.000"], [1000.5, 2000]),
        (["1,000.5", "2,000", "12,34,567"], [1000.5, 2000, 1234567]),
        (["1 000,5", "2\u00a0000", "3'000"], [1000.5, 2000, 3000]),
        (["−3", " 4 "], [-3, 4]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["5.1 cm", "-2cm", "0"], [5.1, -2, 0]),
        (["0,5 mmol/L", "1,25 mmol/L"], [0.5, 1.25]),
        (["21 °C", "-3 °C"], [21, -3]),
        (["$1,200.50", "-$3", "($4.00)", "$5-"], [1200.5, -3, -4, -5]),
        ([" $ 1.20 ", " $ (3.20)", " $ -   "], [1.2, -3.2, 0]),
        (["3,1 kr", "1.200,5 kr"], [3.1, 1200.5]),
        (["1,5", "#NV", "#WERT!", "#¡DIV/0!", "Err:502", "2"], [1.5, *[np.nan] * 4, 2]),
        (["650", "870", "1.100", "1.320"], [650, 870, 1100, 1320]),
        (["100", "60,653", "36,788"], [100, 60.653, 36.788]),
        (["100", "60.653", "36.788"], [100, 60.653, 36.788]),
        (["1.234e+00", "2.5e1"], [1.234, 25]),
        (["1 day", "2 days"], [1, 2]),
        (["1", "2", "1.125", "2.375"], [1, 2, 1.125, 2.375]),
        (["1", "NA", "", "?", "-", ".", "#DIV/0!", "nan", "Null", "2"], [1, *[np.nan] * 8, 2]),
        (["1"] * 3000 + ["2.6"], [1] * 3000 + [2.6]),
        (["1.250"] * 3000 + ["2,5"], [1250] * 3000 + [2.5]),
    ],
)
def test_number_spellings(cells, numbers):
    read = column(cells)
    assert (read.kind, read.unparsable.any()) == ("number", False)
    assert_array_equal(read.numbers, numbers)


@pytest.mark.parametrize("stray", ["5.l", "inf", "1e999", "2,5", "<0.1", "0x1F", "5%"])
def test_a_stray_cell_is_not_a_number(stray):
    read = column(["1.5", "2.5", stray, "3.5", "4.5"])
    assert (read.kind, read.unparsable.tolist()) == ("number", [False, False, True, False, False])
    assert read.cell(2) == stray


def test_a_bare_number_among_percentages_is_a_stray():
    assert column(["10%", "0.15", "0", "25%", "30%"]).unparsable.tolist() == [0, 1, 0, 0, 0]


@pytest.mark.parametrize(("unit", "other"), [("{} cm", "1.2 m"), ("{} g", "7"), ("${}M", "$300K")])
def test_a_number_in_another_unit_is_a_stray(unit, other):
    assert column([*map(unit.format, range(1, 5)), other]).unparsable.tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    "cells",
    [["5 mg", "10 mg", "20 mg", "40 mg", "control"], ["1st", "2nd"], ["3A", "4A"], ["1970s"]],
)
def test_categories_that_start_with_a_number_stay_text(cells):
    assert column(cells * 3).kind == "text"


def test_fewer_than_four_numbers_in_five_is_text():
    assert column(["1", "2", "3", "x", "4", "y", "5", "6"]).kind == "text"


def test_the_decimal_mark_is_judged_per_column():
    assert read_table(b"a;b\n1,5;2.5\n2,5;3.5\n").frame.sum().tolist() == [4, 6]


def test_an_ambiguous_column_follows_the_rest_of_the_file():
    table = read_table(b"a;b\n1.250;2,5\n3.000;3,5\n")
    assert (table.frame["a"].tolist(), codes(table)) == ([1250, 3000], ["thousands_assumed"])
    assert column(["1,250", "3,000"], ";").numbers.tolist() == [1.25, 3]
    assert column(["1,250", "3,000"], ",").numbers.tolist() == [1250, 3000]


def test_an_ambiguous_file_is_refused_with_the_option_that_settles_it():
    with pytest.raises(InputError, match="decimal mark or a thousands") as refusal:
        column(["1,250", "3,000"], "\t")
    readings = [column(["1,250", "3,000"], "\t", **fix.changes) for fix in refusal.value.fixes]
    assert [read.numbers[0] for read in readings] == [1.25, 1250]


def test_missing_values_can_be_replaced():
    read = column(["1,5", "-200", "-200,0", "2", "3", "4", "NA"], missing_values="-200")
    assert (read.missing.sum(), read.unparsable.sum()) == (2, 1)
    assert column(["1.5", "-200.0", "2"], missing_values=["-200"]).mean == 1.75


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["01", "1", "1.0", " 1 ", "None"], ("01", "1", "None")),
        (["10", "9", "2.0", "-1"], ("-1", "2", "9", "10")),
        (["0,5", "1,0", "2.000000000000000000e+00"], ("0.5", "1", "2")),
        (["5 mg", "10 mg"], ("10 mg", "5 mg")),
        (["1.1", "1.10"], ("1.1", "1.10")),
        (["AA", "Aa", "Na", "NA", "-"], ("-", "AA", "Aa", "Na")),
        (["Caf\u00e9", "Cafe\u0301"], ("Café",)),
    ],
)
def test_labels(cells, levels):
    assert column(cells).labels.levels == levels


@pytest.mark.parametrize(
    "cell", ["2024-03-01", "1/3/2024", "01.03.2024 14:05", "1 Mar 2024", "9:30"]
)
def test_dates(cell):
    assert column([cell] * 3).kind == "date"


def test_default_roles():
    frame = blob_frame(30).assign(
        sample_id=np.arange(30) * 7,
        shuffled=np.random.default_rng(0).permutation(30),
        year=np.arange(1990, 2020),
        day="2024-01-05",
        note=[f"note {i}" for i in range(30)],
        same=1,
        sparse=[1.5, 2.5] + [None] * 28,
    )
    table = read_table(csv(frame))
    assert default_label(table).name == "kind"
    assert {c.name: why for c in table.columns if (why := why_unsuitable(table, c))} == {
        "sample_id": "an identifier",
        "shuffled": "a row number",
        "day": "a date or time",
        "note": "free text or an identifier",
        "same": "constant",
        "sparse": "more than half empty",
    }
    named = read_table(csv(frame.rename(columns={"f0": "Target"})))
    assert default_label(named).name == "Target"
    similar = read_table(
        csv(blob_frame().assign(sex=["f", "m"] * 30).rename(columns={"kind": "species_name"}))
    )
    assert default_label(similar).name == "species_name"


@pytest.mark.parametrize(
    ("name", "numbers", "why"),
    [
        ("", [14, 3, 27, 9], "a row number"),
        ("", [0, 1, 0, 1], "a row number"),
        ("", [n * n for n in range(40)], "a row number"),
        ("", [5, 10, 20, 50], None),
        ("", [10, 20, 10, 20], None),
        ("", [1.5, 0.5, 2, 1], None),
        ("Mass (g)", [1, 2, 3, 4], None),
        ("Trial", [1, 2, 3, 4], "a row number"),
    ],
)
def test_whether_the_first_column_is_a_row_number(name, numbers, why):
    rows = "".join(f"{number},{i}.5,{i % 3}.25\n" for i, number in enumerate(numbers))
    table = read_table(f"{name},x,y\n{rows}".encode())
    assert why_unsuitable(table, table.columns[0]) == why


def test_a_result_jotted_beside_the_table_is_no_feature():
    table = read_table(b"x,y,,,\n1,3,,slope,2\n2,5,,intercept,1\n3,7,,,\n")
    assert why_unsuitable(table, table.columns[-1]) == "a note beside the table"


def test_an_en_dash_before_a_number_is_a_minus_but_a_range_is_text():
    assert column(["–1.5", "–2", "3"]).numbers.tolist() == [-1.5, -2, 3]
    assert column(["1–2", "3–4", "–"]).kind == "text"


def test_cells_under_an_unstated_limit_do_not_make_a_column_text():
    assert column(["1.5", "<LOD", "2.5", "<LOD", "4"]).kind == "number"
    assert column(["<LOD", "<LOQ", "high"]).kind == "text"
