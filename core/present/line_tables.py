"""The tables of a line fit."""

import numpy as np
import pandas as pd

from core.analysis.regression import FittedLine, Regression
from core.arrays import Floats
from core.course.experiments import RateTrial
from core.models.line import LinePredictions
from core.preparing.dates import Calendar
from core.preparing.transforms import IDENTITY
from core.present.data_tables import answered_rows, rows_of, side_by_side
from core.present.rounding import Noise, zeroed
from core.present.trust_words import MARKS
from core.regression.descent import Descent
from core.regression.histogram import BINS
from core.regression.validation import LineFit


def parameter_names(fit: LineFit) -> list[str]:
    predictors = fit.predictors
    return [*(["a"] if len(predictors) == 1 else (f"a ({name})" for name in predictors)), "b"]


def folds(line: FittedLine) -> pd.DataFrame:
    """A row per fold, then the mean and standard deviation across them."""
    fit, parts, noise = line.fit, line.fit.folds, Noise.of(line)
    numbers = np.array([[*fold.point, fold.rmse] for fold in parts])
    numbers = np.vstack([numbers, numbers.mean(axis=0), numbers.std(axis=0, ddof=1)])
    numbers = zeroed(numbers, np.append(noise.parameters, noise.error))
    frame = pd.DataFrame(numbers, columns=[*parameter_names(fit), "Error (RMSE)"])
    frame.insert(0, "Fold", [*map(str, range(1, len(parts) + 1)), "Mean", "SD"])
    tested = [int(fold.histogram.counts.sum()) + fold.histogram.outside for fold in parts]
    frame["Test rows"] = pd.Series(tested, dtype="Int64")
    frame["Outside ±3σ"] = pd.Series([fold.histogram.outside for fold in parts], dtype="Int64")
    return frame


def histograms(result: Regression) -> pd.DataFrame:
    parts = [fold.histogram for fold in result.fit.folds]
    edges = zeroed(np.array([part.edges for part in parts]), Noise.of(result.line).error)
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


def verdicts(result: Regression) -> pd.DataFrame:
    return pd.DataFrame(
        {"Check": v.topic, "Verdict": MARKS[v.holds], "Why": v.sentence}
        for v in result.line.trust.verdicts
    )


def coefficients(result: Regression) -> pd.DataFrame:
    """With robust errors where the classical ones do not hold. An exact fit has no t or p."""
    exact, robust, noise = result.fit.least_squares, result.line.trust.robust, Noise.of(result.line)
    source, point = robust or exact, zeroed(exact.surface.minimum, noise.parameters)
    has_error = exact.surface.lowest_rmse > noise.fitted
    errors, margins = source.std_errors * has_error, source.margins * has_error
    testable = errors > 0
    return pd.DataFrame(
        {
            "Term": [*result.fit.predictors, "Intercept"],
            "Least squares": point,
            f"Standard error ({robust.kind})" if robust else "Standard error": errors,
            "95% from": point - margins,
            "95% to": point + margins,
            "t": point / np.where(testable, errors, np.nan),
            "p-value": np.where(testable, source.p_values, np.nan),
        }
    )


def inverse(result: Regression) -> pd.DataFrame:
    line, term = result.line, result.line.terms[0]
    x = np.array([[value, *interval] for _, value, interval in result.inverse])
    if term.transform == IDENTITY:
        x = zeroed(x, Noise.of(line).fitted / abs(float(line.fit.least_squares.slopes[0])))
    given = pd.DataFrame({line.response: result.settings.inverse})
    calendar = next(f.calendar for f in line.data.design.recipe.features if f.name == term.column)
    if calendar is None:
        return side_by_side(given, pd.DataFrame(x, columns=[term.column, "95% from", "95% to"]))
    dates = [[_date(calendar, days) for days in row] for row in x.tolist()]
    frame = pd.DataFrame(dates, columns=[term.column, "95% from", "95% to"])
    frame[f"Days from {calendar.written(0)}"] = x[:, 0]
    return side_by_side(given, frame)


def _date(calendar: Calendar, days: float) -> str:
    """To the minute."""
    try:
        return calendar.written(days)[: len("2024-03-31 12:00")]
    except OverflowError:
        return "after the year 9999" if days > 0 else "before the year 1"


def influential_rows(result: Regression) -> pd.DataFrame:
    line = result.line
    rows, diagnostics = line.influential, line.diagnostics
    return pd.DataFrame(
        {
            "Line": line.data.design.lines[rows],
            "Observed": line.observed[rows],
            "Fitted": line.data.y_scale.restore(diagnostics.fitted[rows]),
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


def predictions(new: LinePredictions) -> pd.DataFrame:
    """For a program: the answers, then the user's own columns."""
    return side_by_side(_answers(new), rows_of(new.table, np.arange(new.table.rows)))


def predictions_by_id(new: LinePredictions) -> pd.DataFrame:
    """For a reader: the user's ID, the answers, then all the rest."""
    taken = {new.model.response, *(term.column for term in new.model.recipe.terms)}
    return answered_rows(new.table, np.arange(new.table.rows), _answers(new), taken)


def _answers(new: LinePredictions) -> pd.DataFrame:
    model = new.model
    numbers = np.column_stack([new.values, new.prediction_interval, new.mean_interval])
    noise = Noise.of_line(model.least_squares.surface, model.ranges, model.y_scale)
    return pd.DataFrame(
        zeroed(numbers, noise.fitted if model.y_scale == IDENTITY else 0),
        columns=[
            f"Predicted {model.response}",
            *("95% of rows from", "95% of rows to"),
            *("Their mean from", "Their mean to"),
        ],
    )


def every_table(result: Regression) -> dict[str, pd.DataFrame]:
    tables = {
        "Folds": folds(result.line),
        "Least squares": coefficients(result),
        "Influential rows": influential_rows(result),
        "Histograms": histograms(result),
    }
    if result.inverse:
        tables["Inverse predictions"] = inverse(result)
    if result.predictions:
        tables["Predictions"] = predictions_by_id(result.predictions)
    return {"Trust": verdicts(result)} | tables
