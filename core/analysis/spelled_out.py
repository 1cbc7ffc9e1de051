"""Name the columns that were chosen by default, so that a stored analysis cannot drift."""

from contextlib import suppress

from core.analysis.class_data import choose_roles
from core.analysis.line_data import choose_columns
from core.analysis.memo import Memo, afresh
from core.analysis.request import Analysis
from core.findings import InputError


def spelled_out(analysis: Analysis, memo: Memo = afresh) -> Analysis:
    """With the columns of each question that the table can answer."""
    table = analysis.table(memo)
    with suppress(InputError):
        x, y = choose_columns(table, analysis.regression)
        analysis = analysis.changed("regression", x=[column.name for column in x], y=y.name)
    with suppress(InputError):
        roles = choose_roles(table, analysis.classification)
        features = [column.name for column in roles.features]
        analysis = analysis.changed("classification", label=roles.label.name, features=features)
    return analysis
