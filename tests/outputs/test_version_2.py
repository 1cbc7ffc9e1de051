"""What 1.1.0 stored gives the numbers that 1.1.0 gave. That release wrote the fixtures."""

import json
from urllib.parse import parse_qsl

import pytest

from core.reading.source import open_source
from core.storage import addresses, analysis_file
from tests.data import FIXTURES
from tests.outputs.test_payload import result_of
from tests.outputs.test_released import assert_includes

FOLDER = FIXTURES / "version_2"
RELEASED = json.loads((FOLDER / "results.json").read_text("utf-8"))
DEFAULTS = json.loads((FOLDER / "defaults.json").read_text("utf-8"))


def opened(name):
    return analysis_file.from_file(open_source(FOLDER / f"{name}.foldline"))


def assert_settings(settings, expected):
    values = json.loads(json.dumps(settings.values()))
    assert {name: values[name] for name in expected} == expected


@pytest.mark.parametrize("name", RELEASED["files"])
def test_a_file(name):
    stored = opened(name)
    assert stored.findings == ()
    assert_includes(result_of(*stored), RELEASED["files"][name])


def test_a_file_keeps_its_plan_and_its_parameters():
    plan = opened("grouped").analysis.plans_in_force["data"]
    assert plan.separator == "semicolon"
    line = opened("parameters").analysis
    assert (line.parameters.given["iterations"], line.regression.iterations) == (20, 30)


@pytest.mark.parametrize("address", RELEASED["addresses"])
def test_an_address(address):
    released = RELEASED["addresses"][address]
    analysis = addresses.from_query(dict(parse_qsl(address)), released["page"])
    assert_includes(result_of(analysis, released["page"]), released["result"])


@pytest.mark.parametrize("sample", DEFAULTS["samples"])
def test_the_settings_that_an_address_leaves_out(sample):
    """To change one of these defaults, raise the version and migrate the older addresses."""
    analysis = addresses.from_query({"sample": sample, "v": "2"}, "data")
    for section, usual in DEFAULTS["settings"].items():
        own = DEFAULTS["samples"][sample].get(section, {})
        assert_settings(getattr(analysis, section), usual | own)


@pytest.mark.parametrize("preset", DEFAULTS["presets"])
def test_what_a_preset_in_an_address_stands_for(preset):
    query = {"sample": "iris", "preset": preset, "v": "2"}
    settings = addresses.from_query(query, "classification").classification
    assert_settings(settings.discriminant, DEFAULTS["presets"][preset])
