"""An analysis as a file, which a link stores too: a zip of its manifest and the user's files."""

import io
import zipfile
import zlib
from dataclasses import replace
from typing import NamedTuple

from core import limits
from core.analysis.headline import differences, headline
from core.analysis.memo import LastResults, Memo
from core.analysis.request import Analysis, Task
from core.analysis.resolved import resolved
from core.findings import Finding, InputError
from core.reading.source import Source, check_size
from core.storage import manifest
from core.storage.migrations import with_kinds_of_version_1
from core.storage.plans import plans_of
from core.storage.signature import MANIFEST


class Stored(NamedTuple):
    analysis: Analysis
    page: Task
    tab: str | None
    findings: tuple[Finding, ...]
    """How the result differs from the one that was saved, if it does."""


def to_file(
    analysis: Analysis, task: Task, memo: Memo, tab: str | None = None, time_limit: bool = True
) -> bytes:
    """With `time_limit`, the dashboard's, an analysis that runs out has no headline numbers."""
    if task != "data" and analysis.new_rows:
        analysis = replace(analysis, new_rows=()).with_rows(analysis.rows_for(task))
    content = io.BytesIO()
    spelled, plans = resolved(analysis, task, memo), plans_of(analysis, memo)
    numbers = headline(analysis, task, memo, time_limit)
    members = {MANIFEST: manifest.written(spelled, task, tab, plans, numbers)}
    members |= {role: source.data for role, source in manifest.files_of(analysis).items()}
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
                parsed = manifest.parse(member.read(manifest.LARGEST), source.title)
            for role, name in parsed.files.items():
                check_size(name, sizes[role])
            files = {role: Source(name, archive.read(role)) for role, name in parsed.files.items()}
        analysis = manifest.analysis_of(parsed, files)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, *manifest.MALFORMED):
        raise manifest.damaged(source.title) from None
    return recomputed(analysis, parsed, memo or LastResults(), time_limit)


def recomputed(
    analysis: Analysis, parsed: manifest.Manifest, memo: Memo, time_limit: bool
) -> Stored:
    if parsed.version == 1:
        analysis = with_kinds_of_version_1(analysis, memo)
    for role in parsed.plans:
        analysis.table_of(role, memo)  # refuse a plan that does not fit its file
    now = headline(analysis, parsed.page, memo, time_limit) if parsed.headline else {}
    findings = differences(parsed.headline, now, parsed.foldline)
    return Stored(analysis, parsed.page, parsed.tab, findings)
