"""What a line and a classifier share as models: the way from a file of new rows to a matrix."""

from dataclasses import dataclass, replace
from typing import Any

from core.preparing.design import Design, design_for
from core.preparing.profile import Profile
from core.preparing.recipe import Recipe
from core.reading.files import open_like
from core.reading.source import Source
from core.reading.table import Table
from core.settings.reading import CellSettings, PlanSettings, ReadSettings


@dataclass(frozen=True, eq=False)
class Model:
    response: str
    """The name of what it predicts."""
    recipe: Recipe
    profile: Profile
    reading: ReadSettings
    """What the user said the training file's cells mean."""

    def read(self, source: Source, **layout: Any) -> Table:
        return open_like(
            source, self.profile.plan, self.reading.part(PlanSettings), every_row=True, **layout
        )

    def design(self, table: Table) -> Design:
        checks = self.profile.check(table)
        missing = "drop" if self.recipe.steps.fill is None else "fill"
        cells = CellSettings(missing=missing, bad_cells=self.reading.bad_cells)
        new = design_for(table, self.recipe, cells)
        return replace(new, findings=checks + new.findings)
