"""Among the records above the data, tell the names from titles, constants and units."""

import re
from itertools import pairwise

from core.reading.body import Body
from core.reading.numbered_header import is_numbered_header
from core.reading.records import Record
from core.reading.spellings import MEASURE, is_amount

_UNIT = re.compile(rf"[(\[].*[)\]]|.*[/%°µμ²³Ω$€£].*|[-–]|{MEASURE}")


def place_of_names(rows: list[Record], body: Body) -> int | None:
    if not any(body.numeric):
        first = next((i for i, row in enumerate(rows) if body.is_full(row)), 0)
        return None if body.recurs(rows[first]) or _are_amounts(rows[first : first + 2]) else first
    start = _first_data(rows, body)
    candidates = [i for i in range(start) if body.could_be_names(rows[i])]
    if not candidates:
        numbered = start < len(rows) and is_numbered_header(rows[start], rows[start + 1 :], body)
        return start if numbered else None

    def merit(i: int) -> tuple[bool, int, int]:
        misfit = 0 if body.lacks_row_heading(rows[i]) else abs(rows[i].filled - body.filled)
        return not body.numbers_and_words(rows[i])[0], -misfit, i

    best = max(candidates, key=merit)
    if best - 1 in candidates and _heads(rows[best - 1], rows[best], body):
        best -= 1
        if best - 1 in candidates and _looks_like_units(rows[best], body):
            best -= 1
    return best


def _are_amounts(rows: list[Record]) -> bool:
    columns = zip(*(row.cells for row in rows), strict=False)
    return any(all(map(is_amount, column)) for column in columns)


def _heads(upper: Record, lower: Record, body: Body) -> bool:
    """Of two rows of words, whether the upper holds the names, or is only a title."""
    if upper.filled < lower.filled:
        return False
    if _looks_like_units(lower, body) or body.recurs(lower):
        return True
    if body.spaced or lower.line > upper.line + 1 or body.numbers_and_words(upper)[0]:
        return False
    if any(re.fullmatch(r"\w[^(]* \(.+\)", cell) for cell in lower.cells):
        return any("(" in cell for cell in upper.cells)
    upper_is_prose, lower_is_prose = (re.search("[ :]", "".join(r.cells)) for r in (upper, lower))
    return not upper_is_prose or bool(lower_is_prose)


def _first_data(rows: list[Record], body: Body) -> int:
    """The first full row of numbers, after any constants that a gap sets off from the table."""
    after = rows_of_data = 0
    for i, (row, following) in enumerate(pairwise(rows[:50])):
        rows_of_data += row.filled >= body.filled and body.is_data(row)
        if rows_of_data > 2 or any(following.cells == other.cells for other in rows[:i]):
            break
        if following.line > row.line + 1 and body.could_be_names(following):
            after = i + 1
    return next((i for i in range(after, len(rows)) if body.is_data(rows[i])), len(rows))


def _looks_like_units(row: Record, body: Body) -> bool:
    cells = [cell for cell in body.in_number_columns(row) if cell]
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells)
    return bool(cells) and units >= len(cells) / (1 if body.spaced else 2)


def is_units(row: Record, body: Body) -> bool:
    """Whether the row under the header is units, and not data with words for its numbers."""
    numbers, words = body.numbers_and_words(row)
    if numbers or not words:
        return set(row.cells) <= {"-", ""} and row.filled > 1
    cells = body.in_number_columns(row)
    if any(re.search(r"^[<>~]|^-?\d", cell) and "/" not in cell for cell in cells):
        return False
    names_each = 1 < len(cells) == words == len(set(cells)) and not body.recurs(row)
    return names_each or _looks_like_units(row, body) or row.filled == sum(map(bool, cells))
