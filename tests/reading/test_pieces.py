"""However a file is cut into pieces, and whichever parser takes each, the table is the same."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, read_table
from core.reading.formats import pieces
from core.reading.formats.delimited import Delimited

NOTES = st.sampled_from(["a", "b", "é", "NA", '"x, y"', '"two\nlines"', '"a  b"', '"say ""hi"""'])
ODD_LINES = ["", " ", "# wait here", "#", "v,n,note", "Total,9,", "1.5,2", "1,2,a,b", "NA,NA,NA"]
ODD_LINES += [",,", "1.5x,2,a", '1.5,2,"open', " 1.5,2,a ", "1.5,\t2,a"]


@st.composite
def texts(draw):
    notes = draw(st.lists(NOTES, min_size=1, max_size=2))
    lines = [f"{row * 1.37:.2f},{row % 3},{notes[row % len(notes)]}" for row in range(24)]
    for place, line in draw(st.lists(st.tuples(st.integers(9, 24), st.sampled_from(ODD_LINES)))):
        lines.insert(place, line)
    separator = draw(st.sampled_from([",", ";", "\t", " ", "   "]))
    ending = draw(st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]))
    text = ending.join(["v,n,note", *lines]) + draw(st.sampled_from(["", ending]))
    return text.replace(",", separator).encode()


def outcome(text):
    try:
        table = read_table(text)
    except InputError as error:
        return error.problem
    return table.frame.to_csv(), table.lines.tolist(), [found.message for found in table.findings]


@settings(max_examples=300)
@given(texts(), st.sampled_from([1, 40, 2**20]))
def test_arrow_in_pieces_agrees_with_python_on_the_whole(text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Delimited, "_parse", lambda *_: None)
        expected = outcome(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE_BYTES", size)
        patch.setattr(pieces, "PIECE_BYTES_PER_COLUMN", 0)
        assert outcome(text) == expected


@given(st.lists(st.sampled_from([b"a", b"\n", b"\r"]), min_size=1).map(b"".join))
def test_lines_are_numbered_as_python_splits_them(text):
    (piece,) = pieces.pieces_of(text, 1, 1)
    lines = dict(enumerate(text.splitlines(), start=1))
    assert list(piece.lines) == list(lines)
    assert piece.filled_lines().tolist() == [number for number in lines if lines[number]]


def test_blank_lines_take_no_room_and_do_not_count_against_the_limit(monkeypatch):
    monkeypatch.setenv("FOLDLINE_MAX_CELLS", "10000")
    text = (b",".join([b"1.5"] * 200) + b"\n") * 50 + b"\n" * 100_000
    assert read_table(text).rows == 50


def test_a_comment_with_as_many_words_as_there_are_columns():
    table = read_table(b"a b c\n1 2 3\n4 5 7\n# pause here\n2 5 1\n7 7 1\n")
    assert table.lines.tolist() == [2, 3, 5, 6]
