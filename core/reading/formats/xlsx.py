"""What an xlsx file says of its sheets that the workbook parser does not pass on."""

import html
import re
from xml.etree import ElementTree

from core import limits
from core.reading.formats.archive import opened_zip
from core.reading.source import Source, damaged

Formulas = dict[tuple[int, int], str]
"""By row and column, from 0."""

_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_HIDDEN_ROW = re.compile(rb'<row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
_FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"([^>]*)><f\b[^>]*?(?:/>|>([^<]*)</f>)(?:<v ?/>|<v>(0?)</v>)?</c>'
)


def check_extent(source: Source) -> None:
    """Refuse before the parser allocates: it makes room for every cell up to the farthest one."""
    with opened_zip(source) as archive:
        limits.check_unpacked(source.title, sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            with archive.open(name) as part:
                rows, columns = _extent(_DIMENSION.findall(part.read(4096)))
            if not 1 < rows * columns <= limits.CELLS.value:  # formatting alone can inflate it
                limits.check_table(source.title, *_extent(_FILLED_CELL.findall(archive.read(name))))


def unseen_in(source: Source, sheet: str) -> tuple[list[int], Formulas]:
    """A sheet's hidden lines, and its formulas that have no saved value."""
    with opened_zip(source) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return [], {}
        try:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        except ElementTree.ParseError:
            raise damaged(source, "workbook") from None
        entry = {entry.get("name"): entry for entry in book.iterfind(".//{*}sheet")}[sheet]
        link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
        target = {link.get("Id"): link.get("Target", "") for link in links}[link]
        xml = archive.read("xl/" + target.removeprefix("/").removeprefix("xl/"))
    # A program that cannot calculate writes no value, or writes 0 and asks for a recalculation.
    stale = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
    formulas = {
        (int(row) - 1, _number(column) - 1): "=" + html.unescape(text.decode(errors="replace"))
        for column, row, attributes, text, zero in (_FORMULA.findall(xml) if b"</f>" in xml else ())
        if (stale if zero else b't="str"' not in attributes)
    }
    return [int(line) for line in _HIDDEN_ROW.findall(xml)], formulas


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    columns = max(map(_number, {column for column, _ in cells}), default=0)
    return max((int(row) for _, row in cells), default=0), columns


def _number(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))))
