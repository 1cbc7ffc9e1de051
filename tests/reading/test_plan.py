"""Each guess: where it fires, where it must not, and the setting that undoes it."""

import pandas as pd
import pytest

from core import InputError, read_table, regress
from core.reading.files import open_like, open_planned, open_table
from core.reading.source import Source
from core.settings.reading import PlanSettings
from tests.data import codes
from tests.reading.test_cells import column
from tests.reading.test_layout import SAME_TABLE

X = [3.2, 1.7, 8.4, 5.9, 2.3, 7.1, 9.6, 4.8]
Y = [7.11, 3.52, 17.93, 12.04, 5.25, 14.66, 20.07, 9.98]
ROWS = "".join(f"p{i},{x},{y}\n" for i, (x, y) in enumerate(zip(X, Y, strict=True)))
PLOTS = "plot,x,y\n" + ROWS
MEAN = f"Ø,{sum(X) / 8:.2f},{sum(Y) / 8:.2f}\n"


def read(text, **settings):
    return read_table(text.encode(), **settings)


def fix_of(table, code):
    return table.findings[codes(table).index(code)].fix.changes


def test_a_clean_table_has_no_findings():
    assert codes(read(PLOTS)) == []


@pytest.mark.parametrize("text", [*SAME_TABLE.values(), PLOTS + MEAN, "k;v\nLoam;850\nloam;1.110"])
def test_reading_under_the_sniffed_plan_gives_the_sniffed_table(text):
    source, settings = Source("a", text.encode()), PlanSettings()
    sniffed = open_table(source, settings)
    planned = open_planned(source, sniffed.plan, settings)
    assert planned.frame.equals(sniffed.frame)
    assert (planned.lines.tolist(), planned.findings) == (sniffed.lines.tolist(), sniffed.findings)


def test_lines_are_left_out_and_put_back():
    assert read(PLOTS, skip_lines="2, 5-7").lines.tolist() == [3, 4, 8, 9]
    summarised = read(PLOTS + MEAN)
    assert summarised.rows == 8
    assert read(PLOTS + MEAN, **fix_of(summarised, "lines_skipped")).rows == 9


def test_a_mean_stays_out_when_one_of_its_rows_is_left_out():
    assert read(PLOTS + MEAN, skip_lines=[2]).lines.tolist() == [3, 4, 5, 6, 7, 8, 9]


def test_a_firm_called_total_stays_and_is_pointed_out():
    table = read(PLOTS + "Total,6.5,13.1\n")
    assert (table.rows, fix_of(table, "possible_summary")) == (9, {"skip_lines": ((10, 10),)})


@pytest.mark.parametrize("last", [MEAN, "see the note below,,\n"])
def test_a_file_to_predict_never_loses_a_row(last):
    new = Source("new", (PLOTS + last).encode())
    assert open_like(new, read(PLOTS).plan, PlanSettings(), every_row=True).rows == 9


@pytest.mark.parametrize("between", ["\n", "Field B\n", "\nField B\n\n"])
@pytest.mark.parametrize("copies", [1, 200])
def test_two_tables_are_never_pooled(between, copies):
    text = "plot,x,y\n" + ROWS * copies + between + "plot,x,y\n" + ROWS[: ROWS.index("p4")]
    table = read(text)
    assert table.rows == 8 * copies
    assert read(text, **fix_of(table, "more_tables")).frame["x"].tolist() == X[:4]


def test_the_longer_table_is_read_even_if_it_comes_second():
    table = read("u,v\n1,5\n2,3\n4,9\n\n" + PLOTS)
    assert (list(table.frame), fix_of(table, "more_tables")) == (
        ["plot", "x", "y"],
        {"header_row": 1},
    )


@pytest.mark.parametrize("between", ["\n", "plot,x,y\n", "\nNA,NA,NA\n", "\n# again\n"])
def test_a_gap_or_a_repeated_header_does_not_start_another_table(between):
    table = read(PLOTS + between + ROWS)
    assert (table.column("x").present, "more_tables" in codes(table)) == (16, False)


def test_a_table_to_the_right_is_not_part_of_this_one():
    result = regress(b"x,y,,x,y\n1,3,,1,9\n2,5,,2,4\n3,7,,3,1\n4,9,,4,7\n")
    assert (result.settings.y, "more_tables" in codes(result)) == ("y", True)


@pytest.mark.parametrize("separator", [";", "\t", ",", "|"])
@pytest.mark.parametrize("mark", ".,")
def test_prices_that_pass_a_thousand(separator, mark):
    read = column(["850", "980", f"1{mark}110", f"2{mark}675"], separator)
    assert read.numbers.tolist() == [850, 980, 1110, 2675]


@pytest.mark.parametrize("cells", [["500", "800", "25.000", "40.000"], ["40", "60", "1.125"]])
def test_a_mark_that_could_be_either_is_a_question(cells):
    with pytest.raises(InputError, match="thousands") as refusal:
        column(cells)
    last = [column(cells, **fix.changes).numbers[-1] for fix in refusal.value.fixes]
    assert last == [float(cells[-1]), 1000 * float(cells[-1])]


@pytest.mark.parametrize("cells", [["850", "980", "1.110", "0.125"], ["850", "1.110", "2.5"]])
def test_one_clear_cell_proves_a_decimal_mark(cells):
    assert column(cells).numbers.tolist() == list(map(float, cells))


def test_stray_quotes_swallow_no_row():
    text = PLOTS.replace("p1", '"long pipe').replace("p6", 'cut to 3"')
    table = read(text)
    assert (table.frame["x"].tolist(), table.column("plot").cell(1)) == (X, '"long pipe')
    assert read(text, **fix_of(table, "stray_quotes")).rows == 3


@pytest.mark.parametrize("note", ["two\nlines", "one, two\nthree, four, five", "a\n\nb"])
def test_a_cell_of_several_lines_is_one_cell(note):
    table = read(PLOTS.replace("p1", f'"{note}"'))
    assert (table.column("plot").cell(1), table.rows, codes(table)) == (note, 8, [])


@pytest.mark.parametrize(
    ("censored", "ends"), [("half", [0.025, 9]), ("limit", [0.05, 9]), ("missing", [0.2, 0.4])]
)
def test_censored_cells(censored, ends):
    read = column(["<0.05", "0.2", "< 0.05", "0.4", ">9"], censored=censored)
    assert (read.kind, list(read.extremes), read.unparsable.any()) == ("number", ends, False)


@pytest.mark.parametrize("cells", [["<=50K", ">50K"], ["<18", "18-65", ">65"], ["<5", ">=5"]])
def test_bands_are_not_censored_numbers(cells):
    assert column(cells * 3, censored="half").kind == "text"


def test_one_word_in_several_cases_is_one_level():
    text = "soil,v\n" + "".join(
        f"{s},{i}\n" for i, s in enumerate(["Loam", "loam", "LOAM", "loam"])
    )
    table = read(text)
    assert table.column("soil").labels.levels == ("loam",)
    assert len(read(text, **fix_of(table, "labels_merged")).column("soil").labels.levels) == 3


@pytest.mark.parametrize(
    "cells", [["AA", "Aa", "aa"], ["AaBb", "AABB", "aabb"], ["mM", "mm"], ["Sox2", "SOX2"]]
)
def test_codes_keep_their_case(cells):
    assert len(column(cells * 2).labels.levels) == len(cells)


GENES = "gene,s1,s2,s3,s4\nkind,ko,wt,ko,wt\ng1,1.5,2.5,1.1,2.9\ng2,7,8,6,9\ng3,4,1,5,2\n"


def test_samples_in_columns():
    with pytest.raises(InputError, match="samples in columns") as refusal:
        read(GENES)
    frame = read(GENES, **refusal.value.fixes[0].changes).frame
    assert frame.iloc[1].to_dict() == {"gene": "s2", "kind": "wt", "g1": 2.5, "g2": 8, "g3": 1}
    assert read(GENES, **refusal.value.fixes[1].changes).column("s1").numbers[-1] == 4


@pytest.mark.parametrize("second", ["unit,kg,kg,cm,cm", "d,c,c,d,d", "g0,1,2,1,2"])
def test_units_and_types_are_not_classes(second):
    assert read(GENES.replace("kind,ko,wt,ko,wt", second)).frame["gene"].iloc[-1] == "g3"


def test_an_encoding_is_pointed_out_and_can_be_named():
    content = "рост,вес\n1.5,2\n2.5,7\n".encode("cp1251")
    assert codes(read_table(content)) == ["encoding_assumed"]
    table = read_table(content, encoding="cp1251")
    assert (list(table.frame), codes(table)) == (["рост", "вес"], [])
    assert codes(read_table("größe,y\n1.5,2\n2.5,7\n".encode())) == []


def test_a_columns_kind_mark_and_unit_can_be_set():
    text = "a;b;c\n1;1.250;5 cm\n2;2.500;7\n"
    table = read(text, column_kinds="a=text", column_decimals="B=comma", column_units={"c": "cm"})
    assert table.frame.to_dict("list") == {"a": ["1", "2"], "b": [1250, 2500], "c": [5, 7]}
    with pytest.raises(InputError, match="no column “d”"):
        read(text, column_kinds="d=text")


def test_a_missing_code_is_missing_in_new_rows_too():
    training = "x,y\n" + "".join(f"{i + 0.5},{2 * i + 1}\n" for i in range(30)) + "-999,4\n-999,5\n"
    table = read(training)
    assert table.column("x").present == 30
    assert read(training, **fix_of(table, "missing_code")).column("x").present == 32
    values = regress(training.encode(), predict=b"x\n-999\n2\n").predictions.values
    assert pd.isna(values).tolist() == [True, False]


def test_cells_are_kept_as_written():
    written = ["0007", "1.10", "1E1", "900120260101000123"]
    assert column(written).text.to_pylist() == written
