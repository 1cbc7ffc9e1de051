"""The plans that an analysis file holds."""

from contextlib import suppress

from core.analysis.memo import Memo
from core.analysis.request import Analysis, Role
from core.findings import InputError
from core.reading.plan import ReadPlan
from core.settings.lines import Lines
from core.settings.reading import PlanSettings


def plans_of(analysis: Analysis, memo: Memo) -> dict[Role, ReadPlan]:
    """A sample never changes, so it needs none. Nor does a file that cannot be read."""
    plans = {}
    for role in () if analysis.sample else analysis.files:
        with suppress(InputError):
            plans[role] = analysis.table_of(role, memo).plan
    return plans


def check_plan(plan: ReadPlan) -> ReadPlan:
    """Raise ValueError for a plan that has the right types, but that Foldline cannot have made."""
    parts = {name: getattr(plan, name) for name in ("separator", "header_row", "censored")}
    settings = PlanSettings(**parts, encoding=plan.encoding)
    names = [column.name for column in plan.columns if column.name]
    if not (
        all(getattr(settings, name) == part for name, part in parts.items())
        and (plan.format != "delimited text" or None not in (plan.separator, plan.header_row))
        and all(Lines().clean(skip.lines) == skip.lines for skip in plan.skipped)
        and all(column.decimal in (None, "point", "comma") for column in plan.columns)
        and 0 < len(names) == len(set(names))
    ):
        raise ValueError("not a plan that Foldline makes")
    return plan
