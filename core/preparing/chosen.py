"""Find the columns that settings name, with a way out when a table does not have them."""

from collections.abc import Sequence

from core.findings import Finding, Fix, InputError, named, quoted
from core.reading.table import Column, Table
from core.settings.reading import PlanSettings

TRANSPOSE = Fix("Swap rows and columns", {"transpose": True})


def column_named(table: Table, name: str, setting: str) -> Column:
    return _find(table, name, Fix("Choose automatically", {setting: None}))


def columns_named(table: Table, names: Sequence[str], setting: str) -> list[Column]:
    """The columns, once each. A single name that holds commas need not have been quoted."""
    for whole in (",".join(names), ", ".join(names)) if 1 < len(names) < 10 else ():
        if column := next((c for c in table.columns if c.name == whole), None):
            return [column]
    forget = Fix("Choose automatically", {setting: () if setting == "exclude" else None})
    return list(dict.fromkeys(_find(table, name, forget) for name in names))


def require_columns_set(table: Table, settings: PlanSettings) -> None:
    """Refuse a kind, decimal mark or unit that is set for a column which is not there."""
    for setting in ("column_kinds", "column_decimals", "column_units"):
        for name, _ in getattr(settings, setting):
            _find(table, name, Fix("Guess them again", {setting: ()}))


def _find(table: Table, name: str, forget: Fix) -> Column:
    try:
        return table.column(name)
    except InputError as error:
        if not _heads_a_row(table, name):
            raise InputError(error.problem, error.remedy, forget) from None
        raise InputError(
            f"{error.problem} It has a row of that name.",
            "If each column is a sample, swap rows and columns with --transpose."
            if not table.plan.transposed
            else f"To use {quoted(name)}, do not swap rows and columns.",
            Fix(TRANSPOSE.label, {"transpose": not table.plan.transposed}),
            forget,
        ) from None


def _heads_a_row(table: Table, name: str) -> bool:
    first = table.columns[0]
    if first.kind != "text":
        return False
    cells = [level.casefold() for level in first.labels.levels]
    wanted = name.strip().casefold()
    return wanted in cells and first.labels.counts[cells.index(wanted)] == 1


def guessed(
    role: str, column: Column, others: Sequence[Column], serious: bool
) -> tuple[Finding, ...]:
    message = (
        f"That {quoted(column.name)} is {role} is a guess. It could also be "
        f"{named(other.name for other in others)}."
    )
    finding = Finding(
        "columns_guessed", message, "Choose the column that you mean.", serious=serious
    )
    return (finding,) if others else ()
