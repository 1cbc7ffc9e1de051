"""Find the column names and the first row of data among a file's first records."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from core.findings import Finding, Fix, on_lines
from core.reading.records import Record, usual_width
from core.reading.spellings import is_number

_RULE = re.compile(r"[-=_:+| ]*[-=_]{3}[-=_:+| ]*")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/%°µμ²³$€£].*|[-–]|[kcdmnpuMG]?(?:m|g|s|[lL]|mol|Pa|Hz|[VAWJNKM])[23]?"
    r"|(?i:in(?:ch)?|ft|lbs?|oz|min|sec|h|hr|hour|day|yr|year|deg|ppm|ppb|bar|psi|rpm|mph|bpm"
    r"|usd|eur|gbp|dollar|percent|count|unit|met(?:er|re)|gram|second|minute)s?"
)
_ROW_HEADING = re.compile(r"|id|name|sample|class|label|target|species|group|type", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    names: list[str]
    """One per column; empty where the file gives none."""
    line: int
    """0 if there is no header."""
    first_data_line: int
    findings: tuple[Finding, ...]


class Body:
    """What the rows of data look like, judged from the later half of the first records."""

    def __init__(self, rows: list[Record], missing: Collection[str]) -> None:
        self.width = usual_width(rows)
        self._missing = {"", "-", ".", *(token.casefold() for token in missing)}
        sample = [row.cells for row in rows[len(rows) // 2 :] if not row.is_comment]
        columns = [[cells[i] for cells in sample if i < len(cells)] for i in range(self.width)]
        self.filled = sum(map(any, columns))
        self.numeric = [self._mostly_numbers(column[:50]) for column in columns]
        self._texts = {
            i: Counter(row.cells[i] for row in rows if i < len(row.cells) and row.cells[i])
            for i in range(self.width)
            if not self.numeric[i]
        }

    def _mostly_numbers(self, cells: list[str]) -> bool:
        numbers, words = self._tally(cells)
        return numbers > 0 and numbers >= words

    def _tally(self, cells: list[str]) -> tuple[int, int]:
        numbers = sum(map(is_number, cells))
        blanks = sum(cell.casefold() in self._missing and not is_number(cell) for cell in cells)
        return numbers, len(cells) - numbers - blanks

    def in_number_columns(self, row: Record) -> list[str]:
        return [cell for cell, numeric in zip(row.cells, self.numeric, strict=False) if numeric]

    def numbers_and_words(self, row: Record) -> tuple[int, int]:
        return self._tally(self.in_number_columns(row))

    def recurs(self, row: Record) -> bool:
        """Whether the row's text cells come again and again, as labels do and names do not."""
        seen = [cells[row.cells[i]] for i, cells in self._texts.items() if i < len(row.cells)]
        return sum(count > 1 for count in seen) > len(seen) / 2

    def is_full(self, row: Record) -> bool:
        return _filled(row) > self.filled / 2 and not row.is_comment

    def is_data(self, row: Record) -> bool:
        numbers, words = self.numbers_and_words(row)
        if not any(self.numeric):
            return False
        return self.is_full(row) and numbers > words and self.filled <= len(row.cells)

    def could_be_names(self, row: Record) -> bool:
        numbers, words = self.numbers_and_words(row)
        measured = any(is_number(cell) and not cell.isdigit() for cell in row.cells)
        if not words or measured or (numbers and self.recurs(row)):
            return False
        return _filled(row) >= self.filled / 2 + (self.filled == 2 and bool(row.cells[0])) / 2


def find_header(
    rows: list[Record], header_row: int | None, missing: Collection[str], spaced: bool = False
) -> Header:
    """`spaced` says that white space separates the cells, so that any title looks like a row."""
    rows = [row for row in rows if not _RULE.fullmatch("".join(row.cells))] or rows
    body = Body(rows, missing)
    if header_row:
        place: int | None = next((i for i, row in enumerate(rows) if row.line >= header_row), 0)
    else:
        place = _guess(rows, body, spaced)

    if place is None:
        start = next((i for i, row in enumerate(rows) if not _is_title(row, body)), 0)
        comment = _commented_names(rows[start - 1], body, spaced) if start else None
        if comment is None or header_row == 0:
            return Header([""] * body.width, 0, rows[start].line, _skipped(rows[:start]))
        place = start - 1
    elif header_row == 0:
        return Header([""] * body.width, 0, rows[place].line, _skipped(rows[:place]))

    heading, below = rows[place], rows[place + 1 :]
    findings = _skipped(rows[:place])
    if body.is_data(heading) and not header_row:
        findings += (_numbers_as_names(heading),)
    if len(below) > 1 and _is_units(below[0], body):
        findings += (_units_skipped(below.pop(0)),)
    first_data_line = below[0].line if below else rows[-1].line + 1
    return Header(_names(heading, below, body, spaced), heading.line, first_data_line, findings)


def _guess(rows: list[Record], body: Body, spaced: bool) -> int | None:
    if not any(body.numeric):
        first = next((i for i, row in enumerate(rows) if body.is_full(row)), 0)
        return None if body.recurs(rows[first]) else first
    start = _first_data(rows, body)
    candidates = [i for i in range(start) if body.could_be_names(rows[i])]
    candidates = [i for i in candidates if not rows[i].is_comment]
    if not candidates:
        numbered = start < len(rows) - 2 and _is_numbered_header(rows[start:], body)
        return start if numbered else None

    def merit(i: int) -> tuple[bool, int, int]:
        row = rows[i]
        misfit = 0 if _lacks_row_heading(row, body) else abs(_filled(row) - body.filled)
        return not body.numbers_and_words(row)[0], -misfit, i

    best = max(candidates, key=merit)
    if best - 1 in candidates and _filled(rows[best - 1]) >= _filled(rows[best]):
        cells = body.in_number_columns(rows[best])
        like_units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells) / 2
        # Of two rows of words, the upper may be a title with a separator or two in it.
        too_wide_for_a_title = body.filled > 2 and not spaced and merit(best - 1)[0]
        if like_units or too_wide_for_a_title or body.recurs(rows[best]):
            return best - 1
    return best


def _first_data(rows: list[Record], body: Body) -> int:
    """The first full row of numbers, after any block of `key, value` lines set off by a gap."""
    after = 0
    for i, (row, following) in enumerate(pairwise(rows[:50])):
        if is_number(row.cells[0]) or _filled(row) > 2 or body.recurs(row):
            break
        if following.line > row.line + 1 and body.could_be_names(following):
            after = i + 1
    return next((i for i in range(after, len(rows)) if body.is_data(rows[i])), len(rows))


def _is_numbered_header(rows: list[Record], body: Body) -> bool:
    """Whether the first row holds names such as wavelengths, years, or 0, 1, 2 …"""
    first = rows[0]
    steps = _steps(first)
    if not steps or not (min(steps) > 0 or max(steps) < 0) or body.recurs(first):
        return False
    words = [cell for cell in first.cells if not is_number(cell)]
    if words and any(map(_ROW_HEADING.fullmatch, words)) and (any(words) or not first.cells[0]):
        return any(words) or _is_even(steps)
    counts_from_zero = first.cells[:3] == ["0", "1", "2"]
    enough = len(steps) >= 4 or counts_from_zero or (bool(words) and len(steps) >= 2)
    return enough and _is_even(steps) and not any(_is_even(_steps(row)) for row in rows[1:4])


def _steps(row: Record) -> list[float]:
    plain = (re.fullmatch(r"-?\d+([.,]\d+)?", cell) for cell in row.cells)
    values = [float(match[0].replace(",", ".")) for match in plain if match]
    return [right - left for left, right in pairwise(values)]


def _is_even(steps: list[float]) -> bool:
    return bool(steps) and all(abs(step - steps[0]) <= abs(steps[0]) / 20 for step in steps)


def _is_title(row: Record, body: Body) -> bool:
    words = any(cell and not is_number(cell) for cell in row.cells[:1]) and not body.recurs(row)
    fits = body.is_full(row) and len(row.cells) == body.width
    return row.is_comment or (words and not fits and not body.is_data(row))


def _is_units(row: Record, body: Body) -> bool:
    numbers, words = body.numbers_and_words(row)
    mistyped = any(re.match(r"-?\d+[.,]?[a-zA-Z]?\d*$", c) for c in body.in_number_columns(row))
    unitless = set(row.cells) <= {"-", ""}
    return unitless or (words > 0 and not numbers and not mistyped and not body.recurs(row))


def _lacks_row_heading(row: Record, body: Body) -> bool:
    """R names every column but the first, which holds its row names."""
    return len(row.cells) == body.width - 1 == body.filled - 1 > 1 and all(row.cells)


def _commented_names(row: Record, body: Body, spaced: bool) -> list[str] | None:
    """The names in a line such as `# x y`, as NumPy writes them."""
    if not row.is_comment:
        return None
    cells = [row.cells[0].lstrip("# "), *row.cells[1:]]
    cells = cells[0].split() if spaced else cells
    return cells if len(cells) == body.width and all(cells) else None


def _names(heading: Record, below: list[Record], body: Body, spaced: bool) -> list[str]:
    names = _commented_names(heading, body, spaced) or heading.cells
    row_names = {row.cells[0] for row in below}
    if _lacks_row_heading(heading, body) and len(row_names) == len(below):
        names = ["", *names]
    width = max([body.width, *(i + 1 for i, name in enumerate(names) if name)])
    return (names + [""] * width)[:width]


def _filled(row: Record) -> int:
    return sum(map(bool, row.cells))


def _skipped(rows: list[Record]) -> tuple[Finding, ...]:
    message = f"Skipped as a title or comment: {on_lines(row.line for row in rows)}."
    remedy = "If the table starts higher up, set the header row."
    return (Finding("lines_skipped", message, remedy),) if rows else ()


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
