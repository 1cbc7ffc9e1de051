"""A result's main charts by title, for the report and for Python."""

import plotly.graph_objects as go

from core.analysis.classification import Classification
from core.analysis.regression import Regression
from core.discriminant.projection import Projection
from core.present.charts import class_map, class_scores, descent, line_fit


def of_regression(result: Regression) -> dict[str, go.Figure]:
    figures = {
        "The line": line_fit.fitted_line(result),
        "Each fold's errors": line_fit.fold_histograms(result),
        "Residuals": line_fit.residuals(result),
        "Normal Q-Q plot": line_fit.normal_quantiles(result),
    }
    if len(result.fit.slopes) == 1:
        figures["Confidence and prediction bands"] = line_fit.bands(result)
    if result.settings.method != "exact":
        figures["The descent"] = descent.error_by_step(result)
    return figures


def of_classification(result: Classification) -> dict[str, go.Figure]:
    rule = result.classifier
    figures = {
        "Confusion": class_scores.confusion_heat_map(result.evaluation),
        "ROC curves": class_scores.roc_curves(result.evaluation),
        "Map of the classes": class_map.class_map(result, Projection(rule)),
    }
    if result.path is not None:
        path = class_scores.gamma_path(result.path, rule.alpha, rule.gamma)
        figures["The search for gamma"] = path
    return figures
