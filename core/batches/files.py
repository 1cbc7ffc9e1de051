"""The files of a large table, and how each is cut into batches."""

import glob
import gzip
import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from core import limits
from core.findings import InputError, UnreadableError, quoted
from core.reading.source import Source, damaged

BATCH_BYTES = 2**23
_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"


class Span(NamedTuple):
    """Bytes of a text file, or row groups of a Parquet file. A gzip file has one, with no end."""

    start: int
    end: int | None
    first_line: int
    lines: int


@dataclass(frozen=True)
class DataFile:
    path: Path
    """Absolute, so that a worker finds the same file."""

    @property
    def source(self) -> Source:
        """Its name alone, for messages."""
        return Source(self.path.name, b"")

    @property
    def is_parquet(self) -> bool:
        return self._starts_with(_PARQUET)

    def head(self) -> Source:
        """Its first lines, from which its layout is guessed."""
        return Source(self.path.name, next(self.texts(Span(0, None, 1, 0), 2**20), (1, b""))[1])

    def spans(self) -> list[Span]:
        if self.is_parquet:
            from pyarrow import parquet

            metadata = parquet.read_metadata(self.path)
            spans, first = [], 1
            for group in range(metadata.num_row_groups):
                spans.append(
                    Span(group, group + 1, first, rows := metadata.row_group(group).num_rows)
                )
                first += rows
            return spans
        spans, start = [], 0
        for first, text in self.texts(Span(0, None, 1, 0)):
            spans.append(Span(start, start := start + len(text), first, _count_lines(text)))
        if self._starts_with(_GZIP):
            return [Span(0, None, 1, sum(span.lines for span in spans))]
        return spans

    def texts(self, span: Span, size: int | None = None) -> Iterator[tuple[int, bytes]]:
        """Runs of whole records, each with the number of its first line."""
        line, is_gzip = span.first_line, self._starts_with(_GZIP)
        try:
            with gzip.open(self.path) if is_gzip else self.path.open("rb") as stream:
                if span.end is not None:
                    stream.seek(span.start)
                    yield line, stream.read(span.end - span.start)
                    return
                while text := _whole_records(stream, size or BATCH_BYTES, self.source):
                    yield line, text
                    line += _count_lines(text)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise damaged(self.source, "gzip file") from None

    def _starts_with(self, signature: bytes) -> bool:
        try:
            with self.path.open("rb") as stream:
                return stream.read(len(signature)) == signature
        except OSError as error:
            raise InputError(f"Cannot read {quoted(self.path, 200)}: {error.strerror}.") from None


def is_large(path: object) -> bool:
    """Whether it names a folder, a glob, or a file that is better not held in memory whole."""
    if not isinstance(path, str | os.PathLike):
        return False
    if not (file := Path(path)).is_file():
        return file.is_dir() or any(mark in str(file) for mark in "*?[")
    data, most = DataFile(file), limits.FILE_SIZE.value * limits.MEGABYTE
    if data.is_parquet and file.stat().st_size <= most:
        from pyarrow import ArrowException, parquet

        try:
            metadata = parquet.read_metadata(file)
        except (ArrowException, OSError):
            return False  # the ordinary reader says what is wrong
        return bool(8 * metadata.num_rows * metadata.num_columns > 2 * most)
    return file.stat().st_size * (4 if data._starts_with(_GZIP) else 1) > most


def files_at(path: str | os.PathLike[str]) -> list[DataFile]:
    """In the order of their names. Hidden files and markers such as _SUCCESS are not data."""
    place = Path(path).absolute()
    if place.is_file():
        return [DataFile(place)]
    found = place.rglob("*") if place.is_dir() else map(Path, glob.glob(str(place), recursive=True))  # noqa: PTH207
    files = sorted(p for p in found if p.is_file() and not p.name.startswith((".", "_")))
    if not files:
        raise InputError(f"There is no file in {quoted(path, 200)}.", "Check the path.")
    return list(map(DataFile, files))


def _whole_records(stream: BufferedIOBase, size: int, source: Source) -> bytes:
    """About `size` bytes. If a quotation mark is open there, up to the line that closes it."""
    text = stream.read(size)
    if len(rest := stream.readline(4 * BATCH_BYTES)) == 4 * BATCH_BYTES:
        problem = f"{source.title} has a line of over {len(rest) // limits.MEGABYTE} MB."
        raise UnreadableError(problem, "Save it as CSV with line feeds, or as Parquet.")
    text += rest
    if b'"' in text and text.count(b'"') % 2:
        lines: list[bytes] = []
        while len(lines) < 1000 and (line := stream.readline(BATCH_BYTES)):
            lines.append(line)
            if line.count(b'"') % 2:
                break
        text += b"".join(lines)
    return text


def _count_lines(text: bytes) -> int:
    returns = text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0
    return text.count(b"\n") + returns + (not text.endswith((b"\n", b"\r")))
