"""The scales that a column can enter a line on, and how they are written: log(price), age^2."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import LARGEST, Floats

_POWERS = {"identity": 1, "square": 2, "cube": 3}
_FUNCTION = re.compile(r"(?is)(log|sqrt)\s*\((.+)\)")
_POWER = re.compile(r"(?s)(.+)\^\s*([23])")


@dataclass(frozen=True)
class Transform:
    kind: Literal["identity", "log", "sqrt", "square", "cube"] = "identity"

    @property
    def power(self) -> int | None:
        """The exponent, if it is a whole number."""
        return _POWERS.get(self.kind)

    @property
    def domain(self) -> str:
        """The values that it takes, worded to follow "needs"."""
        if self.power:
            return f"numbers no larger than {LARGEST ** (1 / self.power):.0e}"
        return "numbers above 0" if self == LOG else "numbers from 0 up"

    def name(self, column: str) -> str:
        if self.power is None:
            return f"{self.kind}({column})"
        return column if self.power == 1 else f"{column}^{self.power}"

    def apply(self, values: Floats) -> Floats:
        """With NaN for a value outside the domain."""
        if self.power == 1:
            return values
        with np.errstate(all="ignore"):
            if self.power:
                scaled = values**self.power
            else:
                scaled = np.log(values) if self == LOG else np.sqrt(values)
        return np.where(np.abs(scaled) <= LARGEST, scaled, np.nan)

    def restore(self, values: Floats) -> Floats:
        """Back in the column's own units. It keeps order, so an interval's ends stay its ends."""
        match self.kind:
            case "identity":
                return values
            case "log":
                return np.asarray(np.exp(np.minimum(values, np.log(LARGEST))))
            case "sqrt":
                return np.asarray(np.clip(values, 0, np.sqrt(LARGEST)) ** 2)
            case "square":
                return np.asarray(np.sqrt(np.maximum(values, 0)))
            case "cube":
                return np.asarray(np.cbrt(values))


IDENTITY = Transform()
LOG = Transform("log")
SQRT = Transform("sqrt")
SQUARE = Transform("square")
CUBE = Transform("cube")


def parsed(term: str) -> tuple[str, Transform]:
    """The column's name in a term, and its transform. Nothing is evaluated."""
    if found := _FUNCTION.fullmatch(term.strip()):
        return found[2].strip(), LOG if found[1].lower() == "log" else SQRT
    if found := _POWER.fullmatch(term.strip()):
        return found[1].strip(), SQUARE if found[2] == "2" else CUBE
    return term, IDENTITY
