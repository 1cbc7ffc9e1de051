"""How text is cut into cells: the separator, and whether quotation marks can be trusted."""

import re
from collections import Counter
from itertools import islice

from core.reading.formats.delimited import HEAD_BYTES, Delimited
from core.reading.formats.pieces import start_of_line
from core.reading.grid import HEAD_LINES, Record
from core.reading.number_formats import is_amount, is_number
from core.reading.source import Source, lines_of
from core.settings.reading import SEPARATORS, PlanSettings

_DECLARATION = re.compile(rb'"?sep=([,;|\t])"?[,;]*[\r\n]', re.IGNORECASE)
_UNSPLIT = re.compile(r"[\t;|]|,(?! )|^[-\d.]+(\s+[-\d.?]+)+$|\d, [-\d]")
"""Signs that a cell is really several."""


def guess_separator(source: Source, text: bytes, first_line: int) -> str:
    """The separator that cuts the most lines into the same number of clean cells."""
    if declared := _DECLARATION.match(text):
        return str(PlanSettings(separator=declared[1].decode()).separator)
    start = start_of_line(text, first_line)
    head = text[start : start + HEAD_BYTES].decode(errors="ignore").encode()
    lines = list(islice(filter(str.strip, lines_of(head)), HEAD_LINES))
    if _is_one_column([line.strip() for line in lines]):
        return "tab"  # so that a decimal comma does not split it
    scores = {
        name: _consistency(Delimited(source, text, name, True).head(first_line), mark == " ")
        for name, mark in SEPARATORS.items()
        if mark == " " or mark.encode() in head
    }
    best = max(scores, key=scores.__getitem__)
    if best == "tab" and scores["whitespace"] == scores["tab"] > 0 and _tabs_only_align(lines):
        return "whitespace"
    return best if scores[best] else "comma"


def _is_one_column(lines: list[str]) -> bool:
    if not lines or re.search(r"[,;\t|]|^[-\d]", lines[0]):
        return False
    words = {len(line.split(" ")) for line in lines}  # `x y` over `10 200` is two columns
    return (len(words) > 1 or 1 in words) and all(map(is_amount, lines[1:]))


def _consistency(rows: list[Record], spaced: bool) -> float:
    rows = [row for row in rows if not row.is_comment and len(row.cells) > 1]
    width = usual_width(rows)
    even = [row for row in rows if len(row.cells) == width]
    cells = [cell for row in even[-10:] for cell in row.cells[:200]]
    if not cells or (spaced and not any(map(is_number, cells))):
        return 0.0
    unsplit = sum(not is_number(cell) and bool(_UNSPLIT.search(cell)) for cell in cells)
    unsplit += sum(cell.endswith(",") for cell in cells) * spaced
    # Programs omit empty cells at the end of a row, but between spaces nothing shows which.
    short = sum(len(row.cells) < width for row in rows) * (not spaced)
    return (len(even) + 0.75 * short) * (1 - 0.99 * min(unsplit / len(cells), 1)) ** 2


def _tabs_only_align(lines: list[str]) -> bool:
    """Whether the fullest lines have their cells after different numbers of tabs."""
    rows = [line.split("\t") for line in lines if "\t" in line]
    places = {tuple(i for i, cell in enumerate(row) if cell.strip()) for row in rows}
    fullest = max(map(len, places))
    return len(set(map(len, rows))) > 1 and sum(len(each) == fullest for each in places) > 1


def usual_width(rows: list[Record]) -> int:
    """The commonest number of cells in the later half of the rows, which is past any title."""
    every = Counter(len(row.cells) for row in rows)
    later = Counter(len(row.cells) for row in rows[len(rows) // 2 :] if not row.is_comment)
    return max(later, key=lambda width: (later[width], every[width], width), default=1)


def has_stray_quotes(sheet: Delimited) -> bool:
    """Whether a quoted cell runs over lines that each look like a whole row."""
    plain = Delimited(sheet.source, sheet.text, sheet.separator, multiline=False)
    width = usual_width(plain.head(1)) if sheet.multiline_records else 0
    for lines in sheet.multiline_records.values():
        rows = [line.decode().split(SEPARATORS[sheet.separator]) for line in lines if line.strip()]
        shapes = Counter(
            any(map(is_number, map(str.strip, r))) for r in rows if len(r) == width > 1
        )
        if max(shapes.values(), default=0) > max(len(rows) / 2, 1):
            return True
    return False
