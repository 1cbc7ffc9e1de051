"""`cross_validate_line`, and the fit that it returns."""

from typing import Any

from core.api.keywords import takes
from core.api.subclassing import recast
from core.arrays import finite_numbers
from core.findings import InputError, listed
from core.regression import inference, validation
from core.settings.regression import LineSettings


class LeastSquares(inference.LeastSquares):
    """The exact line, with `std_errors`, `p_values` and `r2`. The intercept comes last."""

    def __repr__(self) -> str:
        return f"<LeastSquares: {_coefficients(self)}; R² {self.r2:.4g}>"


class Fold(validation.Fold):
    """One fold's `slopes`, `intercept`, `rmse`, `rows` and `histogram`."""

    def __repr__(self) -> str:
        return f"<Fold: {_coefficients(self)}; RMSE {self.rmse:.4g}>"


class LineFit(validation.LineFit):
    """A line's `slopes` and `intercept`, with its `folds`, `least_squares` and `findings`."""

    def __repr__(self) -> str:
        return f"<LineFit: {_coefficients(self)}; held-out RMSE {self.mean_rmse:.4g}>"


@takes(LineSettings)
def cross_validate_line(x: object, y: object, **settings: Any) -> LineFit:
    """Fit y = a·x + b to arrays, and measure its k-fold errors.

    Parameters
    ----------
    x : numbers, of shape (rows,) or (rows, predictors)
        The predictors. A data frame's columns give them their names.
    y : numbers, of shape (rows,)
        The response.
    """
    fit = validation.cross_validate_line(_shaped(x, "x"), _shaped(y, "y"), **settings)
    return public_fit(fit)


def public_fit(fit: validation.LineFit) -> LineFit:
    folds = tuple(recast(Fold, fold) for fold in fit.folds)
    return recast(LineFit, fit, folds=folds, least_squares=recast(LeastSquares, fit.least_squares))


def _shaped(values: object, name: str) -> object:
    """Arrays and data frames as they are, and anything else as an array."""
    try:
        return values if hasattr(values, "shape") else finite_numbers(values, name)
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold only numbers, in rows of one length.") from None


def _coefficients(line: validation.Line | inference.LeastSquares) -> str:
    slopes = listed((f"{slope:.4g}" for slope in line.slopes), 4)
    return f"slopes {slopes}; intercept {line.intercept:.4g}"
