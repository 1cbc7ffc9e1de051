"""A sample and its settings as the query of an address: `sample=heights&iterations=51&v=2`.

Only settings that differ from the sample's own are written, so those belong to the format.
"""

import base64
import zlib
from collections.abc import Mapping

from core.analysis.memo import LastResults, Memo
from core.analysis.request import Analysis, Task
from core.analysis.samples import open_sample
from core.findings import InputError
from core.settings.base import Setting
from core.settings.kinds import Names
from core.storage import manifest
from core.storage.analysis_file import Stored, recomputed


def to_query(analysis: Analysis, task: Task) -> dict[str, str] | None:
    """None for an analysis with anything of the user's own, which needs storing."""
    if analysis.sample is None:
        return None
    sample = open_sample(analysis.sample)
    if analysis.with_settings_of(sample) != sample:
        return None
    usual, definitions = _values(sample, task), _definitions(analysis, task)
    changed = {name: v for name, v in _values(analysis, task).items() if v != usual[name]}
    query = {name: definitions[name].kind.spell(v) for name, v in changed.items() if v is not None}
    if unset := changed.keys() - query.keys():
        query["unset"] = ",".join(sorted(unset))
    version = {"v": str(manifest.VERSION)} if query else {}
    return {"sample": analysis.sample} | query | version


def from_query(query: Mapping[str, str], task: Task) -> Analysis:
    if not (version := query.get("v", "2")).isdecimal() or len(version) > 4:
        raise manifest.damaged("This link")
    manifest.check_version(int(version), "This link")
    sample = open_sample(query["sample"])
    changes = dict.fromkeys(Names().clean(query.get("unset", ""))) | dict(query)
    return sample.changed(
        task, **{k: v for k, v in changes.items() if k in _definitions(sample, task)}
    )


def from_address(settings: str, memo: Memo | None = None) -> Stored:
    """The `settings=` of a version 1 address, which is a whole manifest, compressed."""
    try:
        packed = base64.urlsafe_b64decode(settings + "==")
        parsed = manifest.parse(
            zlib.decompressobj().decompress(packed, manifest.LARGEST), "This link"
        )
        analysis = manifest.analysis_of(parsed, {})
    except InputError:
        raise
    except (zlib.error, *manifest.MALFORMED):
        raise manifest.damaged("This link") from None
    return recomputed(analysis, parsed, memo or LastResults(), time_limit=True)


def _values(analysis: Analysis, task: Task) -> dict[str, object]:
    return analysis.reading.values() | analysis.settings(task).values()


def _definitions(analysis: Analysis, task: Task) -> dict[str, Setting]:
    return analysis.reading.definitions() | analysis.settings(task).definitions()
