"""How a file was read, in plain words."""

from core.findings import listed
from core.reading.plan import ColumnPlan, ReadPlan, SkipReason
from core.reading.table import Table
from core.settings.kinds import Names
from core.settings.lines import LineRanges, Lines

REASONS: dict[SkipReason, str] = {
    "title": "above the table",
    "units": "describes the columns",
    "note": "a note",
    "summary": "a summary of other rows",
    "another table": "another table",
    "chosen": "your choice",
}


def how_read(table: Table) -> str:
    plan = table.plan
    header = f"header on line {plan.header_row}" if plan.header_row else "no header"
    parts = {
        plan.format: True,
        f"encoding: {plan.encoding}": plan.encoding,
        f"separator: {plan.separator}": plan.separator,
        f"decimal mark: {listed(table.decimal_marks)}": table.decimal_marks,
        header: plan.header_row is not None,
        "samples in columns": plan.transposed,
        f"cells such as <0.05: {plan.censored}": plan.censored,
    }
    return f"Read from {table.title}. Format: {'; '.join(p for p in parts if parts[p])}."


def lines_left_out(plan: ReadPlan) -> str:
    parts = [f"{_spans(skip.lines)} ({REASONS[skip.reason]})" for skip in plan.skipped]
    places = "Columns of the file" if plan.transposed else "Lines"
    return f"{places} left out: {'; '.join(parts)}." if parts else ""


def missing_values(plan: ReadPlan) -> str:
    """Those in force, guessed codes too, as the setting would be typed."""
    codes = (code for column in plan.columns for code in missing_codes(column))
    return ", ".join(
        Names().spell([cell]) for cell in dict.fromkeys([*plan.missing_values, *codes])
    )


def missing_codes(column: ColumnPlan) -> list[str]:
    return [repr(float(code)).removesuffix(".0") for code in column.missing_codes]


def _spans(lines: LineRanges) -> str:
    return listed(Lines().spell([span]) for span in lines)
