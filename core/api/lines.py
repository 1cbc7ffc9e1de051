"""`cross_validate_line`, with its keywords checked and documented."""

from typing import Any

from core.api.keywords import takes
from core.arrays import finite_numbers
from core.findings import InputError
from core.regression import validation
from core.settings.regression import LineSettings


@takes(LineSettings)
def cross_validate_line(x: object, y: object, **settings: Any) -> validation.LineFit:
    """Fit y = a·x + b to arrays, and measure its k-fold errors.

    Parameters
    ----------
    x : numbers, of shape (rows,) or (rows, predictors)
        The predictors. A data frame's columns give them their names.
    y : numbers, of shape (rows,)
        The response.
    """
    return validation.cross_validate_line(_shaped(x, "x"), _shaped(y, "y"), **settings)


def _shaped(values: object, name: str) -> object:
    """Arrays and data frames as they are, and anything else as an array."""
    try:
        return values if hasattr(values, "shape") else finite_numbers(values, name)
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold only numbers, in rows of one length.") from None
