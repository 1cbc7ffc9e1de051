"""Split lines of text into cells, and find the separator that does it best."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from core.findings import InputError
from core.reading.spellings import is_amount, is_number
from core.settings.reading import SEPARATORS

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_WHOLE = re.compile(r"-?\d+")
_UNSPLIT = re.compile(r"[\t;|]|,(?! )|^[-\d.]+(\s+[-\d.?]+)+$|\d, [-\d]")
"""Signs that a cell is really several."""


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_whole_numbers(self) -> bool:
        return all(map(_WHOLE.fullmatch, self.cells))

    @property
    def is_comment(self) -> bool:
        first = self.cells[0] if self.cells else ""
        return first.startswith("# ") or (first.startswith("#") and not any(self.cells[1:]))


class UnclosedQuoteError(InputError):
    def __init__(self, title: str, line: int) -> None:
        super().__init__(
            f"{title}, line {line}: a quotation mark opens a cell and does not close it properly, "
            "or a cell is too long.",
            'Close the quote, or double it ("") if it is part of the text.',
        )


def records(
    title: str, lines: Iterable[str], separator: str, first_line: int = 1
) -> Iterator[Record]:
    """The trimmed cells of each record that is not blank."""
    if separator == "whitespace":
        for number, line in enumerate(lines, first_line):
            if cells := _words(line):
                yield Record(number, cells)
        return
    mark = SEPARATORS[separator]
    padding = re.compile(f'(?<=") +(?=[{mark}\r\n]|$)')
    dittos = re.compile(f"(?s)[{mark}].*[{mark}\r\n]|[\r\n].*[{mark}]")  # from one " to the next
    unpadded = (padding.sub("", line) if '" ' in line else line for line in lines)
    reader = csv.reader(unpadded, delimiter=mark, skipinitialspace=True, strict=True)
    number = first_line
    try:
        for cells in reader:
            if first_line + reader.line_num > number + 1 and any(map(dittos.fullmatch, cells)):
                raise UnclosedQuoteError(title, number)
            if any(cells := [cell.strip() for cell in cells]):
                yield Record(number, cells)
            number = first_line + reader.line_num
    except csv.Error:
        raise UnclosedQuoteError(title, number) from None


def _words(line: str) -> list[str]:
    if line.lstrip().startswith("#"):
        return [line.strip()]
    if '"' not in line:
        return line.split()
    return [bare or inner.replace('""', '"') for inner, bare in _WORD.findall(line)]


def with_names_rejoined(rows: list[Record], lines: list[str]) -> list[Record]:
    """Mend a header such as `Time (s)  Body mass` that splitting on white space has cut up."""
    width, mended = usual_width(rows), list(rows)
    for i, (row, line) in enumerate(zip(rows[:20], lines, strict=False)):
        for gap in (r"\s{2,}|\t", r"\s+(?![(\[\s])"):
            cells = re.split(gap, line.strip())
            if len(row.cells) > width == len(cells) and not any(map(is_number, row.cells)):
                mended[i] = Record(row.line, cells)
    return mended


def usual_width(rows: list[Record]) -> int:
    """The number of cells in the records of the table's body."""
    every = Counter(len(row.cells) for row in rows)
    later = Counter(len(row.cells) for row in rows[len(rows) // 2 :] if not row.is_comment)
    return max(later, key=lambda width: (later[width], every[width], width), default=1)


def guess_separator(lines: list[str]) -> str:
    """The separator that cuts the first lines into the most even and the cleanest cells."""
    filled = [line.strip() for line in lines if line.strip()]
    heading_of_one_column = bool(filled) and not re.search(r"[,;\t|]|^[-\d]", filled[0])
    words = {len(line.split(" ")) for line in filled}  # `x y` over `10 200` is two columns
    if heading_of_one_column and (len(words) > 1 or 1 in words) and all(map(is_amount, filled[1:])):
        return "tab"  # so that a decimal comma does not split it
    merits = {name: _merit(lines, name) for name in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    if best == "tab" and merits["whitespace"] == merits["tab"] > 0 and _tabs_only_align(lines):
        return "whitespace"
    return best if merits[best] else "comma"


def _tabs_only_align(lines: list[str]) -> bool:
    """Whether the fullest lines have their cells after different numbers of tabs."""
    rows = [line.split("\t") for line in lines if "\t" in line]
    places = {tuple(i for i, cell in enumerate(row) if cell.strip()) for row in rows}
    fullest = max(map(len, places))
    return len(set(map(len, rows))) > 1 and sum(len(each) == fullest for each in places) > 1


def _merit(lines: list[str], separator: str) -> float:
    if separator != "whitespace" and not any(SEPARATORS[separator] in line for line in lines):
        return 0.0
    rows: list[Record] = []
    with suppress(UnclosedQuoteError):  # judge by the records before it
        rows.extend(row for row in records("", lines, separator) if not row.is_comment)
    width = usual_width(rows)
    even = [i for i, row in enumerate(rows) if len(row.cells) == width]
    if width < 2 or not even:
        return 0.0
    body = rows[even[0] : even[-1] + 1]
    # Short rows are common, since programs omit empty cells at the end; long ones are not.
    misfits = sum(len(row.cells) < width for row in body) / 4
    misfits += sum(any(row.cells[width:]) for row in rows[even[0] :])
    cells = [cell for row in body[-10:] for cell in row.cells[:200]]
    unsplit = sum(not is_number(cell) and bool(_UNSPLIT.search(cell)) for cell in cells)
    if separator == "whitespace":
        if not any(map(is_number, cells)):
            return 0.0
        unsplit += sum(cell.endswith(",") for cell in cells) + len(cells) // 1000
        misfits += sum(len(row.cells) < width for row in body)
        misfits += sum(is_number(row.cells[0]) for row in rows[: even[0]])
    return float((1 - 0.99 * unsplit / len(cells)) / (1 + 4 * misfits / len(body)))
