"""A table too large to upload: its time and memory, ten times its rows, and a second worker."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

from benchmarks.files import FOLDLINE
from benchmarks.measure import Finished, Row, classes, duration, megabytes, run, times
from tests.batches.clusters import cluster

ROWS, FEATURES, BLOCK = 4_000_000, 40, 100_000
SCAN = "import sys; from pyarrow import csv; print(sum(map(len, csv.open_csv(sys.argv[1]))))"


def write_table(path: Path, rows: int) -> None:
    """One block of rows, over and over, so that writing needs little memory."""
    x, y = classes(BLOCK, FEATURES, 3)
    columns = {f"f{place}": column for place, column in enumerate(x.round(5).T)}
    block = pa.table(columns | {"kind": [f"k{k}" for k in y]})
    options = csv.WriteOptions(quoting_style="none")
    with csv.CSVWriter(path, block.schema, write_options=options) as writer:
        for _ in range(rows // BLOCK):
            writer.write(block)


def classified(data: Path, rows: int, *options: str) -> Finished:
    finished = run(FOLDLINE, "classify", data, "--json", *options, FOLDLINE_MAX_UPLOAD_MB="20")
    assert finished.code == 0, finished.errors
    assert json.loads(finished.output)["rows_used"] == rows
    return finished


def row(name: str, finished: Finished, comparison: str = "") -> Row:
    return {
        "Run": name,
        "Time": duration(finished.seconds),
        "Peak memory of the command": megabytes(finished.peak_bytes),
        "Compared": comparison,
    }


def any_size(rows: int = ROWS) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_table(data := Path(folder, "table.csv"), rows)
        scan = run(sys.executable, "-c", SCAN, data)
        assert scan.output.strip() == str(rows), scan.errors
        yield row(f"Arrow scan of {rows:,} × {FEATURES}, {megabytes(data.stat().st_size)}", scan)
        once = classified(data, rows)
        yield row("classify", once, f"{times(once.seconds / scan.seconds)} the scan's time")

        (links := Path(folder, "links")).mkdir()
        for number in range(10):
            (links / f"{number}.csv").hardlink_to(data)
        tenfold = classified(links, 10 * rows)
        growth = times(tenfold.peak_bytes / once.peak_bytes)
        yield row("classify, ten times the rows", tenfold, f"{growth} the memory")

        with cluster(1) as (address, _):
            one = classified(data, rows, "--cluster", address)
        yield row("classify on one worker", one)
        with cluster(2) as (address, _):
            two = classified(data, rows, "--cluster", address)
        assert one.output == two.output == once.output
        yield row("classify on two workers", two, f"{one.seconds / two.seconds:.2f}× as fast")
