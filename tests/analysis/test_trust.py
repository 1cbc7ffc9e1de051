import numpy as np
import pytest
from scipy.signal import lfilter

from core.analysis.trust import Trust
from core.preparing.recipe import Term
from core.regression.inference import LeastSquares
from core.regression.least_squares import factorise

T = np.arange(1.0, 101)
NOISE = np.random.default_rng(1).normal(size=100)
OTHER = np.random.default_rng(2).normal(size=(3, 100))


def trust(columns, y, terms=None):
    x, y = np.column_stack(columns).astype(float), np.asarray(y, float)
    factors = factorise(x, y)
    exact = LeastSquares(factors.surface, factors.root)
    terms = terms or [Term(f"x{place}") for place in range(len(columns))]
    return Trust.of(exact, x, y, exact.diagnose(x, y), terms, np.arange(len(y)) + 2)


def codes(*arguments):
    return [finding.code for finding in trust(*arguments).findings]


def lingering(noise, correlation):
    return lfilter([1], [1, -correlation], noise)


def slipped(values, row):
    return np.where(np.arange(len(values)) == row, -999, values)


BY_Y = np.argsort(OTHER[0] + NOISE)
CASES = {
    "a line": ([T], T + NOISE, []),
    "an exact line": ([T], 0.1 * T + 0.3, []),
    "an exact line on timestamps": ([T + 1.7e9], 0.1 * T + 0.3, []),
    "a constant y": ([T], 0 * T + 0.1, []),
    "two rows": ([[1, 2]], [1, 4], []),
    "three rows": ([[1, 2, 3]], [1, 4, 9], []),
    "two levels": ([T % 2], T % 2 + NOISE, []),
    "a file sorted by y": ([OTHER[0][BY_Y]], (OTHER[0] + NOISE)[BY_Y], []),
    "a square": ([T], T**2, ["curved"]),
    "a square of six rows": ([T[:6]], T[:6] ** 2, ["curved"]),
    "a level parabola": ([T - 50.5], (T - 50.5) ** 2, ["curved"]),
    "a noisy square": ([T], T**2 + 300 * NOISE, ["curved"]),
    "a logarithm": ([T], np.log(T), ["curved"]),
    "growth": ([T], np.exp(T / 20), ["curved"]),
    "a fan": ([T], T + T * NOISE, ["unequal_spread"]),
    "two levels of unequal spread": ([T % 2], (1 + 4 * (T % 2)) * NOISE, ["unequal_spread"]),
    "a series": ([T], T + lingering(NOISE, 0.7), ["autocorrelated"]),
    "near copies": ([OTHER[0], OTHER[0] + OTHER[1] / 20], NOISE, ["collinear"]),
    "a slip in y": ([T[:20]], slipped(T[:20] + NOISE[:20], 19), ["influential_rows"]),
    "a slip in x": ([slipped(OTHER[0], 7)], NOISE, ["influential_rows"]),
    "one row sets the slope": ([[8] * 10 + [19]], NOISE[:11], ["influential_rows"]),
}


@pytest.mark.parametrize("name", CASES)
def test_the_findings_are_those_that_apply(name):
    columns, y, expected = CASES[name]
    assert codes(columns, y) == expected


@pytest.mark.parametrize(
    ("name", "holds", "kind"),
    [
        ("a line", [True] * 5, None),
        ("an exact line", [True, None, None, True, True], None),
        ("three rows", [None, None, None, True, None], None),
        ("two levels", [None, True, True, True, True], None),
        ("a square", [False, None, None, True, True], None),
        ("a fan", [True, False, True, True, True], "HC3"),
        ("a series", [True, True, False, True, True], "Newey-West"),
    ],
)
def test_verdicts_and_the_kind_of_errors(name, holds, kind):
    result = trust(*CASES[name][:2])
    assert [verdict.holds for verdict in result.verdicts] == holds
    assert (result.robust and result.robust.kind) == kind
    assert result.is_curved == (holds[0] is False)


def test_collinearity_names_only_the_columns_involved():
    (finding,) = trust([OTHER[0], OTHER[2], OTHER[0] + OTHER[1] / 20], NOISE).findings
    assert [name in finding.message for name in ("x0", "x1", "x2")] == [True, False, True]


def test_a_columns_own_powers_are_not_collinear():
    columns = [T, T**2, T**3, OTHER[0]]
    assert codes(columns, NOISE, [Term("t")] * 3 + [Term("other")]) == []
    assert codes(columns, NOISE) == ["collinear"]


def test_the_levels_of_a_column_with_a_rare_reference_are_not_collinear_or_influential():
    level = np.where(T == 1, 0, 1 + T % 2)
    terms = [Term("soil", "b"), Term("soil", "c"), Term("other")]
    assert codes([level == 1, level == 2, OTHER[0]], NOISE, terms) == []


def test_a_significant_departure_that_is_too_small_to_matter_is_not_raised():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=100_000)
    noise = lingering(rng.normal(size=len(x)), 0.05) * (1 + x / 10)
    assert codes([x], x + x**2 + noise) == []


DRAWS = {
    "even": lambda rng, rows: [np.arange(rows)],
    "normal": lambda rng, rows: rng.normal(size=(1, rows)),
    "skewed": lambda rng, rows: rng.exponential(size=(1, rows)),
    "three": lambda rng, rows: rng.normal(size=(3, rows)) + rng.normal(size=rows),
}


def false_alarm_rate(draw, rows, runs=500):
    rng = np.random.default_rng(rows)
    samples = (DRAWS[draw](rng, rows) for _ in range(runs))
    return np.mean([bool(codes(x, np.sum(x, axis=0) + rng.normal(size=rows))) for x in samples])


@pytest.mark.parametrize("rows", [10, 30, 100, 1000])
@pytest.mark.parametrize("draw", DRAWS)
def test_at_most_one_well_behaved_line_in_twenty_gets_a_finding(draw, rows):
    assert false_alarm_rate(draw, rows) <= 0.05


FAULTS = {
    "curved": lambda noise: (T / 35) ** 2 + noise,
    "unequal_spread": lambda noise: T / 20 + (1 + T / 25) * noise,
    "autocorrelated": lambda noise: T / 20 + lingering(noise, 0.6),
}


def rates(fault, runs=300):
    rng = np.random.default_rng(0)
    found = [codes([T], FAULTS[fault](rng.normal(size=100))) for _ in range(runs)]
    return {code: np.mean([code in run for run in found]) for code in FAULTS}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_a_hundred_rows_is_found_and_seldom_taken_for_another(fault):
    found = rates(fault)
    assert found.pop(fault) >= 0.9
    assert max(found.values()) <= 0.1
