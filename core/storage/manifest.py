"""The one versioned description of an analysis, in a file, a link or a draft.

What any released version wrote must always open.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, JsonValue, TypeAdapter

from core.analysis.new_rows import NewRows, Question
from core.analysis.request import Analysis, Parameters, Role, Task
from core.analysis.samples import open_sample
from core.findings import InputError
from core.reading.plan import ReadPlan
from core.reading.source import Source
from core.settings.base import Settings
from core.settings.classification import ClassificationSettings
from core.settings.reading import ReadSettings
from core.settings.regression import RegressionSettings
from core.storage.migrations import manifest_from_version_1
from core.storage.plans import check_plan

VERSION = 2
LARGEST = 2**25

S = TypeVar("S", bound=Settings)

MALFORMED = KeyError, RuntimeError, TypeError, ValueError
_PLANS = TypeAdapter(dict[Role, ReadPlan], config=ConfigDict(extra="forbid", allow_inf_nan=False))


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    format: Literal["foldline"]
    version: int
    foldline: str
    """The release that wrote it."""
    page: Task
    tab: str | None
    sample: str | None
    files: dict[Role, str]
    """Each file's own name, by its name in the archive. `predict` belongs to `page`."""
    typed_rows: dict[Question, list[dict[str, float | str]]] = {}
    parameters: dict[str, JsonValue] | None
    """The settings that the assignment's files gave; null for any other input."""
    reading: dict[str, JsonValue]
    regression: dict[str, JsonValue]
    classification: dict[str, JsonValue]
    plans: dict[Role, Annotated[ReadPlan, AfterValidator(check_plan)]]
    """Parts at their defaults are left out, so those defaults belong to the format."""
    headline: dict[str, float]


def files_of(analysis: Analysis) -> dict[Role, Source]:
    """Those to store: not a sample's, nor a `predict` that repeats a page's own."""
    known = {"data": analysis.sample, "predict": analysis.new_rows}
    return {role: file for role, file in analysis.files.items() if not known.get(role)}


def written(
    analysis: Analysis,
    task: Task,
    tab: str | None,
    plans: Mapping[Role, ReadPlan],
    headline: Mapping[str, float],
) -> bytes:
    files = files_of(analysis)
    plans = {role: plan for role, plan in plans.items() if role in files}
    content = {
        "format": "foldline",
        "version": VERSION,
        "foldline": version("foldline"),
        "page": task,
        "tab": tab,
        "sample": analysis.sample,
        "files": {role: source.name for role, source in files.items()},
        "typed_rows": {r.page: list(map(dict, r.typed)) for r in analysis.new_rows if r.typed},
        "parameters": analysis.parameters.given if analysis.parameters.is_assignment else None,
        "reading": analysis.reading.values(),
        "regression": analysis.regression.values(),
        "classification": analysis.classification.values(),
        "plans": _PLANS.dump_python(plans, exclude_defaults=True),
        "headline": headline,
    }
    return json.dumps(content, separators=(",", ":")).encode()


def parse(content: bytes, subject: str) -> Manifest:
    fields = json.loads(content)
    number = fields.get("version") if isinstance(fields, dict) else None
    check_version(number if isinstance(number, int) else 0, subject)
    if number == 1:
        fields = manifest_from_version_1(fields)
    return Manifest.model_validate(fields | {"plans": _PLANS.validate_python(fields["plans"])})


def check_version(number: int, subject: str) -> None:
    if number < 1:
        raise damaged(subject)
    if number > VERSION:
        raise InputError(
            f"{subject} was made by a newer Foldline: its format is version {number}, and this "
            f"one reads up to {VERSION}.",
            "Upgrade Foldline to open it.",
        )


def analysis_of(manifest: Manifest, files: dict[Role, Source]) -> Analysis:
    given = manifest.parameters
    analysis = replace(
        Analysis(files["data"]) if manifest.sample is None else open_sample(manifest.sample),
        test=files.get("test"),
        parameters=Parameters() if given is None else Parameters.of(given),
        reading=_settings(ReadSettings, manifest.reading),
        regression=_settings(RegressionSettings, manifest.regression),
        classification=_settings(ClassificationSettings, manifest.classification),
    )
    for task in get_args(Question):
        unnamed = files.get("predict") if manifest.page in (task, "data") else None
        typed = tuple(tuple(row.items()) for row in manifest.typed_rows.get(task, ()))
        analysis = analysis.with_rows(NewRows(task, files.get(task, unnamed), typed))
    return replace(analysis, predict=files.get("predict")).with_plans(manifest.plans)


def _settings(group: type[S], values: dict[str, Any]) -> S:
    if values.keys() != group.definitions().keys():
        raise ValueError("every setting must be spelled out")
    return group(**values)


def damaged(subject: str) -> InputError:
    return InputError(
        f"{subject} is damaged or incomplete, or is not a Foldline analysis.",
        "Ask whoever made it to send it again.",
    )
