"""Parse at Arrow's speed the pieces where each record is one line with a cell per column."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from core.reading.grid import Rows, is_text
from core.reading.pieces import Piece
from core.reading.spellings import MARKS
from core.reading.threads import in_threads
from core.settings.reading import SEPARATORS

SAMPLE_CELLS, FEWEST_SAMPLE_ROWS, MOST_SAMPLE_ROWS = 20_000, 8, 100
_SPACE = ord(" ")


@dataclass(frozen=True)
class Parser:
    width: int
    separator: str
    decimal: str = "point"
    measured: frozenset[int] = frozenset()
    """The columns that are read straight to numbers. The rest stay text, to be typed later."""

    @classmethod
    def suiting(
        cls, sample: list[list[str]], width: int, separator: str, decimal: str | None
    ) -> "Parser":
        marks = [decimal] if decimal else MARKS
        parsers = (cls(width, separator, mark, _measured(sample, mark)) for mark in marks)
        return max(parsers, key=lambda parser: len(parser.measured))

    def parse_all(self, pieces: list[Piece]) -> list[Rows | None]:
        """None for each piece that is not regular. If there is one, all columns stay text."""
        if not self.measured:
            return list(in_threads(self._parse, pieces))
        # From the end, since that is where a total or a note would be.
        parsed = list(takewhile(bool, in_threads(self._parse, pieces[::-1])))
        if len(parsed) == len(pieces):
            return parsed[::-1]
        return replace(self, measured=frozenset()).parse_all(pieces)

    def _parse(self, piece: Piece) -> Rows | None:
        spaced = self.separator == "whitespace"
        if (text := _single_spaced(piece) if spaced else piece.text) is None:
            return None
        kinds = (pa.float64() if i in self.measured else pa.string() for i in range(self.width))
        types = {str(i): kind for i, kind in enumerate(kinds)}
        try:
            cells = csv.read_csv(
                pa.BufferReader(text),
                csv.ReadOptions(use_threads=False, column_names=list(types), block_size=len(text)),
                csv.ParseOptions(delimiter=" " if spaced else SEPARATORS[self.separator]),
                csv.ConvertOptions(
                    column_types=types,
                    decimal_point=MARKS[self.decimal],
                    null_values=[""],
                    strings_can_be_null=True,
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid:
            return None
        if b'"' in piece and _quotes_need_care(cells):
            return None
        if len(cells) == len(piece.lines):
            return Rows(cells, np.arange(piece.lines.start, piece.lines.stop))
        lines = piece.filled_lines()
        return Rows(cells, lines) if len(cells) == len(lines) else None


def _measured(sample: list[list[str]], decimal: str) -> frozenset[int]:
    """Columns that Arrow may read straight to numbers: their spelling holds no doubt or label."""
    mark = f"[{MARKS[decimal]}]"
    plain = re.compile(rf"(?:(?:-?\d+(?:{mark}\d+)?(?:[eE][-+]?\d+)?)?\n)*+")
    not_thousands = re.compile(rf"{mark}(?!\d{{3}}\n)|(?<!\d)0{mark}")
    if len(sample) < FEWEST_SAMPLE_ROWS:
        return frozenset()
    rows = min(max(SAMPLE_CELLS // len(sample[0]), FEWEST_SAMPLE_ROWS), MOST_SAMPLE_ROWS)
    return frozenset(
        i
        for i, cells in enumerate(zip(*sample[:rows], strict=False))
        if len(set(cells)) > 0.75 * len(cells)
        and not_thousands.search(lines := "\n".join(cells) + "\n")
        and plain.fullmatch(lines)
    )


def _single_spaced(piece: Piece) -> memoryview | None:
    """The text with one space between cells. None if it has comments, or that may alter a cell."""
    codes = np.frombuffer(b"".join([b"\n", piece.text, b"\n"]).replace(b"\t", b" "), np.uint8)
    for side in (1, -1):
        if (spare := (codes == _SPACE) & (np.roll(codes, side) <= _SPACE)).any():
            codes = codes[~spare]
    altered = b"\t" in piece or len(codes) < len(piece.text) + 2
    return None if b"#" in piece or (altered and b'"' in piece) else codes.data


def _quotes_need_care(table: pa.Table) -> bool:
    """Whether a cell spans lines, or kept its quotes because a space came before them."""
    texts = filter(is_text, table.columns)
    for chunk in (chunk for column in texts for chunk in column.chunks):
        content = (chunk.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
        if b"\n" in content or b"\r" in content:
            return True
        if b' "' in content and pc.any(pc.match_substring_regex(chunk, '^ +"')).as_py():
            return True
    return False
