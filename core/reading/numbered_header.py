"""Recognise column names that are numbers: years, wavelengths, or a program's 0, 1, 2 …"""

import re
from itertools import pairwise

from core.reading.body import Body
from core.reading.records import Record
from core.reading.spellings import is_number

_ROW_HEADING = re.compile(
    r"id|name|sample|class|label|target|species|group|type|strain|subject|treatment|condition",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(19|20)\d\d")
_NEAR_A_YEAR = re.compile(r"[12]\d{3}\b")


def is_numbered_header(first: Record, below: list[Record], body: Body) -> bool:
    if len(below) < 2 or body.recurs(first):
        return False
    if body.has_a_name(first) or _counts_from_zero(first, below) or _are_years(first, below, body):
        return True
    steps = _steps(first.cells)
    if not steps or not (min(steps) > 0 or max(steps) < 0):
        return False
    words = [cell for cell in first.cells if not is_number(cell)]
    if any(map(_ROW_HEADING.fullmatch, words)):
        return True
    enough = len(steps) >= (2 if words else 4) or first.cells[:3] == ["0", "1", "2"]
    return enough and _is_even(steps) and not any(_is_even(_steps(row.cells)) for row in below[:3])


def _are_years(first: Record, below: list[Record], body: Body) -> bool:
    if not all(map(_YEAR.fullmatch, body.in_number_columns(first))):
        return False
    near = [bool(_NEAR_A_YEAR.match(c)) for row in below for c in body.in_number_columns(row)]
    return sum(near) <= (0 if all(body.numeric) else len(near) / 3)


def _counts_from_zero(row: Record, below: list[Record]) -> bool:
    """As pandas names columns. A bare `0, 1` is a point if x goes on rising from it."""
    if row.cells != ["0", "1"]:
        return row.cells[:3] == ["", "0", "1"] and all(other.cells[0] for other in below)
    x = [other.cells[0] for other in (row, *below)]
    has_fractions = all("." in cell for other in below for cell in other.cells)
    return has_fractions and min(_steps(x), default=1) <= 0


def _steps(cells: list[str]) -> list[float]:
    plain = (re.fullmatch(r"-?\d+([.,]\d+)?", cell) for cell in cells)
    values = [float(match[0].replace(",", ".")) for match in plain if match]
    return [right - left for left, right in pairwise(values)]


def _is_even(steps: list[float]) -> bool:
    return bool(steps) and all(abs(step - steps[0]) <= abs(steps[0]) / 20 for step in steps)
