"""Array types, the checks on arrays that come from Python callers, and work in blocks."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from core.findings import InputError
from core.progress import tracked

Floats: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.float64]]
Ints: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.integer[Any]]]
Bools: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.bool_]]

EPSILON = float(np.finfo(np.float64).eps)
LARGEST = 1e100
"""Sums of squares of anything larger could overflow."""
BLOCK_CELLS = 2**17
"""A megabyte of float64, which stays in the processor's cache."""


def blocks(rows: int, width: int, at_least: int = 64) -> Iterable[slice]:
    """Slices that cover `rows` rows of `width` numbers in cache-sized pieces."""
    size = max(BLOCK_CELLS // max(width, 1), at_least)
    if 0 < rows <= size:
        return (slice(0, rows),)
    starts = range(0, rows, size)
    return tracked((slice(s, min(s + size, rows)) for s in starts), len(starts), "Computing")


def finite_numbers(values: object, name: str) -> Floats:
    """`values` as a row-major float64 array, or an error that says what is not a number."""
    if hasattr(values, "nnz"):
        raise InputError(f"{name} is a sparse matrix.", "Pass a dense one: use .toarray().")
    if np.iscomplexobj(array := np.asarray(values)):
        raise InputError(f"Complex data not supported: {name} must hold real numbers.")
    kinds = {array.dtype.kind, *(kind.kind for kind in np.ravel(getattr(values, "dtypes", [])))}
    if kinds & {"m", "M"}:
        raise InputError(f"{name} holds dates or times.", "Turn them into numbers first.")
    # Anything else is a TypeError, as scikit-learn expects, except for pandas's missing values.
    refused = (ValueError, TypeError) if hasattr(values, "dtypes") else ValueError
    try:
        numbers = np.asarray(array, dtype=np.float64, order="C")
    except refused as error:
        remedy = "Encode text, and remove missing values."
        raise InputError(f"{name} must hold only numbers ({error}).", remedy) from None
    flat = numbers.reshape(-1)
    with np.errstate(over="ignore", invalid="ignore"):
        suspect = not flat @ flat < LARGEST**2
    if suspect and len(bad := np.argwhere(~(np.abs(numbers) <= LARGEST))):
        raise InputError(
            f"{name} holds NaN, infinity or a number beyond {LARGEST:g}: "
            f"{numbers[tuple(bad[0])]} at position {bad[0].tolist()}.",
            "Remove or correct such rows.",
        )
    return numbers


def column_names(values: object) -> tuple[str, ...] | None:
    """A data frame's column names, if `values` is one and they are all text."""
    names = tuple(getattr(values, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None
