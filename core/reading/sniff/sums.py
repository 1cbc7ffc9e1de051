"""Whether numbers are the sums or means of others, and how well chance would explain it."""

import numpy as np

from core.arrays import Bools, Floats, Ints

REACH, FOOT_ROWS, MOST_SEEDS, SAMPLE = 10_000, 20, 3, 1000
SLACK = 0.05
"""The most that the data's own rounding may explain, in standard deviations."""
WEAK = 0.1
"""A match as likely as this proves nothing however many columns share it, as a row of 0s does."""
_STEPS = 10.0 ** -np.arange(13)


@np.errstate(all="ignore")
def seeds(columns: list[Floats]) -> list[int]:
    """A few rows, near the top or at the foot, that are about the sum or mean of all above."""
    count = len(columns[0])
    rows = np.arange(2, min(count, REACH + FOOT_ROWS))
    rows[REACH:] += count - len(rows) - 2
    worst = np.full(len(rows), np.nan)
    for column in columns:
        if not len(rows):
            return []
        above, starts = column[: rows[-1]], np.append(0, rows[:-1])
        sizes = rows
        if np.isnan(sums := np.add.reduceat(above, starts).cumsum())[-1]:
            filled = ~np.isnan(above)
            sums = np.add.reduceat(np.where(filled, above, 0), starts).cumsum()
            sizes = np.add.reduceat(filled, starts, dtype=np.intp).cumsum()
        sample = column[:: count // 50 + 1]
        if len(sample := sample[~np.isnan(sample)]):
            values, slack = column[rows], SLACK * sample.std()
            digits = _printed(values)
            as_sum = np.abs(values - sums) / (0.51 * digits + slack)
            as_mean = np.abs(values - sums / sizes) / (0.51 * digits + slack / sizes)
            worst = np.fmax(worst, np.fmin(as_sum, as_mean))
            rows, worst = rows[~(worst > 1)], worst[~(worst > 1)]
    rows, worst = rows[worst <= 1], worst[worst <= 1]
    return sorted({*rows[np.argsort(worst)[:MOST_SEEDS]].tolist(), *rows[-1:].tolist()})


@np.errstate(all="ignore")
def matches(
    columns: list[Floats], marks: Ints, rows: Ints, groups: Ints, weak_counts: bool
) -> tuple[Bools, float]:
    """Which marked rows sum up their groups of `rows`, and the log of the chance of that."""
    agrees, filled, evidence = np.ones(len(marks), np.bool_), np.zeros(len(marks), np.bool_), []
    for column, unexplained in zip(columns, _unexplained(columns, rows), strict=True):
        values, present = column[marks], ~np.isnan(column[rows])
        if present.any():
            chances = _chances(values, column[rows[present]], groups[present])
            chances = np.minimum(chances / unexplained, 1)
            agrees &= np.isnan(values) | ~np.isnan(chances)
            filled |= ~np.isnan(chances)
            evidence.append((values, np.where(weak_counts | (chances < WEAK), chances, 1)))
        if not agrees.any():
            break
    agrees &= filled
    log_chance = 0.0
    for values, chances in evidence:  # A design repeats its values, so each counts once.
        first = np.unique(values[agrees], return_index=True)[1]
        log_chance += np.nansum(np.log(chances[agrees][first]))
    return agrees, log_chance


def _unexplained(columns: list[Floats], rows: Ints) -> Floats:
    """The share of each column's spread that no earlier one predicts. Twins match together."""
    sample = np.array([column[rows[:: len(rows) // SAMPLE + 1]] for column in columns])
    means = np.nansum(sample, axis=1) / np.isfinite(sample).sum(axis=1)
    centred = np.nan_to_num(sample - means[:, None])
    unit = np.nan_to_num(centred / np.linalg.norm(centred, axis=1, keepdims=True))
    explained = np.tril((unit @ unit.T) ** 2, -1).max(axis=1)
    shares: Floats = np.sqrt(np.maximum(1 - explained, 1e-12))
    return shares


def _chances(values: Floats, data: Floats, groups: Ints) -> Floats:
    """How likely an ordinary cell is to be so near its group's sum or mean; NaN if it is not."""
    sizes, sums = (np.bincount(groups, weights, len(values)) for weights in (None, data))
    means = sums / sizes
    spread = np.sqrt(np.bincount(groups, (data - means[groups]) ** 2, len(values)) / sizes)
    sample = np.sort(data[:: len(data) // SAMPLE + 1])
    step, printed = _printed(sample).min(), _printed(values)
    rounding = np.minimum(step * np.sqrt(sizes), SLACK * spread)
    off_sum, off_mean = np.abs(values - sums), np.abs(values - means)
    within = printed / 2 + 1e-11 * np.abs(values)
    is_mean = off_mean <= within + rounding / sizes
    agrees = (is_mean | (off_sum <= within + rounding)) & (sizes > 0)

    # Doses of 10, 20 and 30 move in tens, whatever digits they are printed to.
    levels, is_finer = np.unique(sample), printed < step
    ticks = np.round(np.append(levels, values[agrees]) / step) % 2**62
    grain = np.where(is_finer, printed, step * max(np.gcd.reduce(ticks.astype(np.int64)), 1))
    window = np.maximum(np.maximum(grain, printed), 2 * np.minimum(off_sum, off_mean))
    scale = np.maximum(spread, grain)
    chances = window / (np.pi * scale * (1 + (off_mean / scale) ** 2))  # Cauchy, for outliers
    ties = np.searchsorted(sample, values, "right") - np.searchsorted(sample, values)
    as_a_level = np.maximum(ties / len(sample), is_mean * (1 / len(levels) - 1 / len(sample)))
    chances = np.where(is_finer, chances / (len(sample) + 1), np.maximum(chances, as_a_level))
    return np.where(agrees, np.where(sizes > 1, np.clip(chances, 1e-12, 1), 1), np.nan)


@np.errstate(all="ignore")
def is_statistic(value: float, of: Floats, named: bool, any_kind: bool) -> bool:
    """Whether it measures their spread or, with `any_kind`, is any common statistic of them."""
    if len(data := of[~np.isnan(of)]) < 2:
        return False
    deviation, printed = data.std(ddof=1), _printed(np.array([value]))[0]
    results = [deviation, data.std(), deviation**2, deviation / np.sqrt(len(data))]
    if not named and value < 10 * printed:
        return False  # One digit matches too easily.
    if any_kind:
        results += [len(data), np.ptp(data), *np.percentile(data, range(0, 101, 25))]
    return bool(np.abs(np.array(results) - value).min() <= printed * 0.51 + 1e-11 * abs(value))


def _printed(values: Floats) -> Floats:
    """The place value of each one's last digit: 0.01 for 2.25, and 1 for whole numbers."""
    scaled = values[:, None] / _STEPS
    is_whole = np.abs(scaled - np.rint(scaled)) <= 1e-14 * np.abs(scaled)
    is_whole[:, -1] = True
    steps: Floats = _STEPS[is_whole.argmax(axis=1)]
    return steps
