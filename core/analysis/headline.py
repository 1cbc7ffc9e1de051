"""The few numbers by which a saved analysis shows that it still gives the same result."""

import math
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace

from core import limits, progress
from core.analysis.classification import run_classification
from core.analysis.memo import Memo
from core.analysis.regression import run_regression
from core.analysis.request import Analysis, Task
from core.findings import Finding, InputError, quoted


def headline(analysis: Analysis, task: Task, memo: Memo, time_limit: bool) -> dict[str, float]:
    """Empty for an analysis that is refused or stopped. The names are stored: keep them."""
    of_task = {"data": _of_table, "regression": _of_line, "classification": _of_classifier}
    try:
        with limits.deadline("rows or columns") if time_limit else nullcontext():
            progress.check()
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
