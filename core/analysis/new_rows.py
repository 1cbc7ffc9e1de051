"""The rows that one page is asked to predict: a file, or rows typed by hand."""

from dataclasses import dataclass
from typing import Literal

from core.reading.source import Source

Question = Literal["regression", "classification"]
TypedRow = tuple[tuple[str, float | str], ...]
"""Values by column name, with numbers in the column's own unit and dates as text.

An empty box has no entry.
"""


@dataclass(frozen=True)
class NewRows:
    page: Question
    file: Source | None = None
    typed: tuple[TypedRow, ...] = ()
    """They are set aside while there is a file."""
