"""The few numbers by which a saved analysis shows that it still gives the same result."""

import math
from collections.abc import Mapping
from dataclasses import replace

from core.analysis import cost
from core.analysis.class_data import class_data
from core.analysis.classification import run_classification
from core.analysis.line_data import line_data
from core.analysis.memo import Memo
from core.analysis.regression import run_regression
from core.analysis.request import Analysis, Task
from core.findings import Finding, InputError, quoted


def headline(analysis: Analysis, task: Task, memo: Memo, time_limit: bool) -> dict[str, float]:
    """Empty for an analysis that is refused. The names are stored, so they must not change."""
    of_task = {"data": _of_table, "regression": _of_line, "classification": _of_classifier}
    try:
        if time_limit:
            _check_cost(analysis, task, memo)
        numbers = of_task[task](replace(analysis, predict=None), memo)
    except InputError:
        return {}
    return {name: float(number) for name, number in numbers.items() if math.isfinite(number)}


def differences(
    saved: Mapping[str, float], now: Mapping[str, float], saved_by: str
) -> tuple[Finding, ...]:
    changes = [
        f"{name} was {saved[name]:.8g} and is now {number:.8g}"
        for name, number in now.items()
        if name in saved and not math.isclose(saved[name], number, rel_tol=1e-6, abs_tol=1e-12)
    ]
    if not changes:
        return ()
    message = (
        f"The result differs from the one saved by Foldline {quoted(saved_by)}: "
        f"{'; '.join(changes)}."
    )
    remedy = "The numbers shown are the new ones. For the old ones, open it in that version."
    return (Finding("result_changed", message, remedy, serious=True),)


def _check_cost(analysis: Analysis, task: Task, memo: Memo) -> None:
    if task == "regression":
        cost.check_regression(line_data(analysis, memo), analysis.regression)
    elif task == "classification":
        has_test = analysis.test is not None
        cost.check_classification(
            class_data(analysis, memo), analysis.classification.discriminant, has_test
        )


def _of_table(analysis: Analysis, memo: Memo) -> dict[str, float]:
    table = analysis.table(memo)
    return {"rows": table.rows, "columns": len(table.columns)}


def _of_line(analysis: Analysis, memo: Memo) -> dict[str, float]:
    result = run_regression(analysis, memo)
    return {
        "rows used": result.rows_used,
        "first slope": result.fit.slopes[0],
        "intercept": result.fit.intercept,
        "mean RMSE": result.fit.mean_rmse,
    }


def _of_classifier(analysis: Analysis, memo: Memo) -> dict[str, float]:
    result = run_classification(analysis, memo)
    return {
        "rows used": result.rows_used,
        "gamma": result.model.gamma,
        "accuracy": result.evaluation.accuracy,
    }
