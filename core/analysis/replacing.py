"""Open new files in place of an analysis, keeping every setting that still applies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

import numpy as np

from core.analysis.class_data import choose_roles, class_data
from core.analysis.evaluation import test_set
from core.analysis.line_data import line_data
from core.analysis.memo import Memo
from core.analysis.request import Analysis, Role
from core.analysis.samples import open_sample
from core.findings import Finding, InputError, UnreadableError, listed, named
from core.preparing.design import design_for
from core.preparing.variables import split
from core.reading.files import parameters_in
from core.reading.source import Source
from core.reading.table import Table, folded
from core.settings.classification import NO_GROUPS, ClassColumns, ClassificationSettings
from core.settings.lines import LineRanges, among, ranges_of
from core.settings.reading import CellSettings

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Values = dict[str, Any]

_SECTIONS = ("reading", "regression", "classification")
_LAYOUT = ("encoding", "sheet", "separator", "multiline_cells", "header_row", "transpose")
_LINES = ("skip_lines", "keep_lines")
_PER_COLUMN = ("column_kinds", "column_decimals", "column_units")
_NOTATION = ("decimal", "column_decimals", "column_units")
_FILES = {"test": "Test file", "regression": "Rows to predict", "classification": "Rows to predict"}


class Replacement(NamedTuple):
    analysis: Analysis
    findings: tuple[Finding, ...]
    parameters: Values | None
    """The assignment's latest parameters, for the next data that comes without any."""


@dataclass(frozen=True)
class _Opened:
    analysis: Analysis
    memo: Memo

    @property
    def table(self) -> Table | None:
        return _attempt(self.analysis.table, self.memo)

    def changed(self, section: str, values: Values) -> "_Opened":
        settings = getattr(self.analysis, section).changed(**values)
        return self.having(**{section: settings})

    def having(self, **parts: Any) -> "_Opened":
        return _Opened(replace(self.analysis, **parts), self.memo)


def replaced(
    shown: Analysis | None,
    sources: Sequence[Source],
    parameters: Values | None,
    old_memo: Memo,
    memo: Memo,
) -> Replacement:
    """A table that a setting may yet make readable is returned, to be mended on the page."""
    data, given = _data_and_parameters(sources)
    old = _Opened(shown or Analysis(data), old_memo if shown else memo)
    parameters = parameters or _parameters_of(old.analysis)
    chosen = _chosen(old.analysis, parameters)

    new = _with_reading(old, _Opened(Analysis(data), memo), chosen["reading"])
    table = _table_unless_mendable(new)
    given = dict((table and table.parameters) or {}) | given
    inherits = table is not None and (
        _is_x_and_y(table) or (_parameters_of(old.analysis) is not None and _alike(old, new))
    )
    parameters = given or parameters
    if given or (inherits and parameters) or (table and table.parameters is not None):
        new = _Opened(new.analysis.with_parameters(parameters or {}), memo)
    new = new.changed("regression", chosen["regression"] | given)
    new = new.changed("classification", chosen["classification"])
    new = new.having(test=old.analysis.test, new_rows=old.analysis.new_rows)
    if table:
        new = _with_fitting_files(old, _with_fitting_model(old, _with_columns_of(table, new)))

    findings = _account(old.analysis, new.analysis, chosen)
    if inherits and parameters and not given:
        message = f"The parameters that you gave earlier also apply to {data.title}."
        remedy = "Change the settings, or upload another parameter file."
        findings += (Finding("parameters_reused", message, remedy),)
    return Replacement(new.analysis, findings, parameters)


def relabelled(settings: ClassificationSettings, table: Table, label: str) -> Values:
    """The changes for another class column. Other columns keep their roles."""

    def others(names: Sequence[str] | None) -> tuple[str, ...]:
        found = filter(None, (_attempt(table.column, name) for name in names or ()))
        return tuple(column.name for column in found if column.name != label)

    keeps_groups = settings.groups == NO_GROUPS != label or (
        settings.groups and others([settings.groups])
    )
    return {
        "label": label,
        "features": others(settings.features) or None,
        "exclude": others(settings.exclude),
        "groups": settings.groups if keeps_groups else None,
        "priors": None if isinstance(settings.priors, tuple) else settings.priors,
        "threshold": None,
        "positive": None,
    }


def _data_and_parameters(sources: Sequence[Source]) -> tuple[Source, Values]:
    found = [(source, parameters_in(source)) for source in sources]
    data = [source for source, parameters in found if parameters is None]
    if len(data) != 1 or len(sources) > 2:
        count = "more than one data file" if data else "no data file"
        raise InputError(
            f"There is {count}: {named(source.name for source in sources)}.",
            "Give one table, or one data file with the assignment's parameter file.",
        )
    return data[0], {name: value for _, part in found for name, value in (part or {}).items()}


def _parameters_of(analysis: Analysis) -> Values | None:
    """What the visitor's own parameter file set, with the values that they have now."""
    if analysis.sample or not analysis.parameters.given:
        return None
    return {name: getattr(analysis.regression, name) for name in analysis.parameters.given}


def _chosen(shown: Analysis, parameters: Values | None) -> dict[str, Values]:
    """By section, the settings that came from the visitor, not from a sample or parameter file."""
    origins = [open_sample(shown.sample)] if shown.sample else []
    plain = origins[0] if origins else Analysis(shown.data)
    if shown.parameters.is_assignment and (parameters or not origins):
        in_force = {k: v for k, v in (parameters or {}).items() if k in shown.parameters.given}
        origins.append(plain.with_parameters(in_force))
    return {
        section: {
            name: value
            for name, value in getattr(shown, section).values().items()
            if all(value != getattr(getattr(o, section), name) for o in origins or [plain])
        }
        for section in _SECTIONS
    }


def _with_reading(old: _Opened, new: _Opened, chosen: Values) -> _Opened:
    """Settings that could misread another file are tried on it first."""
    doubtful = (*_LAYOUT, *_LINES, *_PER_COLUMN, *_NOTATION)
    new = new.changed("reading", {k: v for k, v in chosen.items() if k not in doubtful})
    new = _with_layout(old, new, {k: v for k, v in chosen.items() if k in (*_LAYOUT, *_LINES)})
    for name in ("decimal", *_PER_COLUMN):
        if name not in chosen or not (table := new.table):
            continue
        value = chosen[name]
        if name in _PER_COLUMN:
            value = tuple(pair for pair in value if _has_column(table, pair[0]))
        trial = new.changed("reading", {name: value})
        if (read := trial.table) and (
            name not in _NOTATION or _keeps_numbers(table, read, may_differ=_alike(old, new))
        ):
            new = trial
    return new


def _with_layout(old: _Opened, new: _Opened, layout: Values) -> _Opened:
    """The whole layout, or all but one part of it, if that finds the old table's columns."""
    if "encoding" in layout and _shows_unicode(new):
        layout = {name: value for name, value in layout.items() if name != "encoding"}
    all_but_one = ({k: v for k, v in layout.items() if k != left_out} for left_out in layout)
    for values in filter(None, (layout, *all_but_one)):
        trial = new.changed("reading", values)
        if (table := trial.table) and _alike(old, trial):
            absent = {name: None for name in _LAYOUT if getattr(table.plan, name, True) is None}
            lines = {k: _unchanged(old, trial, v) for k, v in values.items() if k in _LINES}
            return trial.changed("reading", absent | lines)
    return new


def _shows_unicode(file: _Opened) -> bool:
    """Text in another encoding is almost never valid Unicode, unless it is all ASCII."""
    if file.analysis.data.data.isascii() or not (table := file.table):
        return False
    return (table.plan.encoding or "").startswith("utf")


def _alike(old: _Opened, new: _Opened) -> bool:
    """Whether most columns are the same. Without a header, the first rows must look alike."""
    if not (before := old.table) or not (after := new.table):
        return False
    if after.plan.header_row == 0:
        first, second = ([c.unparsable[0] for c in table.columns] for table in (before, after))
        if first != second:
            return False
    names, others = ({folded(c.name) for c in table.columns} for table in (before, after))
    return 2 * len(names & others) > max(len(names), len(others))


def _unchanged(old: _Opened, new: _Opened, lines: LineRanges) -> LineRanges:
    before, after = _cells_on(old, lines), _cells_on(new, lines)
    return ranges_of(line for line, cells in before.items() if after.get(line) == cells)


def _cells_on(file: _Opened, lines: LineRanges) -> dict[int, object]:
    table = file.analysis.table(file.memo)
    if (grid := table.grid) is None:
        written = file.analysis.data.data.splitlines()
        wanted = np.flatnonzero(among(np.arange(len(written)) + 1, lines)).tolist()
        return {row + 1: written[row].split() for row in wanted}
    titles = np.arange(1, table.plan.header_row or 0)
    records = grid.records(np.flatnonzero(among(grid.lines, lines)), len(grid.columns))
    cells: dict[int, object] = dict.fromkeys(titles[among(titles, lines)].tolist(), "title")
    return cells | {record.line: record.cells for record in records}


def _keeps_numbers(guessed: Table, read: Table, may_differ: bool) -> bool:
    """Whether every cell that was a number still is one: the same one, unless it `may_differ`."""
    if (guessed.rows, len(guessed.columns)) != (read.rows, len(read.columns)):
        return may_differ
    for before, after in zip(guessed.columns, read.columns, strict=True):
        kept = ~np.isnan(after.numbers) if may_differ else after.numbers == before.numbers
        if not (kept | np.isnan(before.numbers)).all():
            return False
    return True


def _table_unless_mendable(file: _Opened) -> Table | None:
    try:
        return file.analysis.table(file.memo)
    except UnreadableError:
        raise
    except InputError:
        return None


def _is_x_and_y(table: Table) -> bool:
    return [column.kind for column in table.columns] == ["number", "number"]


def _has_column(table: Table, name: str) -> bool:
    return _attempt(table.column, name) is not None


def _with_columns_of(table: Table, new: _Opened) -> _Opened:
    def one(name: str | None) -> str | None:
        return name if name is not None and _has_column(table, name) else None

    def some(names: tuple[str, ...] | None) -> tuple[str, ...]:
        return tuple(filter(one, names or ()))

    def has_term(term: str | None) -> bool:
        return term is not None and _has_column(table, split(table, term)[0])

    line, classes = new.analysis.regression, new.analysis.classification
    x, y = tuple(filter(has_term, line.x or ())), line.y if has_term(line.y) else None
    return new.having(
        regression=line.changed(x=x or None, y=y),
        classification=classes.changed(
            label=one(classes.label),
            groups=NO_GROUPS if classes.groups == NO_GROUPS else one(classes.groups),
            features=some(classes.features) or None,
            exclude=some(classes.exclude),
        ),
    )


def _with_fitting_model(old: _Opened, new: _Opened) -> _Opened:
    """Without settings meant for other classes, or more folds than can be filled."""
    settings = new.analysis.classification
    by_class = isinstance(settings.priors, tuple)
    names_a_class = by_class or settings.threshold or settings.positive
    if names_a_class and _attempt(_classes, old) != _attempt(_classes, new):
        priors = None if by_class else settings.priors
        new = new.changed("classification", {"priors": priors, "threshold": None, "positive": None})
    for section, units in (("regression", _line_rows), ("classification", _rows_or_groups)):
        folds = getattr(new.analysis, section).folds
        if folds and folds > (_attempt(units, new) or new.analysis.table(new.memo).rows):
            new = new.changed(section, {"folds": None})
    return new


def _classes(file: _Opened) -> tuple[str, ...]:
    columns = file.analysis.classification.part(ClassColumns)
    labels = file.memo(choose_roles, file.analysis.table(file.memo), columns).label.labels
    return (labels.merged() if columns.merge_labels else labels).levels


def _line_rows(file: _Opened) -> int:
    return len(line_data(file.analysis, file.memo).y)


def _rows_or_groups(file: _Opened) -> int:
    labelled = class_data(file.analysis, file.memo).labelled
    return len(labelled.classes if labelled.groups is None else np.unique(labelled.groups))


def _with_fitting_files(old: _Opened, new: _Opened) -> _Opened:
    """A test file or a file to predict stays if it fits, or the same columns await mending."""
    if new.analysis.test and not _fits(old, new, "test"):
        new = new.having(test=None)
    for rows in new.analysis.new_rows:
        if rows.file and not _fits(old, new, rows.page):
            new = _Opened(new.analysis.with_rows(replace(rows, file=None)), new.memo)
    return new


def _fits(old: _Opened, new: _Opened, role: Role) -> bool:
    analysis, memo, cells = new.analysis, new.memo, CellSettings(bad_cells="skip")
    table = _attempt(analysis.table_of, role, memo)
    line = _attempt(line_data, analysis, memo) if role == "regression" else None
    classes = _attempt(class_data, analysis, memo) if role != "regression" else None
    if (data := line or classes) is None:
        return _alike(old, new)
    if classes and role == "test":
        return bool(table and _attempt(test_set, table, classes, cells))
    return bool(table and _attempt(design_for, table, data.design.recipe, cells))


def _account(old: Analysis, new: Analysis, chosen: dict[str, Values]) -> tuple[Finding, ...]:
    """Say what was reset and what was kept."""
    kept: list[str] = []
    reset: list[str] = []
    for section, values in chosen.items():
        settings = getattr(new, section)
        for name, value in values.items():
            now, label = getattr(settings, name), settings.definitions()[name].label
            in_part = now != value and isinstance(now, tuple) and now
            (kept if now == value else reset).append(f"{label} (in part)" if in_part else label)
    for role, label in _FILES.items():
        if role in old.files:
            (kept if role in new.files else reset).append(label)
    if _parameters_of(old) and not new.parameters.is_assignment:
        reset.append("the assignment's parameters")

    findings = []
    if reset:
        message = f"Reset for {new.data.title}: {listed(dict.fromkeys(reset), len(reset))}."
        findings.append(Finding("settings_reset", message, "Set them again if you need them."))
    if kept:
        message = f"Kept from {old.data.title}: {listed(dict.fromkeys(kept), len(kept))}."
        findings.append(Finding("settings_kept", message, "Change any that do not suit this file."))
    return tuple(findings)


def _attempt(step: Callable[[*Arguments], T], *arguments: *Arguments) -> T | None:
    """The step's result, or None if it refuses its input."""
    try:
        return step(*arguments)
    except InputError:
        return None
