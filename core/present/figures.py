"""A result's main charts by title, for the report and for Python."""

import plotly.graph_objects as go

from core.analysis.classification import Classification
from core.analysis.regression import Regression
from core.discriminant.projection import Projection
from core.present.charts import class_map, class_scores, descent, line_fit, shortlist, two_classes
from core.present.two_classes import TwoClasses

OF_A_LINES_ROWS = "The line", "Residuals", "Normal Q-Q plot", "Confidence and prediction bands"
"""The charts that have a point for each row."""


def of_regression(result: Regression) -> dict[str, go.Figure]:
    figures = {
        "The line": line_fit.fitted_line(result),
        "Each fold's errors": line_fit.fold_histograms(result),
        "Residuals": line_fit.residuals(result),
        "Normal Q-Q plot": line_fit.normal_quantiles(result),
    }
    if result.line.curve:
        figures["Confidence and prediction bands"] = line_fit.bands(result)
    if result.settings.method != "exact":
        figures["The descent"] = descent.error_by_step(result)
    return figures


def of_classification(result: Classification) -> dict[str, go.Figure]:
    confusion = {"Confusion": class_scores.confusion_heat_map(result.evaluation)}
    return confusion | beside_the_matrix(result)


def beside_the_matrix(result: Classification) -> dict[str, go.Figure]:
    """A classifier's charts, for where its confusion matrix is shown as a table."""
    rule, test = result.classifier, TwoClasses.of(result)
    figures = {
        "ROC curves": class_scores.roc_curves(result.evaluation, test.positive if test else None),
        "Map of the classes": class_map.class_map(result, Projection(rule)),
    }
    if test:
        figures["Scores against the threshold"] = two_classes.by_threshold(test)
        figures["Reliability plot"] = two_classes.reliability(test)
    if result.path is not None:
        figures["The search for gamma"] = class_scores.gamma_path(
            result.path, rule.alpha, rule.gamma, result.settings.gamma is not None
        )
    if result.shortlist is not None:
        kept = len(result.recipe.inputs)
        figures["Accuracy against list size"] = shortlist.accuracy_by_size(result.shortlist, kept)
    return figures
