"""A model of two classes as a test for one of them: its scores, tables and words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from core.analysis.classification import Classification
from core.arrays import Bools, Floats
from core.discriminant.equations import equations
from core.findings import quoted
from core.present import in_force, words
from core.stats import metrics

THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
BINS = 10


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float]


@dataclass(frozen=True, eq=False)
class TwoClasses:
    result: Classification
    place: int
    """Of the positive class."""

    @classmethod
    def of(cls, result: Classification) -> Self | None:
        return None if result.positive is None else cls(result, result.positive)

    @property
    def positive(self) -> str:
        return self.result.classes[self.place]

    @property
    def threshold(self) -> float:
        return self.result.settings.threshold or 0.5

    @cached_property
    def is_positive(self) -> Bools:
        return np.asarray(self.result.evaluation.scored.actual == self.place)

    @property
    def probability(self) -> Floats:
        return self.result.evaluation.predicted.probabilities[:, self.place]

    @cached_property
    def scores(self) -> dict[str, Estimate | None]:
        """None where a test file lacks the rows for it."""
        evaluation = self.result.evaluation
        groups, auc = evaluation.scored.groups, None
        if roc := evaluation.rocs[self.positive]:
            auc = Estimate(
                roc.auc, metrics.auc_interval(self.is_positive, self.probability, groups)
            )
        sensitivity, specificity = self._share_called(True), self._share_called(False)
        balanced = Estimate(evaluation.balanced_accuracy, evaluation.balanced_interval)
        return {
            "Sensitivity": sensitivity,
            "Specificity": specificity,
            "Balanced accuracy": balanced if sensitivity and specificity else None,
            "AUC": auc,
        }

    def _share_called(self, positive: bool) -> Estimate | None:
        evaluation = self.result.evaluation
        cells = evaluation.per_class[self.positive]
        right, wrong = (cells.tp, cells.fn) if positive else (cells.tn, cells.fp)
        count: float = right + wrong
        if not count:
            return None
        if (groups := evaluation.scored.groups) is not None:
            rows = self.is_positive == positive
            is_right = (evaluation.predicted.classes[rows] == self.place) == positive
            count = metrics.effective_rows(is_right, groups[rows])
        return Estimate(share := right / (right + wrong), metrics.wilson_interval(share, count))

    def score_table(self) -> pd.DataFrame:
        rows = [
            (name, self.positive, *((found.value, *found.interval) if found else [np.nan] * 3))
            for name, found in self.scores.items()
        ]
        columns = ["Score", "Positive class", "Value", "95% low", "95% high"]
        return in_force.noted(pd.DataFrame(rows, columns=columns), self.result)

    def by_threshold(self, thresholds: tuple[float, ...] = THRESHOLDS) -> pd.DataFrame:
        """What the held-out probabilities give at each threshold, and at the one in use."""
        cuts = np.union1d(thresholds, [self.threshold])
        found, alarms = (
            pd.Series(metrics.count_above(self.probability[rows], cuts))
            for rows in (self.is_positive, ~self.is_positive)
        )
        positives, negatives = self.is_positive.sum(), (~self.is_positive).sum()
        return pd.DataFrame(
            {
                "Threshold": cuts,
                "Sensitivity": found / positives,
                "Specificity": (negatives - alarms) / negatives,
                "Precision": found / (found + alarms),
                "Found": found,
                "Missed": positives - found,
                "False alarms": alarms,
            }
        )

    def threshold_table(self) -> pd.DataFrame:
        table = self.by_threshold().assign(**{"Positive class": self.positive})
        return in_force.noted(table, self.result)

    def reliability(self) -> pd.DataFrame:
        """Rows binned by their probability, against the share that really are positive."""
        groups, rows = self.result.evaluation.scored.groups, []
        bins = np.minimum((self.probability * BINS).astype(int), BINS - 1)
        for inside in (bins == place for place in np.unique(bins)):
            actual = self.is_positive[inside]
            count = (
                len(actual) if groups is None else metrics.effective_rows(actual, groups[inside])
            )
            interval = metrics.wilson_interval(share := float(actual.mean()), count)
            rows.append((self.probability[inside].mean(), share, *interval, len(actual)))
        return pd.DataFrame(rows, columns=["Predicted", "Observed", "95% low", "95% high", "Rows"])

    @cached_property
    def log_odds(self) -> tuple[Floats, float] | None:
        """The weights and the constant; None if the boundary is curved."""
        if self.result.classifier.alpha > 0:
            return None
        found = equations(self.result.classifier, self.result.training.moments.means)
        own, other = self.place, 1 - self.place
        constant = float(found.constants[own] - found.constants[other])
        return found.linear[own] - found.linear[other], constant

    def log_odds_table(self) -> pd.DataFrame | None:
        if self.log_odds is None:
            return None
        weights, constant = self.log_odds
        terms = ["Constant", *self.result.recipe.input_names]
        return pd.DataFrame({"Term": terms, f"Log-odds of {self.positive}": [constant, *weights]})

    def equation(self) -> str:
        """Empty if the boundary is curved."""
        if self.log_odds is None:
            return ""
        weights, constant = self.log_odds
        reach = float(np.abs(weights) @ np.abs(self.result.training.moments.means).max(axis=0))
        recipe = self.result.recipe
        terms = [
            (weight, name if term.level is None else f"[{name}]")
            for weight, name, term in zip(weights, recipe.input_names, recipe.inputs, strict=True)
        ]
        return f"log-odds of {quoted(self.positive)} = {words.weighted_sum(terms, constant, reach)}"

    def summary(self) -> str:
        scores = ", ".join(
            f"{name if name.isupper() else name.lower()} {' '.join(self.spelled(name))}".strip()
            for name in self.scores
        )
        return f"With {quoted(self.positive)} as the positive class: {scores}; 95% intervals."

    def spelled(self, name: str) -> tuple[str, str]:
        """A score, and its interval in brackets."""
        if (found := self.scores[name]) is None:
            return words.UNDEFINED, ""
        spell = "{:.3f}".format if name == "AUC" else words.percent
        return spell(found.value), f"({' to '.join(map(spell, found.interval))})"

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            "Two-class scores": self.score_table(),
            "Thresholds": self.threshold_table(),
            "Reliability": self.reliability(),
            "Log-odds": self.log_odds_table(),
        }
        return {title: table for title, table in tables.items() if table is not None}
