"""Tables as CSV files in which users' text never becomes a formula."""

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_SIGN = "[-+=@\uff1d\uff0b\uff0d\uff20]"
_FORMULA = rf"^([\s\pZ]*{_SIGN}|[\t\r])"
"""What a spreadsheet would run."""
_NUMBER = r"^ *[-+](\p{Sc}?[\d.,'’\pZ]+([eE][-+]?\d+)?\pZ*[%‰\p{Sc}]?)? *$"
"""A signed number in any locale's spelling is harmless, and so is a dash alone."""
_AFTER_A_BREAK = rf'([;\t\n\v\f\r\x{{85}}\p{{Zl}}\p{{Zp}}]"*)(\p{{Zs}}*{_SIGN})'
"""Excel in Europe splits at semicolons, so it misses our quotes and starts a new cell here."""


def csv_file(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs in order to read it as UTF-8."""
    return _text(frame, header=True).encode("utf-8-sig")


def csv_rows(frame: pd.DataFrame) -> bytes:
    """Further rows for a `csv_file` with the same columns."""
    return _text(frame, header=False).encode()


def _text(frame: pd.DataFrame, header: bool) -> str:
    columns = [
        column.array if pd.api.types.is_numeric_dtype(column) else _inert(column)
        for _, column in frame.items()
    ]
    safe = pd.DataFrame(dict(enumerate(columns))).set_axis(_inert(frame.columns), axis=1)
    # Only the characters of the line ending get a cell quoted, so it must have both.
    return safe.to_csv(index=False, header=header, lineterminator="\r\n")


def _inert(values: Any) -> Any:
    cells = pa.array(values.astype("str"), pa.string())
    cells = pc.replace_substring_regex(cells, _AFTER_A_BREAK, r"\1'\2")
    runs = pc.and_not(
        pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _NUMBER)
    )
    return pc.if_else(runs, pc.binary_join_element_wise("'", cells, ""), cells).to_pandas().array
