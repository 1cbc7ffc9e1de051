"""Delimited text. Arrow parses the regular pieces, so an odd line slows only its own piece."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from core import limits
from core.arrays import Ints
from core.findings import Finding, Fix, InputError, on_lines
from core.reading.formats.pieces import LINE, Piece, pieces_of, start_of_line
from core.reading.grid import HEAD_LINES, Grid, Record, text_column
from core.reading.source import Source
from core.reading.threads import in_threads
from core.settings.reading import SEPARATORS

HEAD_BYTES, FEWEST_HEAD_LINES = 100_000, 12

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_SPACE = ord(" ")


class Delimited:
    def __init__(
        self, source: Source, text: bytes, separator: str, multiline: bool, starts_at: int = 1
    ) -> None:
        """`starts_at` is the number of the text's first line, if it is part of a file."""
        self.starts_at = starts_at
        self.source, self.text = source, text
        self.separator, self.multiline = separator, multiline
        self.multiline_records: dict[int, list[bytes]] = {}
        """The lines of each record met so far that spans several."""
        self._open_quotes: dict[int, str] = {}
        self.mark, stops = SEPARATORS[separator], "" if multiline else "\r\n"
        end = f"{self.mark}\r\n"
        # A quotation mark that is not closed at the end of a cell is only text.
        cell = f'(?: *"((?:[^"{stops}]++|"")*+)" *(?![^{end}])|([^{end}]*))([{self.mark}]?)'
        self._cell = re.compile(cell.encode())

    def head(self, first_line: int) -> list[Record]:
        start = start_of_line(self.text, first_line)
        rows: list[Record] = []
        for row, end in self._records(start, len(self.text), first_line):
            rows += [row] if row.filled else []
            if len(rows) >= (FEWEST_HEAD_LINES if end - start > HEAD_BYTES else HEAD_LINES):
                break
        return rows

    def line(self, number: int) -> str:
        return next(LINE.finditer(self.text, start_of_line(self.text, number)))[1].decode()

    def grid(self, first_line: int, width: int) -> Grid:
        pieces = pieces_of(self.text, first_line, width, self.starts_at)
        if sum(len(piece.lines) for piece in pieces) * width > limits.CELLS.value:
            filled = sum(in_threads(lambda piece: len(piece.filled_lines()), pieces))
            limits.check_table(self.source.title, filled, width)
        self._open_quotes.clear()
        parts, ragged, done = list[tuple[pa.Table, Ints]](), dict[int, Record](), 0
        parsed = in_threads(lambda piece: self._parse(piece, width), pieces)
        for piece, part in zip(pieces, parsed, strict=True):
            if part is None or done > piece.start:  # a quoted cell may run on from the last piece
                line = piece.lines.start + len(self.text[piece.start : done].splitlines())
                rows, done = [], max(done, piece.start)
                for row, end in self._records(done, piece.end, line):
                    done = end
                    rows += [row] if row.filled else []
                misfits = (row for row in rows if len(row.cells) < width or any(row.cells[width:]))
                ragged |= {row.line: row for row in misfits}
                part = self._padded(rows, width)
            parts.append(part)
        tables, lines = zip(*(parts or [self._padded([], width)]), strict=True)
        columns = pa.concat_tables(tables).columns
        return Grid(columns, np.concatenate(lines), ragged=ragged, findings=self._stray_quotes())

    def _stray_quotes(self) -> tuple[Finding, ...]:
        if ditto := next((n for n, cell in self._open_quotes.items() if cell == '"'), None):
            problem = f"{self.source.title}, line {ditto}: a quotation mark stands for a cell."
            raise InputError(problem, "Write out the value in place of each ditto mark.")
        message = f"A quotation mark is not closed on {on_lines(self._open_quotes)}, so it is text."
        fix = None if self.multiline else Fix("It is one long cell", {"multiline_cells": True})
        finding = Finding("stray_quotes", message, "Check the cells that hold one.", fix)
        return (finding,) if self._open_quotes else ()

    def _records(self, start: int, end: int, number: int) -> Iterator[tuple[Record, int]]:
        """Each record that starts before `end`, and where it ends."""
        while start < end:
            line, count = next(LINE.finditer(self.text, start)), 1
            stop = line.end()
            if len(text := line[1].decode()) > limits.COLUMNS.value:
                most = int(limits.COLUMNS.value)
                mark = None if self.separator == "whitespace" else self.mark
                limits.check_table(self.source.title, 1, len(text.split(mark, most)))
            if self.separator == "whitespace":
                cells = _words(text)
            elif '"' not in text or text.startswith("# "):
                cells = text.split(self.mark)
            else:
                cells, stop = self._quoted_cells(start, number)
                if (count := len(lines := self.text[start:stop].splitlines())) > 1:
                    self.multiline_records[number] = lines
            yield Record(number, list(map(str.strip, cells))), stop
            start, number = stop, number + count

    def _quoted_cells(self, start: int, line: int) -> tuple[list[str], int]:
        cells = []
        for cell in self._cell.finditer(self.text, start):
            cells.append((cell[1].replace(b'""', b'"') if cell[2] is None else cell[2]).decode())
            if cell[2] and cells[-1].count('"') % 2 and cells[-1].lstrip().startswith('"'):
                self._open_quotes[line] = cells[-1].strip()
            if not cell[3]:
                break
        return cells, next(LINE.finditer(self.text, cell.end())).end()

    @staticmethod
    def _padded(rows: list[Record], width: int) -> tuple[pa.Table, Ints]:
        padded = [row.cells[:width] + [""] * (width - len(row.cells)) for row in rows]
        columns = zip(*padded, strict=True) if rows else [()] * width
        table = pa.table({str(i): text_column(cells) for i, cells in enumerate(columns)})
        return table, np.array([row.line for row in rows], np.intp)

    def _parse(self, piece: Piece, width: int) -> tuple[pa.Table, Ints] | None:
        """None unless each record of the piece is one line with a cell for each column."""
        if (text := _single_spaced(piece) if self.mark == " " else piece.text) is None:
            return None
        types = dict.fromkeys(map(str, range(width)), pa.string())
        try:
            cells = csv.read_csv(
                pa.BufferReader(text),
                csv.ReadOptions(use_threads=False, column_names=list(types), block_size=len(text)),
                csv.ParseOptions(delimiter=self.mark),
                csv.ConvertOptions(
                    column_types=types, null_values=[""], strings_can_be_null=True, check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        if b'"' in piece and any(map(_quotes_need_care, cells.columns)):
            return None
        if len(cells) == len(piece.lines):
            return cells, np.arange(piece.lines.start, piece.lines.stop)
        return (cells, lines) if len(cells) == len(lines := piece.filled_lines()) else None


def _words(line: str) -> list[str]:
    if line.lstrip().startswith("#"):
        return [line]
    if '"' not in line:
        return line.split()
    return [bare or inner.replace('""', '"') for inner, bare in _WORD.findall(line)]


def _single_spaced(piece: Piece) -> memoryview | None:
    """The text with one space between cells. None if it has comments, or that may alter a cell."""
    codes = np.frombuffer(b"".join([b"\n", piece.text, b"\n"]).replace(b"\t", b" "), np.uint8)
    for side in (1, -1):
        if (spare := (codes == _SPACE) & (np.roll(codes, side) <= _SPACE)).any():
            codes = codes[~spare]
    altered = b"\t" in piece or len(codes) < len(piece.text) + 2
    return None if b"#" in piece or (altered and b'"' in piece) else codes.data


def _quotes_need_care(column: Any) -> bool:
    """Whether a cell spans lines, or kept its quotes because a space came before them."""
    content = b"".join(chunk.buffers()[2] or b"" for chunk in column.chunks)
    padded = b' "' in content and pc.any(pc.match_substring_regex(column, '^ +"')).as_py()
    return b"\n" in content or b"\r" in content or bool(padded)
