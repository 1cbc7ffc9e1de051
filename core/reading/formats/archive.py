"""Gzip files, and zip archives that hold one table."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from core import limits
from core.findings import InputError, UnreadableError, named
from core.reading.source import Source, damaged

ZIP = (b"PK\x03\x04", b"PK\x05\x06")

_NOT_DATA = re.compile(
    r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$|read[ _-]?me|(?:licen[cs]e|index)(?:\.txt)?$)"
    r"|(?:/|\.(?:md|names|pdf|docx?|rtf|html?|png|jpe?g))$",
    re.IGNORECASE,
)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError)


@contextmanager
def opened_zip(source: Source) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            yield archive
    except InputError:
        raise
    except (*_ZIP_ERRORS, KeyError, ValueError):
        raise damaged(source, "workbook or zip archive") from None


def unzipped(source: Source) -> Source:
    """The one file in the archive that may be a table."""
    with opened_zip(source) as archive:
        parts = [part for part in archive.infolist() if not _NOT_DATA.search(part.filename)]
        if len(parts) == 1:
            limits.check_unpacked(source.title, parts[0].file_size)
            return Source(source.name, archive.read(parts[0]))
    content = f"several files: {named(part.filename for part in parts)}" if parts else "no table"
    raise UnreadableError(
        f"{source.title} is a zip archive that holds {content}.",
        "Unpack it, and choose the file with your table.",
    )


def gunzipped(source: Source) -> Source:
    content = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(source.data)) as stream:
            while content.write(stream.read(2**24)):
                limits.check_unpacked(source.title, content.tell())
    except (OSError, EOFError, zlib.error):
        raise damaged(source, "gzip file") from None
    return Source(source.name, content.getvalue())
