"""A file's name and bytes, and the way from those bytes to text."""

import codecs
import io
import re
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from core import limits
from core.findings import Fix, InputError, UnreadableError, quoted

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Source:
    """Equal when the bytes are: Python hashes all of them, once, so this is a safe cache key."""

    name: str
    data: bytes = field(repr=False)

    @property
    def title(self) -> str:
        return quoted(self.name)


Readable: TypeAlias = "Source | bytes | str | PathLike[str] | DataFrame"


def open_source(file: Readable) -> Source:
    if isinstance(file, Source):
        return file
    if isinstance(file, bytes):
        return Source("data", file)
    if not isinstance(file, str | PathLike):
        from core.reading.frames import parquet_of

        return Source("data frame", parquet_of(file))
    if "\0" in str(file):
        raise InputError("A path cannot hold a null character.")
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


def as_utf8(
    source: Source, encoding: str | None = None, legacy: str = "cp1252"
) -> tuple[str, bytes]:
    """The encoding, and the text in UTF-8. `legacy` is assumed for text that is not Unicode."""
    encoding, text = _decoded(source, encoding) if encoding else _detected(source, legacy)
    encoding = codecs.lookup(encoding).name
    data = source.data if encoding == "utf-8" else text.encode(errors="replace")
    if b"\0" in data:
        raise _not_a_table(source)
    return encoding, data.removeprefix(codecs.BOM_UTF8)


def _decoded(source: Source, encoding: str) -> tuple[str, str]:
    try:
        return encoding, source.data.decode(encoding)
    except UnicodeError:
        raise InputError(
            f"{source.title} is not text in the encoding {encoding}.",
            "Choose another encoding.",
            Fix("Find the encoding automatically", {"encoding": None}),
        ) from None


def _detected(source: Source, legacy: str) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    # With the sample cut to nothing, the first encoding that fits every byte wins. Judged as
    # prose, the symbols in a table of numbers would make good UTF-8 lose to Windows-1252.
    match = from_bytes(
        source.data,
        cp_isolation=["utf_8", "utf_16", legacy],
        steps=1,
        chunk_size=1,
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    if match is not None:
        return match.encoding, str(match)
    if re.search(rb"[\0-\x08]", source.data[:10_000]):
        raise _not_a_table(source)
    raise InputError(
        f"{source.title} is text in an encoding other than UTF-8, UTF-16 or {legacy}.",
        "Name its encoding, as in --encoding shift_jis, or save it as CSV (UTF-8).",
    )


def _not_a_table(source: Source) -> UnreadableError:
    return UnreadableError(
        f"{source.title} is not a table in a format or encoding that Foldline reads.",
        "Save it as CSV (UTF-8), as an Excel workbook or as Parquet.",
    )


def lines_of(text: bytes | memoryview) -> io.TextIOWrapper:
    """The lines of UTF-8 text, with their endings, whichever system wrote them."""
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def damaged(source: Source, kind: str) -> UnreadableError:
    return UnreadableError(
        f"{source.title} looks like a {kind}, but is damaged, incomplete or has a password.",
        "Save or download it again.",
    )


def empty(source: Source) -> InputError:
    return InputError(f"{source.title} is empty: it has no rows of data.", "Choose another file.")
