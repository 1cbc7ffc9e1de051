"""Weka's ARFF files, in the dense form."""

import re
from collections.abc import Iterable, Iterator

from core import limits
from core.findings import InputError
from core.reading.grid import Grid, rows_of
from core.reading.records import Record
from core.reading.source import Source, empty, lines_of
from core.reading.table import Layout, Table
from core.reading.tidy import table_of
from core.settings.reading import LayoutSettings

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(\{?)""", re.IGNORECASE)
_VALUE_OR_COMMENT = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[^,\s%]+|,(?=\s*,)""")


def read_arff(source: Source, text: bytes, settings: LayoutSettings) -> Table:
    lines = enumerate(lines_of(text), start=1)
    attributes: list[re.Match[str]] = []
    for number, line in lines:
        if attribute := _ATTRIBUTE.match(line):
            attributes.append(attribute)
        elif line.strip().lower().startswith("@data") and attributes:
            expected = text.count(b"\n") - number
            limits.check_table(source.title, expected, len(attributes))
            names = [_unquoted(attribute[1]) for attribute in attributes]
            rows = rows_of(source, names, _records(source, lines), "space", expected)
            grid = Grid.of(names, [rows])
            grid.declared_text = frozenset(i for i, found in enumerate(attributes) if found[2])
            return table_of(source, grid, Layout("ARFF"), settings.changed(decimal="point"))
    raise empty(source)


def _records(source: Source, lines: Iterable[tuple[int, str]]) -> Iterator[Record]:
    for number, line in lines:
        if line.lstrip().startswith("{"):
            raise InputError(
                f"{source.title}, line {number}: this is sparse ARFF.",
                "Save it in the dense form, or as CSV.",
            )
        if values := [value for value in _VALUE_OR_COMMENT.findall(line) if value[0] != "%"]:
            yield Record(number, [_unquoted(value) for value in values])


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] in "'\"" else value.strip(",")
