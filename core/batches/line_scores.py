"""The work on one batch of a line: each fold's factor, and then its errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.batches.excerpt import Excerpt
from core.batches.line_rows import Encoder, LineReader, Piece, Stretch
from core.reading.table import Table
from core.regression.histogram import Histogram, binned
from core.regression.inference import Diagnostics, LeastSquares
from core.regression.least_squares import Factor
from core.regression.robust import Kind, Scores
from core.regression.surface import predict
from core.settings.regression import LineSettings
from core.stats.folds import lots, members
from core.stats.moments import Moments

RUNS = 400
SHORTEST_RUN = 25
"""A sample is of runs of neighbouring rows, without which autocorrelation could not show."""
MOST_INFLUENTIAL = 50


@dataclass(frozen=True, eq=False)
class Folding:
    reader: LineReader
    encoder: Encoder
    settings: LineSettings
    folds: int
    rows: int
    sample_rows: int
    origin: Floats

    def members(self, numbers: Ints) -> list[Ints]:
        """Each fold's places among these rows. Shuffled, each round of the deal starts anywhere."""
        if not self.settings.shuffle:
            last = self.folds - 1
            return members(np.minimum(numbers // (self.rows // self.folds), last), self.folds)
        starts = lots(numbers // self.folds, self.settings.seed) % np.uint64(self.folds)
        return members((numbers + starts.astype(np.intp)) % self.folds, self.folds)

    def factors(self, stretch: Stretch) -> list[tuple[list[Factor], Excerpt]]:
        """Each piece's factor for each fold, and its share of the sample."""
        parts = []
        for piece in self.reader.pieces(stretch):
            x, y = self.encoder.arrays(piece.table, piece.rows)
            factors = [
                Factor.of(x[own], y[own], self.origin) for own in self.members(piece.numbers)
            ]
            parts.append((factors, piece.excerpt(self._sampled(piece.numbers))))
        return parts

    def _sampled(self, numbers: Ints) -> Ints:
        """One run from each of some equal parts of the table."""
        length = max(self.sample_rows // RUNS, SHORTEST_RUN)
        part = max(self.rows * length // self.sample_rows, length)
        starts = lots(numbers // part, self.settings.seed + 2) % np.uint64(part - length + 1)
        within = numbers % part - starts.astype(np.intp)
        return np.flatnonzero((within >= 0) & (within < length))


class Scored(NamedTuple):
    histograms: list[Histogram]
    scores: Scores | None
    notable: Excerpt


@dataclass(frozen=True, eq=False)
class Scoring:
    folding: Folding
    used: Bools
    exact: LeastSquares
    points: list[Floats]
    """Each fold's line."""
    kind: Kind | None

    def error_moments(self, stretch: Stretch) -> list[list[Moments]]:
        """For each piece and fold."""
        none = Moments(np.zeros(1, np.intp), np.zeros((1, 1)), np.zeros((1, 1)), None)
        return [
            [
                Moments.of(errors[:, None]) if len(errors) else none
                for errors in self._errors(piece, *self._arrays(piece.table, piece.rows))
            ]
            for piece in self.folding.reader.pieces(stretch)
        ]

    def score(
        self, spreads: list[tuple[float, float]], rounding: float, stretch: Stretch
    ) -> list[Scored]:
        """`spreads` are the mean and σ of all of each fold's errors."""
        parts = []
        for piece in self.folding.reader.pieces(stretch):
            x, y = self._arrays(piece.table, piece.rows)
            each = zip(self._errors(piece, x, y), spreads, strict=True)
            histograms = [binned(errors, *spread, rounding) for errors, spread in each]
            diagnostics = self.exact.diagnose(x, y)
            scores = self.kind and Scores.of(self.kind, self.exact, x, diagnostics)
            parts.append(Scored(histograms, scores, piece.excerpt(_notable(x, diagnostics))))
        return parts

    def notable(self, table: Table) -> Ints:
        x, y = self._arrays(table, np.arange(table.rows))
        return _notable(x, self.exact.diagnose(x, y))

    def _arrays(self, table: Table, rows: Ints) -> tuple[Floats, Floats]:
        x, y = self.folding.encoder.arrays(table, rows)
        return x if self.used.all() else x[:, self.used], y

    def _errors(self, piece: Piece, x: Floats, y: Floats) -> Iterator[Floats]:
        folding, restore = self.folding, self.folding.encoder.y_scale.restore
        for point, own in zip(self.points, folding.members(piece.numbers), strict=True):
            tested = np.delete(np.arange(len(y)), own) if folding.settings.train_on_fold else own
            yield restore(predict(point, x[tested])) - restore(y[tested])


def _notable(x: Floats, diagnostics: Diagnostics) -> Ints:
    """The ends of each predictor, the most remote row, and the most influential."""
    distance = np.nan_to_num(diagnostics.cooks_distance, nan=np.inf)
    influential = np.argsort(-distance, kind="stable")[:MOST_INFLUENTIAL]
    remote = diagnostics.leverage.argmax()
    return np.asarray(np.unique(np.r_[x.argmin(axis=0), x.argmax(axis=0), remote, influential]))
