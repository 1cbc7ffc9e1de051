"""A batch's rows as a classifier takes them."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.arrays import Ints
from core.batches.dataset import Batch
from core.findings import InputError, quoted
from core.preparing.design import Design, design_for
from core.preparing.recipe import Recipe
from core.reading.plan import ReadPlan
from core.reading.table import Table
from core.settings.reading import CellSettings


@dataclass(frozen=True, eq=False)
class ClassReader:
    """All that a worker needs in order to turn lines into features and classes."""

    plan: ReadPlan
    recipe: Recipe
    cells: CellSettings
    label: str
    classes: tuple[str, ...]
    merge_labels: bool

    def read(self, batch: Batch) -> Iterator[tuple[Design, Ints]]:
        return map(self.rows_of, batch.tables(self.plan))

    def design(self, table: Table) -> Design:
        return design_for(table, self.recipe, self.cells, table.column(self.label))

    def rows_of(self, table: Table) -> tuple[Design, Ints]:
        """The usable rows, and the class of each."""
        label, design = table.column(self.label), self.design(table)
        labels = label.labels.among(design.rows).spelled_as(self.classes, self.merge_labels)
        classes = labels.codes_in(self.classes)
        if len(unknown := design.rows[classes < 0]):
            raise InputError(
                f"{table.title}, line {table.lines[unknown[0]]} has the class "
                f"{quoted(label.cell(int(unknown[0])))}, which no usable row of the sample has.",
                "Name the class column with --label, and fill in the gaps in that class's rows.",
            )
        return design, classes
