"""A model's answers for a table of any size, a batch at a time and in the order of the rows."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from core.batches.dataset import Batch, open_dataset
from core.batches.sample import take_samples
from core.batches.workers import Workers
from core.findings import Finding, counted, quoted
from core.models.classes import ClassModel, ClassPredictions
from core.models.line import LineModel, LinePredictions
from core.progress import tracked
from core.reading.plan import ReadPlan
from core.settings.reading import PlanSettings

T = TypeVar("T")
Render: TypeAlias = Callable[[ClassPredictions | LinePredictions, str | None], T]
"""Takes some rows' answers and, if there are several files, the name of theirs."""
MOST_CELLS = 2**23
"""A worker hands back a batch's answers all at once, so it is given no larger one."""


class Piece(NamedTuple, Generic[T]):
    content: T
    rows: int
    findings: tuple[Finding, ...]
    end: str
    """Its last line and its file, in words."""


@dataclass
class Totals:
    """The rows so far, and each kind of finding as it was first made."""

    rows: int = 0
    _first: dict[str, list[Finding]] = field(default_factory=dict)
    _times: Counter[str] = field(default_factory=Counter)
    _ends: dict[str, str] = field(default_factory=dict)

    def add(self, piece: Piece[T]) -> None:
        self.rows += piece.rows
        for code in dict.fromkeys(finding.code for finding in piece.findings):
            self._first.setdefault(code, [f for f in piece.findings if f.code == code])
            self._times[code] += 1
            self._ends[code] = piece.end

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(map(self._with_the_rest, chain.from_iterable(self._first.values())))

    def _with_the_rest(self, finding: Finding) -> Finding:
        if not (later := self._times[finding.code] - 1):
            return finding
        rest = f"There is more like it in {counted(later, 'later part')} of the table"
        message = f"{finding.message} {rest}, and none after {self._ends[finding.code]}."
        return replace(finding, message=message)


def predict_in_batches(
    model: ClassModel | LineModel,
    path: Path,
    settings: PlanSettings,
    render: Render[T],
    workers: Workers,
) -> Iterator[Piece[T]]:
    """`render` runs on the workers, so it must be picklable."""
    trained = model.profile.plan
    dataset = open_dataset(path, settings, workers, trained, every_row=True)
    sample = take_samples(dataset, settings, 0, workers, main=trained).tuning
    plan, notes, batches = sample.plan, sample.findings, dataset.batches
    several = batches[0].file != batches[-1].file
    answer = partial(_pieces, model, plan, render, several)
    pieces: Iterator[Piece[T]]
    if all(batch.span.lines * len(plan.columns) <= MOST_CELLS for batch in batches):
        pieces = chain.from_iterable(workers.map(partial(_all, answer), batches, "Predicting"))
    else:  # a long gzip file or row group, which can only be read from its start
        pieces = chain.from_iterable(map(answer, tracked(batches, len(batches), "Predicting")))
    for piece in pieces:
        own = {finding.code for finding in piece.findings}
        yield piece._replace(findings=(*(n for n in notes if n.code not in own), *piece.findings))
        notes = ()


def _pieces(
    model: ClassModel | LineModel,
    plan: ReadPlan,
    render: Render[T],
    several: bool,
    batch: Batch,
) -> Iterator[Piece[T]]:
    for table in batch.tables(plan):
        # Every piece must have the same columns, whichever of them it happens to fill.
        named = tuple(column for column in table.columns if column.name)
        table = replace(table, columns=named)
        answers = model.predict(table)
        end = f"line {table.lines[-1]} of {quoted(table.name)}"
        yield Piece(
            render(answers, table.name if several else None), table.rows, answers.findings, end
        )


def _all(answer: Callable[[Batch], Iterator[T]], batch: Batch) -> list[T]:
    return list(answer(batch))
