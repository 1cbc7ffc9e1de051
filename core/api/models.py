"""Fitted models in Python: `load_model`, and answers for new rows as a data frame."""

import warnings
from dataclasses import dataclass
from os import PathLike
from typing import Any

import pandas as pd

from core.findings import Finding, counted, named, quoted
from core.models import classes, line
from core.present.data_tables import side_by_side
from core.present.text import predictions_table
from core.reading.source import Readable, open_source
from core.storage import model_file

AnyModel = classes.ClassModel | line.LineModel


class FindingWarning(UserWarning):
    """A finding about the rows given to `predict`."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding

    def __str__(self) -> str:
        return f"{self.finding.message} {self.finding.remedy}".strip()


class ClassModel(classes.ClassModel):
    def __repr__(self) -> str:
        return f"<ClassModel: {_description(self)}>"


class LineModel(line.LineModel):
    def __repr__(self) -> str:
        return f"<LineModel: {_description(self)}>"


@dataclass(frozen=True, eq=False)
class SavedModel:
    """A line or a classifier, read from a model file."""

    model: AnyModel

    def predict(self, new: Readable) -> pd.DataFrame:
        """Answers for a path, bytes or a data frame, then its own columns.

        A frame keeps its index and types. Each finding is issued as a `FindingWarning`.
        """
        return scored(self.model, new)

    def __repr__(self) -> str:
        return f"<SavedModel: {_description(self.model)}>"


def load_model(path: str | PathLike[str] | bytes) -> SavedModel:
    """Open a model that `save_model` or `--save-model` wrote, ready to `predict`.

    Parameters
    ----------
    path : a path or bytes
        The model file.
    """
    return SavedModel(model_file.from_source(open_source(path)))


def scored(model: AnyModel, new: Readable, labels: "pd.Series[Any] | None" = None) -> pd.DataFrame:
    """`labels` holds the value to answer with for each class, if not its name."""
    table = model.read(open_source(new))
    predicted = model.predict(table)
    for finding in {f.message: f for f in table.findings + predicted.findings}.values():
        warnings.warn(FindingWarning(finding), stacklevel=3)
    whole = predictions_table(predicted)
    answers = whole.iloc[:, : list(whole).index("Line")]
    if labels is not None:
        answers.isetitem(0, labels.reindex(answers.iloc[:, 0]).array)
    if not isinstance(new, pd.DataFrame):
        return side_by_side(answers, table.frame).set_axis(pd.Index(table.lines, name="Line"))
    answers = answers.set_axis(table.lines - 1).reindex(range(len(new)))
    return side_by_side(answers, new.reset_index(drop=True)).set_axis(new.index)


def _description(model: AnyModel) -> str:
    source = f"{quoted(model.response)} from {counted(len(model.recipe.features), 'column')}"
    if isinstance(model, line.LineModel):
        return f"a line for {source}"
    return f"{source}; classes {named(model.classes)}; γ = {model.gamma:g}, α = {model.alpha:g}"
