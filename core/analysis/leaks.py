"""Columns that give the class away."""

import math

import numpy as np

from core.analysis.class_data import ClassData
from core.arrays import Bools, Floats, Ints
from core.findings import Finding, Fix, quoted

ALL_BUT = 0.95
SAMPLE_ROWS = 2000


def giveaways(data: ClassData) -> tuple[Finding, ...]:
    """Columns that all but decide every class. One that only sets one class apart is no leak."""
    design, labelled = data.design, data.filled
    rows = np.arange(len(labelled.classes))
    if len(rows) > SAMPLE_ROWS:
        rows = np.random.default_rng(0).choice(len(rows), SAMPLE_ROWS, replace=False)
    ordered = np.sort(labelled.x[rows], axis=0)
    few_values = np.count_nonzero(np.diff(ordered, axis=0), axis=0) < 2 * len(data.classes)
    apart = _never_overlap(labelled.x, labelled.classes, rows)
    terms = design.recipe.terms
    leaks = {terms[i].column for i in np.flatnonzero(apart)}
    for name in {terms[i].column for i in np.flatnonzero(few_values)} - leaks:
        column = design.table.column(name)
        values = column.numbers if column.kind == "number" else column.labels.codes
        if _decides_every_class(values[design.rows], labelled.classes):
            leaks.add(name)
    return tuple(_leak(data, f.name) for f in design.recipe.features if f.name in leaks)[:5]


def _decides_every_class(values: Floats | Ints, classes: Ints) -> bool:
    """Whether answering each value with its commonest class finds nearly all of every class."""
    codes, count = np.unique(values, return_inverse=True)[1], int(classes.max()) + 1
    table = np.bincount(codes * count + classes, minlength=(codes.max() + 1) * count).reshape(
        -1, count
    )
    sizes = table.sum(axis=0)
    found = np.bincount(table.argmax(axis=1), table.max(axis=1), minlength=count)
    by_chance = (len(values) - len(table)) * math.log(((sizes / len(values)) ** 2).sum())
    return bool((found >= ALL_BUT * sizes)[sizes > 1].all()) and by_chance < math.log(1e-5)


def _never_overlap(x: Floats, classes: Ints, sample: Ints) -> Bools:
    """Columns in which each class has a range to itself, where chance cannot explain that."""
    sizes = np.bincount(classes).tolist()
    log_orders = math.lgamma(len(x) + 1) - sum(math.lgamma(size + 1) for size in sizes)
    apart = np.full(
        x.shape[1], log_orders - math.lgamma(len(sizes) + 1) > math.log(1e12 * x.shape[1])
    )
    # A sample rules out nearly every column; only the rest are checked against all the rows.
    for rows in (sample, slice(None)):
        if not apart.any():
            break
        values, among = x[rows][:, apart], classes[rows]
        parts = (values[among == k] for k in np.unique(among))
        ranges = np.array([(part.min(axis=0), part.max(axis=0)) for part in parts])
        lows, highs = np.sort(ranges, axis=0).transpose(1, 0, 2)
        apart[apart] = (lows[1:] > highs[:-1]).all(axis=0)
    return apart


def _leak(data: ClassData, name: str) -> Finding:
    fix = Fix("Leave it out", {"exclude": (*data.columns.exclude, name)})
    return Finding(
        "possible_leak",
        f"{quoted(name)} gives the class away on its own.",
        "If it was made from the class, or would be unknown for a new row, leave it out.",
        fix if len(data.design.recipe.features) > 1 else None,
        serious=True,
    )
