"""Weka's ARFF files, in the dense form."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from core import limits
from core.findings import UnreadableError
from core.reading.grid import Declared, Grid, Record, joined, text_column
from core.reading.source import Source, empty, lines_of

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(\w*)""", re.IGNORECASE)
_VALUE_OR_COMMENT = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[^,\s%]+|,(?=\s*,)""")
_TYPES = dict.fromkeys(("numeric", "real", "integer"), Declared("number", "point"))
_TYPES["date"] = Declared("date")


def read_arff(source: Source, text: bytes) -> Grid:
    numbered = enumerate(lines_of(text), start=1)
    headings, kinds = [], []
    for number, line in numbered:
        if attribute := _ATTRIBUTE.match(line):
            headings.append(_unquoted(attribute[1]))
            kinds.append(_TYPES.get(attribute[2].lower(), Declared("text")))
        elif line.strip().lower().startswith("@data") and headings:
            limits.check_table(source.title, text.count(b"\n") - number, len(headings))
            break

    width, records = len(headings), _records(source, numbered)
    parts, lines, ragged = [], [], dict[int, Record]()
    while batch := list(islice(records, 10_000)):
        lines += [record.line for record in batch]
        ragged |= {record.line: record for record in batch if len(record.cells) != width}
        rows = ((record.cells + [""] * width)[:width] for record in batch)
        parts.append([text_column(cells) for cells in zip(*rows, strict=True)])
    if not lines:
        raise empty(source)
    columns = [joined(list(chunks)) for chunks in zip(*parts, strict=True)]
    return Grid(columns, np.array(lines), headings, dict(enumerate(kinds)), ragged)


def _records(source: Source, lines: Iterable[tuple[int, str]]) -> Iterator[Record]:
    for number, line in lines:
        if line.lstrip().startswith("{"):
            raise UnreadableError(
                f"{source.title}, line {number}: this is sparse ARFF.",
                "Save it in the dense form, or as CSV.",
            )
        if values := [value for value in _VALUE_OR_COMMENT.findall(line) if value[0] != "%"]:
            yield Record(number, ["" if value == "?" else _unquoted(value) for value in values])


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] in "'\"" else value.strip(",")
