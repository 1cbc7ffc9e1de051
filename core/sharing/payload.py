"""The one versioned form of an analysis: in a file, behind a link, or in a sample's address.

A file is a zip archive of `analysis.json` and the user's files, byte for byte. An address holds
the same JSON, compressed. What any released version wrote must always open.
"""

import base64
import io
import json
import zipfile
import zlib
from dataclasses import replace
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, JsonValue

from core import limits
from core.analysis.memo import Memo
from core.analysis.request import Analysis, Page
from core.analysis.samples import open_sample
from core.analysis.spelled_out import spelled_out
from core.findings import InputError
from core.reading.source import Source, check_size
from core.settings.base import Settings
from core.settings.classification import ClassificationSettings
from core.settings.reading import ReadSettings
from core.settings.regression import RegressionSettings

VERSION = 1
MANIFEST = "analysis.json"
LARGEST_MANIFEST = 2**24

Role = Literal["data", "test", "predict"]
S = TypeVar("S", bound=Settings)


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    format: Literal["foldline"]
    version: int
    page: Page
    sample: str | None
    files: dict[Role, str]
    """Each file's own name, by its name in the archive."""
    parameters: list[str] | None
    reading: dict[str, JsonValue]
    regression: dict[str, JsonValue]
    classification: dict[str, JsonValue]


def to_file(analysis: Analysis, page: Page, memo: Memo) -> bytes:
    content = io.BytesIO()
    members = {MANIFEST: _manifest(analysis, page, memo)}
    members |= {role: source.data for role, source in _files(analysis).items()}
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()


def is_analysis_file(source: Source) -> bool:
    return source.data[30:].startswith(MANIFEST.encode()) or source.name.endswith(".foldline")


def from_file(source: Source) -> tuple[Analysis, Page]:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            limits.check_unpacked(source.title, sum(sizes.values()))
            with archive.open(MANIFEST) as member:
                manifest = _parse(member.read(LARGEST_MANIFEST), source.title)
            for role, name in manifest.files.items():
                check_size(name, sizes[role])
            files = {
                role: Source(name, archive.read(role)) for role, name in manifest.files.items()
            }
        return _analysis(manifest, files), manifest.page
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, OSError):
        raise _damaged(source.title) from None


def to_address(analysis: Analysis, page: Page, memo: Memo) -> str | None:
    """The text that carries an analysis in an address; None if it has files, which need storing."""
    if _files(analysis):
        return None
    packed = zlib.compress(_manifest(analysis, page, memo), 9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def from_address(text: str) -> tuple[Analysis, Page]:
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), LARGEST_MANIFEST)
        manifest = _parse(content, "This link")
        return _analysis(manifest, {}), manifest.page
    except InputError:
        raise
    except (zlib.error, KeyError, RuntimeError, ValueError):
        raise _damaged("This link") from None


def _files(analysis: Analysis) -> dict[Role, Source]:
    files: dict[Role, Source | None] = {
        "data": None if analysis.sample else analysis.data,
        "test": analysis.test,
        "predict": analysis.predict,
    }
    return {role: source for role, source in files.items() if source}


def _manifest(analysis: Analysis, page: Page, memo: Memo) -> bytes:
    analysis = spelled_out(analysis, page, memo)
    content = {
        "format": "foldline",
        "version": VERSION,
        "page": page,
        "sample": analysis.sample,
        "files": {role: source.name for role, source in _files(analysis).items()},
        "parameters": analysis.parameters,
        "reading": analysis.reading.values(),
        "regression": analysis.regression.values(),
        "classification": analysis.classification.values(),
    }
    return json.dumps(content, separators=(",", ":")).encode()


def _parse(content: bytes, subject: str) -> Manifest:
    fields = json.loads(content)
    version = fields.get("version") if isinstance(fields, dict) else None
    if not isinstance(version, int) or version < 1:
        raise _damaged(subject)
    if version > VERSION:
        raise InputError(
            f"{subject} was made by a newer Foldline: its format is version {version}, and this "
            f"one reads up to {VERSION}.",
            "Upgrade Foldline to open it.",
        )
    return Manifest.model_validate(fields)


def _analysis(manifest: Manifest, files: dict[Role, Source]) -> Analysis:
    return replace(
        Analysis(files["data"]) if manifest.sample is None else open_sample(manifest.sample),
        test=files.get("test"),
        predict=files.get("predict"),
        parameters=None if manifest.parameters is None else tuple(manifest.parameters),
        reading=_settings(ReadSettings, manifest.reading),
        regression=_settings(RegressionSettings, manifest.regression),
        classification=_settings(ClassificationSettings, manifest.classification),
    )


def _settings(group: type[S], values: dict[str, Any]) -> S:
    if values.keys() != group.definitions().keys():
        raise ValueError("every setting must be spelled out")
    return group(**values)


def _damaged(subject: str) -> InputError:
    return InputError(
        f"{subject} is damaged or incomplete, or is not a Foldline analysis.",
        "Ask whoever made it to send it again.",
    )
