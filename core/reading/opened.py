"""A file, opened as far as that needs no plan.

Each format is imported when needed: an assignment's file must not wait for Arrow to load.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from core.reading.formats.recognise import binary_format, text_format, unpacked
from core.reading.plan import Format, ReadPlan
from core.reading.source import Source, as_utf8

if TYPE_CHECKING:
    from core.reading.formats.workbook import Workbook
    from core.reading.grid import Grid, Sheet


class OpenFile:
    def __init__(self, source: Source, encoding: str | None = None, legacy: str = "cp1252") -> None:
        self.source = unpacked(source)
        self.encoding: str | None = None
        self.text = b""
        if (binary := binary_format(self.source)) is None:
            self.encoding, self.text = as_utf8(self.source, encoding, legacy)
        self.format: Format = binary or text_format(self.source, self.text)

    @cached_property
    def workbook(self) -> "Workbook":
        from core.reading.formats.workbook import Workbook

        return Workbook(self.source)

    @property
    def sheets(self) -> tuple[str, ...]:
        return self.workbook.sheets if self.format == "workbook" else ()

    def cells(self, plan: ReadPlan) -> "Sheet | Grid":
        """A grid if the format names and types its columns; else a sheet to find the table in."""
        from core.reading.formats import arff, delimited

        match self.format:
            case "workbook":
                return self.workbook.sheet(str(plan.sheet))
            case "ARFF":
                return arff.read_arff(self.source, self.text)
            case "Parquet":
                from core.reading.formats.parquet import read_parquet

                return read_parquet(self.source)
            case "SPSS" | "Stata":
                from core.reading.formats.statistical import read_statistical

                return read_statistical(self.source, self.format)
        separator, multiline = plan.separator or "comma", plan.multiline_cells is not False
        return delimited.Delimited(self.source, self.text, separator, multiline)
