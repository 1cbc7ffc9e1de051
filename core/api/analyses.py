"""The two analyses in one Python call each, as the command line runs them."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from core.analysis.api import request
from core.analysis.classification import Classification, run_classification
from core.analysis.memo import LastResults
from core.analysis.regression import run_regression
from core.api.keywords import takes
from core.api.results import ClassifyResult, Evaluation, RegressResult
from core.api.subclassing import recast
from core.batches import request as batches
from core.reading.frames import columns_of
from core.reading.source import Readable
from core.settings.classification import ClassificationSettings
from core.settings.reading import ReadSettings
from core.settings.regression import RegressionSettings


@takes(RegressionSettings, ReadSettings)
def regress(
    data: Readable,
    parameters: Readable | None = None,
    *,
    predict: Readable | None = None,
    cluster: str | None = None,
    **settings: Any,
) -> RegressResult:
    """Fit y = a·x + b to a table, and measure its k-fold errors.

    Parameters
    ----------
    data : a path, bytes or a data frame
        The training rows. For the assignment's files the defaults are the assignment's.
    parameters : a path or bytes; default None
        The assignment's parameter file. Keywords override it.
    predict : a path, bytes or a data frame; default None
        New rows, whose answers become the result's table "Predictions".
    cluster : text; default None
        A Dask scheduler, as "tcp://HOST:PORT". With it, or for a large file, a folder or a glob,
        the rows are read in batches.
    """
    if batches.in_batches(cluster, data):
        return recast(RegressResult, batches.regress(data, parameters, predict, settings, cluster))
    batches.require_small(predict)
    memo = LastResults()
    analysis = request("regression", memo, data, parameters, None, predict, settings)
    return recast(RegressResult, run_regression(analysis, memo))


@takes(ClassificationSettings, ReadSettings)
def classify(
    data: Readable,
    *,
    test: Readable | None = None,
    predict: Readable | None = None,
    cluster: str | None = None,
    **settings: Any,
) -> ClassifyResult:
    """Tune, fit and score a regularized discriminant analysis of a table.

    Parameters
    ----------
    data : a path, bytes or a data frame
        The training rows.
    test : a path, bytes or a data frame; default None
        Labelled rows to score on, in place of nested folds.
    predict : a path, bytes or a data frame; default None
        New rows, whose answers become the result's table "Predictions".
    cluster : text; default None
        A Dask scheduler, as "tcp://HOST:PORT". With it, or for a large file, a folder or a glob,
        the rows are read in batches.
    """
    if batches.in_batches(cluster, data, test):
        result = batches.classify(data, test, predict, settings, cluster)
    else:
        batches.require_small(predict)
        memo = LastResults()
        analysis = request("classification", memo, data, None, test, predict, settings)
        result = run_classification(analysis, memo)
    evaluation = recast(Evaluation, result.evaluation)
    return recast(ClassifyResult, result, evaluation=evaluation, labels=_labels(data, result))


def _labels(data: Readable, result: Classification) -> pd.Series[Any] | None:
    if not isinstance(data, pd.DataFrame) or result.data.design.table.plan.transposed:
        return None
    column = columns_of(data).get(str(result.settings.label))
    if column is None:  # the reader gave it another name
        return None
    firsts = np.unique(result.data.labelled.classes, return_index=True)[1]
    return column.iloc[result.data.design.lines[firsts] - 1].set_axis(list(result.classes))
