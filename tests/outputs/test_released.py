"""What 1.0.0 stored gives the numbers that 1.0.0 gave. That release wrote the fixtures."""

import json

import pytest

from core.reading.source import open_source
from core.storage import addresses, analysis_file
from tests.data import FIXTURES
from tests.outputs.test_payload import result_of

FOLDER = FIXTURES / "version_1"
RELEASED = json.loads((FOLDER / "results.json").read_text("utf-8"))


def assert_includes(got, expected, place="result"):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_includes(got[key][::10] if key == "path" else got[key], value, f"{place}.{key}")
    elif isinstance(expected, list):
        assert len(got) == len(expected), place
        for i, pair in enumerate(zip(got, expected, strict=True)):
            assert_includes(*pair, f"{place}.{i}")
    else:
        assert got == (pytest.approx(expected) if isinstance(expected, float) else expected), place


@pytest.mark.parametrize("name", RELEASED["files"])
def test_a_file(name):
    opened = analysis_file.from_file(open_source(FOLDER / f"{name}.foldline"))
    assert_includes(result_of(*opened), RELEASED["files"][name])


@pytest.mark.parametrize("name", RELEASED["addresses"])
def test_an_address(name):
    released = RELEASED["addresses"][name]
    assert_includes(result_of(*addresses.from_address(released["settings"])), released["result"])
