"""Delimited text: settle the layout from the first lines, then let Arrow parse the rest."""

import re
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from core import limits
from core.findings import Fix, InputError
from core.reading.grid import grid_of
from core.reading.header import find_header
from core.reading.records import Record, guess_separator, records, with_names_rejoined
from core.reading.regular import parse_regular
from core.reading.source import Source, empty, lines_of
from core.reading.table import Layout, Table
from core.reading.tidy import table_of
from core.settings.reading import LayoutSettings

HEAD_LINES, HEAD_CHARACTERS, FEWEST_HEAD_LINES = 400, 100_000, 12

_DECLARATION = re.compile(rb'"?sep=([,;|\t])"?[,;]*(?=[\r\n])', re.IGNORECASE)


def read_delimited(source: Source, text: bytes, settings: LayoutSettings) -> Table:
    separator = settings.separator
    if declared := _DECLARATION.match(text):
        separator = separator or LayoutSettings(separator=declared[1].decode()).separator
        text = text[declared.end() :]
    first_line = settings.header_row or 1
    head = _first_lines(source, text, first_line)
    separator = separator or guess_separator(head)
    rows = list(islice(_records_from(source, text, first_line, separator), len(head)))
    if not rows:
        raise no_rows_from(source, first_line)

    if spaced := separator == "whitespace":
        rows = with_names_rejoined(rows, head)
    header = find_header(rows, settings.header_row, settings.missing_values, spaced)
    width = len(header.names)
    could_be_too_many = len(text) > limits.CELLS.value
    limits.check_table(source.title, text.count(b"\n") if could_be_too_many else 1, width)
    grid = parse_regular(text, header, rows, separator, settings.decimal)
    if grid is None:
        body = _records_from(source, text, header.first_data_line, separator)
        grid = grid_of(source, header.names, body, separator, text.count(b"\n"))
    layout = Layout("delimited text", separator, header.line)
    table = table_of(source, grid, layout, settings, header.findings)
    del grid
    pa.default_memory_pool().release_unused()
    return table


def no_rows_from(source: Source, line: int) -> InputError:
    if line == 1:
        return empty(source)
    return InputError(
        f"{source.title} has nothing from line {line} on.",
        "Choose an earlier header row.",
        Fix("Find the header automatically", {"header_row": None}),
    )


def _records_from(source: Source, text: bytes, line: int, separator: str) -> Iterator[Record]:
    return records(source.title, islice(lines_of(text), line - 1, None), separator, line)


def _first_lines(source: Source, text: bytes, first_line: int) -> list[str]:
    lines, size = [], 0
    for line in filter(str.strip, islice(lines_of(text), first_line - 1, None)):
        if len(line) > limits.COLUMNS.value:
            marks = max(map(line.count, "\t;|,"))
            most = int(limits.COLUMNS.value)
            limits.check_table(source.title, 1, marks or len(line.split(maxsplit=most)))
        lines.append(line)
        size += len(line)
        if len(lines) >= (FEWEST_HEAD_LINES if size > HEAD_CHARACTERS else HEAD_LINES):
            break
    return lines
