"""SPSS and Stata files."""

import io
from collections.abc import Callable, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from core import limits
from core.reading.formats.parquet import grid_of
from core.reading.grid import Grid
from core.reading.source import Source, damaged

LABELLED_SHARE = 0.75
"""Of a column's distinct values. With fewer labels, such as a scale's two ends, it is numbers."""

_ERRORS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError)


def read_statistical(source: Source, program: str) -> Grid:
    reader: Callable[..., Any] = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta

    def read(**options: Any) -> Any:
        try:
            return reader(io.BytesIO(source.data), **options)
        except (*_ERRORS, IndexError):
            raise damaged(source, f"file from {program}") from None

    _, about = read(metadataonly=True)
    most_rows = int(limits.CELLS.value) // max(about.number_columns, 1) + 1
    limits.check_table(source.title, rows := about.number_rows or 0, about.number_columns)
    limits.check_unpacked(source.title, rows * sum(about.variable_storage_width.values()))
    frame, about = read(row_limit=0 if rows else most_rows)  # SPSS need not state its rows
    limits.check_table(source.title, *frame.shape)

    columns = {name: pa.array(frame[name], from_pandas=True) for name in frame}
    for name, labels in about.variable_value_labels.items():
        columns[name] = _labelled(columns[name], labels)
    for name, stored in about.readstat_variable_types.items():
        if stored == "float" and pa.types.is_floating(columns[name].type):
            columns[name] = columns[name].cast(pa.float32())
    formats = about.original_variable_types
    if spans := [name for name in frame if str(formats[name]).startswith(("TIME", "DTIME"))]:
        seconds, _ = read(usecols=spans, disable_datetime_conversion=True)  # or 25:00 is 01:00
        for name in spans:
            ticks = pa.array((seconds[name].astype(float) * 1e6).round(), from_pandas=True)
            columns[name] = ticks.cast(pa.int64(), safe=False).cast(pa.duration("us"))
    return grid_of(pa.table(columns))


def _labelled(column: Any, labels: Mapping[Any, str]) -> Any:
    values = column.drop_null().unique()
    codes = values.to_pylist()
    if not codes or sum(code in labels for code in codes) < LABELLED_SHARE * len(codes):
        return column
    names = [labels.get(code) or str(code).removesuffix(".0") for code in codes]
    return pa.array(names).take(pc.index_in(column, values))
