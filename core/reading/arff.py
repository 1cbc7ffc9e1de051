"""Weka's ARFF files, in the dense form."""

import re
from collections.abc import Iterable, Iterator

from core import limits
from core.findings import InputError
from core.reading.grid import grid_of
from core.reading.records import records
from core.reading.source import Source, empty, lines_of
from core.reading.table import Layout, Table
from core.reading.tidy import table_of
from core.settings.reading import LayoutSettings

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{?)""", re.IGNORECASE)
_SINGLE_QUOTED = re.compile(r"""(?:^|(?<=,))\s*'((?:[^'\\]|\\.)*)'""")


def read_arff(source: Source, text: bytes, settings: LayoutSettings) -> Table:
    lines = enumerate(lines_of(text), start=1)
    names: list[str] = []
    nominal = set()
    for number, line in lines:
        if attribute := _ATTRIBUTE.match(line):
            if attribute[4]:
                nominal.add(len(names))
            names.append(attribute[1] or attribute[2] or attribute[3] or "")
        elif line.strip().lower().startswith("@data") and names:
            expected = text.count(b"\n") - number
            limits.check_table(source.title, expected, len(names))
            rows = records(source.title, _as_csv(source, lines), "comma", number + 1)
            grid = grid_of(source, names, rows, "comma", expected)
            grid.declared_text = frozenset(nominal)
            return table_of(source, grid, Layout("ARFF"), settings.changed(decimal="point"))
    raise empty(source)


def _as_csv(source: Source, lines: Iterable[tuple[int, str]]) -> Iterator[str]:
    for number, line in lines:
        if line.lstrip().startswith("{"):
            raise InputError(
                f"{source.title}, line {number}: this is sparse ARFF.",
                "Save it in the dense form, or as CSV.",
            )
        yield "\n" if line.lstrip().startswith("%") else _SINGLE_QUOTED.sub(_double_quoted, line)


def _double_quoted(match: re.Match[str]) -> str:
    return '"' + re.sub(r"\\(.)", r"\1", match[1]).replace('"', '""') + '"'
