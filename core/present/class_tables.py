"""The tables of a discriminant analysis."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.analysis.classification import Classification
from core.analysis.evaluation import Evaluation
from core.arrays import Floats
from core.discriminant.covariances import Covariances
from core.discriminant.equations import equations
from core.discriminant.path import TuningResults
from core.discriminant.projection import Projection
from core.discriminant.spectrum import column_spread
from core.models.classes import ClassPredictions
from core.preparing.recipe import Recipe
from core.present.data_tables import answered_rows, rows_of, side_by_side

MOST_QUADRATIC_FEATURES = 100


def confusion(evaluation: Evaluation) -> pd.DataFrame:
    classes = evaluation.scored.classes
    return _labelled("Actual \\ predicted", classes, evaluation.confusion, classes)


def per_class(evaluation: Evaluation) -> pd.DataFrame:
    frame = pd.DataFrame(
        {
            "Class": name,
            "Precision": cells.precision,
            "Recall": cells.recall,
            "Specificity": cells.specificity,
            "F1": cells.f1,
            "AUC": roc.auc if (roc := evaluation.rocs[name]) else None,
            "TP": cells.tp,
            "FP": cells.fp,
            "FN": cells.fn,
            "TN": cells.tn,
        }
        for name, cells in evaluation.per_class.items()
    )
    return frame.astype(dict.fromkeys(frame.columns[1:6], float))


def rows_in_cell(
    evaluation: Evaluation, actual: int, predicted: int, label: str = ""
) -> pd.DataFrame:
    """`label` names the column of actual classes."""
    scored, guesses, design = evaluation.scored, evaluation.predicted, evaluation.scored.design
    rows = np.flatnonzero((scored.actual == actual) & (guesses.classes == predicted))
    answers = pd.DataFrame(
        {
            "Predicted class": [scored.classes[predicted]] * len(rows),
            "Probability": guesses.confidence[rows],
        }
    )
    return answered_rows(design.table, design.rows[rows], answers, _used(design.recipe, label))


def path(search: TuningResults) -> pd.DataFrame:
    values, standard_errors = search.criterion()
    a, g = np.nonzero(search.seen)
    return pd.DataFrame(
        {
            "Alpha": search.alphas[a],
            "Gamma": search.gammas[g],
            "Errors": search.errors[a, g],
            "Criterion": values[a, g],
            "Standard error": standard_errors[a, g],
        }
    )


def separating_features(result: Classification, projection: Projection) -> pd.DataFrame:
    """Each feature's power on its own and its weight among the others, the weightiest first."""
    spread = column_spread(result.training.moments)
    total = spread.within + spread.between
    # The weight of one within-class standard deviation; a column with none uses the model's floor.
    sd = np.sqrt(np.where(spread.decisive, result.classifier.spectrum.target, spread.within))
    weights = projection.weights * sd[:, None]
    frame = pd.DataFrame(
        {
            "Feature": result.recipe.input_names,
            "Weight in the model": np.sqrt(weights**2 @ projection.shares),
            "Variance explained by class": _between_share(result, spread.within, spread.between),
        }
        | {f"Weight on axis {i + 1}": column for i, column in enumerate(weights.T)}
    )
    return frame[total > 0].sort_values("Weight in the model", ascending=False, ignore_index=True)


def _between_share(result: Classification, within: Floats, between: Floats) -> Floats:
    """η² of a one-way analysis of variance."""
    within = within * result.training.moments.degrees_of_freedom / result.rows_used
    return between / np.maximum(within + between, 1e-300)


def discriminant_equations(result: Classification) -> pd.DataFrame | None:
    """A column per class and a row per term. None if there are too many quadratic terms."""
    names = result.recipe.input_names
    if result.classifier.alpha > 0 and len(names) > MOST_QUADRATIC_FEATURES:
        return None
    found = equations(result.classifier, result.training.moments.means)
    terms = ["Constant", *names]
    numbers = [found.constants + result.training.decision_shift, *found.linear.T]
    if found.quadratic is not None:
        for i, j in zip(*np.triu_indices(len(names)), strict=True):
            terms.append(f"{names[i]} × {names[j]}")
            numbers.append(found.quadratic[:, i, j] * (1 if i == j else 2))
    return _labelled("Term", terms, np.array(numbers), result.classes)


def preparation(recipe: Recipe) -> pd.DataFrame:
    """What is done to each value before it enters the equations."""
    steps, width = recipe.steps, len(recipe.terms)
    ends, signs = np.full(width, np.nan), np.zeros(width)
    if logs := steps.logs:
        ends[logs.columns], signs[logs.columns] = (
            logs.origins + logs.signs * logs.floors,
            logs.signs,
        )
    frame = pd.DataFrame(
        {
            "Feature": recipe.names,
            "Fill value": np.nan if steps.fill is None else steps.fill,
            "Lower limit": np.where(signs > 0, ends, np.nan),
            "Upper limit": np.where(signs < 0, ends, np.nan),
        }
    )
    frame = frame if steps.kept is None else frame.iloc[steps.kept].reset_index(drop=True)
    return frame.assign(Term=recipe.input_names).dropna(axis=1, how="all")


def needed_preparation(result: Classification) -> pd.DataFrame | None:
    """None if the training rows entered the equations as they were."""
    changed = result.recipe.transformed or result.recipe.steps.fill is not None
    return preparation(result.model.recipe) if changed else None


def shortlist(result: Classification) -> dict[str, pd.DataFrame]:
    """The tables of `keep`, by title. Features that only some folds chose follow the kept."""
    if (found := result.shortlist) is None:
        return {}
    recipe, kept = result.recipe, set(result.recipe.inputs)
    features = pd.DataFrame(
        {
            "Feature": recipe.names,
            "Kept": ["yes" if term in kept else "no" for term in recipe.terms],
            (times := f"Folds that chose it (of {found.folds})"): found.times_chosen,
        }
    )
    features = features[(features["Kept"] == "yes") | (features[times] > 0)]
    return {
        "Kept features": features.sort_values(["Kept", times], ascending=False, ignore_index=True),
        "Accuracy by list size": pd.DataFrame(
            {"Features kept": found.sizes, "Accuracy": found.accuracies}
        ),
    }


def priors(result: Classification) -> pd.DataFrame:
    training = result.training
    return pd.DataFrame(
        {"Class": result.classes, "Rows": training.moments.counts, "Prior": training.priors}
    )


def means(result: Classification) -> pd.DataFrame:
    values = result.training.moments.means.T
    return _labelled("Feature", result.recipe.input_names, values, result.classes)


def covariances(result: Classification, k: int | None, most: int) -> list[pd.DataFrame]:
    """Class `k`'s covariance, or the pooled one, before and after regularisation."""
    fitted = Covariances(result.training, result.classifier, first := slice(most))
    if k is None:
        pair = fitted.pooled(), fitted.regularised()
    else:
        pair = fitted.of_class(k), fitted.of_class_regularised(k)
    names = result.recipe.input_names[first]
    return [_labelled("Feature", names, matrix, names) for matrix in pair]


def predictions(new: ClassPredictions) -> pd.DataFrame:
    """For a file, where the answers' places do not depend on the user's columns."""
    answers = pd.DataFrame({"Predicted class": new.classes})
    return side_by_side(answers, _chances(new), rows_of(new.table, np.arange(new.table.rows)))


def predictions_by_id(new: ClassPredictions) -> pd.DataFrame:
    """For a reader: the user's ID, the class and its probability, then all the rest."""
    model = new.model
    codes = pd.Index(model.classes).get_indexer(pd.Index(new.classes))
    rows = np.arange(new.table.rows)
    answers = pd.DataFrame(
        {"Predicted class": new.classes, "Probability": new.probabilities[rows, codes]}
    )
    taken = _used(model.recipe, model.response)
    return answered_rows(new.table, rows, side_by_side(answers, _chances(new)), taken)


def _chances(new: ClassPredictions) -> pd.DataFrame:
    return pd.DataFrame(new.probabilities, columns=[f"P({name})" for name in new.model.classes])


def _used(recipe: Recipe, label: str) -> set[str]:
    return {label, *(feature.name for feature in recipe.features)}


def every_table(result: Classification) -> dict[str, pd.DataFrame]:
    tables = {
        "Confusion matrix": confusion(result.evaluation),
        "Scores per class": per_class(result.evaluation),
        "Separating features": separating_features(result, Projection(result.classifier)),
        **shortlist(result),
        "Priors": priors(result),
        "Class means": means(result),
        "Discriminant equations": discriminant_equations(result),
        "Preparing a row": needed_preparation(result),
        "Predictions": predictions(result.predictions) if result.predictions else None,
    }
    return {title: table for title, table in tables.items() if table is not None}


def _labelled(
    corner: str, rows: Sequence[str], values: Any, columns: Sequence[str]
) -> pd.DataFrame:
    return side_by_side(pd.DataFrame({corner: rows}), pd.DataFrame(values, columns=list(columns)))
