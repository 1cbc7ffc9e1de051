"""Reading files beside pandas, and whole commands beside the scripts that they replace."""

import io
import json
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import SHAPES, Row, alternate, duration, megabytes, run, table, times
from core import read_table
from tests.data import HEIGHTS, IRIS

FOLDLINE = Path(sys.executable).with_name("foldline")
PEER_SCRIPT = """
import sys, pandas
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
x = pandas.read_csv(sys.argv[1])
y = x.pop("kind")
print(cross_val_score(LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1), x, y).mean())
"""


def _files() -> Iterator[tuple[str, pd.DataFrame, dict[str, object], bytes]]:
    """A name, a table of about 100 MB, how it is written, and a last line that is not data."""
    tall, random = table(1_050_000, 10), np.random.default_rng(5)
    yield "decimals", tall, {}, b""
    yield (
        "integers",
        pd.DataFrame(random.integers(256, size=(560_000, 50))).add_prefix("f"),
        {},
        b"",
    )
    yield "10,000 columns", table(1_050, 10_000), {}, b""
    days = pd.date_range("2020-01-01", periods=1000).strftime("%Y-%m-%d")
    mixed = table(1_700_000, 4).assign(day=random.choice(days, 1_700_000), site="north")
    yield "with dates and text", mixed, {}, b""
    yield "semicolons, decimal commas", tall, {"sep": ";", "decimal": ","}, b""
    yield "spaces", tall, {"sep": " "}, b""
    yield "with a footnote", tall, {}, b"Source: a simulation\n"


def reading() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        for name, frame, options, footnote in _files():
            path.write_bytes(content := frame.to_csv(index=False, **options).encode() + footnote)
            options |= {"nrows": len(frame)} if footnote else {}
            ours, theirs = read_table(path).frame, pd.read_csv(path, **options)
            as_floats = dict.fromkeys(theirs.select_dtypes("integer"), float)
            pd.testing.assert_frame_equal(ours, theirs.astype(as_floats))
            seconds = alternate(
                partial(read_table, content),
                lambda content=content, options=options: pd.read_csv(
                    io.BytesIO(content), **options
                ),
                seconds=5,
            )
            yield {
                "File": f"{name}, {megabytes(len(content))}",
                "Foldline": duration(seconds[0]),
                "pandas": duration(seconds[1]),
                "Ours ÷ pandas": f"{seconds[0] / seconds[1]:.2f}",
            }


def command_line() -> Iterator[Row]:
    ours, numpy = alternate(
        partial(run, FOLDLINE, "regress", *HEIGHTS),
        partial(run, sys.executable, "-c", "import numpy"),
    )
    yield {
        "Command": "regress, assignment files",
        "Foldline": duration(ours),
        "Peer": f"{duration(numpy)} (import numpy)",
        "Ours ÷ peer": f"{ours / numpy:.2f}",
        "Memory above idle": "small",
    }
    idle = run(FOLDLINE, "classify", IRIS).peak_bytes
    with tempfile.TemporaryDirectory() as folder:
        for name, shape in SHAPES.items():
            table(*shape).to_csv(path := Path(folder, "data.csv"), index=False)
            yield {"Command": f"classify, {name}"} | _classify(path, shape[0], shape[1], idle)


def _classify(path: Path, rows: int, features: int, idle: int) -> Row:
    ours = partial(run, FOLDLINE, "classify", path, "--json", FOLDLINE_MAX_UPLOAD_MB="1000")
    peer = partial(run, sys.executable, "-c", PEER_SCRIPT, path)
    first, has_peer = ours(), features <= 2_000
    mine, *theirs = alternate(ours, *[peer] * has_peer)
    if has_peer:
        assert json.loads(first.output)["accuracy"] > float(peer().output) - 0.03
    memory, size = first.peak_bytes - idle, 8 * rows * features
    return {
        "Foldline": duration(mine),
        "Peer": duration(theirs[0]) if theirs else "not run",
        "Ours ÷ peer": f"{mine / theirs[0]:.2f}" if theirs else "",
        "Memory above idle": f"{megabytes(memory)} ({times(memory / size)})"
        if size > 2**23
        else "small",
    }
