"""Foldline: line fits and regularized discriminant analysis, with honest errors.

`classify` and `regress` analyse a file or a data frame, and `load_model` opens what they saved.
`RegularizedLDA` and `cross_validate_line` take arrays. Bad input raises `InputError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.api.analyses import classify, regress
    from core.api.lines import cross_validate_line
    from core.api.models import FindingWarning, load_model
    from core.api.tables import read_table
    from core.discriminant.estimator import RegularizedLDA
    from core.findings import InputError

__all__ = [
    "FindingWarning",
    "InputError",
    "RegularizedLDA",
    "classify",
    "cross_validate_line",
    "load_model",
    "read_table",
    "regress",
]

_HOMES = {
    "FindingWarning": "core.api.models",
    "InputError": "core.findings",
    "RegularizedLDA": "core.discriminant.estimator",
    "classify": "core.api.analyses",
    "cross_validate_line": "core.api.lines",
    "load_model": "core.api.models",
    "read_table": "core.api.tables",
    "regress": "core.api.analyses",
}


def __getattr__(name: str) -> object:
    """Import each public name on first use, so that a command loads only what it runs."""
    if name == "__version__":
        from importlib.metadata import version

        return version("foldline")
    if name not in _HOMES:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
