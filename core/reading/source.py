"""A file's name and bytes, and the way from those bytes to text."""

import codecs
import gzip
import io
import zlib
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from core import limits
from core.findings import InputError, quoted


@dataclass(frozen=True)
class Source:
    """Equal when the bytes are: Python hashes all of them, once, so this is a safe cache key."""

    name: str
    data: bytes = field(repr=False)

    @property
    def title(self) -> str:
        return quoted(self.name)


Readable = Source | bytes | str | PathLike[str]


def open_source(file: Readable) -> Source:
    if isinstance(file, Source):
        return file
    if isinstance(file, bytes):
        return Source("data", file)
    path = Path(file)
    try:
        check_size(path.name, path.stat().st_size)
        return Source(path.name, path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path, 200)}: {error.strerror}.") from None


def check_size(name: str, size: int) -> None:
    limits.FILE_SIZE.check(
        size / limits.MEGABYTE, quoted(name), "Compress it with gzip, or keep fewer rows."
    )


def unpacked(source: Source) -> Source:
    """The file itself, or its content if it is gzipped."""
    check_size(source.name, len(source.data))
    if not source.data.startswith(b"\x1f\x8b"):
        return source
    stated_size = int.from_bytes(source.data[-4:], "little")
    if stated_size <= 1032 * len(source.data):  # the most that gzip can pack; else it is cut off
        limits.check_unpacked(source.title, stated_size)
    content = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(source.data)) as stream:
            while content.write(stream.read(2**24)):
                limits.check_unpacked(source.title, content.tell())
    except (OSError, EOFError, zlib.error):
        raise damaged(source, "gzip file") from None
    return Source(source.name, content.getvalue())


def as_utf8(source: Source) -> bytes:
    from charset_normalizer import from_bytes

    # With the sample cut to nothing, the first encoding that fits every byte wins. Judged as
    # prose, the symbols in a table of numbers would make good UTF-8 lose to Windows-1252.
    match = from_bytes(
        source.data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"{source.title} is not a table in a format or encoding that Foldline reads.",
            "Save it as CSV (UTF-8), as an Excel workbook or as Parquet.",
        )
    return source.data.removeprefix(codecs.BOM_UTF8) if match.encoding == "utf_8" else text.encode()


def lines_of(text: bytes | memoryview) -> io.TextIOWrapper:
    """The lines of UTF-8 text, with their endings, whichever system wrote them."""
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def damaged(source: Source, kind: str) -> InputError:
    return InputError(
        f"{source.title} looks like a {kind}, but is damaged, incomplete or has a password.",
        "Save or download it again.",
    )


def empty(source: Source) -> InputError:
    return InputError(f"{source.title} is empty: it has no rows of data.", "Choose another file.")
