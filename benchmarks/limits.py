"""How soon, and in how little memory, input past each default limit is refused."""

import gzip
import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from benchmarks.files import FOLDLINE
from benchmarks.measure import Row, duration, megabytes, run, table
from tests.data import csv

CAPS = ("prlimit", "--cpu=30", f"--data={3 * 2**30}")


def far_corner() -> bytes:
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(content := io.BytesIO())
    return content.getvalue()


def texts(count: int) -> bytes:
    return csv(table(1000, 2).assign(text=[f"t{i % count}" for i in range(1000)]))


CASES = {
    "gzip of 1.1 GB": (lambda: gzip.compress(b"1,2\n" * (1100 * 2**18), 1), "inspect"),
    "101 million cells": (lambda: (b"1" + b"," * 99 + b"\n") * 1_010_000, "inspect"),
    "workbook with a cell in the far corner": (far_corner, "inspect"),
    "50,001 columns": (lambda: (b"1," * 50_000 + b"1\n") * 100, "inspect"),
    "one line of 100 MB": (lambda: b"1," * 50_000_000, "inspect"),
    "201 classes": (lambda: texts(201), "classify --label text"),
    "201 levels": (lambda: texts(201), "classify --label kind --features f0,text"),
    "5,001 rows and features": (
        lambda: csv(
            pd.DataFrame(np.eye(5001, dtype=int))
            .add_prefix("f")
            .assign(kind=["a", "b", "c"] * 1667)
        ),
        "classify",
    ),
    "1,002 gamma steps": (lambda: texts(2), "classify --gamma-steps 1002"),
    "101 million steps": (lambda: texts(2), "regress --iterations 20200000"),
}


def refusals() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for name, (make, command) in CASES.items():
            (path := Path(folder, "data")).write_bytes(make())
            finished = run(*CAPS, FOLDLINE, *command.split(), path)
            assert (finished.code, "over the limit" in finished.errors) == (2, True), finished
            yield {
                "Input": name,
                "Refused in": duration(finished.seconds),
                "Peak memory": megabytes(finished.peak_bytes),
            }
