"""Find the sheet of a workbook that holds the data."""

from collections import Counter

from core.reading.formats.workbook import Workbook
from core.reading.grid import Record
from core.reading.number_formats import is_amount

PLAIN_TABLE, SMALL_TABLE = 5, 2
"""Rows of data that end the search, and that suffice to leave hidden sheets unread."""


def choose_sheet(workbook: Workbook) -> str:
    """The first sheet that is plainly a table; failing that, the one that is most like one."""
    scores: dict[str, tuple[float, int]] = {}
    for name in sorted(workbook.sheets, key=lambda name: name in workbook.hidden):
        enough = SMALL_TABLE if name in workbook.hidden else PLAIN_TABLE
        if any(rows >= enough for rows, _ in scores.values()):
            break
        head = workbook.sheet(name).head(1)
        scores[name] = _rows_of_data(head), len(head)
    return max(scores, key=scores.__getitem__)


def _rows_of_data(head: list[Record]) -> float:
    """Those that are mostly numbers and categories. A cover's "Year, 2024" counts for little."""
    rows = [[cell for cell in record.cells[:50] if cell] for record in head]
    seen = Counter(cell for row in rows for cell in row)
    count = 0.0
    for row in rows:
        values = sum(seen[cell] > 1 or is_amount(cell) for cell in row)
        count += 1 if 2 * values > len(row) else 0.2 * any(map(is_amount, row))
    return count
