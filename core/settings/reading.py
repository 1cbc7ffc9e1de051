"""How a file is read, and what happens to its imperfect cells."""

import re
from dataclasses import dataclass

from core.settings.base import Settings, setting
from core.settings.kinds import Choice, Name, Names, Whole

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "whitespace": " "}
"""In order of preference, where two split a file equally well."""

MISSING_VALUES = (
    *("NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
)

_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?([eE][-+]?[0-9]+)?|inf)")
_SEPARATOR_ALIASES = {mark: name for name, mark in SEPARATORS.items()} | {
    "\\t": "tab",
    "space": "whitespace",
    "pipe": "bar",
}


@dataclass(frozen=True, kw_only=True)
class LayoutSettings(Settings):
    separator: str | None = setting(
        None,
        Choice(*SEPARATORS, aliases=_SEPARATOR_ALIASES),
        "Separator",
        "What stands between the cells of a line.",
    )
    decimal: str | None = setting(
        None,
        Choice("point", "comma", aliases={".": "point", ",": "comma"}),
        "Decimal mark",
        "Whether one and a half is written 1.5 or 1,5. Judged per column unless you set it.",
    )
    header_row: int | None = setting(
        None, Whole(0), "Header row", "The line that holds the column names, or 0 if none does."
    )
    sheet: str | None = setting(
        None, Name(), "Sheet", "The workbook's sheet to read; otherwise the first with data."
    )
    missing_values: tuple[str, ...] = setting(
        MISSING_VALUES,
        Names(),
        "Missing values",
        "Cells that mean “no value”, such as NA or -200. An empty cell always does.",
    )

    @property
    def missing_numbers(self) -> list[float]:
        """Those of the missing values that are numbers, so that -200 also matches -200.0."""
        numbers = (value for value in self.missing_values if _NUMBER.fullmatch(value))
        return [float(value.replace(",", ".")) for value in numbers]


@dataclass(frozen=True, kw_only=True)
class CellSettings(Settings):
    missing: str = setting(
        "drop",
        Choice("drop", "error"),
        "Rows with missing values",
        "Leave out a row that lacks a value in a column in use (drop), or refuse the file (error).",
    )
    bad_cells: str = setting(
        "error",
        Choice("error", "skip"),
        "Stray cells",
        "Refuse text in a number column in use (error), or treat it as missing (skip).",
    )


@dataclass(frozen=True, kw_only=True)
class ReadSettings(CellSettings, LayoutSettings):
    pass
