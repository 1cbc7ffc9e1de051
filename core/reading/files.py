"""Recognise a file by its content and hand it to the reader of its format.

Each reader is imported when needed: an assignment's file must not wait for Arrow to load.
"""

import re
from typing import Any

from core.findings import InputError
from core.reading.assignment import is_assignment, read_assignment
from core.reading.source import Readable, Source, as_utf8, empty, open_source, unpacked
from core.reading.table import Table
from core.settings.reading import LayoutSettings

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1\x15"
_MARKUP = re.compile(
    rb'\s*+(?:(?P<JSON>\[\s*[\[{]|\{\s*")|(?P<HTML><(?:!doctype|html|table))|(?P<XML><\?xml))',
    re.IGNORECASE,
)
_ARFF = re.compile(rb"(?:\s*%[^\r\n]*[\r\n])*+\s*@relation\b", re.IGNORECASE)


def read_table(file: Readable, **settings: Any) -> Table:
    """Read a path or bytes. The keywords are `LayoutSettings`, and override what is guessed."""
    return read(open_source(file), LayoutSettings(**settings))


def read(source: Source, settings: LayoutSettings) -> Table:
    source = unpacked(source)
    if not source.data:
        raise empty(source)
    if source.data.startswith(_WORKBOOK):
        from core.reading.workbook import read_workbook

        return read_workbook(source, settings)
    if source.data.startswith(_PARQUET):
        from core.reading.parquet import read_parquet

        return read_parquet(source, settings)
    text = as_utf8(source)
    if markup := _MARKUP.match(text):
        raise InputError(
            f"{source.title} is {markup.lastgroup}, which Foldline does not read.",
            "Save the table as CSV, or open it in a spreadsheet program and save it as a workbook.",
        )
    if is_assignment(text):
        return read_assignment(source, text).table(settings)
    if _ARFF.match(text):
        from core.reading.arff import read_arff

        return read_arff(source, text, settings)
    from core.reading.delimited import read_delimited

    return read_delimited(source, text, settings)


def parameters_in(source: Source) -> dict[str, object] | None:
    """The settings in an assignment's parameter file; None for a file that may hold data."""
    if len(source.data) > 10_000 or b"\0\0" in source.data or not source.data:
        return None
    if not is_assignment(text := as_utf8(unpacked(source))):
        return None
    assignment = read_assignment(source, text)
    return None if assignment.samples else assignment.parameters or None
