"""Regression: what line fits?"""

from core.ui import results, widgets
from core.ui.frame import frame
from core.ui.views import course, line, line_controls, predict

with frame("regression"):
    line_controls.sidebar()
    result = results.regression()
    line.answer(result)
    widgets.page_tabs(
        "regression",
        result,
        {
            "Line": line.fit,
            "Folds": line.folds,
            "Descent": course.descent,
            "Learning rate": course.learning_rates,
            "Trust": line.trust,
            "Predict": predict.values,
            "Assignment": course.assignment,
        },
    )
