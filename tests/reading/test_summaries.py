import numpy as np
import pyarrow as pa
import pytest

from core.reading.plan import ColumnPlan, ReadPlan
from core.reading.sniff.summaries import doubtful_rows, summary_rows
from core.reading.table import Column, Table


def number(cell):
    try:
        return float(cell)
    except ValueError:
        return np.nan


def table_of(text):
    """A table with every row still in it. Semicolons end rows."""
    rows = [row.split(",") for row in text.split(";")]
    columns = []
    for place, cells in enumerate(zip(*rows, strict=True)):
        numbers, missing = np.array(list(map(number, cells))), np.array(cells) == ""
        kind = "number" if (np.isnan(numbers) == missing).all() else "text"
        written = pa.chunked_array([[cell or None for cell in cells]], pa.string())
        columns.append(Column(ColumnPlan(f"c{place}", kind), place, numbers, missing, written))
    return Table("t", tuple(columns), np.arange(len(rows)) + 2, ReadPlan("delimited"))


PLOTS = "a,12.1,34.99;b,36.4,77.95;c,28.2,57.62;d,23.3,50.15;e,17.9,41.37"
MEAN, TOTAL, SD = "23.58,52.42", "117.9,262.08", "9.35,16.66"

SUMMARIES = {
    "mean": (f"{PLOTS};Mean (n=5),{MEAN}", [5]),
    "any language": (f"{PLOTS};平均,{MEAN}", [5]),
    "no label": (f"{PLOTS};,{TOTAL}", [5]),
    "a sum and a mean": (f"{PLOTS};All,117.9,52.42", [5]),
    "one column left empty": (f"{PLOTS};Total,,262.08", [5]),
    "total of unrounded data": (f"{PLOTS};Total,118.0,262.07", [5]),
    "at the top": (f"World,{TOTAL};{PLOTS}", [0]),
    "statistics after": (f"{PLOTS};Mean,{MEAN};SD (n-1),{SD};n,5,5", [5, 6, 7]),
    "an unnamed deviation": (f"{PLOTS};,{MEAN};,{SD}", [5, 6]),
    "statistics before": (f"{PLOTS};Min,12.1,34.99;Median,23.3,50.15;Mean,{MEAN}", [5, 6, 7]),
    "a gap in the data": (f"{PLOTS};f,,52.42;Snitt,{MEAN}", [6]),
    "label among numbers": ("1.5,10;2.5,20;4,30;Total,60", [3]),
    "label on the right": ("1.5,10,;2.5,20,;4,30,;2.7,20,mean", [3]),
    "row numbers run on": ("0,a,2.5;1,b,7.1;2,c,4.3;3,Total,13.9", [3]),
    "the state SD": ("AK,1;ND,2;SD,3;Total,6", [3]),
    "the group N": ("P,1;P,2;P,6;Mean,3;N,4;N,5;N,9;Mean,6", [3, 7]),
    "groups with deviations": ("A,1;A,2;A,6;Mean,3;SD,2.6;B,4;B,5;B,9;Mean,6;SD,2.6", [3, 4, 8, 9]),
    "groups in another language": (
        f"{PLOTS};Keskiarvo,{MEAN};Hajonta,{SD};f,1,9;g,3,4;h,5,8;Keskiarvo,3,7;Hajonta,2,2.6",
        [5, 6, 10, 11],
    ),
    "subtotals": (",1.5,10;,2.5,20;p Total,4,30;,4,30;q Total,4,30;Grand Total,8,60", [2, 4, 5]),
    "totals that head": ("All,1115;Asia all,460;a,113;b,347;EU all,655;c,251;d,404", [0, 1, 4]),
}
DATA = {
    "a firm": ("a,80,380;b,70,240;c,62,410;d,73,530;Total,101,263", [4]),
    "a stale mean": (f"{PLOTS};Mean,23.58,55.1", [5]),
    "an average of others": ("Chad,1;Cuba,2;OECD average,3;Peru,4", [2]),
    "a rating": ("Poor,2;Good,6;Fair,4;Average,4", []),
    "a sector": ("Media,3;Media,8;Media,4;Media,9;Tech,5;Tech,1", []),
    "tiny, with no label": ("a,10;b,20;c,15;d,15", []),
    "counting": ("1,10,100,5;2,20,200,10;3,30,300,15", []),
    "doubling": ("1;2;4;8;16;32;64;128;256;512;1024", []),
    "a centre point": ("150,10,39;200,10,41;150,30,38;200,30,42;175,20,40", []),
    "a row of zeros": (
        ";".join(",".join("01"[r == c % 7] for c in range(40)) for r in range(8)),
        [],
    ),
    "constant": (";".join(["2.25,7.125"] * 9), []),
    "no numbers": ("a;b;c", []),
}


@pytest.mark.parametrize("case", SUMMARIES)
def test_rows_that_add_up_are_summaries(case):
    text, rows = SUMMARIES[case]
    assert summary_rows(table_of(text)).tolist() == rows


@pytest.mark.parametrize("case", DATA)
def test_other_rows_stay_and_a_word_only_raises_a_doubt(case):
    text, doubtful = DATA[case]
    assert summary_rows(table_of(text)).tolist() == []
    assert doubtful_rows(table_of(text)).tolist() == doubtful


@pytest.mark.parametrize("label", ["Mean", "Keskiarvo", ""])
@pytest.mark.parametrize(("groups", "size"), [(3, 4), (400, 4), (1, 25_000)])
def test_a_mean_under_each_group_at_any_length(label, groups, size):
    lines = []
    for block in np.random.default_rng(0).uniform(10, 40, (groups, size, 2)).round(1):
        lines += [f"P,{x},{y}" for x, y in block]
        lines.append("{},{:.2f},{:.2f}".format(label, *block.mean(axis=0)))
    expected = list(range(size, len(lines), size + 1))
    assert summary_rows(table_of(";".join(lines))).tolist() == expected


def test_random_tables_lose_no_rows():
    random, alarms = np.random.default_rng(1), 0
    for _ in range(1000):
        shape = random.choice([3, 5, 8, 20, 100]), random.integers(1, 5)
        cells = random.choice(
            [
                random.integers(1, 6, shape),
                random.poisson(0.5, shape),
                random.normal(50, 10, shape).round(1),
                random.lognormal(2, 1.5, shape).round(),
                (random.normal(5, 1, (shape[0], 1)) + random.normal(0, 0.05, shape)).round(1),
            ]
        )
        rows = (",".join([random.choice(list("abc")), *map(str, row)]) for row in cells)
        alarms += len(summary_rows(table_of(";".join(rows)))) > 0
    assert alarms == 0


def test_any_statistic_goes_with_a_lone_mean_in_any_language():
    assert summary_rows(table_of(f"{PLOTS};Moyenne,{MEAN};Médiane,23.3,50.15")).tolist() == [5, 6]
    assert summary_rows(table_of(f"{PLOTS};Moyenne,{MEAN};f,23.3,51.15")).tolist() == [5]


def test_statistics_with_no_mean_are_pointed_at_but_a_person_called_max_is_not():
    assert doubtful_rows(table_of(f"{PLOTS};Min,12.1,34.99;Max,36.4,77.95")).tolist() == [5, 6]
    assert doubtful_rows(table_of(f"{PLOTS};Max,30.2,61.5")).tolist() == []


def test_zeros_and_ones_after_a_total_are_not_its_minimum_and_maximum():
    assert summary_rows(table_of("a,1;b,0;c,1;" * 4 + "Total,8;e,0;f,1")).tolist() == [12]
