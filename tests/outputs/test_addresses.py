from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.analysis.samples import SAMPLES, open_sample
from core.reading.source import Source
from core.storage.addresses import from_address, from_query, to_query
from tests.outputs.test_payload import VERSION_1
from tests.outputs.test_reproduce import SETTINGS

NAMES = st.lists(st.sampled_from(["a b", "a,b", 'q"', "&=#+%", "é"]), unique=True)
READING = st.fixed_dictionaries(
    {},
    optional={
        "missing_values": NAMES,
        "transpose": st.booleans(),
        "skip_lines": st.lists(st.integers(1, 9)),
        "column_units": st.just({"a,b": "°C"}),
    },
)


@pytest.mark.parametrize("page", SETTINGS)
@given(sample=st.sampled_from(list(SAMPLES)), reading=READING, names=NAMES, data=st.data())
def test_an_address_opens_the_analysis_it_was_made_from(page, sample, reading, names, data):
    columns = {"x" if page == "regression" else "features": names or None}
    analysis = open_sample(sample).changed(page, **data.draw(SETTINGS[page]) | reading | columns)
    address = urlencode(to_query(analysis, page))
    assert from_query(dict(parse_qsl(address, keep_blank_values=True)), page) == analysis


def test_only_what_differs_from_the_sample_is_written():
    heights = open_sample("heights")
    assert to_query(heights, "regression") == {"sample": "heights"}
    query = to_query(heights.changed("regression", iterations=51, folds=None), "regression")
    assert urlencode(query) == "sample=heights&iterations=51&unset=folds&v=2"


def test_a_file_of_the_users_own_never_goes_in_an_address():
    iris, mine = open_sample("iris"), Source("mine.csv", b"a\n1\n")
    assert to_query(replace(iris, predict=mine), "classification") is None
    assert to_query(replace(iris, data=mine, sample=None), "classification") is None


def test_what_a_mail_program_adds_is_ignored():
    assert from_query({"sample": "iris", "utm_source": "x"}, "data") == open_sample("iris")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"sample": "nothing"}, "no sample"),
        ({"v": "3"}, "newer Foldline"),
        ({"v": "0"}, "damaged"),
        ({"v": "two"}, "damaged"),
        ({"v": "9" * 5000}, "damaged"),
        ({"gamma": "7"}, "gamma must be"),
        ({"folds": ""}, "folds must be"),
        ({"unset": "seed"}, "seed must be"),
    ],
)
def test_a_bad_query_is_refused(query, words):
    with pytest.raises(InputError, match=words):
        from_query({"sample": "iris"} | query, "classification")


def test_a_version_1_address_that_was_cut_short_is_refused():
    with pytest.raises(InputError, match="damaged"):
        from_address(VERSION_1["address"][:-40])
