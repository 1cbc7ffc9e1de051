"""Mark a program's output against the right one, to the precision that is required."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysis.regression import FittedLine
from core.arrays import Bools, Floats
from core.course import slips, submission
from core.course.output import CELLS, LINE_CELLS, output_rows
from core.findings import InputError, counted
from core.reading.source import Source

ARITHMETIC = 1e-9
"""The relative difference allowed between two right programs that add in different orders."""


@dataclass(frozen=True)
class Difference:
    fold: int
    cell: str
    given: str | None
    """None if it is missing."""
    right: float


@dataclass(frozen=True)
class Mark:
    cells: int
    """How many numbers are required."""
    differences: tuple[Difference, ...] = ()
    hint: str | None = None
    """The slips that would give this output, or why it could not be compared."""
    compared: bool = True

    @property
    def correct(self) -> bool:
        return self.compared and not self.differences

    @property
    def cells_right(self) -> int:
        return self.cells - len(self.differences) if self.compared else 0

    @property
    def summary(self) -> str:
        if not self.compared:
            return str(self.hint)
        if self.correct:
            return f"All {self.cells:,} numbers are right."
        missing = sum(difference.given is None for difference in self.differences)
        counts = {"wrong": len(self.differences) - missing, "missing": missing}
        faults = " and ".join(f"{count:,} {fault}" for fault, count in counts.items() if count)
        return f"Of {self.cells:,} numbers, {faults}. {self.hint or ''}".strip()


class AnswerKey:
    """The right output. Those of the usual slips are computed once, when a hint is first due."""

    def __init__(self, line: FittedLine, precision: int, histograms: bool) -> None:
        if len(line.fit.slopes) > 1:
            raise InputError("The assignment fits one predictor.", "Choose a single column as x.")
        self._line, self._precision, self._histograms = line, precision, histograms
        self._right = np.array(output_rows(line.fit, histograms))

    def mark(self, output: Source) -> Mark:
        try:
            rows = submission.rows_in(submission.text_of(output))
            self._require_shape(rows)
        except InputError as error:
            return self.unreadable(str(error))
        given = np.array([[float(number) for number in row] for row in rows])
        width = len(rows[0])
        wrong = np.ones(self._right.shape, dtype=bool)
        wrong[:, :width] = ~self._agree(given, self._right)
        differences = tuple(
            Difference(
                fold + 1,
                CELLS[cell],
                rows[fold][cell] if cell < width else None,
                float(self._right[fold, cell]),
            )
            for fold, cell in np.argwhere(wrong).tolist()
        )
        hints = [
            "The histograms are missing, and eval is 1." if width < self._right.shape[1] else None,
            self._rounding(given) or self._slips(given) if wrong[:, :width].any() else None,
        ]
        return Mark(self._right.size, differences, " ".join(filter(None, hints)) or None)

    def unreadable(self, reason: str) -> Mark:
        return Mark(self._right.size, hint=reason, compared=False)

    def _require_shape(self, rows: list[list[str]]) -> None:
        folds, width = self._right.shape
        needed = "a, b and the error" + (", then 10 frequencies" if self._histograms else "")
        if not rows:
            raise InputError("It has no line of numbers.", f"Each fold needs one, with {needed}.")
        if len(rows) != folds:
            raise InputError(
                f"It has {counted(len(rows), 'line')} of numbers, and there are {folds:,} folds."
            )
        widths = {len(row) for row in rows}
        if widths == {len(CELLS)} and not self._histograms:
            raise InputError("It has histograms, and eval is 0.")
        if widths not in ({width}, {len(LINE_CELLS)}):
            fold, row = next((i, row) for i, row in enumerate(rows, start=1) if len(row) != width)
            raise InputError(
                f"The line for fold {fold} has {len(row):,} numbers.", f"It needs {needed}."
            )

    def _agree(self, given: Floats, expected: Floats) -> Bools:
        half_a_place = 10.0**-self._precision / 2
        expected = expected[:, : given.shape[1]]
        return np.isclose(given, expected, rtol=ARITHMETIC, atol=half_a_place + ARITHMETIC / 1000)

    def _rounding(self, given: Floats) -> str | None:
        for decimals in range(self._precision):
            printed = np.char.mod(f"%.{decimals}f", self._right).astype(float)
            if self._agree(given, printed).all():
                required = f"{self._precision} {'is' if self._precision == 1 else 'are'} required"
                return f"It is right to {counted(decimals, 'decimal')}, but {required}."
        return None

    def _slips(self, given: Floats) -> str | None:
        """Every explanation that fits all the numbers, among those with the fewest slips."""
        fitting = [
            p.slips for p in self._programs if p.slips and self._agree(given, p.output).all()
        ]
        if not fitting:
            return None
        fewest = min(map(len, fitting))
        causes = [" and ".join(found) for found in fitting if len(found) == fewest]
        doubt = " These numbers cannot tell which." if len(causes) > 1 else ""
        return f"This is what a program prints if it {', or if it '.join(causes)}.{doubt}"

    @cached_property
    def _programs(self) -> list[slips.Program]:
        return list(slips.programs(self._line))
