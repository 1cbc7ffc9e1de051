"""A data frame as the bytes of a Parquet file, which keeps each column's type."""

from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from core.findings import InputError, named


def parquet_of(frame: object) -> bytes:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"A table must be a path, bytes or a pandas DataFrame, not {type(frame).__name__}.",
            "Make a DataFrame of it, or give the path of its file.",
        )
    if frame.empty:
        raise InputError(f"The data frame is empty: its shape is {frame.shape}.")
    table = pa.table({name: _cells(column) for name, column in columns_of(frame).items()})
    file = pa.BufferOutputStream()
    parquet.write_table(table, file, compression="none", use_dictionary=False)
    return bytes(file.getvalue())


def columns_of(frame: pd.DataFrame) -> dict[str, "pd.Series[Any]"]:
    """The named levels of the index, then the columns, each under its name as text."""
    names = pd.Index([_name(label) for label in frame.columns])
    if names.has_duplicates:
        repeated = named(names[names.duplicated()].unique())
        raise InputError(f"The data frame has several columns named {repeated}.", "Rename them.")
    levels = {
        _name(label): frame.index.get_level_values(level).to_series()
        for level, label in enumerate(frame.index.names)
        if label is not None
    }
    return levels | {name: column for name, (_, column) in zip(names, frame.items(), strict=True)}


def _name(label: object) -> str:
    return " ".join(map(str, label if isinstance(label, tuple) else [label])).strip()


def _cells(column: "pd.Series[Any]") -> Any:
    """Categories are text even if they are numbered, and so is a column of mixed types."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.astype(column.dtype.subtype)
    try:
        cells = pa.array(column, from_pandas=True)
        if pa.types.is_dictionary(cells.type):
            return cells.cast(pa.string())
        if not isinstance(cells.type, pa.BaseExtensionType):
            return cells
    except (pa.ArrowException, OverflowError, TypeError):
        pass
    return pa.array(column.astype("string"))
