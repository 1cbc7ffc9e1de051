import pytest

from core import InputError, read_table
from tests.data import codes

ROWS = [[1.5, 10.0], [2.5, 20.0], [4.0, 30.0]]
BODY = "1.5,10\n2.5,20\n4,30\n"

SAME_TABLE = {
    "plain": "a,b\n" + BODY,
    "no final newline": "a,b\n" + BODY.rstrip(),
    "old Mac line ends": ("a,b\n" + BODY).replace("\n", "\r"),
    "doubled line ends": ("a,b\n" + BODY).replace("\n", "\r\r\n"),
    "title": "Run 7\n\na,b\n" + BODY,
    "padded title": "Run 7,\n,\na,b\n" + BODY + ",\n",
    "title with a comma": "Results, second batch\na,b\n" + BODY,
    "key and value lines": "Operator,Ann\nBatch,7\n\na,b\n" + BODY,
    "comments": "# made by x, y and z\na,b\n1.5,10\n# pause, then go, again\n2.5,20\n4,30\n",
    "commented header": "# a b\n" + BODY.replace(",", " "),
    "units": "a,b\ncm,kg\n" + BODY,
    "title and units": "Run 7\na,b\n(cm),\n" + BODY,
    "no units": "a,b\n-,-\n" + BODY,
    "declared separator": "sep=;\na;b\n" + BODY.replace(",", ";"),
    "trailing separators": ("a,b\n" + BODY).replace("\n", ",\n"),
    "trailing separator in the header": "a,b,\n" + BODY,
    "trailing separator in the body": "a,b\n" + BODY.replace("\n", ",\n"),
    "empty column": ",a,,b\n,1.5,,10\n,2.5,,20\n,4,,30\n",
    "blank lines": "\n\na,b\n\n1.5,10\n  \n2.5,20\n\n4,30\n\n",
    "padding and quotes": '"a" , "b"\n "1.5" , 10\n2.5 , "20"\n4,30\n',
    "aligned": "  a    b\n1.5   10\n2.5   20\n  4   30\n",
    "spaces and a title": "Run seven\na b\n" + BODY.replace(",", " "),
    "spaces and decimal commas": "a b\n1,5 10\n2,5 20\n4 30\n",
    "doubled tabs": "a\tb\n1.5\t10\n2.5\t\t20\n4\t30\n",
    "Markdown": "| a | b |\n|---|---|\n| 1.5 | 10 |\n| 2.5 | 20 |\n| 4 | 30 |\n",
    "title of as many words as columns": "Ohms law\na b\n" + BODY.replace(",", " "),
    "unfamiliar units": "a,b\nfurlong,firkin\n" + BODY,
    "mean and spread": "k,a,b\n,1.5,10\n,2.5,20\n,4,30\nMean,2.7,20\nSD,1.3,10\n",
    "footer": "a,b\n" + BODY + "\nSource: our lab\n",
    "total": "a,b\n" + BODY + "Total,60\n",
    "tabs that only align": "a\tb\n" + BODY.replace(",", "\t\t"),
    "two rows of units": "a,b\ncm,kg\nAvg,Smp\n" + BODY,
    "constants above": "mass,length\n2.5,1.2\n\na,b\n" + BODY,
    "note in the header": "a,b,,slope,1.96\n" + BODY.replace("\n", ",,,\n"),
    "currency and decimal commas": "a;b\n1,5;R$ 10,0\n2,5;R$ 20,0\n4;R$ 30,0\n",
    "statistics": "k,a,b\n,1.5,10\n,2.5,20\n,4,30\nMin,1.5,10\nMean,3,20\nSD,1.3,10\n",
    "total in German": "a;b\n" + BODY.replace(",", ";") + "Summe;60\n",
    "mean named on the right": "a,b,\n" + BODY.replace("\n", ",\n") + "2.7,20,mean\n",
    "mean with no name": "a,b\n" + BODY + "\n2.667,20\n1.26,10\n",
    "subtotals": "k,a,b\n,1.5,10\n,2.5,20\np Total,4,30\n,4,30\nq Total,4,30\nGrand Total,8,60\n",
    "results below": "a,b\n" + BODY + "\nslope,7.9\nintercept,-1\n",
    "joined Excel files": "\ufeffa,b\n1.5,10\n2.5,20\n\ufeffa,b\n4,30\n",
    "a quote in a comment": '# screen, "27 inch\na,b\n' + BODY,
    "a quote in a title": 'Screen,"27 inch\n\na,b\n' + BODY,
    "types": "a,b\nc,c\n,class\n" + BODY,
    "questions": 'a,b\nHow long?,How much?\n"{""Id"":1}","{""Id"":2}"\n' + BODY,
    "numbers in the preamble": "Gauge 7\n\nTerm Value SE\nB0 0.08 0.2\n\nData: a b\n"
    + BODY.replace(",", " "),
    "a count above": "3\na,b\n" + BODY,
    "settings above": "Range,1,10\nGain,2,20\na,b\n" + BODY,
    "repeated header": "a,b\n1.5,10\n2.5,20\na,b\n4,30\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_untidy_forms_read_as_the_clean_one(form):
    frame = read_table(SAME_TABLE[form].encode()).frame
    assert (list(frame), frame.to_numpy().tolist()) == (["a", "b"], ROWS)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["c1", "c2"], 3),
        ("Run 7\n" + BODY, ["c1", "c2"], 3),
        ("1,5;10\n2,5;20\n", ["c1", "c2"], 2),
        ("?,?,A\n1.5,2,A\n2.5,3,B\n3.5,4,B\n", ["c1", "c2", "c3"], 4),
        ("a,b\n5.l,2\n" + BODY * 2, ["a", "b"], 7),
        ("k,v\nA,n.d.\n" + "A,1.5\nB,2.5\n" * 4, ["k", "v"], 9),
        ("a b\nr1 1.5 10\nr2 2.5 20\n", ["c1", "a", "b"], 2),
        ("a,a,,A\n1,2,3,4\n5,6,7,9\n", ["a", "a_2", "c3", "A"], 2),
        ("colour,size\nred,big\nblue,big\nred,small\n", ["colour", "size"], 3),
        ("red,big\nblue,big\nred,small\n", ["c1", "c2"], 3),
        (
            "class,400,402,405\nA,.1,.4,.2\nB,.3,.1,.2\nA,.5,.2,.9\n",
            ["class", "400", "402", "405"],
            3,
        ),
        ("0,1,2\n.1,.4,.2\n.3,.1,.2\n.5,.2,.9\n", ["0", "1", "2"], 3),
        ("1,2,3\n4,5,6\n7,8,9\n3,4,5\n", ["c1", "c2", "c3"], 4),
        ("t,v\n1.5,2,\n2.5,4,\n3.1,7,check\n4.2,9,\n", ["t", "v", "c3"], 4),
        ("land,2019,2020\nA,1.5,2.5\nB,2.5,3.1\nC,4,5\n", ["land", "2019", "2020"], 3),
        ("2019,1990\n2020,2010\n2021,2015\n", ["c1", "c2"], 3),
        ("s,a,b\nS1,<0.1,<0.1\nS2,1,2\nS3,2,4\nS4,3,7\n", ["s", "a", "b"], 4),
        ("name,score\nAnn,absent\nBob,3\nCy,4\nDi,5\n", ["name", "score"], 4),
        ("Lab 3, Jo Doe, Monday\nx,y,z\n1,2,4\n5,3,1\n", ["x", "y", "z"], 2),
        ("Results of my trial\n1 2\n2 4\n3 7\n", ["c1", "c2"], 3),
        ("Time (s) Height (m)\n1 2\n2 4\n3 7\n", ["Time (s)", "Height (m)"], 3),
        ("body mass   wing length\n1 2\n2 4\n3 7\n", ["body mass", "wing length"], 3),
        ("id,x\na,1\nb,2\nsample c,\n", ["id", "x"], 3),
        ("state,x\nAK,1\nND,2\nSD,3\n", ["state", "x"], 3),
        ("k,x\naverage,1\ngood,2\npoor,3\naverage,4\n", ["k", "x"], 4),
        ("k,x\nChad,1\nCuba,2\nOECD average,3\nPeru,4\n", ["k", "x"], 4),
        ("k,x\nAK,1\nND,2\nSD,3\nTotal,6\n", ["k", "x"], 3),
        ("x,y\n1,2\n2,4\n3,7\n\n4,8\n", ["x", "y"], 4),
        ("Time,10,20\n1,2,3\n2,4,7\n3,5,8\n", ["Time", "10", "20"], 3),
        (",0,1\n0,1.5,3.1\n1,2.5,5.2\n2,4.5,6.9\n", ["c1", "0", "1"], 3),
        ("0,1\n2.5,5.2\n1.5,3.1\n4.5,6.9\n", ["0", "1"], 3),
        ("0,1\n0.1,1.11\n0.2,1.22\n0.3,1.35\n", ["c1", "c2"], 4),
        ('18  8  ?\t"a b"\n15  8  3.5\t"c d"\n24  4  1.5\t"e"\n', ["c1", "c2", "c3", "c4"], 3),
        (
            "on,q1,q2\n" + 'day,"{""id"":1}","{""id"":2}"\n' + "1/3/24,1,2\n" * 3,
            ["on", "q1", "q2"],
            3,
        ),
        ("Site,Mean,5%,95%\na,3,1,5\nb,4,2,7\nc,6,2,9\n", ["Site", "Mean", "5%", "95%"], 3),
        ("1 cm,2 g\n2 cm,3 g\n3 cm,5 g\n", ["c1", "c2"], 3),
        ("k,x\nTotal,14\nA,2\nB,5\nC,7\n", ["k", "x"], 3),
        ("k,x\nAverage,4\nGood,2\nPoor,5\nFair,7\n", ["k", "x"], 4),
        ("k,x\nA,1\nA,2\nA,6\nMean,3\nSD,2.6\nB,4\nB,5\nB,9\nMean,6\nSD,2.6\n", ["k", "x"], 6),
        ("k,x\n" + "Poor,1\nFair,2\nGood,9\nAverage,5\n" * 3, ["k", "x"], 12),
        ("k,x\n" + "P,1\nP,2\nP,6\nMean,3\nN,4\nN,5\nN,9\nMean,6\n" * 2, ["k", "x"], 12),
        ("k,x\n" + "AK,1\nSD,2\nTX,6\nMean,3\nAK,4\nND,5\nTX,9\nMean,6\n" * 2, ["k", "x"], 12),
        ("k,2020\nA,4974\nB,4632\nC,2888\nB,3851\n", ["k", "2020"], 4),
        ("x y\n10 200\n20 410\n", ["x", "y"], 2),
        ("dose\n7 mg\n8 mg\n", ["dose"], 2),
        ("Sample,Copper\nt (s),l (cm)\n1,2\n3,4\n5,7\n", ["t (s)", "l (cm)"], 3),
        ("\tctrl\tdrug\n0\t1.2\t\n1\t1.5\t\n2\t\t2.5\n", ["c1", "ctrl", "drug"], 3),
        ("area,is\n120,Poor\n150,Good\n170,Good\n125,Average\n", ["area", "is"], 4),
        ("k,x\nEnergy,10\nRetail,20\nTech,15\nMedia,12\n", ["k", "x"], 4),
        ("k,x\nuno,10\ndos,20\ntres,15\nMedia,15\n", ["k", "x"], 3),
        ("id,x,y\n" + "1,2,3\n" * 9 + "\nC1,1,2\nC2,3,4\n", ["id", "x", "y"], 11),
        ("a,y\n-1,39\n1,41\n-1,38\n1,42\n\n0,40\n0,40.5\n", ["a", "y"], 6),
        ("x\n-\n2\n3\n", ["x"], 3),
        ("body mass\n1,5\n2,5\n", ["body mass"], 2),
        ("tags,v\na|b,1\nc|d,2\ne|f,3\n", ["tags", "v"], 3),
        ("name\tv\nLee, A\t1\nKim, B\t2\n", ["name", "v"], 2),
    ],
)
def test_the_header(text, names, rows):
    table = read_table(text.encode())
    assert ([column.name for column in table.columns], table.rows) == (names, rows)


def test_a_group_called_n_is_not_a_statistic_of_the_mean_above_it():
    labels = read_table(b"k,x\nP,1\nP,2\nP,6\nMean,3\nN,4\nN,5\nN,9\n").frame["k"].tolist()
    assert labels.count("N") == 3


def test_what_is_skipped_is_reported():
    table = read_table(("Run 7\na,b\ncm,kg\n" + BODY + "Total,60\n").encode())
    assert codes(table) == ["lines_skipped"] * 3
    assert table.lines.tolist() == [4, 5, 6]


@pytest.mark.parametrize("form", SAME_TABLE)
def test_pinning_the_guesses_as_a_link_does_changes_nothing(form):
    guessed = read_table(text := SAME_TABLE[form].encode())
    layout = guessed.plan
    pinned = read_table(text, separator=layout.separator, header_row=layout.header_row)
    assert pinned.frame.equals(guessed.frame)
    assert set(codes(pinned)) >= set(codes(guessed))


def test_lines_are_counted_through_blank_lines_and_multi_line_cells():
    assert read_table(b'v,note\n1,"two\nlines"\n\n2,x\n3,y\n').lines.tolist() == [2, 5, 6]
    assert read_table(b"v,note\n1,x\n\n2,x\n").lines.tolist() == [2, 4]


def test_each_guess_can_be_overridden():
    text = b"2020;2021\n1,500;2\n3,250;4\n"
    table = read_table(text, separator=";", header_row=1, decimal="point")
    assert table.frame.to_dict("list") == {"2020": [1500, 3250], "2021": [2, 4]}
    assert read_table(b"a,b\n" + BODY.encode(), header_row=0).rows == 4


def test_a_first_line_that_could_be_a_point_or_names_is_pointed_out():
    (finding,) = read_table(text := b"0,1\n0.5,1.6\n1.5,4.5\n").findings
    assert list(read_table(text, **finding.fix.changes).frame) == ["0", "1"]


def test_short_rows_are_padded_and_reported():
    table = read_table(b"a,b,c\n1,2,3\n4,5\n6,7,8\n9,1,2\n")
    assert table.column("c").missing.tolist() == [False, True, False, False]
    assert codes(table) == ["short_rows"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7\n8,9\n", "line 3 has 3 cells"),
        (b"x,y\n1,200\n2,900\n3,1,700\n4,2,500\n5,3,100\n", "line 4 has 3 cells"),
        (b"a b c\n1 2 3\n4 5\n6 7 8\n9 1 2\n", "line 3.*no telling"),
        (b"x,y\n1,5,3,1\n2,5,5,2\n3,5,6,9\n", "line 2 has 4 cells.*within numbers"),
        (b'[{"x": 1, "y": 2}]', "is JSON"),
        (b"<html><table><tr><td>1</td></tr></table>", "is HTML"),
        (b'k,x\nA,1\n",2\n",3\nB,4\n', "line 3: a quotation mark"),
        (b'x,k\n1,A\n2,"\n3,"\n4,B\n', "line 3: a quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "PNG image"),
        (b"\x1f\x8b\x08broken", "damaged"),
        (b"PK\x03\x04broken", "damaged"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(InputError, match=words):
        read_table(text)


def test_column_names_are_matched_kindly():
    table = read_table(b"Length,pH,PH\n1,2,3\n4,5,7\n")
    assert table.column(" length ").name == "Length"
    assert table.column("PH").name == "PH"
    with pytest.raises(InputError, match="could be"):
        table.column("ph")
    with pytest.raises(InputError, match="closest: “Length”"):
        table.column("lenght")


def test_names_like_units_are_the_header_when_a_blank_line_sets_them_off():
    table = read_table(f"Slit,1.0\nDate,2020-01-02\n\nnm,abs\n{BODY}".encode())
    assert list(table.frame) == ["nm", "abs"]
    assert table.frame.to_numpy().tolist() == ROWS
