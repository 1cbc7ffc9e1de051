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
from importlib.metadata import version
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, JsonValue, TypeAdapter

from core import limits
from core.analysis.headline import differences, headline
from core.analysis.memo import LastResults, Memo
from core.analysis.request import Analysis, Page, Role
from core.analysis.samples import open_sample
from core.analysis.spelled_out import spelled_out
from core.findings import Finding, InputError
from core.reading.plan import ReadPlan
from core.reading.source import Source, check_size
from core.settings.base import Settings
from core.settings.classification import ClassificationSettings
from core.settings.reading import ReadSettings
from core.settings.regression import RegressionSettings
from core.storage.migrations import manifest_from_version_1, with_kinds_of_version_1
from core.storage.plans import check_plan, plans_of
from core.storage.signature import MANIFEST, is_analysis_file

__all__ = ["Stored", "from_address", "from_file", "is_analysis_file", "to_address", "to_file"]

VERSION = 2
LARGEST_MANIFEST = 2**25

S = TypeVar("S", bound=Settings)

_MALFORMED = KeyError, RuntimeError, TypeError, ValueError
_PLANS = TypeAdapter(dict[Role, ReadPlan], config=ConfigDict(extra="forbid", allow_inf_nan=False))


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    format: Literal["foldline"]
    version: int
    foldline: str
    """The release that wrote it."""
    page: Page
    tab: str | None
    sample: str | None
    files: dict[Role, str]
    """Each file's own name, by its name in the archive."""
    parameters: list[str] | None
    reading: dict[str, JsonValue]
    regression: dict[str, JsonValue]
    classification: dict[str, JsonValue]
    plans: dict[Role, Annotated[ReadPlan, AfterValidator(check_plan)]]
    """Parts at their defaults are left out, so those defaults belong to the format."""
    headline: dict[str, float]


class Stored(NamedTuple):
    analysis: Analysis
    page: Page
    tab: str | None
    findings: tuple[Finding, ...]
    """How the result differs from the one that was saved, if it does."""


def to_file(
    analysis: Analysis, page: Page, memo: Memo, tab: str | None = None, time_limit: bool = True
) -> bytes:
    """With `time_limit`, the dashboard's, a long analysis is not run for its headline numbers."""
    content = io.BytesIO()
    members = {MANIFEST: _manifest(analysis, page, memo, tab, time_limit)}
    members |= {role: source.data for role, source in _files(analysis).items()}
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()


def from_file(source: Source, memo: Memo | None = None, time_limit: bool = True) -> Stored:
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
        analysis = _analysis(manifest, files)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, *_MALFORMED):
        raise _damaged(source.title) from None
    return _recomputed(analysis, manifest, memo or LastResults(), time_limit)


def to_address(analysis: Analysis, page: Page, memo: Memo, tab: str | None = None) -> str | None:
    """The text that carries an analysis in an address; None if it has files, which need storing."""
    if _files(analysis):
        return None
    packed = zlib.compress(_manifest(analysis, page, memo, tab, time_limit=True), 9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def from_address(text: str, memo: Memo | None = None) -> Stored:
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), LARGEST_MANIFEST)
        manifest = _parse(content, "This link")
        analysis = _analysis(manifest, {})
    except InputError:
        raise
    except (zlib.error, *_MALFORMED):
        raise _damaged("This link") from None
    return _recomputed(analysis, manifest, memo or LastResults(), time_limit=True)


def _files(analysis: Analysis) -> dict[Role, Source]:
    return {
        role: file for role, file in analysis.files.items() if role != "data" or not analysis.sample
    }


def _manifest(
    analysis: Analysis, page: Page, memo: Memo, tab: str | None, time_limit: bool
) -> bytes:
    spelled = spelled_out(analysis, page, memo)
    content = {
        "format": "foldline",
        "version": VERSION,
        "foldline": version("foldline"),
        "page": page,
        "tab": tab,
        "sample": analysis.sample,
        "files": {role: source.name for role, source in _files(analysis).items()},
        "parameters": analysis.parameters,
        "reading": spelled.reading.values(),
        "regression": spelled.regression.values(),
        "classification": spelled.classification.values(),
        "plans": _PLANS.dump_python(plans_of(analysis, memo), exclude_defaults=True),
        "headline": headline(analysis, page, memo, time_limit),
    }
    return json.dumps(content, separators=(",", ":")).encode()


def _parse(content: bytes, subject: str) -> Manifest:
    fields = json.loads(content)
    written = fields.get("version") if isinstance(fields, dict) else None
    if not isinstance(written, int) or written < 1:
        raise _damaged(subject)
    if written > VERSION:
        raise InputError(
            f"{subject} was made by a newer Foldline: its format is version {written}, and this "
            f"one reads up to {VERSION}.",
            "Upgrade Foldline to open it.",
        )
    if written == 1:
        fields = manifest_from_version_1(fields)
    return Manifest.model_validate(fields | {"plans": _PLANS.validate_python(fields["plans"])})


def _analysis(manifest: Manifest, files: dict[Role, Source]) -> Analysis:
    return replace(
        Analysis(files["data"]) if manifest.sample is None else open_sample(manifest.sample),
        test=files.get("test"),
        predict=files.get("predict"),
        parameters=None if manifest.parameters is None else tuple(manifest.parameters),
        reading=_settings(ReadSettings, manifest.reading),
        regression=_settings(RegressionSettings, manifest.regression),
        classification=_settings(ClassificationSettings, manifest.classification),
    ).with_plans(manifest.plans)


def _recomputed(analysis: Analysis, manifest: Manifest, memo: Memo, time_limit: bool) -> Stored:
    if manifest.version == 1:
        analysis = with_kinds_of_version_1(analysis, memo)
    for role in manifest.plans:
        analysis.table_of(role, memo)  # refuse a plan that does not fit its file
    now = headline(analysis, manifest.page, memo, time_limit) if manifest.headline else {}
    findings = differences(manifest.headline, now, manifest.foldline)
    return Stored(analysis, manifest.page, manifest.tab, findings)


def _settings(group: type[S], values: dict[str, Any]) -> S:
    if values.keys() != group.definitions().keys():
        raise ValueError("every setting must be spelled out")
    return group(**values)


def _damaged(subject: str) -> InputError:
    return InputError(
        f"{subject} is damaged or incomplete, or is not a Foldline analysis.",
        "Ask whoever made it to send it again.",
    )
