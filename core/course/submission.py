"""Find the rows of numbers in what a student's program printed."""

import re

from core.course.output import HEADING, LINE_CELLS
from core.findings import InputError
from core.limits import MEGABYTE
from core.reading.source import Source, as_utf8

MOST_BYTES = MEGABYTE

_NUMBER = re.compile(r"[-+]?(?:(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)")
_FOLD_LABEL = re.compile(r"^\s*(?:fold[\s#]*\d+(?![.,]?\d)[.:=)]?|\d+(?:[:)]|\.\s))")
_DECORATION = re.compile(
    r"\b(?:a|b|e|err|error|rmse|hist|histogram)\s*[=:]|np\.float\d+|\barray|\(ind\)|[][(){};|]"
)
"""Names of cells, and what languages print around a list or a number."""


def text_of(output: Source) -> str:
    if len(output.data) > MOST_BYTES:
        raise InputError(f"It is over {MOST_BYTES // MEGABYTE} MB, too long to be the output.")
    if not output.data:
        return ""
    try:
        return as_utf8(output)[1].decode()
    except InputError:
        raise InputError("It is not plain text.", "Hand in what the program printed.") from None


def rows_in(text: str) -> list[list[str]]:
    """The lines that hold three or more numbers and no prose, after the last heading if any."""
    printed = text.lower().replace("\N{MINUS SIGN}", "-").rpartition(HEADING.lower())[2]
    return [row for row in map(_numbers, printed.splitlines()) if row]


def _numbers(line: str) -> list[str]:
    bare = _DECORATION.sub(" ", _FOLD_LABEL.sub("", line))
    with_decimal_commas = [word.removesuffix(",") for word in bare.split()]
    for words in (with_decimal_commas, bare.replace(",", " ").split()):
        if len(words) >= len(LINE_CELLS) and all(map(_NUMBER.fullmatch, words)):
            return [word.replace(",", ".") for word in words]
    return []
