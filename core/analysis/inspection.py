"""What a reader of the table should know before either question is asked of it."""

from core.findings import Finding
from core.preparing.design import left_out, numbers_read_as_text
from core.preparing.label_findings import codes_read_as_missing
from core.preparing.roles import why_unsuitable
from core.preparing.rows import complete_rows, numbers_and_others
from core.preparing.unparsable import refused, unparsable_error
from core.reading.table import Table
from core.settings.reading import CellSettings


def inspect_table(table: Table, cells: CellSettings) -> tuple[Finding, ...]:
    """The lines, columns and rows that are left out when every suitable column is used."""
    reasons = {column: why_unsuitable(table, column) for column in table.columns}
    usable = [column for column, reason in reasons.items() if reason is None]
    numbers, others = numbers_and_others(usable)
    strays = [unparsable_error(table, column) for column in refused(numbers, cells)[:5]]
    return (
        *(
            Finding("stray_cells", error.problem, error.remedy, error.fixes[0], serious=True)
            for error in strays
        ),
        *table.findings,
        *codes_read_as_missing(table, others),
        *left_out({column.name: reason for column, reason in reasons.items() if reason}),
        *numbers_read_as_text(table.columns),
        *complete_rows(table, numbers, others, CellSettings())[1],
    )
