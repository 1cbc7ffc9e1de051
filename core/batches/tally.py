"""The findings of many batches, as those of one table."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Ints
from core.findings import Finding, counted, quoted
from core.reading.table import Table


@dataclass(frozen=True)
class Tally:
    """Tallies add up in file order."""

    rows: int = 0
    used: int = 0
    first_left_out: str = ""
    firsts: tuple[Finding, ...] = ()
    """The first finding with each code."""
    repeated: frozenset[str] = frozenset()
    """The codes that came again in a later batch."""

    @classmethod
    def of(cls, table: Table, used: Ints, findings: tuple[Finding, ...]) -> "Tally":
        left_out = np.delete(table.lines, used)
        first = f"line {left_out[0]} of {table.title}" if len(left_out) else ""
        return cls(table.rows, len(used), first, findings)

    def __add__(self, later: "Tally") -> "Tally":
        known = {finding.code for finding in self.firsts}
        return Tally(
            self.rows + later.rows,
            self.used + later.used,
            self.first_left_out or later.first_left_out,
            self.firsts + tuple(f for f in later.firsts if f.code not in known),
            self.repeated | later.repeated | (known & {f.code for f in later.firsts}),
        )

    def findings(self, name: str) -> tuple[Finding, ...]:
        """`name` is the whole table's."""
        return tuple(self._in_all(finding, name) for finding in self.firsts)

    def _in_all(self, first: Finding, name: str) -> Finding:
        is_repeated, left_out = first.code in self.repeated, self.rows - self.used
        if first.code != "rows_left_out":
            return replace(first, message=first.message + " Later lines have more." * is_repeated)
        message = (
            f"Left out of {quoted(name)}: {counted(left_out, 'row')} with a missing value, "
            f"the first on {self.first_left_out}."
        )
        return replace(
            first,
            message=message if is_repeated else first.message,
            serious=left_out > self.rows / 5,
        )
