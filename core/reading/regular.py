"""Parse at Arrow's speed a file in which every record is one line with a cell for each column."""

import re
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from core.reading.grid import Grid
from core.reading.header import Header
from core.reading.records import Record
from core.reading.source import lines_of
from core.reading.spellings import MARKS
from core.settings.reading import SEPARATORS

SAMPLE_CELLS, FEWEST_SAMPLE_ROWS, MOST_SAMPLE_ROWS = 20_000, 8, 100


def parse_regular(
    text: bytes, header: Header, head: list[Record], separator: str, decimal: str | None
) -> Grid | None:
    """None if the file is not that regular after all."""
    start = sum(len(line.encode()) for line in islice(lines_of(text), header.first_data_line - 1))
    body, has_quotes = pa.py_buffer(text)[start:], text.find(b'"', start) >= 0
    if separator == "whitespace":
        return None if has_quotes else _parse_spaced(body, header)
    sample = [row.cells for row in head if row.line >= header.first_data_line]
    guesses = [(mark, _measured(sample, mark)) for mark in ([decimal] if decimal else MARKS)]
    mark, measured = max(guesses, key=lambda guess: len(guess[1]))
    width, delimiter = len(header.names), SEPARATORS[separator]
    table = _parse(body, width, delimiter, measured, mark)
    if table is None and measured:
        table = _parse(body, width, delimiter, set(), mark)
    if table is None or (has_quotes and _quotes_need_care(table)):
        return None
    lines = header.first_data_line + np.arange(table.num_rows)
    return Grid(header.names, table.columns, lines, decimal=mark)


def _measured(sample: list[list[str]], decimal: str) -> set[int]:
    """Columns that Arrow may read straight to numbers: their spelling holds no doubt or label."""
    mark = f"[{MARKS[decimal]}]"
    plain = re.compile(rf"(?:(?:-?\d+(?:{mark}\d+)?(?:[eE][-+]?\d+)?)?\n)*+")
    not_thousands = re.compile(rf"{mark}(?!\d{{3}}\n)|(?<!\d)0{mark}")
    if len(sample) < FEWEST_SAMPLE_ROWS:
        return set()
    rows = min(max(SAMPLE_CELLS // len(sample[0]), FEWEST_SAMPLE_ROWS), MOST_SAMPLE_ROWS)
    return {
        i
        for i, cells in enumerate(zip(*sample[:rows], strict=False))
        if len(set(cells)) > 0.75 * len(cells)
        and not_thousands.search(lines := "\n".join(cells) + "\n")
        and plain.fullmatch(lines)
    }


def _parse(
    body: pa.Buffer, width: int, delimiter: str, measured: set[int], decimal: str
) -> pa.Table | None:
    types = {str(i): pa.float64() if i in measured else pa.string() for i in range(width)}
    try:
        return csv.read_csv(
            pa.BufferReader(body),
            csv.ReadOptions(column_names=list(types), block_size=max(2**20, 2**12 * width)),
            csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types=types,
                decimal_point=MARKS[decimal],
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None


def _parse_spaced(body: pa.Buffer, header: Header) -> Grid | None:
    table, width = _parse(body, 1, "\x01", set(), "point"), len(header.names)
    if table is None:
        return None
    lines = pc.utf8_trim_whitespace(table[0])
    filled = pc.not_equal(lines, "").fill_null(False)
    rows = pc.utf8_split_whitespace(lines.filter(filled))
    if not pc.all(pc.equal(pc.list_value_length(rows), width)).as_py():
        return None
    cells = pc.list_flatten(rows).combine_chunks()
    columns = [
        pa.chunked_array([cells.take(np.arange(i, len(cells), width))]) for i in range(width)
    ]
    return Grid(header.names, columns, header.first_data_line + np.flatnonzero(filled))


def _quotes_need_care(table: pa.Table) -> bool:
    """Whether a cell spans lines, or kept its quotes because a space came before them."""
    texts = (column for column in table.columns if pa.types.is_string(column.type))
    for chunk in (chunk for column in texts for chunk in column.chunks):
        content = (chunk.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
        if b"\n" in content or b"\r" in content:
            return True
        if b' "' in content and pc.any(pc.match_substring_regex(chunk, '^ +"')).as_py():
            return True
    return False
