"""Results as text for a terminal."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from core.findings import named
from core.models.classes import ClassPredictions
from core.models.line import LinePredictions
from core.present import choice_words, data_tables, plan_words, trust_words, words
from core.reading.table import Table

if TYPE_CHECKING:
    from core.analysis.classification import Classification
    from core.analysis.regression import Regression

MOST_FOLD_SLOPES = 3
_BLOCKS = " ▁▂▃▄▅▆▇█"


def table_text(table: Table) -> str:
    profile = data_tables.profile(table)
    profile["Histogram"] = profile["Histogram"].map(_sparkline)
    missing = plan_words.missing_values(table.plan)
    plan = [
        f"{words.size(table)}. {plan_words.how_read(table)}",
        f"Sheets: {named(table.sheets)}." if table.sheets else "",
        plan_words.lines_left_out(table.plan),
        f"Missing values: {missing}" if missing else "",
    ]
    return _paragraphs("\n".join(filter(None, plan)), _aligned(profile))


def regression_text(result: "Regression") -> str:
    from core.present import line_tables

    new = result.predictions
    inverse = _aligned(line_tables.inverse(result)) if result.inverse else ""
    return _paragraphs(
        words.equation(result),
        f"{words.line_summary(result)}\n{words.line_method(result)}",
        f"{_aligned(line_tables.coefficients(result))}\n{trust_words.coefficients(result)}",
        words.r_squared(result),
        _aligned(line_tables.verdicts(result)),
        _folds(result),
        _frequencies(result) if result.settings.histograms else "",
        inverse and f"{trust_words.inverse(result)}\n{inverse}",
        predictions_text(new) if new else "",
    )


def _folds(result: "Regression") -> str:
    from core.present import line_tables

    table, slopes = line_tables.folds(result.line), len(result.fit.slopes)
    if slopes <= MOST_FOLD_SLOPES:
        return _aligned(table, undefined="")
    errors = table.drop(columns=line_tables.parameter_names(result.fit))
    note = f"Each fold's {slopes:,} slopes and intercept are in the JSON and the report."
    return f"{_aligned(errors, undefined='')}\n{note}"


def _frequencies(result: "Regression") -> str:
    rows = [
        [number, *(f"{share:.3f}" for share in fold.histogram.frequencies)]
        for number, fold in enumerate(result.fit.folds, start=1)
    ]
    table = pd.DataFrame(rows, columns=["Fold", "−3σ", *[""] * 8, "+3σ"])
    return f"Frequencies of each fold's errors\n{_aligned(table)}"


def classification_text(result: "Classification") -> str:
    from core.present import class_tables

    evaluation, new = result.evaluation, result.predictions
    matrices = [
        _aligned(
            pd.DataFrame(
                [["actually yes", cells.tp, cells.fn], ["actually no", cells.fp, cells.tn]],
                columns=[name, "predicted yes", "predicted no"],
            )
        )
        for name, cells in evaluation.per_class.items()
    ]
    return _paragraphs(
        words.class_headline(result),
        f"{words.class_summary(result)}\n{choice_words.spread(result)}".strip(),
        f"{choice_words.choice_and_gain(result)}\n{words.yardsticks(result)}",
        f"{choice_words.method(result)}\n{words.evaluation_method(result)}",
        *_two_classes(result),
        *map(_aligned, class_tables.shortlist(result).values()),
        _aligned(class_tables.confusion(evaluation)),
        _aligned(class_tables.per_class(evaluation).iloc[:, :6]),
        *matrices,
        predictions_text(new) if new else "",
    )


def _two_classes(result: "Classification") -> list[str]:
    from core.present.two_classes import TwoClasses

    if (test := TwoClasses.of(result)) is None:
        return []
    tables = test.by_threshold(), test.reliability()
    return [test.summary(), test.equation(), *(_aligned(table.round(3)) for table in tables)]


def predictions_table(new: ClassPredictions | LinePredictions) -> pd.DataFrame:
    from core.present import class_tables, line_tables

    if isinstance(new, LinePredictions):
        return line_tables.predictions(new)
    return class_tables.predictions(new)


def predictions_text(new: ClassPredictions | LinePredictions) -> str:
    """Each row's ID, answers and line. For a fitted line, the row's own cells follow."""
    from core.present import class_tables, line_tables

    if isinstance(new, ClassPredictions):
        return _aligned(class_tables.predictions_by_id(new).loc[:, :"Line"], undefined="")
    table = _aligned(line_tables.predictions_by_id(new), undefined="")
    return f"{table}\n{trust_words.predictions(new)}".rstrip()


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _aligned(frame: pd.DataFrame, undefined: str = words.UNDEFINED) -> str:
    """Text to the left and numbers to the right, under their headings."""
    columns = []
    for name, values in frame.items():
        cells = [str(name), *(cell(value, undefined) for value in values.tolist())]
        width = max(map(len, cells))
        pad = str.rjust if pd.api.types.is_numeric_dtype(values) else str.ljust
        columns.append([pad(text, width) for text in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def cell(value: Any, undefined: str = "") -> str:
    if pd.isna(value):
        return undefined
    return words.number(value, 6) if isinstance(value, float) else str(value).replace("\n", " ")


def _sparkline(counts: list[int]) -> str:
    return "".join(_BLOCKS[-(-8 * count // (max(counts) or 1))] for count in counts)
