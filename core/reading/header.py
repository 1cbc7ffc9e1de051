"""Find the column names and the first row of data among a file's first records."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

from core.findings import Finding, Fix, on_lines
from core.reading.body import Body
from core.reading.heading_rows import is_units, place_of_names
from core.reading.records import Record

MOST_ROWS_OF_UNITS = 2

_RULE = re.compile(r"[-=_:+| ]*[-=_]{3}[-=_:+| ]*")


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
    place = 0 if header_row else place_of_names(rows, body)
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
    names = _commented_names(heading, body) or heading.cells
    findings = _skipped_titles(rows[:place])
    if header_row and header_row > 1:
        findings += (_above_the_header(header_row),)
    if body.is_data(heading) and not header_row:
        findings += (_numbers_as_names(heading),)
    for row in takewhile(lambda row: is_units(row, body), below[:-1][:MOST_ROWS_OF_UNITS]):
        findings += (_units_skipped(row),)
        below.remove(row)
    width = body.width
    if any(len(row.cells) == len(names) for row in below):
        width = len(names)  # the header and a row agree, so longer rows are the faulty ones
    elif body.lacks_row_heading(heading):
        names, findings = ["", *names], (*findings, _row_names(heading))
    elif separator == "comma" and all(row.is_whole_numbers for row in below):
        width = len(names)  # decimal commas have been split, and the rows will be refused
    width = max([width, *(i + 1 for i, name in enumerate(names) if name)])
    first_data_line = below[0].line if below else rows[-1].line + 1
    return Header((names + [""] * width)[:width], heading.line, first_data_line, findings)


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
