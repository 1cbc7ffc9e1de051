"""How a file is read, and what happens to its imperfect cells."""

from dataclasses import dataclass

from core.settings.base import Settings, setting
from core.settings.kinds import ByName, Choice, Encoding, Flag, Name, Names, Whole
from core.settings.lines import LineRanges, Lines

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "whitespace": " "}
"""In order of preference, where two split a file equally well."""

MISSING_VALUES = (
    *("NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
)

_DECIMAL_MARK = Choice("point", "comma", aliases={".": "point", ",": "comma"})
_SEPARATOR_ALIASES = {mark: name for name, mark in SEPARATORS.items()} | {
    "\\t": "tab",
    "space": "whitespace",
    "pipe": "bar",
}


@dataclass(frozen=True, kw_only=True)
class PlanSettings(Settings):
    """The parts of a `ReadPlan` that the user has set. The rest are guessed."""

    encoding: str | None = setting(
        None,
        Encoding(),
        "Encoding",
        "How the file's letters are stored; otherwise UTF-8, UTF-16 or Windows-1252.",
    )
    sheet: str | None = setting(
        None, Name(), "Sheet", "The workbook's sheet to read; otherwise the first with a table."
    )
    separator: str | None = setting(
        None,
        Choice(*SEPARATORS, aliases=_SEPARATOR_ALIASES),
        "Separator",
        "What stands between the cells of a line.",
    )
    multiline_cells: bool | None = setting(
        None,
        Flag(),
        "Cells may span lines",
        "Whether a quotation mark can carry a cell over to the next line.",
    )
    header_row: int | None = setting(
        None, Whole(0), "Header row", "The line that holds the column names, or 0 if none does."
    )
    transpose: bool | None = setting(
        None,
        Flag(),
        "Samples are in columns",
        "Swap rows and columns, for a file with a row for each variable.",
    )
    skip_lines: LineRanges = setting((), Lines(), "Lines to leave out", "Lines that are not data.")
    keep_lines: LineRanges = setting(
        (), Lines(), "Lines to keep", "Lines that are data, whatever they look like."
    )
    decimal: str | None = setting(
        None,
        _DECIMAL_MARK,
        "Decimal mark",
        "Whether one and a half is written 1.5 or 1,5. Judged per column unless you set it.",
    )
    missing_values: tuple[str, ...] | None = setting(
        None,
        Names(),
        "Missing values",
        "Cells that mean “no value”, such as NA or -200. An empty cell always does. Otherwise "
        "NA, null, ? and the like, and codes such as -999 that lie far outside their column.",
    )
    censored: str | None = setting(
        None,
        Choice("half", "limit", "missing"),
        "Cells such as <0.05",
        "What a value beyond a detection limit counts as: half the limit (but >100 is 100), the "
        "limit itself, or missing.",
    )
    match_case: bool = setting(
        False, Flag(), "Match case", "Keep words apart that differ only in case: Loam and loam."
    )
    column_kinds: tuple[tuple[str, str], ...] = setting(
        (),
        ByName(Choice("number", "text", "date"), "COLUMN=KIND"),
        "Kind",
        "Read a column as number, text or date.",
    )
    column_decimals: tuple[tuple[str, str], ...] = setting(
        (),
        ByName(_DECIMAL_MARK, "COLUMN=MARK"),
        "Decimal mark",
        "One column's decimal mark: point or comma.",
    )
    column_units: tuple[tuple[str, str], ...] = setting(
        (),
        ByName(Name(), "COLUMN=UNIT"),
        "Unit",
        "The unit written beside a column's numbers. A cell in another unit is not a number.",
    )


@dataclass(frozen=True, kw_only=True)
class CellSettings(Settings):
    missing: str = setting(
        "fill",
        Choice("fill", "drop", "error"),
        "Missing values in use",
        "fill: a classifier uses the column's median, and takes empty text as a level; a line "
        "leaves the row out. drop: leave the row out. error: refuse the file.",
    )
    bad_cells: str = setting(
        "error",
        Choice("error", "skip"),
        "Stray cells",
        "Refuse text in a number column in use (error), or treat it as missing (skip).",
    )


@dataclass(frozen=True, kw_only=True)
class ReadSettings(CellSettings, PlanSettings):
    pass
