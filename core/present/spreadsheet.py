"""Tables as CSV files in which users' text never becomes a formula."""

import re

import pandas as pd

_FORMULA = re.compile(r"(?![-+]?[\d.]+$)\s*[-+=@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
"""What a spreadsheet would run. A plain signed number, such as the label -1, is harmless."""
_AFTER_A_SEPARATOR = re.compile(r"([;\t]\"?)(?=\s*[-+=@])")
"""Where Excel in Europe, which splits lines at semicolons, would start a cell with a formula."""


def csv_file(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs in order to read it as UTF-8."""
    safe = frame.rename(columns=_inert)
    for place, (_, column) in enumerate(frame.items()):
        if not pd.api.types.is_numeric_dtype(column):
            inert = {value: _inert(value) for value in column.dropna().map(str).unique()}
            safe.isetitem(place, column.map(str, na_action="ignore").map(inert).to_numpy())
    return safe.to_csv(index=False).encode("utf-8-sig")


def _inert(text: str) -> str:
    text = _AFTER_A_SEPARATOR.sub(r"\1'", text)
    return f"'{text}" if _FORMULA.match(text) else text
