"""Foldline: line fits and regularized discriminant analysis, with honest errors."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.analysis.api import classify, regress
    from core.discriminant.estimator import RegularizedLDA
    from core.findings import InputError
    from core.reading.files import read_table
    from core.regression.validation import cross_validate_line

__all__ = [
    "InputError",
    "RegularizedLDA",
    "classify",
    "cross_validate_line",
    "read_table",
    "regress",
]

_HOMES = {
    "InputError": "core.findings",
    "RegularizedLDA": "core.discriminant.estimator",
    "classify": "core.analysis.api",
    "cross_validate_line": "core.regression.validation",
    "read_table": "core.reading.files",
    "regress": "core.analysis.api",
}


def __getattr__(name: str) -> object:
    """Import each public name on first use, so that a command loads only what it runs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
