"""Everything else, at a usual size and at ten times the rows."""

import io
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.measure import Row, alternate, duration, table, times
from core import RegularizedLDA, classify, cross_validate_line, read_table
from core.analysis.memo import LastResults
from core.analysis.request import Analysis
from core.present.report import html_report
from core.reading.source import Source
from core.storage import analysis_file
from core.storage.database import Database
from core.storage.links import LinkStore
from tests.data import csv

Work = Callable[[], object]


def alpha_tuning(frame: pd.DataFrame) -> Work:
    return partial(RegularizedLDA(alpha="auto").fit, frame.iloc[:, :-1], frame["kind"])


def leave_one_out_line(frame: pd.DataFrame) -> Work:
    return partial(cross_validate_line, frame["f0"], frame["f1"], folds=len(frame))


def leave_one_out_gamma(frame: pd.DataFrame) -> Work:
    return partial(RegularizedLDA(folds=len(frame)).fit, frame.iloc[:, :-1], frame["kind"])


def a_million_fixed_steps(frame: pd.DataFrame) -> Work:
    settings = {"method": "fixed", "iterations": 10**6, "folds": 3}
    return partial(cross_validate_line, frame["f0"], frame["f1"], **settings)


def workbook(frame: pd.DataFrame) -> Work:
    frame.to_excel(content := io.BytesIO(), index=False)
    return partial(read_table, content.getvalue())


def ragged_text(frame: pd.DataFrame) -> Work:
    return partial(read_table, csv(frame).replace(b",k0\n", b"\n"))


def predictions(frame: pd.DataFrame) -> Work:
    return partial(classify, csv(frame[:300]), gamma=1, predict=csv(frame))


def report(frame: pd.DataFrame) -> Work:
    analysis = Analysis(Source("data.csv", csv(frame)))
    return lambda: html_report(analysis, "classification", LastResults())


def link_made_and_opened(frame: pd.DataFrame) -> Work:
    analysis, memo = Analysis(Source("data.csv", csv(frame))), LastResults()

    def work() -> object:
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Database(f"sqlite:///{folder}/links")) as database,
        ):
            store = LinkStore(database)
            link = store.create(analysis_file.to_file(analysis, "classification", memo), "visitor")
            return analysis_file.from_file(Source("link", store.open(link.id)))

    return work


def _in_200_classes(frame: pd.DataFrame) -> bytes:
    return csv(frame.assign(kind=[f"k{row % 200}" for row in range(len(frame))]))


def many_classes(frame: pd.DataFrame) -> Work:
    return partial(classify, _in_200_classes(frame[["f0", "f1"]]), gamma_steps=11)


def many_classes_by_log_loss(frame: pd.DataFrame) -> Work:
    return partial(classify, _in_200_classes(frame), preset="linear", criterion="log-loss")


def many_classes_with_alpha(frame: pd.DataFrame) -> Work:
    return partial(classify, _in_200_classes(frame), preset="linear", alpha="auto")


def text_with_many_levels(frame: pd.DataFrame) -> Work:
    levels = np.random.default_rng(0).integers(150, size=(4, len(frame))).astype(str)
    texts = {f"t{i}": np.char.add("level ", column) for i, column in enumerate(levels)}
    return partial(classify, csv(frame.assign(**texts)), label="kind")


USUAL_ROWS = {
    many_classes: 10_000,
    many_classes_by_log_loss: 600,
    many_classes_with_alpha: 600,
    text_with_many_levels: 1_200,
    alpha_tuning: 2_000,
    leave_one_out_line: 1_000,
    leave_one_out_gamma: 300,
    a_million_fixed_steps: 10_000,
    workbook: 5_000,
    ragged_text: 20_000,
    predictions: 20_000,
    report: 10_000,
    link_made_and_opened: 20_000,
}


def ten_times_larger() -> Iterator[Row]:
    for prepare, rows in USUAL_ROWS.items():
        usual, larger = alternate(*(prepare(table(n, 10)) for n in (rows, 10 * rows)), seconds=2)
        yield {
            "Work": prepare.__name__.replace("_", " "),
            "Rows": f"{rows:,}",
            "Time": duration(usual),
            "At ten times": duration(larger),
            "Growth": times(larger / usual),
        }
