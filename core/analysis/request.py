"""Everything that decides a result: the files and every setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from core.analysis.memo import Memo, afresh
from core.analysis.new_rows import NewRows, Question
from core.findings import Fix, InputError, named
from core.preparing.chosen import require_columns_set
from core.reading.files import open_like, open_planned, open_table, parameters_in
from core.reading.plan import ReadPlan
from core.reading.source import Source
from core.reading.table import Table
from core.settings.base import Settings
from core.settings.classification import ClassificationSettings
from core.settings.kinds import ByName
from core.settings.lines import LineRanges, Lines
from core.settings.reading import PlanSettings, ReadSettings
from core.settings.regression import ASSIGNMENT_DEFAULTS, RegressionSettings

Task = Literal["data", "regression", "classification"]
Role = Literal["data", "test", "predict", Question]
"""What a file is for. One named after a page is that page's file to predict."""

_OF_ONE_SHEET = {
    "reading": (
        *("header_row", "transpose", "skip_lines", "keep_lines"),
        *("column_kinds", "column_decimals", "column_units"),
    ),
    "regression": ("x", "y", "inverse"),
    "classification": ("label", "features", "exclude", "groups"),
}
_OPPOSITE_LINES = {"skip_lines": "keep_lines", "keep_lines": "skip_lines"}


@dataclass(frozen=True)
class StoredPlan:
    """A saved plan, with the file and the settings for which it holds."""

    role: Role
    source: Source
    settings: PlanSettings
    plan: ReadPlan = field(repr=False)


@dataclass(frozen=True)
class Parameters:
    """Whether the input is the assignment's, and the settings that its files gave."""

    is_assignment: bool = False
    pairs: tuple[tuple[str, object], ...] = ()

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        checked = ASSIGNMENT_DEFAULTS.changed(**values)
        return cls(True, tuple((name, getattr(checked, name)) for name in sorted(values)))

    @property
    def given(self) -> dict[str, object]:
        return dict(self.pairs)


@dataclass(frozen=True)
class Analysis:
    data: Source
    """A table. In the dashboard it may be a model file instead, which can only predict."""
    sample: str | None = None
    """The sample's name, if `data` is one."""
    test: Source | None = None
    predict: Source | None = None
    parameters: Parameters = field(default_factory=Parameters)
    reading: ReadSettings = field(default_factory=ReadSettings)
    """Only what the user has set. What was guessed is in each table's plan."""
    regression: RegressionSettings = field(default_factory=RegressionSettings)
    classification: ClassificationSettings = field(default_factory=ClassificationSettings)
    plans: tuple[StoredPlan, ...] = ()
    new_rows: tuple[NewRows, ...] = ()
    """Each page's own rows to predict. If there are any, `for_task` makes `predict` of them."""

    def settings(self, task: Task) -> Settings:
        settings: Settings = getattr(self, _section(task))
        return settings

    def changed(self, task: Task, **changes: Any) -> Self:
        """With new values for reading settings, or for those of the page's own question.

        Another sheet is another table, so what was set for the old one is forgotten.
        """
        reading = {name: changes.pop(name) for name in ReadSettings.definitions() & changes.keys()}
        if unknown := changes.keys() - self.settings(task).definitions().keys():
            raise InputError(
                f"There is no setting {named(sorted(unknown))}.",
                f"The settings are {', '.join(self.settings(task).definitions())}.",
            )
        same_sheet = reading.get("sheet", self.reading.sheet) == self.reading.sheet
        base = self if same_sheet else self._for_another_sheet()
        sections: dict[str, Any] = {_section(task): base.settings(task).changed(**changes)}
        sections["reading"] = base.reading.changed(**reading)
        return replace(base, **sections)

    def fixed(self, task: Task, fix: Fix) -> Self:
        """With a fix applied. Its lines and per-column settings add to those already set.

        An empty list clears the setting.
        """
        changes: dict[str, Any] = dict(fix.changes)
        if changes.get("sheet", self.reading.sheet) != self.reading.sheet:
            return self.changed(task, **changes)
        now = self.reading.values()
        for name, definition in ReadSettings.definitions().items():
            if changes.get(name) and isinstance(definition.kind, ByName | Lines):
                changes[name] = now[name] + definition.clean(changes[name])
        for name, opposite in _OPPOSITE_LINES.items():
            if name in fix.changes:
                moved = Lines().clean(fix.changes[name])
                changes[opposite] = _without(changes.get(opposite, now[opposite]), moved)
        return self.changed(task, **changes)

    def with_parameters(self, parameters: Mapping[str, object]) -> Self:
        """With the assignment's settings: those given, and its defaults for the rest."""
        kept = {name: getattr(self.regression, name) for name in _OF_ONE_SHEET["regression"]}
        regression = ASSIGNMENT_DEFAULTS.changed(**kept, **parameters)
        return replace(self, regression=regression, parameters=Parameters.of(parameters))

    def with_plans(self, plans: Mapping[Role, ReadPlan]) -> Self:
        """Its files are read by these plans, until they or a reading setting change."""
        files, settings = self.files, self.reading.part(PlanSettings)
        stored = (StoredPlan(_use(role), files[role], settings, plans[role]) for role in plans)
        return replace(self, plans=tuple(stored))

    def rows_for(self, task: Question) -> NewRows:
        none = NewRows(task, None if self.new_rows else self.predict)
        return next((rows for rows in self.new_rows if rows.page == task), none)

    def with_rows(self, rows: NewRows) -> Self:
        """With other rows to predict on one page."""
        kept = [other for other in self.new_rows if other.page != rows.page]
        kept += [rows] if rows.file or rows.typed else []
        return replace(self, predict=None, new_rows=tuple(sorted(kept, key=lambda r: r.page)))

    def for_task(self, task: Task, memo: Memo = afresh) -> Self:
        """As one page runs it: `predict` is that page's file, or its typed rows as a CSV file."""
        if not self.new_rows:
            return self
        if task == "data":
            return replace(self, predict=None, new_rows=())
        rows = self.rows_for(task)
        alone = replace(self, predict=rows.file, new_rows=())
        if rows.file or not rows.typed:
            return alone
        from core.analysis.typed_rows import typed_file

        return replace(alone, predict=typed_file(alone, rows, memo))

    def with_settings_of(self, other: Self) -> Self:
        sections = ("reading", "regression", "classification")
        return replace(self, **{name: getattr(other, name) for name in sections})

    @property
    def plans_in_force(self) -> dict[Role, ReadPlan]:
        return {role: plan for role in self.files if (plan := self._stored_plan(role))}

    @property
    def files(self) -> dict[Role, Source]:
        files: dict[Role, Source | None]
        files = {"data": self.data, "test": self.test, "predict": self.predict}
        files |= {rows.page: rows.file for rows in self.new_rows}
        return {role: source for role, source in files.items() if source}

    def table(self, memo: Memo = afresh) -> Table:
        return self.table_of("data", memo)

    def test_table(self, memo: Memo = afresh) -> Table:
        """Only for an analysis that has a test file."""
        return self.table_of("test", memo)

    def predict_table(self, memo: Memo = afresh) -> Table:
        """Only for an analysis that has a file to predict."""
        return self.table_of("predict", memo)

    def table_of(self, role: Role, memo: Memo = afresh) -> Table:
        source, settings = self.files[role], self.reading.part(PlanSettings)
        plan = self._stored_plan("data") and self._stored_plan(role)
        if role == "data":
            return memo(_open_data, source, plan, settings)
        return memo(_open_beside, source, plan, self.table(memo), settings, role != "test")

    def _stored_plan(self, role: Role) -> ReadPlan | None:
        now = _use(role), self.files[role], self.reading.part(PlanSettings)
        return next((p.plan for p in self.plans if (p.role, p.source, p.settings) == now), None)

    def _for_another_sheet(self) -> Self:
        sections = {}
        for section, names in _OF_ONE_SHEET.items():
            settings = getattr(self, section)
            defaults = {name: settings.definitions()[name].default for name in names}
            sections[section] = settings.changed(**defaults)
        return replace(self, **sections)


def _section(task: Task) -> str:
    return "reading" if task == "data" else task


def _use(role: Role) -> Role:
    return role if role in ("data", "test") else "predict"


def _open_data(source: Source, plan: ReadPlan | None, settings: PlanSettings) -> Table:
    table = open_planned(source, plan, settings) if plan else open_table(source, settings)
    require_columns_set(table, settings)
    return table


def _open_beside(
    source: Source, plan: ReadPlan | None, main: Table, settings: PlanSettings, every_row: bool
) -> Table:
    if plan:
        return open_planned(source, plan, settings)
    return open_like(source, main.plan, settings, every_row)


def _without(lines: LineRanges, removed: LineRanges) -> LineRanges:
    for start, end in removed:
        parts = (((a, min(b, start - 1)), (max(a, end + 1), b)) for a, b in lines)
        lines = tuple((first, last) for pair in parts for first, last in pair if first <= last)
    return lines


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
