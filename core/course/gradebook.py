"""Marks as tables: a class's gradebook, and one output's differences."""

from collections import Counter
from collections.abc import Iterable, Mapping

import pandas as pd

from core.course.marking import Mark
from core.findings import counted
from core.settings.regression import RegressionSettings


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after any that came before."""
    taken: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for name in names:
        label = name
        while label in taken:
            copies[name] += 1
            label = f"{name} ({copies[name] + 1})"
        taken[label] = None
    return list(taken)


def gradebook(marks: Mapping[str, Mark]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "File": file,
            "Mark": "right" if mark.correct else "wrong",
            "Numbers right": mark.cells_right,
            "Out of": mark.cells,
            "Hint": mark.hint or "",
        }
        for file, mark in marks.items()
    )


def differences(mark: Mark) -> pd.DataFrame:
    return pd.DataFrame(
        {"Fold": d.fold, "Cell": d.cell, "Printed": d.given or "missing", "Right": d.right}
        for d in mark.differences
    )


def tally(marks: Mapping[str, Mark]) -> str:
    right = sum(mark.correct for mark in marks.values())
    return f"{right:,} of {counted(len(marks), 'output')} right."


def standard(settings: RegressionSettings) -> str:
    """What the outputs are held to, so that a wrong parameter file is noticed."""
    training = {
        "fixed": f"{counted(settings.iterations, 'fixed step')} of {settings.learning_rate:g}",
        "adaptive": "the adaptive descent",
        "exact": "least squares",
    }[settings.method]
    return (
        f"Marked to {counted(settings.precision, 'decimal')} against {training}, in "
        f"{settings.folds} {'shuffled ' * settings.shuffle}folds, "
        f"{'with' if settings.histograms else 'without'} histograms."
    )
