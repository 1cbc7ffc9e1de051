"""Tell a file's format from its content, and name those that Foldline does not read."""

import re
from typing import cast, get_args

from core.findings import UnreadableError
from core.reading.formats.archive import ZIP, gunzipped, opened_zip, unzipped
from core.reading.formats.assignment import is_assignment
from core.reading.plan import Format
from core.reading.source import Source, check_size, empty

_SIGNATURES = {
    "workbook": rb"\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1\x15",
    "SPSS": rb"\$FL[23]@\(#\)",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "a PDF document": rb"%PDF-\d",
    "an RTF document": rb"\{\\rtf1",
    "a PNG image": rb"\x89PNG\r\n",
    "a JPEG image": rb"\xff\xd8\xff",
    "a GIF image": rb"GIF8[79]a.{0,7}[\0-\x08]",
    "a TIFF image": rb"II[*+]\0|MM\0[*+]",
    "a WebP image": rb"RIFF.{4}WEBPVP8",
    "a HEIC image": rb"\0.{3}ftyphei",
    "a 7z archive": rb"7z\xbc\xaf\x27\x1c",
    "a RAR archive": rb"Rar!\x1a\x07",
    "a bzip2 archive": rb"BZh[1-9]1AY&SY",
    "an xz archive": rb"\xfd7zXZ\0",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "a tar archive": rb".{257}ustar(?:\0|  \0)",
    "an HDF5 file": rb"\x89HDF\r\n",
    "a netCDF file": rb"CDF[\x01\x02\x05]",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "a NumPy file": rb"\x93NUMPY",
    "a Feather file": rb"ARROW1\0|FEA1\0",
    "an SQLite database": rb"SQLite format 3\0",
    "an Access database": rb"\0\x01\0\0Standard (?:Jet|ACE) DB",
    "an R data file": rb"RD[ABX][23]\n[ABX]\n|X\n\0\0\0[\x02\x03]",
    "a SAS file": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}",
    "an SPSS portable file": rb".{40}ASCII SPSS PORT FILE",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a FITS file": rb"SIMPLE  = {20}T",
}
"""How each format begins. None of them is a likely start for a line of column names."""

_DOCUMENT_PARTS = {
    "workbook": r"xl/workbook\.\w+",
    "a Word document": r"word/document\.xml",
    "a PowerPoint presentation": r"ppt/presentation\.xml",
    "an Apple Numbers document": r"Index/Document\.iwa",
    "a NumPy file": r"[^/]+\.npy",
}
"""For formats that are zip archives, a part that only they have."""

_MARKUP = re.compile(
    rb'\s*+(?:(?P<JSON>\[\s*[\[{]|\{\s*")|(?P<HTML><(?:!doctype|html|table))|(?P<XML><\?xml))',
    re.IGNORECASE,
)
_ARFF = re.compile(rb"(?:\s*%[^\r\n]*[\r\n])*+\s*@relation\b", re.IGNORECASE)


def unpacked(source: Source) -> Source:
    """The file itself, or the table that it holds if it is an archive."""
    check_size(source.name, len(source.data))
    if source.data.startswith(ZIP) and not _document(source):
        source = unzipped(source)
    return gunzipped(source) if source.data.startswith(b"\x1f\x8b") else source


def binary_format(source: Source) -> Format | None:
    """None for a file that may be text."""
    if not source.data:
        raise UnreadableError(empty(source).problem, "Choose another file.")
    if source.data.startswith(ZIP):
        name: str | None = _document(source) or "an archive within an archive"
    else:
        name = next((n for n, s in _SIGNATURES.items() if re.match(s, source.data, re.S)), None)
        if name == "workbook" and "WordDocument\0".encode("utf-16-le") in source.data:
            name = "a Word document"
    if name and name not in get_args(Format):
        raise _foreign(source, name)
    return cast(Format | None, name)


def text_format(source: Source, text: bytes) -> Format:
    if markup := _MARKUP.match(text):
        raise _foreign(source, str(markup.lastgroup))
    if is_assignment(text):
        return "assignment"
    return "ARFF" if _ARFF.match(text) else "delimited text"


def _document(source: Source) -> str | None:
    """The format of a zip archive that is one document."""
    with opened_zip(source) as archive:
        parts = archive.namelist()
        if "content.xml" in parts and "mimetype" in parts:
            with archive.open("mimetype") as part:
                return "workbook" if b"spreadsheet" in part.read(100) else "an OpenDocument text"
    found = (n for n, part in _DOCUMENT_PARTS.items() if any(re.fullmatch(part, p) for p in parts))
    return next(found, None)


def _foreign(source: Source, name: str) -> UnreadableError:
    first = "Unpack it, or save" if name.endswith("archive") else "Save"
    return UnreadableError(
        f"{source.title} is {name}, which Foldline does not read.",
        f"{first} the table as CSV, as an Excel workbook or as Parquet.",
    )
