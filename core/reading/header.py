"""Find the column names and the first row of data among a file's first records."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from core.findings import Finding, Fix, on_lines
from core.reading.body import Body
from core.reading.numbered_header import is_numbered_header
from core.reading.records import Record
from core.reading.spellings import MEASURE, is_amount

_RULE = re.compile(r"[-=_:+| ]*[-=_]{3}[-=_:+| ]*")
_WHOLE = re.compile(r"-?\d+")
_UNIT = re.compile(rf"[(\[].*[)\]]|.*[/%°µμ²³Ω$€£].*|[-–]|{MEASURE}")


@dataclass(frozen=True)
class Header:
    names: list[str]
    """One per column; empty where the file gives none."""
    line: int
    """0 if there is no header."""
    first_data_line: int
    findings: tuple[Finding, ...]


def find_header(
    rows: list[Record], header_row: int | None, missing: Collection[str], separator: str = ""
) -> Header:
    """Given a `header_row`, `rows` must start at it."""
    rows = [row for row in rows if not _RULE.fullmatch("".join(row.cells))] or rows
    body = Body(rows, missing, spaced=separator == "whitespace")
    place = 0 if header_row else _guess(rows, body)
    if place is None or header_row == 0:
        start = next((i for i, row in enumerate(rows) if not body.is_title(row)), 0)
        if header_row == 0 or not start or not _commented_names(rows[start - 1], body):
            start = start if place is None else place
            findings = _skipped_titles(rows[:start])
            if header_row is None and rows[start].cells == ["0", "1"]:
                findings += (_names_as_numbers(rows[start]),)
            return Header([""] * body.width, 0, rows[start].line, findings)
        place = start - 1

    heading, below = rows[place], rows[place + 1 :]
    names, findings = (
        _commented_names(heading, body) or heading.cells,
        _skipped_titles(rows[:place]),
    )
    if header_row and header_row > 1:
        findings += (_above_the_header(header_row),)
    if body.is_data(heading) and not header_row:
        findings += (_numbers_as_names(heading),)
    while len(below) > 1 and _is_units(below[0], body):
        findings += (_units_skipped(below.pop(0)),)
    width = body.width
    if any(len(row.cells) == len(names) for row in below):
        width = len(names)  # the header and a row agree, so longer rows are the faulty ones
    elif body.lacks_row_heading(heading):
        names, findings = ["", *names], (*findings, _row_names(heading))
    elif separator == "comma" and all(_WHOLE.fullmatch(c) for row in below for c in row.cells):
        width = len(names)  # decimal commas have been split, and the rows will be refused
    width = max([width, *(i + 1 for i, name in enumerate(names) if name)])
    first_data_line = below[0].line if below else rows[-1].line + 1
    return Header((names + [""] * width)[:width], heading.line, first_data_line, findings)


def _guess(rows: list[Record], body: Body) -> int | None:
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
    return any(
        all(map(is_amount, column)) for column in zip(*(r.cells for r in rows), strict=False)
    )


def _heads(upper: Record, lower: Record, body: Body) -> bool:
    """Of two rows of words, whether the upper holds the names, or is only a title."""
    if upper.filled < lower.filled:
        return False
    if _looks_like_units(lower, body) or body.recurs(lower):
        return True
    if body.spaced or lower.line > upper.line + 1 or body.numbers_and_words(upper)[0]:
        return False
    if any(re.fullmatch(r"\w.* \(.+\)", cell) for cell in lower.cells):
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


def _is_units(row: Record, body: Body) -> bool:
    """Whether the row under the header is units, and not data with words for its numbers."""
    numbers, words = body.numbers_and_words(row)
    if numbers or not words:
        return set(row.cells) <= {"-", ""} and row.filled > 1
    cells = body.in_number_columns(row)
    if any(re.search(r"^[<>~]|^-?\d", cell) and "/" not in cell for cell in cells):
        return False
    names_each = 1 < len(cells) == words == len(set(cells)) and not body.recurs(row)
    return names_each or _looks_like_units(row, body) or row.filled == sum(map(bool, cells))


def _commented_names(row: Record, body: Body) -> list[str] | None:
    """The names in a line such as `# x y`, as NumPy writes them."""
    if not row.is_comment:
        return None
    cells = [row.cells[0].lstrip("# "), *row.cells[1:]]
    cells = cells[0].split() if body.spaced else cells
    return cells if len(cells) == body.width and all(cells) else None


def _skipped_titles(rows: list[Record]) -> tuple[Finding, ...]:
    message = f"Skipped as a title or comment: {on_lines(row.line for row in rows)}."
    remedy = "If the table starts higher up, set the header row."
    return (Finding("lines_skipped", message, remedy),) if rows else ()


def _above_the_header(line: int) -> Finding:
    message = f"Skipped as above the header row: {on_lines(range(1, line))}."
    return Finding("lines_skipped", message, "If the table starts higher up, set the header row.")


def _units_skipped(row: Record) -> Finding:
    return Finding(
        "lines_skipped",
        f"Line {row.line} has words where numbers belong, and is skipped as a row of units.",
        "If it holds the column names, make it the header row.",
        Fix(f"Use line {row.line} as the header", {"header_row": row.line}),
    )


def _numbers_as_names(row: Record) -> Finding:
    return Finding(
        "numbers_as_names",
        f"Line {row.line} is read as column names, although it holds numbers.",
        "If it is data, set the header row to 0.",
        Fix("Read it as data", {"header_row": 0}),
    )


def _names_as_numbers(row: Record) -> Finding:
    return Finding(
        "names_as_numbers",
        f"Line {row.line} is read as data, although pandas calls unnamed columns 0 and 1.",
        "If those are names, make it the header row.",
        Fix("Read it as names", {"header_row": row.line}),
    )


def _row_names(row: Record) -> Finding:
    return Finding(
        "row_names",
        f"Line {row.line} is one name short, so the first column is read as row names, as in R.",
        "If it is the last column that lacks a name, add one.",
    )
