"""The tables of a line fit."""

import numpy as np
import pandas as pd

from core.analysis.regression import Regression
from core.arrays import Floats
from core.course.experiments import OutputCheck, RateTrial
from core.models.line import LinePredictions
from core.present.data_tables import rows_of, side_by_side
from core.regression.histogram import BINS
from core.regression.validation import Descent, LineFit


def parameter_names(fit: LineFit) -> list[str]:
    predictors = fit.predictors
    return [*(["a"] if len(predictors) == 1 else (f"a ({name})" for name in predictors)), "b"]


def folds(fit: LineFit) -> pd.DataFrame:
    """A row per fold, then the mean and standard deviation across them."""
    parts = fit.folds
    numbers = np.array([[*fold.point, fold.rmse] for fold in parts])
    numbers = np.vstack([numbers, numbers.mean(axis=0), numbers.std(axis=0, ddof=1)])
    frame = pd.DataFrame(numbers, columns=[*parameter_names(fit), "Error (RMSE)"])
    frame.insert(0, "Fold", [*map(str, range(1, len(parts) + 1)), "Mean", "SD"])
    tested = [int(fold.histogram.counts.sum()) + fold.histogram.outside for fold in parts]
    frame["Test rows"] = pd.Series(tested, dtype="Int64")
    frame["Outside ±3σ"] = pd.Series([fold.histogram.outside for fold in parts], dtype="Int64")
    return frame


def histograms(result: Regression) -> pd.DataFrame:
    parts = [fold.histogram for fold in result.fit.folds]
    edges = np.array([part.edges for part in parts])
    return pd.DataFrame(
        {
            "Fold": np.repeat(np.arange(len(parts)) + 1, BINS),
            "Bin": np.tile(np.arange(BINS) + 1, len(parts)),
            "From": edges[:, :-1].ravel(),
            "To": edges[:, 1:].ravel(),
            "Rows": np.concatenate([part.counts for part in parts]),
            "Frequency": np.concatenate([part.frequencies for part in parts]),
        }
    )


def coefficients(result: Regression) -> pd.DataFrame:
    exact = result.fit.least_squares
    return pd.DataFrame(
        {
            "Term": [*result.fit.predictors, "Intercept"],
            "Least squares": exact.surface.minimum,
            "Standard error": exact.std_errors,
            "95% from": exact.surface.minimum - exact.margins,
            "95% to": exact.surface.minimum + exact.margins,
            "t": exact.t_values,
            "p-value": exact.p_values,
        }
    )


def influential_rows(result: Regression) -> pd.DataFrame:
    line = result.line
    rows, diagnostics = line.influential, line.diagnostics
    return pd.DataFrame(
        {
            "Line": line.data.design.lines[rows],
            "Observed": line.data.y[rows],
            "Fitted": diagnostics.fitted[rows],
            "Studentised residual": diagnostics.studentised[rows],
            "Leverage": diagnostics.leverage[rows],
            "Cook's distance": diagnostics.cooks_distance[rows],
        }
    )


def trace(result: Regression, descent: Descent) -> pd.DataFrame:
    """Each step's point, with the gradient and the energy there."""
    names, points = parameter_names(result.fit), descent.trace.points
    numbers: Floats = np.column_stack(
        [points, descent.surface.gradient(points), descent.surface.energy(points)]
    )
    frame = pd.DataFrame(numbers, columns=[*names, *(f"gradient {name}" for name in names), "E"])
    frame.insert(0, "step", descent.trace.steps)
    return frame


def rates(result: Regression, trials: list[RateTrial]) -> pd.DataFrame:
    surface = result.fit.descent.surface
    return pd.DataFrame(
        {
            "Learning rate": trial.learning_rate,
            "Steps": trial.trace.steps[-1],
            "Training RMSE": float(surface.rmse(trial.trace.points[-1])),
            "Outcome": str(trial.verdict),
        }
        for trial in trials
    )


def differences(check: OutputCheck) -> pd.DataFrame:
    return pd.DataFrame(
        {"Fold": wrong.fold, "Cell": wrong.cell, "Yours": wrong.given, "Right": wrong.right}
        for wrong in check.differences
    )


def predictions(new: LinePredictions) -> pd.DataFrame:
    table = new.table
    answers = pd.DataFrame(
        np.column_stack([new.values, new.prediction_interval, new.mean_interval]),
        columns=[
            f"Predicted {new.model.response}",
            *("95% of rows from", "95% of rows to"),
            *("Their mean from", "Their mean to"),
        ],
    )
    return side_by_side(answers, rows_of(table, np.arange(table.rows)))


def every_table(result: Regression) -> dict[str, pd.DataFrame]:
    tables = {
        "Folds": folds(result.fit),
        "Least squares": coefficients(result),
        "Influential rows": influential_rows(result),
        "Histograms": histograms(result),
    }
    if result.predictions:
        tables["Predictions"] = predictions(result.predictions)
    return tables
