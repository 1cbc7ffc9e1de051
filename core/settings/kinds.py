"""The kinds of value a setting can hold. Each takes a Python value, or its text as typed."""

import codecs
import csv
import io
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


class Kind:
    metavar = "NAME"
    expects = "a name"

    def clean(self, value: Any) -> object:
        """The value in its stored form; raises ValueError or TypeError if it is not allowed."""
        if not isinstance(value, str):
            raise TypeError
        return value

    def spell(self, value: Any) -> str:
        """The text that `clean` turns back into this value."""
        return str(value)


class Name(Kind):
    pass


class Names(Kind):
    """Names separated by commas. One that holds a comma goes in double quotes, as in CSV."""

    metavar = "A,B"
    expects = "a list of names"

    def clean(self, value: Any) -> tuple[str, ...]:
        if isinstance(value, str):
            rows = csv.reader(io.StringIO(value, newline=""), skipinitialspace=True)
            value = [name for row in rows for name in row if name]
        return tuple(str(name) for name in value)

    def spell(self, value: Any) -> str:
        line = io.StringIO()
        csv.writer(line).writerow(value)
        return line.getvalue().removesuffix("\r\n")


class Flag(Kind):
    expects = "1 (on) or 0 (off)"

    def clean(self, value: Any) -> bool:
        return bool(("0", "1", False, True).index(value) % 2)

    def spell(self, value: Any) -> str:
        return str(int(value))


class Choice(Kind):
    def __init__(self, *choices: str, aliases: dict[str, str] | None = None) -> None:
        self.choices = choices
        self.aliases = aliases or {}
        self.metavar = "|".join(choices)
        self.expects = f"one of {', '.join(choices)}"

    def clean(self, value: Any) -> str:
        return self.choices[self.choices.index(self.aliases.get(value, value))]


class ByName(Kind):
    """A value for each of some names: a mapping, or `name=value` pairs written as `Names` are."""

    def __init__(self, kind: Kind, metavar: str) -> None:
        self.kind = kind
        self.metavar = f"{metavar},..."
        self.expects = f"a list of {metavar}, each with {kind.expects}"

    def clean(self, value: Any) -> tuple[tuple[str, object], ...]:
        if isinstance(value, str):
            value = [map(str.strip, pair.rsplit("=", 1)) for pair in Names().clean(value)]
        return tuple((str(name), self.kind.clean(item)) for name, item in dict(value).items())

    def spell(self, value: Any) -> str:
        return Names().spell(f"{name}={self.kind.spell(v)}" for name, v in dict(value).items())


class Encoding(Kind):
    expects = "the name of an encoding, such as utf-8, cp1251 or gbk"

    def clean(self, value: Any) -> str:
        try:
            "a".encode(value)
        except LookupError:
            raise ValueError from None
        return codecs.lookup(value).name


@dataclass
class Number(Kind):
    low: float = -1e100
    high: float = 1e100
    exclusive: bool = False
    word: str | None = None
    """A word accepted in place of a number."""

    def __post_init__(self) -> None:
        self.metavar = "NUMBER" + (f"|{self.word}" if self.word else "")
        self.expects = f"a number{self._range()}" + (f", or {self.word}" if self.word else "")

    def _range(self) -> str:
        if self.high < 1e100:
            ends = ("between", "and") if self.exclusive else ("from", "to")
            return f" {ends[0]} {self.low:,.10g} {ends[1]} {self.high:,.10g}"
        if self.low > -1e100:
            return f" above {self.low:g}" if self.exclusive else f" of at least {self.low:g}"
        return ""

    def clean(self, value: Any) -> float | str:
        if isinstance(value, str) and value == self.word:
            return value
        number = float(value)
        at_an_end = number in (self.low, self.high)
        if not self.low <= number <= self.high or (self.exclusive and at_an_end):
            raise OverflowError if abs(number) >= 1e100 else ValueError
        return number


@dataclass
class Whole(Number):
    high: float = 2**32 - 1

    def __post_init__(self) -> None:
        self.metavar = "N" + (f"|{self.word}" if self.word else "")
        self.expects = f"a whole number{self._range()}" + (f", or {self.word}" if self.word else "")

    def clean(self, value: Any) -> int | str:
        if isinstance(number := super().clean(value), str):
            return number
        if not number.is_integer():
            raise ValueError
        return int(number)


class Numbers(Kind):
    """One number or several, which as text are separated by commas."""

    metavar = "NUMBER,..."
    expects = "one or more numbers"

    def clean(self, value: Any) -> tuple[float | str, ...]:
        if isinstance(value, str):
            value = Names().clean(value)
        return tuple(map(Number().clean, value if isinstance(value, Iterable) else [value]))

    def spell(self, value: Any) -> str:
        return ",".join(str(number).removesuffix(".0") for number in value)


class Priors(Kind):
    metavar = "equal|CLASS=P,..."
    expects = "equal, or one positive number per class with a sum of 1"
    _by_name = ByName(Number(), "CLASS=P")

    def clean(self, value: Any) -> str | tuple[Any, ...]:
        if isinstance(value, str) and value == "equal":
            return value
        if isinstance(value, str):
            value = self._by_name.clean(value) if "=" in value else value.split(",")
        items = list(value.items() if hasattr(value, "items") else value)
        named = all(isinstance(item, tuple | list) for item in items)
        priors: tuple[Any, ...] = self._by_name.clean(items) if named else tuple(map(float, items))
        shares = [share for _, share in priors] if named else priors
        # Thirds typed as 0.33 are near enough; the model scales them to sum to 1.
        if not (min(shares) > 0 and math.isclose(sum(shares), 1, abs_tol=0.0101)):
            raise ValueError
        return priors

    def spell(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        return (
            self._by_name.spell(value) if isinstance(value[0], tuple) else ",".join(map(str, value))
        )
