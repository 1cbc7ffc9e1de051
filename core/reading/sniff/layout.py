"""Where the table lies in a sheet: its header, its orientation, and the lines that are not rows."""

import re
from dataclasses import replace
from itertools import compress, pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc

from core import limits
from core.arrays import Bools
from core.findings import Fix, InputError, quoted
from core.reading.formats.delimited import Delimited
from core.reading.grid import Grid, Record, Sheet, is_text
from core.reading.number_formats import is_number
from core.reading.plan import ReadPlan
from core.reading.sniff.blocks import Body, has_numbers, later_tables, size_of
from core.reading.sniff.dialect import usual_width
from core.reading.sniff.header import find_header, row_of_labels
from core.reading.source import Source, empty
from core.reading.table import folded
from core.settings.lines import among
from core.settings.reading import PlanSettings

TOP_ROWS, FOOT_ROWS, FEWEST_ROWS_OF_A_TABLE = 20, 20, 3

_RULE = re.compile(r"[-=_:+| ]*[-=_]{3}[-=_:+| ]*|sep=.?")


def with_header(source: Source, sheet: Sheet, plan: ReadPlan, settings: PlanSettings) -> ReadPlan:
    head = sheet.head(settings.header_row or 1)
    unwanted = among(np.array([row.line for row in head]), settings.skip_lines)
    rows = [
        row
        for row, skip in zip(head, unwanted, strict=True)
        if row.line == settings.header_row or not (skip or _RULE.fullmatch("".join(row.cells)))
    ] or head
    if not rows and not settings.header_row:
        raise empty(source)
    if not rows:
        problem = f"{source.title} has nothing from line {settings.header_row} on."
        automatic = Fix("Find the header automatically", {"header_row": None})
        raise InputError(problem, "Choose an earlier header row.", automatic)

    starts = [(0, 0), *later_tables(rows, plan.missing_values)]
    tables = [rows[a:b] for a, b in pairwise([*(title for title, _ in starts), len(rows)])]
    chosen = 0
    if settings.header_row is None and len(tables) > 1:
        chosen = int(np.argmax(list(map(size_of, tables))))
    spaced = isinstance(sheet, Delimited) and sheet.separator == "whitespace"
    rows = tables[chosen]
    if isinstance(sheet, Delimited) and spaced:
        rows = _rejoined(rows, sheet)
    body = Body(rows, plan.missing_values, spaced)
    header = find_header(rows, body, settings.header_row, plan.separator == "comma")
    limits.check_table(source.title, 1, len(header.names))

    rows = [row for row in rows if row.line >= header.first_line and not row.is_comment]
    if settings.transpose is None and (labels := row_of_labels(rows)):
        raise _samples_in_columns(source, labels)
    if settings.transpose:
        is_named = not is_number(rows[-1].cells[0]) and settings.header_row != 0
        first = next(
            row for row in tables[chosen] if body.is_full(row) or row.line == header.first_line
        )
        return replace(plan, header_row=first.line * is_named, transposed=True)

    for table in tables[:chosen]:
        names = find_header(table, Body(table, plan.missing_values, spaced), None, False).line
        if (
            names
            and sum(has_numbers(row) for row in table if row.line > names) >= FEWEST_ROWS_OF_A_TABLE
        ):
            plan = plan.skipping("another table", range(names, table[-1].line + 1))
    above = [*range(1, settings.header_row or 1), *(row.line for row in compress(head, ~unwanted))]
    plan = plan.skipping("title", (line for line in above if line < header.first_line))
    plan = plan.skipping(
        "units", (n for n in above if header.first_line < n < header.first_data_line)
    )
    return replace(plan.headed(header.names), header_row=header.line, row_names=header.row_names)


def line_naming(main: ReadPlan, rows: list[Record]) -> int | None:
    """In a file that goes with `main`, the first line that is mostly names of its columns."""
    names = {folded(column.name) for column in main.columns if not is_number(column.name)} - {""}
    known = ((row, names.intersection(map(folded, row.cells))) for row in rows[:TOP_ROWS])
    return next((row.line for row, found in known if len(found) > row.filled / 2 > 0.5), None)


def _rejoined(rows: list[Record], sheet: Delimited) -> list[Record]:
    """Mend a header such as `Time (s)  Body mass` that splitting on white space has cut up."""
    width, mended = usual_width(rows), list(rows)
    for i, row in enumerate(rows[:20]):
        if len(row.cells) > width and not any(map(is_number, row.cells)):
            for gap in (r"\s{2,}|\t", r"\s+(?![(\[\s])"):
                cells = re.split(gap, sheet.line(row.line).strip())
                mended[i] = Record(row.line, cells) if len(cells) == width else mended[i]
    return mended


def _samples_in_columns(source: Source, labels: Record) -> InputError:
    return InputError(
        f"{source.title} seems to have its samples in columns: line {labels.line}, "
        f"{quoted(labels.cells[0])}, looks like a row of classes.",
        "Say which way the table runs.",
        Fix("The samples are in columns", {"transpose": True}),
        Fix("The samples are in rows", {"transpose": False}),
    )


def without_notes(grid: Grid, plan: ReadPlan, every_row: bool, ends_file: bool = True) -> ReadPlan:
    """Skip comments and repeated headers, and unless `every_row`, footnotes and further tables."""
    data = np.flatnonzero(~(grid.blank | among(grid.lines, plan.lines_skipped())))
    if not len(data):
        return plan
    headings = [column.heading for column in plan.columns[:50]]
    wordy = np.flatnonzero(_may_be_words(grid, str(headings[0]))[data])
    around = np.unique(np.clip(wordy[:, None] + np.arange(-1, 2), 0, len(data) - 1))
    rows = [grid.ragged.get(row.line, row) for row in grid.records(data[around])]
    if every_row:  # where `# 1` before a row of numbers is more likely a name
        rows = [r for r in rows if not (r.is_comment and any(map(is_number, r.cells[1:])))]
    elif later := next(later_tables(rows, plan.missing_values), None):
        (title, header), rest = later, grid.lines[data]
        plan = plan.skipping("another table", rest[rest >= rows[header].line])
        plan = plan.skipping("note", (row.line for row in rows[title:header]))
    notes = (
        r for r in rows if r.is_comment or r.cells == headings or _RULE.fullmatch("".join(r.cells))
    )
    plan = plan.skipping("note", (row.line for row in notes))
    if every_row or not ends_file or len(grid.columns) == 1:
        return plan
    foot = grid.records(data[~among(grid.lines[data], plan.lines_skipped())][-FOOT_ROWS:])
    spaced = plan.separator == "whitespace"
    foot = [grid.ragged.get(row.line, row) if spaced else row for row in foot]
    while len(foot) > 2 and (count := _footnote(foot) or _results(foot)):
        plan = plan.skipping("note", (row.line for row in foot[-count:]))
        del foot[-count:]
    return plan


def _may_be_words(grid: Grid, first_heading: str) -> Bools:
    """Rules out, at Arrow's speed, the rows with a number where the middle rows have theirs."""
    middle = grid.records(np.unique(np.linspace(0.1, 0.6, 7) * len(grid.lines)).astype(np.intp))
    places = range(len(middle[0].cells))
    numeric = [
        i for i in places if sum(is_number(row.cells[i]) for row in middle) > len(middle) / 2
    ]
    wordy = np.full(len(grid.lines), bool(numeric))
    for place in numeric[:3]:
        rows = np.flatnonzero(wordy)
        cells = grid.columns[place] if wordy.all() else grid.columns[place].take(rows)
        wordy[rows] = ~_look_like_numbers(cells)
    if is_text(first := grid.columns[0]):
        suspects = pc.or_(pc.starts_with(first, "#"), pc.ends_with(first, first_heading or "#"))
        wordy |= np.asarray(suspects.fill_null(False))
    return wordy


def _look_like_numbers(cells: Any) -> Bools:
    if not is_text(cells):
        return np.asarray(cells.is_valid())
    text = cells.combine_chunks()
    _, offsets, content = text.buffers()
    starts = np.frombuffer(offsets, np.int32)[text.offset :][: len(text)]
    codes = np.frombuffer(b"".join([content or b"", b"\0\0"]), np.uint8)
    plain = codes[starts + (codes[starts] == ord("-"))] - ord("0") < 10
    plain &= np.asarray(text.is_valid())
    others = np.flatnonzero(~plain)
    matches = pc.match_substring_regex(text.take(others), r"^[^A-Za-z]*[0-9]")
    plain[others] = matches.fill_null(False)
    return np.asarray(plain)


def _footnote(foot: list[Record]) -> int:
    """1 if the last row is a few words with no numbers; otherwise 0."""
    *above, row = foot
    place, text = next(((i, cell) for i, cell in enumerate(row.cells) if cell), (0, ""))
    column = ["".join(other.cells[place : place + 1]) for other in above]
    if not text or text in column or any(map(is_number, row.cells)):
        return 0
    is_prose = bool(re.search(r":|\S \S+ \S", text))
    stands_apart = is_prose or is_number(column[0]) or row.line > above[-1].line + 1
    is_sparse = row.filled <= max(other.filled for other in above) / 2
    return stands_apart and (is_sparse or len(row.cells) != len(above[0].cells))


def _results(foot: list[Record]) -> int:
    """How many of the last rows are named results, such as a slope, set off by a blank line."""
    steps = np.diff([row.line for row in foot])
    count = int(np.argmax(steps[::-1] > steps.min())) + 1
    if steps.min() == steps.max() or count > len(foot) - 2:
        return 0
    above, names = foot[-count - 1], [row.cells[0] for row in foot[-count:]]
    is_named = not re.search(r"\d", names[0]) and all(name[:1].isalpha() for name in names)
    return count * (
        is_named and is_number(above.cells[0]) and foot[-1].filled < max(above.filled, 3)
    )
