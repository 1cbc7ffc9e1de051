import numpy as np
import pytest

from core.reading.plan import ColumnPlan, ReadPlan
from core.reading.sniff.codes import missing_codes
from core.reading.table import Column, Table

AGES = [23, 31, 35, 38, 42, 47, 50, 56, 61, 64, 72]


def codes_in(*columns):
    typed = tuple(
        Column(ColumnPlan(f"c{place}"), place, numbers, np.isnan(numbers))
        for place, numbers in enumerate(np.array(columns, float))
    )
    return missing_codes(Table("t", typed, np.arange(len(columns[0])), ReadPlan("delimited")))


@pytest.mark.parametrize(
    "codes", [(-200,), (-999,), (-99,), (9999,), (999.9,), (8888,), (8888, 9999), (-999, 9999)]
)
def test_a_repeated_round_value_far_out_is_a_code(codes):
    assert codes_in([*AGES, np.nan, *codes, *codes]) == {0: codes}


def test_a_code_may_fill_most_of_a_column():
    assert codes_in(AGES + [-200] * 500) == {0: (-200,)}


def test_codes_beside_a_rating_scale():
    assert codes_in([1, 2, 3, 4, 5, 98, 99, 99]) == {0: (98, 99)}


DATA = {
    "once only": [*AGES, 9999],
    "not round": [*AGES, 4731, 4731],
    "zeros": [0, 0, 0, 1013, 1009, 1021],
    "signs": [-1, -1, 1, 1, 0.01, 0.02],
    "prices": [19, 29, 49, 99, 99, 999, 999],
    "prices with cents": [4.99, 7.99, 12.95, 99.99, 99.99],
    "a ceiling": [*AGES, 100, 100, 100],
    "old age": [*AGES, 99, 99],
    "doses": [0, 1, 10, 100, 1000] * 3,
    "two levels": [0, 999] * 4,
    "losses": [-200, -200, -150, -20, 35, 80, 140],
    "empty": [np.nan] * 3,
}


@pytest.mark.parametrize("case", DATA)
def test_other_values_are_data(case):
    assert codes_in(DATA[case]) == {}


def test_a_code_holds_in_other_columns_where_it_is_an_extreme():
    wide, straddling = [*range(100, 4900, 400), -200], [*range(-600, 700, 100)]
    assert codes_in([*AGES, -200, -200], wide, straddling) == {0: (-200,), 1: (-200,)}


def test_a_code_does_not_take_the_end_of_a_run():
    assert codes_in([1, 2, 3, 4, 5] * 19 + [99] * 4, range(1, 100)) == {0: (99,)}


def test_a_negative_code_beside_many_positive_levels_need_not_be_a_whole_range_away():
    assert codes_in([*range(610, 2000, 37), -200, -200]) == {0: (-200,)}
    assert codes_in([*range(10, 2000, 37), -200, -200]) == {}


def test_the_lowest_16_bit_integer_is_a_code():
    assert codes_in([*AGES, -32768, -32768]) == {0: (-32768,)}
