"""The visitor's results.

The file to predict is left out unless asked for, so that a fault in it spoils only its own tab.
"""

from dataclasses import replace

from core.analysis.classification import Classification, run_classification, unpinned_search
from core.analysis.regression import Regression, run_regression
from core.analysis.request import Analysis
from core.discriminant.tuning import Fit
from core.ui import state
from core.ui.navigation import Page


def regression(predicting: bool = False) -> Regression:
    analysis, memo = _asked("regression", predicting), state.visit().memo
    with memo.attempt(run_regression, analysis):
        return run_regression(analysis, memo)


def classification(predicting: bool = False) -> Classification:
    analysis, memo = _asked("classification", predicting), state.visit().memo
    with memo.attempt(run_classification, analysis):
        return run_classification(analysis, memo)


def gamma_search() -> Fit:
    return unpinned_search(state.analysis("classification"), state.visit().memo)


def require_answer(page: Page) -> None:
    """Raise the error that stands between this page and a whole result, if there is one."""
    if page != "data":
        (regression if page == "regression" else classification)(predicting=True)


def _asked(page: Page, predicting: bool) -> Analysis:
    analysis = state.analysis(page)
    if predicting:
        return analysis.for_task(page, state.visit().memo)
    return replace(analysis, predict=None)
