"""Find the column names among a table's first records, and the titles and units around them."""

import re
from dataclasses import dataclass
from itertools import compress, pairwise, takewhile

from core.reading.grid import Record
from core.reading.number_formats import MEASURE, is_amount, is_number
from core.reading.sniff.blocks import Body

MOST_ROWS_OF_UNITS = 3

_UNIT = re.compile(rf"[(\[].*[)\]]|.*[/%°µμ²³Ω$€£].*|[-–]|{MEASURE}")
_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|class|meta|ignore|weight|\{.*\}")
"""What Orange and survey programs write under the names."""
_FIRST_NAME, _NAME = re.compile(r"(?i)(?!inf$)[^\W\d]"), re.compile(r"[^\W\d]{4}")
_LABEL = "class|label|target|species|diagnosis|group|type|strain|treatment|condition|sex"
_ROW_HEADING = re.compile(f"(?i)id|name|sample|subject|{_LABEL}")


@dataclass(frozen=True)
class Header:
    names: list[str]
    """One per column; empty where the file gives none."""
    line: int
    """0 if there is no header."""
    first_line: int
    """That of the header, or else of the data."""
    first_data_line: int
    row_names: bool = False


def find_header(rows: list[Record], body: Body, header_row: int | None, commas: bool) -> Header:
    """Given a `header_row`, `rows` must start at it."""
    place = 0 if header_row else _place_of_names(rows, body)
    if place is None or header_row == 0:
        start = next((i for i, row in enumerate(rows) if not _is_title(row, body)), 0)
        if header_row == 0 or not start or not _names_after_a_lead(rows[start - 1], body):
            line = rows[start if place is None else place].line
            return Header([""] * body.width, 0, line, line)
        place = start - 1

    heading, below = rows[place], rows[place + 1 :]
    names = _names_after_a_lead(heading, body) or heading.cells
    units = takewhile(lambda row: _is_units(row, body), below[:-1][:MOST_ROWS_OF_UNITS])
    below, width, row_names = below[len(list(units)) :], body.width, False
    if any(len(row.cells) == len(names) for row in below):
        width = len(names)  # the header and a row agree, so longer rows are the faulty ones
    elif row_names := _lacks_row_heading(heading, body):
        names = ["", *names]
    elif commas and all(row.is_whole_numbers for row in below):
        width = len(names)  # decimal commas have been split, and the rows will be refused
    width = max([width, *(i + 1 for i, name in enumerate(names) if name)])
    first_data_line = below[0].line if below else rows[-1].line + 1
    names = (names + [""] * width)[:width]
    return Header(names, heading.line, heading.line, first_data_line, row_names)


def row_of_labels(rows: list[Record]) -> Record | None:
    """In a table of numbers with a name on each row, a row of classes: the samples are columns."""
    names = [row.cells[0] for row in rows]
    if len(set(names)) < len(names) or any(map(is_amount, names[1:])) or len(rows) < 3:
        return None
    for row in rows[1:6] + rows[-3:]:
        name, cells = row.cells[0], row.cells[1:]
        if not (name and all(cells) and 2 <= len(set(cells)) <= len(cells) / 2):
            continue
        is_words = not any(map(is_number, cells)) and not all(map(_TYPE.fullmatch, cells))
        is_units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells) / 2
        numbers = sum(all(map(is_number, filter(None, other.cells[1:9]))) for other in rows[:20])
        if numbers >= min(len(rows), 20) / 2 and (
            re.fullmatch(_LABEL, name.lower()) or (is_words and not is_units)
        ):
            return row
    return None


def _place_of_names(rows: list[Record], body: Body) -> int | None:
    if not any(body.numeric):
        first = next((i for i, row in enumerate(rows) if body.is_full(row)), 0)
        columns = zip(*(row.cells for row in rows[first : first + 2]), strict=False)
        are_amounts = any(all(map(is_amount, column)) for column in columns)
        return None if body.recurs(rows[first]) or are_amounts else first
    start = next((i for i, row in enumerate(rows) if body.is_data(row)), len(rows))
    candidates = [i for i in range(start) if _could_be_names(rows[i], body)]
    if not candidates:
        numbered = start < len(rows) and _is_numbered_header(rows[start], rows[start + 1 :], body)
        return start if numbered else None

    def merit(i: int) -> tuple[bool, int, int]:
        misfit = 0 if _lacks_row_heading(rows[i], body) else abs(rows[i].filled - body.filled)
        return not body.numbers_and_words(rows[i])[0], -misfit, i

    best = max(candidates, key=merit)
    gaps = [lower.line - upper.line for upper, lower in pairwise(rows[best - 1 : best + 2])]
    set_off = len(gaps) == 2 and gaps[0] > gaps[1]
    if best - 1 in candidates and not set_off and _heads(rows[best - 1], rows[best], body):
        best -= 1
        while (
            best - 1 in candidates
            and any(_describes(row, body) for row in rows[best : best + 2])
            and not (rows[best - 1].filled < rows[best].filled or body.spaced)
        ):
            best -= 1
    return best


def _is_title(row: Record, body: Body) -> bool:
    words = bool(row.cells[0]) and not is_number(row.cells[0]) and not body.recurs(row)
    fits = body.is_full(row) and len(row.cells) == body.width
    return row.is_comment or (words and not fits and not body.is_data(row))


def _could_be_names(row: Record, body: Body) -> bool:
    numbers, words = body.numbers_and_words(row)
    if not words or row.is_comment or (numbers and body.recurs(row)):
        return False
    over_data = compress(row.cells, map(any, body.columns))
    if any(is_number(cell) and not cell.isdigit() for cell in over_data):
        return _has_a_name(row, body) and row.filled >= body.filled
    if body.spaced:
        return len(row.cells) == body.width or _lacks_row_heading(row, body)
    lone_title = body.filled == 2 and row.filled == 1 and bool(row.cells[0])
    return row.filled >= body.filled / 2 and not lone_title


def _has_a_name(row: Record, body: Body) -> bool:
    """Whether a word stands over a column of numbers, as in `Time, 0.5, 1.0`."""
    return any(
        body.numeric[i] and cell not in body.columns[i] and cell.casefold() not in body.missing
        for i, cell in enumerate(row.cells[: body.width])
        if (_NAME if i else _FIRST_NAME).match(cell)
    )


def _lacks_row_heading(row: Record, body: Body) -> bool:
    """Whether it names every column but the first, as R does when that holds row names."""
    if not (1 < len(row.cells) == body.width - 1 and all(row.cells)):
        return False
    first, last = body.columns[0], body.columns[-1]
    are_names = all(cell.isdigit() or not is_number(cell) for cell in first)
    return are_names and len(set(first)) == len(first) == len(last) and all(last)


def _names_after_a_lead(row: Record, body: Body) -> list[str] | None:
    """The names in a line such as NumPy's `# x y`, or NIST's `Data: y x`."""
    cells = " ".join(row.cells).split() if body.spaced else row.cells
    if row.is_comment:
        cells = list(filter(None, [cells[0].lstrip("# "), *cells[1:]]))
    elif body.spaced and cells[0].endswith(":") and not any(map(is_number, cells)):
        cells = cells[1:]
    else:
        return None
    return cells if len(cells) == body.width else None


def _heads(upper: Record, lower: Record, body: Body) -> bool:
    """Of two rows of words, whether the upper holds the names, or is only a title."""
    if upper.filled < lower.filled:
        return False
    if _describes(lower, body) or body.recurs(lower):
        return True
    if body.spaced or lower.line > upper.line + 1 or body.numbers_and_words(upper)[0]:
        return False
    if any(re.fullmatch(r"\w[^(]* \(.+\)", cell) for cell in lower.cells):
        return any("(" in cell for cell in upper.cells)
    upper_is_prose, lower_is_prose = (re.search("[ :]", "".join(r.cells)) for r in (upper, lower))
    return not upper_is_prose or bool(lower_is_prose)


def _describes(row: Record, body: Body) -> bool:
    """Whether the row plainly holds units or types."""
    cells = [cell for cell in body.in_number_columns(row) if cell]
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells)
    are_types = all(_TYPE.fullmatch(cell) for cell in cells or row.cells if cell)
    return are_types or (bool(cells) and units >= len(cells) / (1 if body.spaced else 2))


def _is_units(row: Record, body: Body) -> bool:
    """Whether a row under the header is about the columns, and not data with words for numbers."""
    numbers, words = body.numbers_and_words(row)
    if numbers or not words:
        only_types = all(map(_TYPE.fullmatch, filter(None, row.cells)))
        return (only_types and not body.recurs(row)) or (
            set(row.cells) <= {"-", ""} and row.filled > 1
        )
    cells = body.in_number_columns(row)
    if any(re.search(r"^[<>~]|^-?\d", cell) and "/" not in cell for cell in cells):
        return False
    names_each = 1 < len(cells) == words == len(set(cells)) and not body.recurs(row)
    return names_each or _describes(row, body) or row.filled == sum(map(bool, cells))


def _is_numbered_header(first: Record, below: list[Record], body: Body) -> bool:
    """Whether the names are numbers: years, wavelengths, or a program's 0, 1, 2 …"""
    if len(below) < 2 or body.recurs(first):
        return False
    if _has_a_name(first, body) or _counts_from_zero(first, below):
        return True
    if all(re.fullmatch(r"(19|20)\d\d", cell) for cell in body.in_number_columns(first)):
        near = [bool(re.match(r"[12]\d{3}\b", c)) for r in below for c in body.in_number_columns(r)]
        if sum(near) <= (0 if all(body.numeric) else len(near) / 3):
            return True
    steps = _steps(first.cells)
    if not steps or not (min(steps) > 0 or max(steps) < 0):
        return False
    words = [cell for cell in first.cells if not is_number(cell)]
    if any(map(_ROW_HEADING.fullmatch, words)):
        return True
    enough = len(steps) >= (2 if words else 4) or first.cells[:3] == ["0", "1", "2"]
    return enough and _is_even(steps) and not any(_is_even(_steps(row.cells)) for row in below[:3])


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
