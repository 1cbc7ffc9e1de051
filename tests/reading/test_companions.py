"""Test and prediction files, which are read beside a training table."""

import pytest

from core import read_table
from core.reading.files import open_like
from core.reading.source import Source
from core.settings.reading import PlanSettings

TRAINING = "id,x,y\na,1.5,10\nb,2.5,20\nc,4,31\n"


def to_predict(text, training=TRAINING):
    main = read_table(training.encode()).plan
    return open_like(Source("new", text.encode()), main, PlanSettings(), every_row=True)


@pytest.mark.parametrize(
    ("text", "column", "cells"),
    [
        ("x\nunknown\n2\n3\n", "x", ["unknown", "2", "3"]),
        ("id,x\n-,-\nb,2\nc,3\n", "id", ["-", "b", "c"]),
        ("id,x\nd,\ne,2\nf,3\n", "id", ["d", "e", "f"]),
        ("id,x\n# 1,2\n# 2,3\nc,4\n", "id", ["# 1", "# 2", "c"]),
        ("id,x\na,2\n\nb,tbd\nc,3\nd,4\ne,5\nf,6\n", "id", list("abcdef")),
        ("x\n\nid,x\n# new, unweighed\na,2\nb,3\n", "id", ["a", "b"]),
        ("x,1.5,10\ny,2.5,20\nz,4,30\n", "c1", ["x", "y", "z"]),
    ],
)
def test_a_file_to_predict_keeps_its_rows(text, column, cells):
    assert to_predict(text).column(column).text.to_pylist() == cells


def test_units_are_skipped_if_the_training_table_has_them_too():
    table = to_predict("id,x\n,cm\na,2\nb,3\n", TRAINING.replace("\n", "\n,cm,kg\n", 1))
    assert table.column("x").numbers.tolist() == [2, 3]
