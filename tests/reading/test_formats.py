import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from core import InputError, classify, read_table, regress
from tests.data import SAMPLES, codes, csv


def saved(frame, form):
    content = io.BytesIO()
    if form == "parquet":
        frame.to_parquet(content)
    elif form == "xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Data")
        for r, row in enumerate([list(frame), *frame.to_numpy(object).tolist()]):
            for c, value in enumerate(row):
                sheet.write(r, c, None if pd.isna(value) else value)
        book.save(content)
    else:
        frame.to_excel(content, index=False, engine={"xlsx": "openpyxl", "ods": "odf"}[form])
    return content.getvalue()


LOCALES = {
    "Windows": lambda f: f.to_csv(index=False, lineterminator="\r\n").encode("cp1252"),
    "Excel UTF-8": lambda f: f.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig"),
    "Excel Unicode text": lambda f: f.to_csv(index=False, sep="\t").encode("utf-16"),
    "European": lambda f: f.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "European with commas": lambda f: csv(f, decimal=","),
    "quoted bars": lambda f: csv(f, sep="|", quoting=1),
    "gzip": lambda f: gzip.compress(csv(f)),
    **{form: lambda f, form=form: saved(f, form) for form in ("xlsx", "xls", "ods", "parquet")},
}

WORDS = st.sampled_from(["größe", "None", "a b", "x, y", 'say "hi"', "é;è", "€", "True", "µ|m"])
NUMBERS = st.integers(-(10**8), 10**8).map(lambda n: n / 100) | st.just(np.nan)


@st.composite
def frames(draw):
    rows = draw(st.integers(2, 12))
    names = draw(st.lists(WORDS, min_size=2, max_size=5, unique=True))
    columns = {names[0]: np.arange(rows) + 0.25}
    for name in names[1:]:
        cells, first = draw(st.sampled_from([(NUMBERS, 0.5), (WORDS, "word")]))
        columns[name] = [first, *draw(st.lists(cells, min_size=rows - 1, max_size=rows - 1))]
    return pd.DataFrame(columns)


@settings(max_examples=400)
@given(frames(), st.sampled_from(list(LOCALES)))
def test_a_table_reads_back_equal_from_any_form(frame, locale):
    assert_frame_equal(read_table(LOCALES[locale](frame)).frame, frame)


PIECES = [
    *b'1 2.5 a NA - . # " , ; | % ( ) : @data sep= \xff \x00'.split(),
    b" ",
    b"\t",
    b"\n",
    b"\r",
]
OPENINGS = [b"", b"a,b\n", b"\xff\xfe", b"PAR1\x15", b"@relation r\n@attribute a real\n@data\n"]
OPENINGS += [b"---\nData samples\n---\n", b"eval: ", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"]


@settings(max_examples=1500)
@given(
    st.sampled_from(OPENINGS),
    st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=40).map(b"".join),
)
def test_any_bytes_give_a_table_or_an_input_error(opening, rest):
    try:
        table = read_table(opening + rest)
    except InputError as error:
        assert "“data”" in error.problem
    else:
        assert table.frame.shape == (table.rows, len(table.columns))
        assert table.rows and table.columns


@given(
    st.sampled_from(["xlsx", "xls", "ods", "parquet", "gzip"]), st.floats(0, 0.999), st.booleans()
)
def test_a_damaged_file_gives_a_table_or_an_input_error(form, place, cut):
    content = bytearray(LOCALES[form](pd.DataFrame({"v": [1.5, 2.5], "k": ["a", "b"]})))
    at = int(place * len(content))
    content[at:] = b"" if cut else bytes([content[at] ^ 0xFF]) + content[at + 1 :]
    try:
        assert read_table(bytes(content)).rows
    except InputError as error:
        assert "“data”" in error.problem


@pytest.mark.parametrize("locale", LOCALES)
def test_the_samples_give_the_same_analyses_however_they_are_saved(locale):
    wine, diabetes = SAMPLES / "wine.csv", SAMPLES / "diabetes.csv"
    again, clean = classify(LOCALES[locale](pd.read_csv(wine))), classify(wine)
    assert np.array_equal(*(r.evaluation.predicted.probabilities for r in (again, clean)))
    line = regress(LOCALES[locale](pd.read_csv(diabetes)), x="bmi,s5")
    assert line.fit.point.tolist() == regress(diabetes, x="bmi,s5").fit.point.tolist()


def test_a_workbook_with_a_cover_sheet_a_title_and_mixed_cells():
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me first"
    sheet = book.create_sheet("Plants")
    rows = [["Trial 4"], [], [None, "mass", "day", "ok"], [None, "g"]]
    rows += [
        [None, mass, pd.Timestamp("2024-03-01"), True] for mass in (1.234, "#N/A", "2.5", "NA")
    ]
    for row in rows:
        sheet.append(row)
    book.save(content := io.BytesIO())
    table = read_table(content.getvalue())
    assert (table.layout.sheet, table.layout.header_row, table.lines[0]) == ("Plants", 3, 5)
    assert [column.kind for column in table.columns] == ["number", "date", "text"]
    np.testing.assert_array_equal(table.columns[0].numbers, [1.234, np.nan, 2.5, np.nan])
    with pytest.raises(InputError, match=r"no sheet “Trees”.*“Plants”"):
        read_table(content.getvalue(), sheet="Trees")


TABLE = [["x", "y"], [1, 2], [3, 5], [4, 7], [6, 8]]


@pytest.mark.parametrize(
    ("first", "chosen"),
    [
        ([["Trial", 4], ["Year", 2024], ["Plants", 3]], "Second"),
        ([[f"variable {i}", "what it means"] for i in range(30)], "Second"),
        ([[i + 0.5, "ab"[i % 2]] for i in range(8)], "Sheet"),
        ([["uv"[i % 2], "abc"[i % 3]] for i in range(8)], "Sheet"),
    ],
    ids=["facts", "codebook", "one feature", "categories"],
)
def test_a_sheet_about_the_data_is_not_the_data(first, chosen):
    book = openpyxl.Workbook()
    for sheet, rows in (book.active, first), (book.create_sheet("Second"), TABLE):
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    table = read_table(content.getvalue())
    assert (table.layout.sheet, "sheet_skipped" in codes(table)) == (chosen, chosen == "Second")


def test_parquet_types():
    frame = pd.DataFrame({"v": np.float32([5.1, 2]), "k": pd.Categorical(["a", None])})
    table = read_table(
        saved(frame.assign(on=pd.Timestamp("2024-03-01"), parts=[[1], [2]]), "parquet")
    )
    assert [column.kind for column in table.columns] == ["number", "text", "date"]
    assert table.columns[0].numbers.tolist() == [5.1, 2]
    assert "“parts”" in table.findings[0].message


@pytest.mark.parametrize("x", [[0.5, 1.5, 4], [2, 4, 6]])
def test_an_index_comes_first_in_parquet_as_in_csv(x):
    frame = pd.DataFrame({"x": x, "y": [1.5, 2.5, 3.5]}).set_index("x")
    assert_frame_equal(
        *(read_table(f).frame for f in (frame.to_parquet(), frame.to_csv().encode()))
    )


def test_arff():
    text = (
        "% about\n@RELATION r\n@attribute 'leaf size' real\n@attribute grade {1,2}\n"
        "@attribute note string\n@DATA\n1.5,1,'a, b' % first\n% pause\n?\t2 'it\\'s'\n"
    )
    table = read_table(text.encode())
    assert table.frame.fillna(0).to_dict("list") == {
        "leaf size": [1.5, 0],
        "grade": ["1", "2"],
        "note": ["a, b", "it's"],
    }
    assert table.lines.tolist() == [7, 9]
    with pytest.raises(InputError, match="line 10: this is sparse"):
        read_table(f"{text}{{0 1.5}}\n".encode())


@pytest.mark.parametrize("name", ["γ", "€", "à", "Тиду", "✅"])
def test_one_symbol_among_numbers_stays_utf8(name):
    assert read_table(f"{name}\ty\n0.93\t66\n0.28\t36\n".encode()).columns[0].name == name


def test_a_label_merged_down_its_rows():
    book = openpyxl.Workbook()
    for row in [["kind", "v"], ["A", 1.5], [None, 2.5], ["B", 3.5], [None, 4.5]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("A4:A5")
    book.save(content := io.BytesIO())
    assert read_table(content.getvalue()).frame["kind"].tolist() == ["A", "A", "B", "B"]
