"""What `classify` and `regress` return: an analysis that can show, apply and save itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd
from markupsafe import Markup

from core.analysis import evaluation
from core.analysis.classification import Classification
from core.analysis.regression import Regression
from core.api.models import AnyModel, ClassModel, LineModel, scored
from core.api.subclassing import recast
from core.findings import Finding, InputError, counted, quoted
from core.present import (
    choice_words,
    class_tables,
    line_tables,
    score_tables,
    text,
    trust_words,
    words,
)
from core.present.methods import Methods
from core.present.two_classes import TwoClasses
from core.reading.source import Readable
from core.storage import model_file, writing

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Summary(str):
    """Text that a prompt or a notebook shows as it would be printed."""

    def __repr__(self) -> str:
        return str(self)


class Evaluation(evaluation.Evaluation):
    """Held-out `accuracy`, its `interval`, the `confusion` matrix and the scores `per_class`."""

    def __repr__(self) -> str:
        return f"<Evaluation ({self.kind}): {counted(self.errors, 'error')} in {self.rows:,} rows>"


class Result(ABC):
    findings: tuple[Finding, ...]

    @property
    @abstractmethod
    def model(self) -> AnyModel: ...

    @abstractmethod
    def _text(self) -> str: ...

    @abstractmethod
    def _display(self) -> tuple[str, list[str], pd.DataFrame]:
        """A headline, paragraphs and the main table."""

    def summary(self) -> str:
        """What the command prints, then the findings."""
        notes = (f"{finding.message} {finding.remedy}" for finding in self.findings)
        return Summary("\n\n".join([self._text(), *notes]))

    def save_model(self, path: str | PathLike[str]) -> None:
        """Write the model, with no training rows, for `load_model` and `foldline predict`."""
        if not isinstance(path, str | PathLike):
            raise InputError(f"save_model needs a path, not {type(path).__name__}.")
        writing.write(path, model_file.to_bytes(self.model), "model")

    def _repr_html_(self) -> str:
        headline, paragraphs, table = self._display()
        notes = [f"{finding.message} {finding.remedy}" for finding in self.findings]
        page = Markup("<h4>{}</h4>").format(headline)
        page += Markup().join(Markup("<p>{}</p>").format(part) for part in paragraphs + notes)
        cells = table.to_html(index=False, max_rows=30, max_cols=20, escape=True, na_rep="")
        # The classes stop a notebook from reading what stands between dollar signs as TeX.
        return f'<div class="tex2jax_ignore mathjax_ignore">{page}{cells}</div>'


@dataclass(frozen=True, eq=False, repr=False)
class ClassifyResult(Classification, Result):
    """A classifier's `model`, its held-out `evaluation`, and the `findings` about both."""

    labels: "pd.Series[Any] | None" = None
    """For a data frame, each class as the frame holds it, by the class's name."""

    @cached_property
    def model(self) -> ClassModel:
        return recast(ClassModel, super().model)

    @property
    def methods(self) -> str:
        """A methods paragraph for a paper, then its references."""
        return Summary(Methods.of(self))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The report's tables, by title."""
        return score_tables.every_table(self)

    @property
    def figures(self) -> dict[str, "Figure"]:
        """The report's charts, by title."""
        from core.present.figures import of_classification

        return of_classification(self)

    def predict(self, new: Readable) -> pd.DataFrame:
        """Each row's class and probabilities, then the columns of the path, bytes or frame.

        A frame keeps its index and types. Each finding is issued as a `FindingWarning`.
        """
        return scored(self.model, new, self.labels)

    def __repr__(self) -> str:
        return (
            f"<ClassifyResult for {quoted(self.settings.label)}: {len(self.classes)} classes, "
            f"{self.rows_used:,} rows, held-out accuracy {self.evaluation.accuracy:.1%}, "
            f"{counted(len(self.findings), 'finding')}>"
        )

    def _text(self) -> str:
        return text.classification_text(self)

    def _display(self) -> tuple[str, list[str], pd.DataFrame]:
        paragraphs = [
            f"{words.class_summary(self)} {choice_words.spread(self)}".strip(),
            f"{choice_words.choice_and_gain(self)} {words.yardsticks(self)}",
        ]
        if test := TwoClasses.of(self):
            paragraphs.append(test.summary())
        return words.class_headline(self), paragraphs, class_tables.confusion(self.evaluation)


class RegressResult(Regression, Result):
    """A line's `fit` and `model`, and the `findings` about them."""

    @cached_property
    def model(self) -> LineModel:
        return recast(LineModel, super().model)

    @property
    def methods(self) -> str:
        """A methods paragraph for a paper, then its references."""
        return Summary(Methods.of(self))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The report's tables, by title."""
        return line_tables.every_table(self)

    @property
    def figures(self) -> dict[str, "Figure"]:
        """The report's charts, by title."""
        from core.present.figures import of_regression

        return of_regression(self)

    def predict(self, new: Readable) -> pd.DataFrame:
        """Each row's value and 95% intervals, then the columns of the path, bytes or frame.

        A frame keeps its index and types. Each finding is issued as a `FindingWarning`.
        """
        return scored(self.model, new)

    def __repr__(self) -> str:
        return (
            f"<RegressResult for {quoted(self.y_name)}: "
            f"{counted(len(self.fit.slopes), 'predictor')}, {self.rows_used:,} rows, "
            f"held-out RMSE {self.fit.mean_rmse:.4g}, {counted(len(self.findings), 'finding')}>"
        )

    def _text(self) -> str:
        return text.regression_text(self)

    def _display(self) -> tuple[str, list[str], pd.DataFrame]:
        paragraphs = [
            words.line_summary(self),
            words.r_squared(self),
            trust_words.coefficients(self),
        ]
        return words.equation(self), paragraphs, line_tables.coefficients(self)
