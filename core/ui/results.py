"""The visitor's results, refused if they would keep a shared server busy for too long.

The file to predict is left out unless asked for, so that a fault in it spoils only its own tab.
"""

from dataclasses import replace

from core.analysis import cost
from core.analysis.class_data import class_data
from core.analysis.classification import Classification, run_classification, unpinned_search
from core.analysis.line_data import line_data
from core.analysis.regression import Regression, run_regression
from core.analysis.request import Analysis
from core.discriminant.tuning import Fit
from core.ui import state
from core.ui.navigation import Page


def regression(predicting: bool = False) -> Regression:
    analysis, memo = state.analysis("regression"), state.visit().memo
    cost.check_regression(line_data(analysis, memo), analysis.regression)
    return run_regression(_asked("regression", predicting), memo)


def classification(predicting: bool = False) -> Classification:
    analysis, memo = state.analysis("classification"), state.visit().memo
    has_test = analysis.test is not None
    cost.check_classification(
        class_data(analysis, memo), analysis.classification.discriminant, has_test
    )
    return run_classification(_asked("classification", predicting), memo)


def gamma_search() -> Fit:
    analysis, memo = state.analysis("classification"), state.visit().memo
    unpinned = analysis.classification.discriminant.changed(gamma=None)
    cost.check_classification(class_data(analysis, memo), unpinned, has_test=True)
    return unpinned_search(analysis, memo)


def require_answer(page: Page) -> None:
    """Raise the error that stands between this page and a whole result, if there is one."""
    if page != "data":
        (regression if page == "regression" else classification)(predicting=True)


def _asked(page: Page, predicting: bool) -> Analysis:
    analysis = state.analysis(page)
    if predicting:
        return analysis.for_task(page, state.visit().memo)
    return replace(analysis, predict=None)
