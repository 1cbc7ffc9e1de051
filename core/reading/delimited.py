"""Delimited text: settle the layout from the first lines, then let Arrow parse the rest."""

import re
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from core import limits
from core.findings import Fix, InputError
from core.progress import tracked
from core.reading.grid import Grid, Rows, rows_of
from core.reading.header import Header, find_header
from core.reading.pieces import Piece, pieces_of
from core.reading.records import (
    Record,
    UnclosedQuoteError,
    guess_separator,
    records,
    with_names_rejoined,
)
from core.reading.regular import Parser
from core.reading.source import Source, empty, lines_of
from core.reading.table import Layout, Table
from core.reading.threads import in_threads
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

    if separator == "whitespace":
        rows = with_names_rejoined(rows, head)
    header = find_header(rows, settings.header_row, settings.missing_values, separator)
    limits.check_table(source.title, 1, len(header.names))
    sample = [row.cells for row in rows if row.line >= header.first_data_line]
    parser = Parser.suiting(sample, len(header.names), separator, settings.decimal)
    grid = _body(source, text, header, parser)
    layout = Layout("delimited text", separator, header.line)
    table = table_of(source, grid, layout, settings, header.findings)
    del grid
    pa.default_memory_pool().release_unused()
    return table


def _body(source: Source, text: bytes, header: Header, parser: Parser) -> Grid:
    """Arrow takes the regular pieces, so an odd line slows only the piece that it is in."""
    if not (pieces := pieces_of(text, header.first_data_line, parser.width)):
        raise empty(source)
    if sum(len(piece.lines) for piece in pieces) * parser.width > limits.CELLS.value:
        filled = sum(in_threads(lambda piece: len(piece.filled_lines()), pieces))
        limits.check_table(source.title, filled, parser.width)

    def by_record(piece: Piece) -> Rows:
        found = records(source.title, lines_of(piece.text), parser.separator, piece.lines.start)
        return rows_of(source, header.names, found, parser.separator, len(piece.lines))

    parts = []
    parsed = zip(pieces, parser.parse_all(pieces), strict=True)
    for piece, rows in tracked(parsed, len(pieces), "Reading rows"):
        try:
            parts.append(rows or by_record(piece))
        except UnclosedQuoteError:  # it may have been cut within a cell, which voids the rest
            parts.append(by_record(piece.through(pieces[-1])))
            break
    return Grid.of(header.names, parts, parser.decimal)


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
