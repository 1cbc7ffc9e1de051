"""Regression: what line fits?"""

from core.ui import results, widgets
from core.ui.frame import frame
from core.ui.views import course, line, line_controls, line_trust, predict

with frame("regression"):
    line_controls.sidebar()
    result = results.regression()
    line.answer(result)
    of_the_line = {"Trust": line_trust.show, "Predict": predict.values}
    of_the_course = {
        "Descent": course.descent,
        "Learning rate": course.learning_rates,
        "Assignment": line.assignment,
    }
    rest = of_the_course | of_the_line if result.is_assignment else of_the_line | of_the_course
    widgets.page_tabs("regression", result, {"Line": line.fit, "Folds": line.folds} | rest)
