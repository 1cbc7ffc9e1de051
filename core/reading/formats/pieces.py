"""Cut text into runs of whole lines, so that each can be parsed by itself."""

import re
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

import numpy as np
import pyarrow as pa

from core.arrays import Bools, Ints
from core.reading.threads import in_threads

PIECE_BYTES, PIECE_BYTES_PER_COLUMN = 2**20, 2**13

LINE = re.compile(rb"([^\r\n]*)(?:\r\n?|\n|\Z)")
_FEED, _RETURN = b"\n\r"


@dataclass(frozen=True)
class Piece:
    file: bytes
    start: int
    end: int
    lines: range

    @property
    def text(self) -> memoryview:
        return memoryview(self.file)[self.start : self.end]

    def __contains__(self, part: bytes) -> bool:
        return self.file.find(part, self.start, self.end) >= 0

    def filled_lines(self) -> Ints:
        first = np.asarray(self.text)[_line_starts(self.file, self.start, self.end)]
        return self.lines.start + np.flatnonzero((first != _FEED) & (first != _RETURN))


def start_of_line(text: bytes, number: int) -> int:
    line = next(islice(LINE.finditer(text), number - 1, None), None)
    return line.start() if line else len(text)


def pieces_of(text: bytes, first_line: int, width: int, starts_at: int = 1) -> list[Piece]:
    """Wide tables get longer pieces, since each column costs a little in each piece."""
    share_of_a_core = max(len(text) // pa.cpu_count(), 32 * PIECE_BYTES)
    size = max(PIECE_BYTES, min(PIECE_BYTES_PER_COLUMN * width, share_of_a_core))
    cuts = [start_of_line(text, first_line - starts_at + 1)]
    while cuts[-1] < len(text):
        cuts.append(next(LINE.finditer(text, cuts[-1] + size)).end())
    spans = list(pairwise(cuts))
    counts = in_threads(lambda span: int(np.count_nonzero(_line_starts(text, *span))), spans)
    lines = pairwise(accumulate(counts, initial=first_line))
    return [Piece(text, *span, range(*its)) for span, its in zip(spans, lines, strict=True)]


def _line_starts(text: bytes, start: int, end: int) -> Bools:
    """For each byte, whether a line starts at it, whichever system wrote the line before."""
    codes = np.frombuffer(text, np.uint8)[start:end]
    starts = np.ones(len(codes), np.bool_)
    np.equal(codes[:-1], _FEED, out=starts[1:])
    if text.find(_RETURN, start, end) >= 0:
        starts[1:] |= (codes[:-1] == _RETURN) & (codes[1:] != _FEED)
    return starts
