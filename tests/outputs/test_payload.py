import hashlib
import io
import json
import shutil
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.analysis.memo import afresh
from core.analysis.resolved import resolved
from core.cli.results import Outputs, answer
from core.reading.source import Source
from core.storage import addresses, analysis_file
from core.storage.database import Database
from core.storage.links import LinkStore
from tests.data import FIXTURES, SAMPLES
from tests.outputs.test_exports import ANALYSES

VERSION_1 = json.loads((FIXTURES / "version_1.json").read_text("utf-8"))
SAVED = (FIXTURES / "version_1.foldline").read_bytes()


def result_of(analysis, page, *_):
    return json.loads(answer(analysis, page, afresh, Outputs(as_json=True))[0])


def edited(change, saved=SAVED):
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved)) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if name == analysis_file.MANIFEST:
                change(manifest := json.loads(data))
                data = json.dumps(manifest)
            new.writestr(name, data)
    return Source("a.foldline", content.getvalue())


@pytest.mark.parametrize(("page", "analysis"), ANALYSES)
def test_a_file_reopens_with_the_same_settings_numbers_and_findings(page, analysis):
    opened = analysis_file.from_file(Source("a", analysis_file.to_file(analysis, page, afresh)))
    assert replace(opened.analysis.for_task(page), plans=()) == resolved(analysis, page, afresh)
    assert opened[1:] == (page, None, ())
    expected = result_of(analysis, page)
    # The file names its columns, so they are no longer a guess.
    findings = [f for f in expected["findings"] if f["code"] != "columns_guessed"]
    assert result_of(*opened) == expected | {"findings": findings}


def test_save_and_open_on_the_command_line(foldline):
    first = foldline(
        "classify", SAMPLES / "iris.csv", "--seed", 4, "--save", "a.foldline", "--json"
    )
    assert foldline("open", "a.foldline", "--json").json == first.json


def assert_as_released(opened, expected):
    result = result_of(*opened)
    for key, value in expected.items():
        assert result[key] == (pytest.approx(value) if key in ("slopes", "intercept") else value)


def test_a_version_1_file_address_and_database_still_open(tmp_path):
    assert_as_released(analysis_file.from_file(Source("a", SAVED)), VERSION_1["file"])
    assert_as_released(addresses.from_address(VERSION_1["address"]), VERSION_1["address_result"])
    database = Database(f"sqlite:///{shutil.copy(FIXTURES / 'version_1.sqlite', tmp_path)}")
    store = LinkStore(database)
    assert_as_released(
        analysis_file.from_file(Source("a", store.open(VERSION_1["link"]))), VERSION_1["file"]
    )
    store.delete(VERSION_1["secret"])
    database.close()


def test_released_samples_never_change():
    for name, digest in VERSION_1["samples"].items():
        assert hashlib.sha256((SAMPLES / name).read_bytes()).hexdigest() == digest


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda m: m.update(version=3, novelty=True), "newer Foldline"),
        (lambda m: m.update(page="elsewhere"), "damaged"),
        (lambda m: m.update(sample="../../etc"), "no sample"),
        (lambda m: m["classification"].pop("seed"), "damaged"),
        (lambda m: m["classification"].update(gamma=7), "gamma must be"),
        (lambda m: m["regression"].update(method={"a": 1}), "method must be"),
        (lambda m: m["files"].pop("data"), "damaged"),
    ],
)
def test_a_payload_is_validated(change, words):
    with pytest.raises(InputError, match=words):
        analysis_file.from_file(edited(change))


@given(st.integers(0, len(SAVED) - 1))
def test_a_damaged_file_is_refused_or_unharmed(at):
    damaged = SAVED[:at] + bytes([SAVED[at] ^ 0x55]) + SAVED[at + 1 :]
    try:
        assert analysis_file.from_file(Source("a", damaged)) == analysis_file.from_file(
            Source("a", SAVED)
        )
    except InputError as error:
        assert "damaged" in str(error) or "over the limit" in str(error)
