import hashlib
import io
import json
import shutil
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.analysis.memo import afresh
from core.analysis.samples import open_sample
from core.analysis.spelled_out import spelled_out
from core.cli.results import Outputs, answer
from core.reading.source import Source
from core.sharing import payload
from core.sharing.store import LinkStore
from tests.data import FIXTURES, SAMPLES
from tests.outputs.test_exports import ANALYSES
from tests.reading.test_layout import BODY, SAME_TABLE

VERSION_1 = json.loads((FIXTURES / "version_1.json").read_text("utf-8"))
SAVED = (FIXTURES / "version_1.foldline").read_bytes()


def result_of(analysis, page):
    return json.loads(answer(analysis, page, afresh, Outputs(as_json=True))[0])


def edited(change):
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(SAVED)) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if name == payload.MANIFEST:
                change(manifest := json.loads(data))
                data = json.dumps(manifest)
            new.writestr(name, data)
    return Source("a.foldline", content.getvalue())


@pytest.mark.parametrize(("page", "analysis"), ANALYSES)
def test_a_file_reopens_with_the_same_settings_numbers_and_findings(page, analysis):
    opened = payload.from_file(Source("a", payload.to_file(analysis, page, afresh)))
    assert opened == (spelled_out(analysis, page, afresh), page)
    assert result_of(*opened) == result_of(analysis, page)


@pytest.mark.parametrize("text", [*SAME_TABLE.values(), BODY, "Run 7\n" + BODY])
def test_spelling_out_the_layout_changes_no_reading(text):
    analysis = payload.Analysis(Source("a", text.encode()))
    assert spelled_out(analysis, "data", afresh).table().frame.equals(analysis.table().frame)


def test_a_sample_travels_in_an_address():
    analysis = open_sample("wine").changed("classification", gamma=0.3)
    address = payload.to_address(analysis, "classification", afresh)
    assert len(address) < 1000
    assert result_of(*payload.from_address(address)) == result_of(analysis, "classification")
    with pytest.raises(InputError, match="damaged"):
        payload.from_address(address[:-40])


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
    assert_as_released(payload.from_file(Source("a", SAVED)), VERSION_1["file"])
    assert_as_released(payload.from_address(VERSION_1["address"]), VERSION_1["address_result"])
    store = LinkStore(f"sqlite:///{shutil.copy(FIXTURES / 'version_1.sqlite', tmp_path)}")
    assert_as_released(
        payload.from_file(Source("a", store.open(VERSION_1["link"]))), VERSION_1["file"]
    )
    store.delete(VERSION_1["secret"])
    store.close()


def test_released_samples_never_change():
    for name, digest in VERSION_1["samples"].items():
        assert hashlib.sha256((SAMPLES / name).read_bytes()).hexdigest() == digest


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda m: m.update(version=2, novelty=True), "newer Foldline"),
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
        payload.from_file(edited(change))


@given(st.integers(0, len(SAVED) - 1))
def test_a_damaged_file_is_refused_or_unharmed(at):
    damaged = SAVED[:at] + bytes([SAVED[at] ^ 0x55]) + SAVED[at + 1 :]
    try:
        assert payload.from_file(Source("a", damaged)) == payload.from_file(Source("a", SAVED))
    except InputError as error:
        assert "damaged" in str(error) or "over the limit" in str(error)
