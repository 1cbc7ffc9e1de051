import io
from datetime import timedelta

from openpyxl import Workbook

from core import read_table


def test_durations_in_a_workbook_are_seconds():
    book, file = Workbook(), io.BytesIO()
    for row in (["t", "y"], *([timedelta(hours=hours), 1.5] for hours in (0, 1, 30))):
        book.active.append(row)
    book.save(file)
    column = read_table(file.getvalue()).column("t")
    assert (column.numbers.tolist(), column.unit) == ([0, 3600, 108_000], "s")
