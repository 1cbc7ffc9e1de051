"""The files of a large table, and how each is cut into batches."""

import glob
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from core import limits
from core.findings import InputError, UnreadableError, quoted
from core.reading.source import Source, as_utf8, damaged

BATCH_BYTES, BATCH_CELLS, HEAD_BYTES, LONGEST_RECORD = 2**23, 2**20, 2**20, 2**25

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"
_WHOLE_ONLY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe", b"\xfe\xff")
"""Zip files, workbooks and UTF-16."""
_NOT_DATA = re.compile(r"[._].*|(readme|licen[cs]e)(\.txt)?|.*\.(md|json|crc)", re.IGNORECASE)
_LINE_END, _BESIDE_A_CELL = re.compile(rb"\r\n?|\n|\Z"), b",;|\t \r\n"


class Span(NamedTuple):
    """Bytes of a text file, or row groups of a Parquet file. A gzip file has one, with no end."""

    start: int
    end: int | None
    first_line: int
    lines: int


class Text(NamedTuple):
    """A run of whole records."""

    data: bytes
    first_line: int
    lines: int
    ends_file: bool


class Survey(NamedTuple):
    spans: list[Span]
    encoding: str | None = None
    """If some of the text is not UTF-8."""


@dataclass(frozen=True)
class DataFile:
    path: Path
    """Absolute, so that a worker finds the same file."""
    name: str = ""
    """Its path within a folder, where files may share a name."""

    @property
    def source(self) -> Source:
        """Its name alone, for messages."""
        return Source(self.name or self.path.name, b"")

    @property
    def is_parquet(self) -> bool:
        return self._starts_with(_PARQUET)

    @property
    def is_gzip(self) -> bool:
        return self._starts_with(_GZIP)

    def head(self) -> Source:
        """Its first lines, from which its layout is guessed."""
        data = next(self._cut(HEAD_BYTES)).data
        if data.startswith(_WHOLE_ONLY):
            raise self.not_for_batches()
        return Source(self.source.name, data)

    def survey(self, encoding: str | None = None) -> Survey:
        """One pass that parses nothing. `encoding` is the user's, if any."""
        if self.is_parquet:
            return Survey(self._row_groups())
        spans, start = [], 0
        for text in self._cut(BATCH_BYTES):
            spans.append(Span(start, start := start + len(text.data), text.first_line, text.lines))
            if encoding is None and not _is_utf8(text.data):
                encoding = as_utf8(Source(self.source.name, text.data))[0]
        if self.is_gzip:
            spans = [Span(0, None, 1, sum(span.lines for span in spans))]
        return Survey(spans, encoding)

    def texts(self, span: Span) -> Iterator[Text]:
        if span.end is None:
            yield from self._cut(BATCH_BYTES)
            return
        with self._open() as stream:
            stream.seek(span.start)
            data = stream.read(span.end - span.start)
            yield Text(data, span.first_line, span.lines, not stream.read(1))

    def parquet_file(self) -> Any:
        from pyarrow import ArrowException, parquet

        try:
            return parquet.ParquetFile(self.path, buffer_size=2**16, pre_buffer=False)
        except (ArrowException, OSError):
            raise damaged(self.source, "Parquet file") from None

    def not_for_batches(self) -> UnreadableError:
        return UnreadableError(
            f"{self.source.title} is neither CSV in a byte encoding such as UTF-8, nor Parquet, "
            "and only those are read in batches.",
            "Save it as CSV (UTF-8) or as Parquet. To read one large file whole, raise "
            f"{limits.FILE_SIZE.variable}.",
        )

    def _row_groups(self) -> list[Span]:
        """Small ones go together, since each batch opens the file again."""
        with self.parquet_file() as file:
            metadata = file.metadata
        spans, start, line, rows = [], 0, 1, 0
        for end in range(1, metadata.num_row_groups + 1):
            rows += metadata.row_group(end - 1).num_rows
            if rows * metadata.num_columns >= BATCH_CELLS or end == metadata.num_row_groups:
                spans.append(Span(start, end, line, rows))
                start, line, rows = end, line + rows, 0
        return spans

    def _cut(self, size: int) -> Iterator[Text]:
        """Runs of about `size` bytes. The last is long enough to hold a footer and rows above."""
        line, margin = 1, size // 8 + 2**10
        try:
            with self._open() as raw, gzip.open(raw) if self.is_gzip else raw as stream:
                data = stream.read(size + margin)
                while more := stream.read(size):
                    if (end := _end_of_record(data, size, margin)) > len(data) - margin // 2:
                        if len(data := data + more) > LONGEST_RECORD:
                            raise _too_long(self.source, line)
                        continue
                    text, data = data[:end], b"".join([memoryview(data)[end:], more])
                    yield Text(text, line, lines := _count_lines(text), ends_file=False)
                    line += lines
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise damaged(self.source, "gzip file") from None
        yield Text(data, line, _count_lines(data), ends_file=True)

    def _starts_with(self, signature: bytes) -> bool:
        with self._open() as stream:
            return stream.read(len(signature)) == signature

    def _open(self) -> BufferedIOBase:
        try:
            return self.path.open("rb")
        except OSError as error:
            raise InputError(f"Cannot read {quoted(self.path, 200)}: {error.strerror}.") from None


def is_large(path: object) -> bool:
    """Whether it names a folder, a glob, or a file that is better not held in memory whole."""
    if not isinstance(path, str | os.PathLike):
        return False
    if not os.path.isfile(file := Path(path)):  # noqa: PTH113 (Path raises on too long a name)
        return os.path.isdir(file) or any(mark in str(file) for mark in "*?[")  # noqa: PTH112
    data, most = DataFile(file), limits.FILE_SIZE.value * limits.MEGABYTE
    if data.is_parquet and file.stat().st_size <= most:
        with data.parquet_file() as opened:
            return bool(8 * opened.metadata.num_rows * opened.metadata.num_columns > 2 * most)
    return file.stat().st_size * (4 if data.is_gzip else 1) > most


def files_at(path: str | os.PathLike[str]) -> list[DataFile]:
    """In the order of their names. Hidden files, empty ones, _SUCCESS and README are not data."""
    if (place := Path(path)).is_file():
        return [DataFile(place.absolute())]
    matches = place.rglob("*") if place.is_dir() else glob.iglob(str(place), recursive=True)  # noqa: PTH207
    found = sorted(file.absolute() for file in map(Path, matches) if file.is_file())
    parents = [file.parent for file in found] or [Path()]
    folder = place.absolute() if place.is_dir() else os.path.commonpath(parents)
    files = [
        DataFile(file, name.as_posix())
        for file in found
        if not any(map(_NOT_DATA.fullmatch, (name := file.relative_to(folder)).parts))
        and file.stat().st_size
    ]
    if not files:
        raise InputError(f"There is no file of data in {quoted(path, 200)}.", "Check the path.")
    return files


def _end_of_record(data: bytes, start: int, reach: int) -> int:
    """The first end of a line from `start` on that cannot lie within a quoted cell."""
    while (end := next(_LINE_END.finditer(data, start)).end()) < len(data):
        if not _may_be_quoted(data[max(end - reach, 0) : end], data[end : end + reach]):
            break
        start = data.index(b'"', end)
    return end


def _may_be_quoted(before: bytes, after: bytes) -> bool:
    """Whether the nearest quotation marks could open and close a cell. An inch mark opens none."""
    if b'"' not in before or b'"' not in after:
        return False
    before, after = before.replace(b'""', b""), after.replace(b'""', b"")
    opens, closes = before.rfind(b'"'), after.find(b'"')
    neighbours = before[max(opens - 1, 0) : opens] + after[closes + 1 : closes + 2]
    return min(opens, closes) >= 0 and not neighbours.strip(_BESIDE_A_CELL)


def _count_lines(text: bytes) -> int:
    codes = np.frombuffer(text, np.uint8)
    ends = codes == ord("\n")
    if b"\r" in text:
        ends[:-1] |= (codes[:-1] == ord("\r")) & ~ends[1:]
    return int(np.count_nonzero(ends[:-1])) + bool(text)


def _is_utf8(text: bytes) -> bool:
    try:
        return text.isascii() or bool(text.decode())
    except UnicodeDecodeError:
        return False


def _too_long(source: Source, line: int) -> UnreadableError:
    return UnreadableError(
        f"{source.title} has a record of many megabytes, on or after line {line}.",
        "Save it as CSV with a line for each row, or as Parquet.",
    )
