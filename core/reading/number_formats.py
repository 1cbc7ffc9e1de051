"""How people write numbers and dates. The patterns suit both Python's `re` and Arrow's RE2."""

import re
from collections.abc import Iterable

CURRENCY = r"[A-Z]{0,2}[$€£¥₹₽₺₩₪฿₫₴₦₱]|(?:kr|Rs)[.]?|zł|Kč|CHF|EUR|GBP|USD"
_SIGN = f"%|{CURRENCY}"
_SPACES = " \u00a0\u202f\u2009"

MEASURE = (
    "[kcdmnpuµμMG]?(?:m|g|s|[lL]|mol|Pa|Hz|eV|[VAWJNKMCFΩ])[23²³]?|°[CF]?"
    "|(?i:in(?:ch)?|ft|lbs?|oz|min|sec|h|hr|hour|day|yr|year|deg|ppm|ppb|bar|psi|rpm|mph|bpm"
    "|cps|ohm|usd|eur|gbp|dollar|percent|count|unit|met(?:er|re)|gram|second|minute)s?"
)
_SUFFIX = f"{_SIGN}|(?:{MEASURE})(?:/(?:{MEASURE}))?"
HAS_UNIT = f"^[-+−]?(?:{_SIGN})[{_SPACES}]*[-0-9.]|[0-9.][{_SPACES}]*(?:{_SUFFIX})$"
CODE = "^[0-9]+[A-Zs]$"
"""3A and 1970s are not amperes and seconds."""
AROUND_A_NUMBER = (
    f"(?s)^(?P<sign>[-+−]?)(?P<prefix>{_SIGN}|)[{_SPACES}]*(?P<number>.*?)"
    f"[{_SPACES}]*(?P<suffix>{_SUFFIX}|)$"
)
NEGATIVE = rf"^((?:{CURRENCY})?) *\(([^0-9]*[0-9].*)\)$|^(.*[0-9])-$|^–(.*[0-9].*)", r"-\1\2\3\4"
ZERO = f"^({CURRENCY}) *-$|^- *({CURRENCY})$", r"0\1\2"
"""As accounts and books have them, $ (1.50), 1.50-, –1.50 and $ -, and their plain forms."""
SPREADSHEET_ERROR = r"^(?:#[¡¿]?[A-ZÉÜ/0]+[!?]|#N/?[A-Z]|Err:[0-9]{3})$"
CENSORED = "^[<>≤≥]=? ?"
"""How a cell such as <0.05 starts."""
MARKS = {"point": ".", "comma": ","}
GROUPERS = {"point": f"[,'’{_SPACES}]", "comma": f"[.'’{_SPACES}]"}


def number_pattern(decimal: str) -> str:
    mark, group = f"[{MARKS[decimal]}]", GROUPERS[decimal]
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if decimal == "point" else ""
    grouped = f"(?:[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+{lakhs})(?:{mark}[0-9]*)?"
    plain = f"(?:[0-9]+(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][-+−]?[0-9]+)?"
    return f"[-+−]?(?:{plain}|{grouped})"


def not_thousands(decimal: str) -> str:
    """Matches a plain number whose mark cannot be a thousands separator."""
    mark = f"[{MARKS[decimal]}]"
    return f"{mark}(?:[0-9]{{0,2}}(?:[^0-9]|$)|[0-9]{{4}}|[0-9]*[eE])|(?:^[- ]*0?|[0-9]{{4}}){mark}"


def plain_unit(unit: str) -> str:
    """Days are a day, and mL is ml."""
    return (
        re.sub(r"(\w\w)s$", r"\1", unit.replace("L", "l")) if re.fullmatch(_SUFFIX, unit) else unit
    )


def numbers_among(words: Iterable[str]) -> tuple[float, ...]:
    """Those of the missing values that are numbers, so that -200 also matches -200.0."""
    plain = r"[-+]?([0-9]+([.,][0-9]*)?([eE][-+]?[0-9]+)?|inf)"
    return tuple(float(word.replace(",", ".")) for word in words if re.fullmatch(plain, word))


_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[.]?"
_DAY = (
    "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}"
    f"|[0-9]{{4}}-[01][0-9]|[0-9]{{1,2}}[- ]{_MONTH}[- ][0-9]{{2,4}}"
    f"|{_MONTH}[- ](?:[0-9]{{1,2}},? )?[0-9]{{2,4}}"
)
_TIME = "[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)? ?(?:[ap]m|z|utc|[-+][0-9:]{2,5})?"
DATE = f"(?i)^(?:(?:{_DAY})(?:[t ]{_TIME})?|{_TIME})$"

_NEGATIVE = re.compile(NEGATIVE[0])
_LAST_UNIT = re.compile(f"(?<=[0-9])[{_SPACES}]?(?:{_SUFFIX})$")
_ANY_NUMBER = re.compile(
    "-?[0-9]++[.]?[0-9]*+|"  # the usual form, which is quicker to try alone
    f"(?:[-+−]?(?:{_SIGN})[{_SPACES}]*)?(?:{number_pattern('point')}|{number_pattern('comma')})"
    f"(?:[{_SPACES}]*(?:{_SIGN}))?"
)


def is_number(cell: str) -> bool:
    """Whether a trimmed cell is a number under either decimal mark."""
    if _ANY_NUMBER.fullmatch(cell):
        return True
    return bool(_NEGATIVE.match(cell) and _ANY_NUMBER.fullmatch(re.sub(*NEGATIVE, cell)))


def is_amount(cell: str) -> bool:
    """Whether it is a number, with or without a unit. `400 nm` may as well be a column's name."""
    return is_number(_LAST_UNIT.sub("", cell))
