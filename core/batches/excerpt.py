"""A few rows of a large table, kept as they were written so that they can be read again as one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from core.arrays import Ints
from core.batches.dataset import Origin
from core.reading.grid import Grid, joined
from core.reading.plan import ReadPlan
from core.reading.read import Rows
from core.reading.source import Source
from core.reading.table import Table

PILE_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Excerpt:
    grid: Grid
    """Its lines are places in the whole table."""
    keys: Ints
    """They put the rows in order, and tell when one is there twice."""

    @classmethod
    def of(cls, table: Table, rows: Ints, places: Ints, keys: Ints) -> "Excerpt":
        """`places` and `keys` are those of `rows`. A copy, which lets the batch be freed."""
        assert table.grid is not None
        columns = sorted(table.columns + table.empty_columns, key=lambda column: column.place)
        cells = {column.place: column.cells.take(rows) for column in columns}
        copies = [
            cells.get(place, pa.chunked_array([pa.nulls(len(rows), whole.type)]))
            for place, whole in enumerate(table.grid.columns)
        ]
        return cls(Grid(copies, places, declared=table.grid.declared), keys)

    @classmethod
    def joining(cls, parts: Sequence["Excerpt"]) -> "Excerpt":
        grids = [part.grid for part in parts]
        columns = [joined(list(cells)) for cells in zip(*(g.columns for g in grids), strict=True)]
        grid = Grid(columns, np.concatenate([g.lines for g in grids]), declared=grids[0].declared)
        keys = np.concatenate([part.keys for part in parts])
        return cls(grid, keys).only(np.unique(keys, return_index=True)[1])

    def only(self, rows: Ints) -> "Excerpt":
        columns = [cells.take(rows) for cells in self.grid.columns]
        grid = Grid(columns, self.grid.lines[rows], declared=self.grid.declared)
        return Excerpt(grid, self.keys[rows])

    def table(self, name: str, plan: ReadPlan) -> Table:
        return Rows(Origin(Source(name, b""), plan.format), self.grid, plan).table(plan)


@dataclass
class Shortlist:
    """The rows that stand out in all batches, which are among those that stand out in each."""

    plan: ReadPlan
    standing_out: Callable[[Table], Ints]
    parts: list[Excerpt] = field(default_factory=list)
    added: int = 0

    def add(self, part: Excerpt) -> None:
        self.parts.append(part)
        self.added += len(part.keys)
        if self.added > PILE_ROWS:
            self.parts, self.added = [self.best()], 0

    def best(self) -> Excerpt:
        pile = Excerpt.joining(self.parts)
        return pile.only(self.standing_out(pile.table("", self.plan)))
