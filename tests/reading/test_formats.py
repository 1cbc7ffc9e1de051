import bz2
import datetime
import gzip
import io
import lzma
import pickle
import sqlite3
import zipfile
from contextlib import closing
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from core import InputError, classify, read_table, regress
from core.findings import UnreadableError
from core.reading.formats.arff import read_arff
from core.reading.formats.parquet import grid_of, read_parquet
from core.reading.formats.recognise import binary_format, text_format, unpacked
from core.reading.formats.statistical import read_statistical
from core.reading.formats.workbook import Workbook
from core.reading.sniff.sheet import choose_sheet
from core.reading.source import Source, as_utf8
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


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return content.getvalue()


def written(write):
    write(content := io.BytesIO())
    return content.getvalue()


def book_of(*sheets):
    book = openpyxl.Workbook()
    for place, rows in enumerate(sheets):
        sheet = book.create_sheet(["Second", "Third"][place - 1]) if place else book.active
        for row in rows:
            sheet.append(row)
    return book


def opened(book):
    return Workbook(Source("data", written(book.save)))


def cells_of(grid):
    """By heading, the declared kind and the cells."""
    columns = enumerate(zip(grid.headings, grid.columns, strict=True))
    return {name: (grid.declared[i].kind, cells.to_pylist()) for i, (name, cells) in columns}


LOCALES = {
    "Windows": lambda f: f.to_csv(index=False, lineterminator="\r\n").encode("cp1252"),
    "Excel UTF-8": lambda f: f.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig"),
    "Excel Unicode text": lambda f: f.to_csv(index=False, sep="\t").encode("utf-16"),
    "European": lambda f: f.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "European with commas": lambda f: csv(f, decimal=","),
    "quoted bars": lambda f: csv(f, sep="|", quoting=1),
    "gzip": lambda f: gzip.compress(csv(f)),
    "zip": lambda f: zipped({"table.csv": csv(f)}),
    **{form: lambda f, form=form: saved(f, form) for form in ("xlsx", "xls", "ods", "parquet")},
}

WORDS = st.sampled_from(["größe", "None", "a b", "x, y", 'say "hi"', "é;è", "€", "True", "µ|m"])
NUMBERS = st.integers(-(10**7), 10**7).map(lambda n: (10 * n + 3) / 100) | st.just(np.nan)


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


@pytest.mark.parametrize("form", ["xlsx", "ods", "parquet", "gzip", "zip"])
@pytest.mark.parametrize("share", [0.2, 0.5, 0.9, 0.99])
def test_a_cut_off_file_is_called_incomplete(form, share):
    content = LOCALES[form](pd.read_csv(SAMPLES / "wine.csv"))
    with pytest.raises(UnreadableError, match=r"“data”.*incomplete"):
        read_table(content[: int(share * len(content))])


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
    assert (table.plan.sheet, table.plan.header_row, table.lines[0]) == ("Plants", 3, 5)
    assert [column.kind for column in table.columns] == ["number", "date", "text"]
    np.testing.assert_array_equal(table.columns[0].numbers, [1.234, np.nan, 2.5, np.nan])
    with pytest.raises(InputError, match=r"no sheet “Trees”.*“Plants”"):
        read_table(content.getvalue(), sheet="Trees")


TABLE = [["x", "y"], [1, 2], [3, 5], [4, 7], [6, 8]]


@pytest.mark.parametrize(
    ("first", "chosen"),
    [
        ([], "Second"),
        ([["Trial", 4], ["Year", 2024], ["Plants", 3]], "Second"),
        ([["Trial"], ["Plots", 4, 12], ["Years", 2023, 2024]], "Second"),
        ([[f"variable {i}", "what it means"] for i in range(30)], "Second"),
        ([[f"v{i}", f"the mass of part {i}.", 0, 9] for i in range(12)], "Second"),
        ([[i + 0.5, "ab"[i % 2]] for i in range(8)], "Sheet"),
        ([["uv"[i % 2], "abc"[i % 3]] for i in range(8)], "Sheet"),
        ([[f"town {chr(65 + i)}", i] for i in range(26)], "Sheet"),
        (TABLE, "Sheet"),
    ],
    ids=["empty", "facts", "pairs", "codebook", "ranges", "feature", "levels", "names", "equal"],
)
def test_a_sheet_about_the_data_is_not_the_data(first, chosen):
    assert choose_sheet(opened(book_of(first, TABLE))) == chosen


@pytest.mark.parametrize(("visible", "chosen"), [(TABLE, "Second"), ([["Notes"]], "Sheet")])
def test_a_hidden_sheet_is_the_last_resort(visible, chosen):
    book = book_of(TABLE * 5, visible)
    book["Sheet"].sheet_state = "hidden"
    assert choose_sheet(opened(book)) == chosen


def test_sheets_by_name_or_number():
    book = opened(book_of([], TABLE))
    assert book.sheets == ("Sheet", "Second")
    assert book.sheet(2) is book.sheet("second")
    assert book.sheet("1").head(1) == []
    assert book.sheet(2).head(5) == [(5, ["6", "8"])]


def test_a_mixed_column_keeps_its_numbers_as_they_are():
    grid = opened(book_of([[1.125, 1, 2], ["n.d.", "1,5", 3]])).sheet(1).grid(1, 4)
    cells = [column.to_pylist() for column in grid.columns]
    assert cells == [["1.125", "n.d."], ["1", "1,5"], [2, 3], [None, None]]
    assert grid.declared == {0: (None, "point", "")}
    assert grid.findings == ()


def test_formulas_with_no_saved_value_do_not_vanish():
    grid = opened(book_of([], [["x", "y"], [1, "=A2*2"], [2, "=A3<1"]])).sheet(2).grid(2, 2)
    assert grid.columns[1].to_pylist() == ["=A2*2", "=A3<1"]
    assert grid.declared[1].kind == "number"
    assert [(f.code, f.serious) for f in grid.findings] == [("unsaved_formulas", True)]


@pytest.mark.parametrize(
    ("cell", "recalculate", "value"),
    [
        ("><f>A1</f><v>7</v>", True, 7),
        ("><f>A1</f><v>0</v>", False, 0),
        ("><f>A1</f><v>0</v>", True, "=A1"),
        (' t="str"><f>A1</f><v></v>', False, None),
    ],
    ids=["saved", "saved zero", "placeholder zero", "saved empty text"],
)
def test_only_formulas_never_calculated_are_reported(cell, recalculate, value):
    book = book_of([[1, 99]])
    book.calculation.fullCalcOnLoad = recalculate or None
    with zipfile.ZipFile(io.BytesIO(written(book.save))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts = {name: xml.replace(' t="n"><v>99</v>', cell) for name, xml in parts.items()}
    grid = Workbook(Source("data", zipped(parts))).sheet(1).grid(1, 2)
    assert (grid.columns[1].to_pylist(), bool(grid.findings)) == ([value], value == "=A1")


def test_hidden_rows_are_kept_and_reported():
    book = book_of(TABLE)
    for line in 1, 3, 4, 40:
        book.active.row_dimensions[line].hidden = True
    grid = opened(book).sheet(1).grid(2, 2)
    assert grid.columns[0].to_pylist() == [1, 3, 4, 6]
    assert [(f.code, f.fix.changes) for f in grid.findings] == [
        ("hidden_rows", {"skip_lines": ((3, 4),)})
    ]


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
    table = read_table(content.getvalue())
    assert table.frame["kind"].tolist() == ["A", "A", "B", "B"]
    assert "merged_cells" in codes(table)


def test_arrow_types_are_declared():
    columns = {
        "single": pa.array([5.1], pa.float32()),
        "byte": pa.array([3], pa.uint8()),
        "huge": pa.array([2**64 - 1], pa.uint64()),
        "price": [Decimal("1.10")],
        "code": ["007"],
        "flag": [True],
        "at": [datetime.datetime(2024, 3, 1, 9, 30)],
        "took": [datetime.timedelta(minutes=1.5)],
    }
    grid = grid_of(pa.table(columns))
    assert cells_of(grid) == {
        "single": ("number", [5.1]),
        "byte": ("number", [3]),
        "huge": ("number", ["18446744073709551615"]),
        "price": ("number", ["1.10"]),
        "code": ("text", ["007"]),
        "flag": ("text", ["true"]),
        "at": ("date", ["2024-03-01 09:30:00"]),
        "took": ("number", [90]),
    }
    assert grid.declared[7].unit == "s"


def test_numbered_categories_in_parquet_are_text():
    frame = pd.DataFrame({"dose": pd.Categorical([1, 2]), "site": pd.Categorical(["a", "b"])})
    assert cells_of(read_parquet(Source("data", frame.to_parquet()))) == {
        "dose": ("text", ["1", "2"]),
        "site": ("text", ["a", "b"]),
    }


def test_only_a_bare_question_mark_is_missing_in_arff():
    text = b"@relation r\n@attribute k {NA,'?'}\n@attribute v REAL\n@data\nNA,?\n'?',1.5\n?\n"
    grid = read_arff(Source("data", text), text)
    assert cells_of(grid) == {
        "k": ("text", ["NA", "?", None]),
        "v": ("number", [None, "1.5", None]),
    }
    assert list(grid.ragged) == [7]


@pytest.mark.parametrize(
    ("write", "name"),
    [(pyreadstat.write_sav, "SPSS"), (pyreadstat.write_dta, "Stata")],
)
def test_value_labels_become_labels_unless_they_are_few(write, name, tmp_path):
    day = datetime.date(2024, 3, 1)
    frame = pd.DataFrame({"sex": [1, 2, None, 1], "score": [1, 2, 3, 5], "on": [day] * 4})
    labels = {"sex": {1: "male", 2: "female"}, "score": {1: "never", 5: "always"}}
    write(frame, tmp_path / "file", variable_value_labels=labels)
    source = Source("data", (tmp_path / "file").read_bytes())
    assert binary_format(source) == name
    assert cells_of(read_statistical(source, name)) == {
        "sex": ("text", ["male", "female", None, "male"]),
        "score": ("number", [1, 2, 3, 5]),
        "on": ("date", ["2024-03-01"] * 4),
    }
    with pytest.raises(UnreadableError, match=f"{name}.*incomplete"):
        read_statistical(Source("data", source.data[:300]), name)


def test_spss_missing_codes_and_durations(tmp_path):
    frame = pd.DataFrame({"age": [30, 99], "took": [90_000.5, None]})
    options = {"missing_ranges": {"age": [99]}, "variable_format": {"took": "TIME8"}}
    pyreadstat.write_sav(frame, tmp_path / "file", **options)
    grid = read_statistical(Source("data", (tmp_path / "file").read_bytes()), "SPSS")
    assert cells_of(grid) == {"age": ("number", [30, None]), "took": ("number", [90_000.5, None])}
    assert grid.declared[1].unit == "s"


@pytest.mark.parametrize("version", [114, 118])
def test_stata_single_precision(version):
    frame = pd.DataFrame({"v": np.float32([5.1, np.nan])})
    source = Source(
        "data", written(lambda f: frame.to_stata(f, write_index=False, version=version))
    )
    assert binary_format(source) == "Stata"
    assert cells_of(read_statistical(source, "Stata")) == {"v": ("number", [5.1, None])}


def test_a_zip_is_read_if_it_holds_one_table():
    extras = dict.fromkeys(["d/", "__MACOSX/d/._a.csv", "d/.DS_Store", "README.txt", "a.pdf"], "")
    one = Source("d.zip", zipped({**extras, "d/a.csv": "x,y"}))
    assert unpacked(one) == Source("d.zip", b"x,y")
    with pytest.raises(UnreadableError, match=r"several files: “a\.csv”, “b\.csv”\."):
        unpacked(Source("d.zip", zipped({**extras, "a.csv": "x", "b.csv": "y"})))
    with pytest.raises(UnreadableError, match="holds no table"):
        unpacked(Source("d.zip", zipped(extras)))


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table t (x)")
        return connection.serialize()


FOREIGN = {
    "PDF": b"%PDF-1.7\n",
    "PNG": b"\x89PNG\r\n\x1a\n",
    "Word": zipped({"word/document.xml": ""}),
    "Numbers": zipped({"Index/Document.iwa": ""}),
    "within an archive": zipped({"a.zip": zipped({"a.csv": "x"})}),
    "bzip2": bz2.compress(b"x,y"),
    "xz": lzma.compress(b"x,y"),
    "NumPy": written(lambda file: np.savez(file, a=[1], b=[2])),
    "Feather": written(pd.DataFrame({"x": [1]}).to_feather),
    "SQLite": database(),
    "R data": gzip.compress(b"X\n\0\0\0\3\0\4"),
    "pickle": pickle.dumps([1]),
    "empty": b"",
}


@pytest.mark.parametrize("name", FOREIGN)
def test_other_formats_are_refused_by_name(name):
    with pytest.raises(UnreadableError, match=f"“data” is .*{name}"):
        binary_format(unpacked(Source("data", FOREIGN[name])))


@pytest.mark.parametrize(
    "first",
    ["PAR1", "PK", "CDF", "BZh9", "MATLAB 5", "RDX2", "X", "II*", "GIF89a", "ARROW1", "%PDF", "€"],
)
def test_a_heading_is_not_a_signature(first):
    for text in f"{first},y\n1,2\n", f"{first}\n1\n2\n":
        source = Source("data", text.encode("cp1252"))
        assert binary_format(unpacked(source)) is None
        assert text_format(source, text.encode()) == "delimited text"


@pytest.mark.parametrize(
    ("text", "name"), [(b'[{"x": 1}]', "JSON"), (b"<html>", "HTML"), (b"<?xml ", "XML")]
)
def test_markup_is_refused_by_name(text, name):
    with pytest.raises(UnreadableError, match=f"is {name},"):
        text_format(Source("data", text), text)


@pytest.mark.parametrize(
    ("text", "saved_as", "options", "found"),
    [
        ("größe", "utf-8-sig", {}, "utf-8"),
        ("größe", "utf-16", {}, "utf-16"),
        ("größe", "cp1252", {}, "cp1252"),
        ("größe", "utf-8-sig", {"encoding": "utf8"}, "utf-8"),
        ("масса", "cp1251", {"encoding": "windows-1251"}, "cp1251"),
        ("масса", "cp1251", {"legacy": "cp1251"}, "cp1251"),
        ("масса", "utf-8", {"legacy": "cp1251"}, "utf-8"),
    ],
)
def test_encodings(text, saved_as, options, found):
    assert as_utf8(Source("data", text.encode(saved_as)), **options) == (found, text.encode())


@pytest.mark.parametrize(
    ("data", "encoding", "error", "words"),
    [
        ("長さ、幅".encode("shift_jis"), None, InputError, "--encoding"),
        (b"gr\xf6\xdfe", "utf-8", InputError, "not text in the encoding utf-8"),
        (bytes(range(256)), None, UnreadableError, "not a table"),
        (b"a\0\0b", None, UnreadableError, "not a table"),
    ],
)
def test_bytes_that_do_not_decode(data, encoding, error, words):
    with pytest.raises(InputError, match=words) as caught:
        as_utf8(Source("data", data), encoding)
    assert caught.type is error
