"""How much input Foldline accepts. An operator changes a limit through its variable."""

import os
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass

from core import progress
from core.findings import InputError, UnreadableError

MEGABYTE = 2**20
BYTES_PER_CELL = 24
"""A number, and two copies of it while a table is read, prepared or fitted."""


class OutOfTimeError(InputError):
    """Work that was stopped at its deadline."""


@dataclass(frozen=True)
class Limit:
    variable: str
    default: float
    unit: str
    error: type[InputError] = InputError

    @property
    def value(self) -> float:
        text = os.environ.get(self.variable) or self.default
        try:
            return float(text)
        except ValueError:
            raise InputError(f"{self.variable} must be a number, not {text!r}.") from None

    def check(self, amount: float, subject: str, remedy: str) -> None:
        """Refuse `amount` if it is over the limit; `subject` opens the sentence that says so."""
        if amount > self.value:
            raise self.error(
                f"{subject} is over the limit of {self.value:,.10g} {self.unit}.",
                f"{remedy} Whoever runs Foldline can raise {self.variable}.",
            )


FILE_SIZE = Limit("FOLDLINE_MAX_UPLOAD_MB", 200, "MB", UnreadableError)
UNPACKED_SIZE = Limit("FOLDLINE_MAX_UNPACKED_MB", 1024, "MB once unpacked", UnreadableError)
CELLS = Limit("FOLDLINE_MAX_CELLS", 100_000_000, "cells")
COLUMNS = Limit("FOLDLINE_MAX_COLUMNS", 50_000, "columns")
CLASSES = Limit("FOLDLINE_MAX_CLASSES", 200, "classes")
LEVELS = Limit("FOLDLINE_MAX_LEVELS", 200, "levels")
RANK = Limit("FOLDLINE_MAX_RANK", 5_000, "for the smaller of rows and features")
GAMMA_STEPS = Limit("FOLDLINE_MAX_GAMMA_STEPS", 1_001, "gamma steps")
DESCENT_STEPS = Limit("FOLDLINE_MAX_DESCENT_STEPS", 100_000_000, "iterations × folds")
SECONDS = Limit("FOLDLINE_MAX_SECONDS", 60, "seconds on the dashboard", OutOfTimeError)
MEMORY = Limit("FOLDLINE_MAX_MEMORY_MB", 0, "MB for the whole server")
"""0 takes it from the machine or container."""
IDLE_SECONDS = Limit("FOLDLINE_IDLE_SECONDS", 600, "seconds before a visitor's results are dropped")

STORE_SIZE = Limit("FOLDLINE_MAX_STORE_MB", 5_120, "MB of stored links")
DRAFTS_SIZE = Limit("FOLDLINE_MAX_DRAFTS_MB", 5_120, "MB of encrypted drafts")
SWEEP_SECONDS = Limit("FOLDLINE_SWEEP_SECONDS", 60, "seconds between removals of expired data")
DAILY_LINKS = Limit("FOLDLINE_MAX_LINKS_PER_DAY", 100, "links a day from one visitor")
LINK_DAYS = Limit("FOLDLINE_LINK_DAYS", 0, "days")
"""How long a new link lasts; 0 keeps it until it is deleted."""


def check_table(name: str, rows: int, columns: int) -> None:
    COLUMNS.check(columns, f"{name}, with {columns:,} columns,", "Keep fewer columns.")
    CELLS.check(
        rows * columns, f"{name}, with {rows:,} rows by {columns:,} columns,", "Keep fewer rows."
    )
    progress.claim(BYTES_PER_CELL * rows * columns)


def check_unpacked(name: str, size: int) -> None:
    UNPACKED_SIZE.check(size / MEGABYTE, name, "Keep fewer rows or columns.")
    progress.claim(2 * size)


def check_rank(rows: int, features: int) -> None:
    RANK.check(
        min(rows, features),
        f"A fit of {rows:,} rows by {features:,} features",
        "Use fewer features.",
    )
    progress.claim(BYTES_PER_CELL * features * (rows + 2 * min(rows, features)))


def deadline(what_to_lower: str) -> AbstractContextManager[None]:
    """Stop the enclosed work at its first step after the time limit."""
    start, allowed = time.monotonic(), SECONDS.value
    remedy = (
        f"It was stopped. Use fewer {what_to_lower}; or run it on your own computer with the "
        "command under Share."
    )

    def check() -> None:
        if (taken := time.monotonic() - start) > allowed:
            SECONDS.check(taken, "This work", remedy)

    return progress.checking(check)
