"""Parquet files, and the Arrow tables that other typed formats are read into."""

from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from core import limits
from core.findings import Finding, named
from core.reading.grid import Declared, Grid
from core.reading.source import Source, damaged, empty

_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def read_parquet(source: Source) -> Grid:
    try:
        metadata = parquet.read_metadata(pa.BufferReader(source.data))
        limits.check_table(source.title, metadata.num_rows, metadata.num_columns)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        limits.check_unpacked(source.title, sum(group.total_byte_size for group in groups))
        paths = [metadata.schema.column(i).path for i in range(metadata.num_columns)]
        flat = list(set(paths) & set(metadata.schema.names))
        table = parquet.ParquetFile(pa.BufferReader(source.data), read_dictionary=flat).read()
        table.validate(full=True)
        limits.check_unpacked(source.title, sum(map(_text_size, table.columns)))
        grid = typed_grid(table)
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise damaged(source, "Parquet file") from None
    if not grid.columns:
        raise empty(source)
    return grid


def typed_grid(table: pa.Table, rows_before: int = 0) -> Grid:
    """For a Parquet file's table, or a part of it."""
    return grid_of(_as_pandas_had_it(table, rows_before))


def grid_of(table: pa.Table) -> Grid:
    """Each column is declared to be what its type says."""
    headings, columns, declared, nested = [], [], [], []
    for name, column in zip(table.column_names, table.columns, strict=True):
        try:
            cells, kind = _cells(column)
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            nested.append(name)
            continue
        headings.append(name)
        columns.append(cells)
        declared.append(kind)
    findings: tuple[Finding, ...] = ()
    if nested:
        message = f"Left out, as neither numbers, text nor dates: {named(nested)}."
        findings = (Finding("column_left_out", message, "Save each part as a column of its own."),)
    lines = np.arange(table.num_rows) + 1
    return Grid(columns, lines, headings, dict(enumerate(declared)), findings=findings)


def _cells(column: Any) -> tuple[Any, Declared]:
    kind = column.type
    if pa.types.is_duration(kind):
        ticks = column.cast(pa.int64()).cast(pa.float64(), safe=False)
        return pc.divide(ticks, _PER_SECOND[kind.unit]), Declared("number", unit="s")
    if pa.types.is_float64(kind):
        return column, Declared("number")
    if pa.types.is_integer(kind) and kind != pa.uint64():
        return column.cast(pa.int64()), Declared("number")
    text = column.cast(pa.string())
    if pa.types.is_floating(kind):
        # By way of text, float32 5.1 stays 5.1 and does not become 5.099999904632568.
        return text.cast(pa.float64()), Declared("number")
    if pa.types.is_decimal(kind) or kind == pa.uint64():
        return text, Declared("number", "point")
    if pa.types.is_temporal(kind):
        return pc.replace_substring_regex(text, r"\.0+($|[Z+-])", r"\1"), Declared("date")
    return text, Declared("text")


def _as_pandas_had_it(table: pa.Table, rows_before: int) -> pa.Table:
    """pandas stores its index last, or as the ends of a range, and numbered levels as numbers."""
    with suppress(ValueError, LookupError, TypeError):  # the data stands without pandas's notes
        for column in table.schema.pandas_metadata["columns"]:
            if column["pandas_type"] == "categorical":
                place = table.column_names.index(name := column["field_name"])
                table = table.set_column(place, name, table[name].dictionary_encode())
        for index in reversed(table.schema.pandas_metadata["index_columns"]):
            if isinstance(index, str):
                table = table.drop_columns(index).add_column(0, index, table[index])
            elif index["name"]:
                numbers = range(index["start"], index["stop"], index["step"])[rows_before:][
                    : table.num_rows
                ]
                table = table.add_column(0, str(index["name"]), [numbers])
    return table


def _text_size(column: Any) -> int:
    """Bytes once each row has its own copy of its text, which the file stores only once."""
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return 0
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(part).as_py() or 0 for part in lengths)
