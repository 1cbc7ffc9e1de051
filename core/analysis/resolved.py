"""An analysis in its longest form, for storing, and in its shortest, for people to read."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.analysis.class_data import choose_roles, class_data
from core.analysis.line_data import choose_columns, line_data
from core.analysis.memo import Memo
from core.analysis.request import Analysis, Task
from core.findings import InputError
from core.settings.classification import NO_GROUPS
from core.stats.folds import fold_count


def resolved(analysis: Analysis, task: Task, memo: Memo) -> Analysis:
    """With its columns and folds written down, so that no later release guesses otherwise."""
    table = analysis.table(memo)
    analysis = analysis.changed(
        "classification", preset=analysis.classification.discriminant.preset
    )
    with suppress(InputError):  # a question that the table cannot answer has nothing to pin
        if task != "data":
            analysis = analysis.changed(task, folds=_folds(analysis, task, memo))
    with suppress(InputError):
        x, y = choose_columns(table, analysis.regression)
        analysis = analysis.changed("regression", x=[term.name for term in x], y=y.name)
    with suppress(InputError):
        roles = choose_roles(table, analysis.classification)
        features = [column.name for column in roles.features]
        analysis = analysis.changed(
            "classification",
            label=roles.label.name,
            features=features,
            groups=roles.groups.name if roles.groups else NO_GROUPS,
        )
    return analysis


def concise(analysis: Analysis, memo: Memo) -> Analysis:
    """With a long list of features replaced by a shorter one of those left out."""
    table, settings = analysis.table(memo), analysis.classification
    with suppress(InputError):
        roles = choose_roles(table, settings)
        unlisted = settings.changed(label=roles.label.name, features=None, exclude=())
        usual, chosen = choose_roles(table, unlisted).features, set(roles.features)
        left_out = [column.name for column in usual if column not in chosen]
        if [c for c in usual if c in chosen] == roles.features and len(left_out) < len(chosen):
            return replace(analysis, classification=unlisted.changed(exclude=left_out))
    return analysis


def _folds(analysis: Analysis, task: Task, memo: Memo) -> int:
    if task == "regression":
        return fold_count(analysis.regression.folds, len(line_data(analysis, memo).y))
    data = class_data(analysis, memo).labelled
    units = data.classes if data.groups is None else np.unique(data.groups)
    return fold_count(analysis.classification.folds, len(units))
