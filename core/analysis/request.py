"""Everything that decides a result: the files and every setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from core.analysis.companions import read_companion
from core.analysis.memo import Memo, afresh
from core.findings import InputError, named
from core.reading.files import parameters_in, read
from core.reading.source import Source
from core.reading.table import Table
from core.settings.base import Settings
from core.settings.classification import ClassificationSettings
from core.settings.reading import LayoutSettings, ReadSettings
from core.settings.regression import ASSIGNMENT_DEFAULTS, RegressionSettings

Page = Literal["data", "regression", "classification"]


@dataclass(frozen=True)
class Analysis:
    data: Source
    sample: str | None = None
    """The sample's name, if `data` is one."""
    test: Source | None = None
    predict: Source | None = None
    parameters: tuple[str, ...] | None = None
    """For assignment input, the names of the settings that its files gave."""
    reading: ReadSettings = field(default_factory=ReadSettings)
    regression: RegressionSettings = field(default_factory=RegressionSettings)
    classification: ClassificationSettings = field(default_factory=ClassificationSettings)

    def settings(self, page: Page) -> Settings:
        settings: Settings = getattr(self, _section(page))
        return settings

    def changed(self, page: Page, **changes: Any) -> Self:
        """With new values for reading settings, or for those of the page's own question."""
        reading = {name: changes.pop(name) for name in ReadSettings.definitions() & changes.keys()}
        if unknown := changes.keys() - self.settings(page).definitions().keys():
            raise InputError(
                f"There is no setting {named(sorted(unknown))}.",
                f"The settings are {', '.join(self.settings(page).definitions())}.",
            )
        sections: dict[str, Any] = {_section(page): self.settings(page).changed(**changes)}
        sections["reading"] = self.reading.changed(**reading)
        return replace(self, **sections)

    def with_parameters(self, parameters: Mapping[str, object]) -> Self:
        """With the assignment's settings: those given, and its defaults for the rest."""
        columns = {"x": self.regression.x, "y": self.regression.y}
        regression = ASSIGNMENT_DEFAULTS.changed(**columns, **parameters)
        return replace(self, regression=regression, parameters=tuple(parameters))

    def table(self, memo: Memo = afresh) -> Table:
        return memo(read, self.data, self.reading.part(LayoutSettings))

    def companion(self, source: Source, memo: Memo = afresh) -> Table:
        """A test or prediction file."""
        return memo(read_companion, source, self.table(memo), self.reading.part(LayoutSettings))


def _section(page: Page) -> str:
    return "reading" if page == "data" else page


def open_files(sources: Sequence[Source], reading: ReadSettings, memo: Memo = afresh) -> Analysis:
    """The analysis of a table, or of the assignment's one or two files in either order."""
    found = [(source, parameters_in(source)) for source in sources]
    data = [source for source, parameters in found if parameters is None] or sources[:1]
    if len(data) > 1 or len(sources) > 2:
        raise InputError(
            f"There is more than one data file: {named(source.name for source in sources)}.",
            "Give one table, or one data file with the assignment's parameter file.",
        )
    analysis = Analysis(data[0], reading=reading)
    given = [analysis.table(memo).parameters, *(parameters for _, parameters in found)]
    if all(parameters is None for parameters in given):
        return analysis
    return analysis.with_parameters({k: v for part in given if part for k, v in part.items()})
