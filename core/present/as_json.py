"""Results as strict JSON, in which anything undefined is null."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from core.findings import Finding
from core.models.classes import ClassPredictions
from core.models.line import LinePredictions
from core.preparing.roles import why_unsuitable
from core.present import in_force
from core.reading.table import Table

if TYPE_CHECKING:
    from core.analysis.classification import Classification
    from core.analysis.regression import Regression


def table_json(table: Table, findings: Iterable[Finding]) -> str:
    columns = [
        {
            "name": column.name,
            "kind": column.kind,
            "missing": table.rows - column.present,
            "mean": column.mean,
            "min": column.extremes[0] if column.kind == "number" else None,
            "max": column.extremes[1] if column.kind == "number" else None,
            "decimal": column.plan.decimal,
            "left_out": why_unsuitable(table, column),
        }
        for column in table.columns
    ]
    plan = asdict(table.plan)
    layout = {key: plan[key] for key in ("format", "separator", "header_row", "sheet")}
    layout["sheets"] = table.sheets
    return _dump({"rows": table.rows, "layout": layout, "plan": plan, "columns": columns}, findings)


def regression_json(result: "Regression") -> str:
    fit, exact, new = result.fit, result.fit.least_squares, result.predictions
    robust = result.line.trust.robust
    content = {
        "rows_used": result.rows_used,
        "method": result.settings.method,
        "response": result.y_name,
        "predictors": fit.predictors,
        "slopes": fit.slopes,
        "intercept": fit.intercept,
        "converged": fit.converged,
        "settled": fit.settled,
        "least_squares": {
            "slopes": exact.slopes,
            "intercept": exact.intercept,
            "slope_std_errors": exact.std_errors[:-1],
            "intercept_std_error": exact.std_errors[-1],
            "slope_p_values": exact.p_values[:-1],
            "slope_intervals": exact.slopes[:, None] + exact.margins[:-1, None] * [-1, 1],
            "r2": exact.r2,
        },
        "robust": robust
        and {
            "kind": robust.kind,
            "slope_std_errors": robust.std_errors[:-1],
            "slope_p_values": robust.p_values[:-1],
            "slope_intervals": exact.slopes[:, None] + robust.margins[:-1, None] * [-1, 1],
        },
        "trust": [
            {"topic": verdict.topic, "holds": verdict.holds, "sentence": verdict.sentence}
            for verdict in result.line.trust.verdicts
        ],
        "inverse": [{"y": y, "value": x, "interval": ends} for y, x, ends in result.inverse],
        "folds": [
            {
                "slopes": fold.slopes,
                "intercept": fold.intercept,
                "rmse": fold.rmse,
                "histogram": fold.histogram.frequencies,
                "outside": fold.histogram.outside,
            }
            for fold in fit.folds
        ],
        "predictions": _line_rows(new) if new else [],
    }
    return _dump(content, result.findings)


def classification_json(result: "Classification") -> str:
    evaluation, path, new = result.evaluation, result.path, result.predictions
    per_class = [
        {"class": name, **asdict(cells)}
        | {score: getattr(cells, score) for score in ("precision", "recall", "specificity", "f1")}
        | {"auc": roc.auc if (roc := evaluation.rocs[name]) else None}
        for name, cells in evaluation.per_class.items()
    ]
    content = {
        "rows_used": result.rows_used,
        "label": result.settings.label,
        "features": [feature.name for feature in result.data.design.recipe.features],
        "classes": evaluation.scored.classes,
        "preset": result.settings.preset,
        "transformed": result.recipe.transformed,
        "kept": None if result.settings.keep is None else [t.name for t in result.recipe.inputs],
        "shortlist": _shortlist(result),
        "repeats": result.repeats,
        "gamma": result.classifier.gamma,
        "alpha": result.classifier.alpha,
        "gamma_pinned": result.settings.gamma is not None,
        "priors": dict(zip(result.classes, result.training.priors.tolist(), strict=True)),
        "threshold": result.settings.threshold,
        "in_force": in_force.phrase(result) or None,
        "temperature": result.classifier.temperature,
        "path": [point._asdict() for point in path.points(result.classifier.alpha)] if path else [],
        "evaluation": evaluation.kind,
        **({"sample_rows": evaluation.sample_rows} if evaluation.sample_rows else {}),
        "errors": evaluation.errors,
        "accuracy": evaluation.accuracy,
        "accuracy_interval": evaluation.interval,
        "balanced_accuracy": evaluation.balanced_accuracy,
        "plain_lda_accuracy": result.plain_accuracy,
        "baseline_accuracy": result.baseline,
        "confusion": evaluation.confusion,
        "per_class": per_class,
        "two_classes": _two_classes(result),
        "predictions": _class_rows(new, len(evaluation.scored.classes)) if new else [],
    }
    return _dump(content, result.findings)


def _two_classes(result: "Classification") -> dict[str, object] | None:
    from core.present.two_classes import TwoClasses

    if (test := TwoClasses.of(result)) is None:
        return None
    log_odds = None
    if test.log_odds is not None:
        weights, constant = test.log_odds
        log_odds = {"terms": result.recipe.input_names, "weights": weights, "constant": constant}
    bins = test.reliability().rename(columns={"95% low": "low", "95% high": "high"})
    return {
        "positive": test.positive,
        **{_key(name): found._asdict() if found else None for name, found in test.scores.items()},
        "thresholds": test.by_threshold().rename(columns=_key).to_dict("records"),
        "reliability": bins.rename(columns=_key).to_dict("records"),
        "log_odds": log_odds,
    }


def _key(title: str) -> str:
    return title.lower().replace(" ", "_")


def _shortlist(result: "Classification") -> dict[str, object] | None:
    if (found := result.shortlist) is None:
        return None
    times = zip(result.recipe.names, found.times_chosen.tolist(), strict=True)
    return {
        "sizes": _rows(size=found.sizes, accuracy=found.accuracies),
        "folds": found.folds,
        "times_chosen": {name: count for name, count in times if count},
    }


def predictions_json(new: ClassPredictions | LinePredictions) -> str:
    content: dict[str, Any]
    if isinstance(new, LinePredictions):
        content = {"response": new.model.response, "predictions": _line_rows(new)}
    else:
        classes = new.model.classes
        rows = _class_rows(new, len(classes))
        content = {"label": new.model.response, "classes": classes, "predictions": rows}
    return _dump(content, new.findings)


def _line_rows(new: LinePredictions) -> list[dict[str, object]]:
    return _rows(
        line=new.table.lines,
        value=new.values,
        mean_interval=new.mean_interval,
        prediction_interval=new.prediction_interval,
    )


def _class_rows(new: ClassPredictions, classes: int) -> list[dict[str, object]]:
    return _rows(
        line=new.table.lines, **{"class": new.classes}, probabilities=new.probabilities_of(classes)
    )


def _rows(**columns: Any) -> list[dict[str, object]]:
    """Columns as one object per row. A list that is wholly undefined becomes a single null."""
    cells = [
        [None if isinstance(cell, list) and math.isnan(cell[0]) else cell for cell in column]
        for column in (np.asarray(values).tolist() for values in columns.values())
    ]
    return [dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True)]


def finding_objects(findings: Iterable[Finding]) -> list[dict[str, str]]:
    return [{"code": f.code, "message": f.message, "remedy": f.remedy} for f in findings]


def _dump(content: dict[str, Any], findings: Iterable[Finding]) -> str:
    content["findings"] = finding_objects(findings)
    return json.dumps(_plain(content), allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return _plain(value.tolist()) if isinstance(value, np.ndarray) else value
