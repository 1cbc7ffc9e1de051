"""Parquet files."""

from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from core import limits
from core.findings import Finding, named
from core.reading.grid import Grid
from core.reading.source import Source, damaged
from core.reading.table import Layout, Table
from core.reading.tidy import table_of
from core.settings.reading import LayoutSettings


def read_parquet(source: Source, settings: LayoutSettings) -> Table:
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
        table = _index_first(table)
        cells = list(zip(table.column_names, map(_cells, table.columns), strict=True))
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise damaged(source, "Parquet file") from None

    findings: tuple[Finding, ...] = ()
    if nested := [name for name, column in cells if column is None]:
        message = f"Left out, as neither numbers, text nor dates: {named(nested)}."
        findings = (Finding("column_left_out", message, "Save each part as a column of its own."),)
    names = [name for name, column in cells if column is not None]
    columns = [column for _, column in cells if column is not None]
    grid = Grid(names, columns, np.arange(table.num_rows) + 1)
    return table_of(source, grid, Layout("Parquet"), settings, findings)


def _index_first(table: pa.Table) -> pa.Table:
    """pandas stores its index last, or as the ends of a range; in a CSV file it comes first."""
    with suppress(ValueError, LookupError, TypeError):  # the data stands without pandas's notes
        for index in reversed(table.schema.pandas_metadata["index_columns"]):
            if isinstance(index, str):
                table = table.drop_columns(index).add_column(0, index, table[index])
            elif index["name"]:
                numbers = range(index["start"], index["stop"], index["step"])[: table.num_rows]
                table = table.add_column(0, str(index["name"]), [numbers])
    return table


def _text_size(column: Any) -> int:
    """Bytes once each row has its own copy of its text, which the file stores only once."""
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return 0
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(part).as_py() or 0 for part in lengths)


def _cells(column: Any) -> Any:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_integer(column.type) or pa.types.is_float64(column.type):
        return column
    try:
        # By way of text, float32 5.1 stays 5.1 and does not become 5.099999904632568.
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
