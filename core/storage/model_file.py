"""A fitted model as a file: versioned JSON that holds parameters and summaries, and no rows."""

import json
import re
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.findings import InputError
from core.models.classes import ClassModel
from core.models.line import LineModel
from core.preparing.steps import Steps
from core.reading.source import Source
from core.regression.surface import Surface, predict
from core.storage.plans import check_plan
from core.storage.records import field_hints, plain, require, restored
from core.storage.signature import is_analysis_file

FORMAT = "foldline model"
VERSION = 1
KINDS = {"classifier": ClassModel, "line": LineModel}

_SIGNATURE = re.compile(rb'(?s)(\xef\xbb\xbf)?\s*\{.*?"format"\s*:\s*"%b"' % FORMAT.encode())
_MALFORMED = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


def is_model_file(source: Source) -> bool:
    return _SIGNATURE.match(source.data) is not None


def to_bytes(model: ClassModel | LineModel) -> bytes:
    kind = next(name for name, kind in KINDS.items() if isinstance(model, kind))
    kept = _without_descent(model) if isinstance(model, LineModel) else model
    content = {"format": FORMAT, "version": VERSION, "kind": kind, "model": plain(kept)}
    return json.dumps(content, allow_nan=False, separators=(",", ":")).encode() + b"\n"


def from_source(source: Source) -> ClassModel | LineModel:
    if not is_model_file(source):
        raise _not_a_model(source)
    try:
        content = json.loads(source.data)
        version = restored(int, content["version"])
        if version <= VERSION:
            require(version > 0)
            return _checked(restored(KINDS[content["kind"]], content["model"]))
    except _MALFORMED:
        raise InputError(
            f"{source.title} is a saved model, but it is damaged or incomplete.",
            "Copy it again, or fit the model and save it again.",
        ) from None
    raise InputError(
        f"{source.title} was made by a newer Foldline: its format is version {version}, and this "
        f"one reads up to {VERSION}.",
        "Upgrade Foldline to use it.",
    )


def _without_descent(model: LineModel) -> LineModel:
    """A fitted surface also holds what it takes to descend it, which no prediction needs."""
    exact = model.least_squares
    surface = Surface(**{name: getattr(exact.surface, name) for name in field_hints(Surface)})
    return replace(model, least_squares=replace(exact, surface=surface))


def _not_a_model(source: Source) -> InputError:
    if is_analysis_file(source):
        return InputError(
            f"{source.title} is a saved analysis, not a model.",
            "Open it with foldline open, whose --save-model writes its model.",
        )
    return InputError(
        f"{source.title} is not a Foldline model.",
        "Make one from a table with foldline classify or foldline regress, and --save-model.",
    )


def _checked(model: ClassModel | LineModel) -> ClassModel | LineModel:
    """Refuse parts that have the right types, but do not make one working model."""
    check_plan(model.profile.plan)
    require(model.recipe.terms and all(feature.terms for feature in model.recipe.features))
    order, width = model.recipe.order, sum(len(f.terms) for f in model.recipe.features)
    require(order is None or sorted(order) == list(range(width)))
    require(all(column.sd >= 0 for column in model.profile.columns))
    with np.errstate(all="raise", under="ignore"):
        trial = _try_classifier(model) if isinstance(model, ClassModel) else _try_line(model)
    require(np.isfinite(trial).all())
    return model


def _try_classifier(model: ClassModel) -> Floats:
    rule, spectrum, novelty = model.classifier, model.classifier.spectrum, model.novelty
    k, p, r = len(model.classes), len(model.recipe.inputs), len(spectrum.eigenvalues)
    curved = np.count_nonzero(spectrum.eigenvalues > 0)
    _require_shape((k,), rule.priors, rule.decision_shift, spectrum.counts)
    _require_shape((p,), spectrum.centre, spectrum.target, novelty.centre, novelty.scale)
    _require_shape((r,), spectrum.eigenvalues)
    _require_shape((p, r), spectrum.basis)
    _require_shape((k, r), spectrum.means)
    _require_shape((k, p), novelty.means)
    _require_shape((p, p), novelty.whitening)
    _require_shape((k, curved, curved), rule.class_covariances)
    require(len(set(model.classes)) == k > 1 and 0 <= rule.gamma <= 1 and 0 <= rule.alpha <= 1)
    require(rule.alpha == 0 or rule.class_covariances is not None)
    require((rule.priors >= 0).all() and rule.priors.any() and (spectrum.eigenvalues >= 0).all())
    require(rule.temperature > 0)
    x = _try_steps(model.recipe.steps, len(model.recipe.terms))
    return np.append(rule.predict(x).probabilities, novelty.distances(x))


def _try_steps(steps: Steps, width: int) -> Floats:
    _require_shape((width,), steps.fill)
    if logs := steps.logs:
        _require_shape((len(logs.columns),), logs.columns, logs.signs, logs.origins, logs.floors)
        require((logs.floors > 0).all() and (logs.columns >= 0).all())
    require(steps.kept is None or (steps.kept >= 0).all())
    return steps.apply(np.zeros((1, width)))


def _try_line(model: LineModel) -> Floats:
    exact, surface, p = model.least_squares, model.least_squares.surface, int(model.used.sum())
    _require_shape((len(model.recipe.terms),), model.used)
    _require_shape((p,), surface.mean_x)
    _require_shape((p + 1,), model.point, surface.minimum)
    _require_shape((p, p), exact.root, surface.scatter)
    _require_shape((2, p), model.ranges)
    require(p < surface.rows < 2**53 and surface.lowest_sse >= 0)
    x = model.ranges
    trial = [predict(model.point, x), exact.predict(x), exact.leverage(x)]
    if robust := model.robust:
        _require_shape((p + 1,), robust.estimates, robust.std_errors)
        _require_shape((p + 1, p + 1), robust.covariance)
        require(robust.degrees_of_freedom == exact.degrees_of_freedom)
        require((robust.covariance.diagonal() >= 0).all())
        trial.extend(model.bands(x))
    return np.array(trial)


def _require_shape(shape: tuple[object, ...], *arrays: np.ndarray | None) -> None:
    require(all(array is None or array.shape == shape for array in arrays))
