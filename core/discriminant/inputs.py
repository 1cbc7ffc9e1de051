"""Turn what a Python caller passes as X and y into arrays, or say what is wrong with it.

Some messages contain the phrases that scikit-learn's estimator checks look for.
"""

from typing import Any

import numpy as np

from core.arrays import Floats, Ints, finite_numbers
from core.discriminant.labels import check_classes
from core.findings import InputError

AnyArray = np.ndarray[tuple[Any, ...], np.dtype[Any]]
_SWAPPED = "X and y look swapped: call fit(X, y), features first."


def features_of(values: object) -> Floats:
    x = finite_numbers(values, "X")
    if x.ndim != 2:
        raise InputError(
            f"X must have a row per observation and a column per feature, not shape {x.shape}.",
            "Reshape your data: X.reshape(-1, 1) for one feature, X.reshape(1, -1) for one row.",
        )
    if x.shape[1] == 0:
        raise InputError(f"X has 0 feature(s) (shape={x.shape}) while a minimum of 1 is required.")
    return x


def training_arrays(features: object, labels: object) -> tuple[Floats, AnyArray, Ints]:
    """X, the sorted classes, and each row's place among them."""
    if labels is None:
        raise InputError("RegularizedLDA requires y to be passed, but the target y is None.")
    y = np.asarray(labels)
    if y.ndim == 2 and y.shape[1] > 1:
        swapped = np.asarray(features).shape[1:] in {(), (1,)}
        raise InputError(
            f"y has {y.shape[1]} columns, and must be one column of labels.",
            _SWAPPED if swapped else "",
        )
    if (
        y.dtype.kind == "f"
        and (given := np.asarray(features)).ndim == 1
        and given.dtype.kind in "OU"
    ):
        raise InputError("X is one column of text and y is numbers.", _SWAPPED)
    x, y = features_of(features), y.ravel()
    if len(x) != len(y) or not len(y):
        raise InputError(f"X has {len(x):,} rows and y has {len(y):,}.", "Give each row a label.")
    classes, codes = encode(labels if isinstance(labels, list) else y, "y")
    values = classes.astype(np.float64) if classes.dtype.kind in "fiu" else None
    check_classes("y", classes.tolist(), np.bincount(codes), values)
    return x, classes, codes


def encode(labels: object, name: str) -> tuple[AnyArray, Ints]:
    """The sorted distinct labels, and each row's place among them in the smallest integer type."""
    array = np.asarray(labels).ravel()
    problem = f"{name} holds NaN, infinity or None, or mixes text with numbers."
    try:
        distinct = np.array(sorted(set(array)), dtype=object) if array.dtype == object else None
    except TypeError:
        raise InputError(problem, "Give every row a label of one type.") from None
    if distinct is None:
        distinct = np.unique(array)
    given = labels if isinstance(labels, list) and array.dtype.kind == "U" else distinct.tolist()
    if any(isinstance(label, float) and not np.isfinite(label) for label in given):
        raise InputError(problem, "Give every row a label.")
    return distinct, np.searchsorted(distinct, array).astype(np.min_scalar_type(-len(distinct)))
