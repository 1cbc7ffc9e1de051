"""Timing, memory, and the data that the benchmarks share."""

import os
import statistics
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import psutil

from tests.data import blobs

Row = dict[str, str]
SHAPES = {
    "small": (150, 4, 3),
    "medium": (1_800, 64, 10),
    "tall": (1_000_000, 50, 3),
    "square": (5_000, 500, 4),
    "wide": (100, 20_000, 3),
    "many classes": (20_000, 16, 26),
}


def classes(rows: int, features: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Correlated classes that overlap, so that gamma matters and some rows are close calls."""
    if features <= rows:
        return blobs(rows, features, count, seed=11, gap=(1.5 + np.log(count) / 2) / features**0.5)
    random, y = np.random.default_rng(11), np.arange(rows) % count
    shared = random.normal(size=(rows, 10)) @ random.normal(size=(10, features)) / 4
    return shared + random.normal(size=(rows, features)) + random.normal(size=(count, features))[
        y
    ] / 8, y


def table(rows: int, features: int, count: int = 3) -> pd.DataFrame:
    x, y = classes(rows, features, count)
    names = np.array([f"k{k}" for k in range(count)])
    return pd.DataFrame(x.round(6)).add_prefix("f").assign(kind=names[y])


def alternate(*contenders: Callable[[], Any], seconds: float = 6) -> list[float]:
    """Each one's median seconds, from at least three rounds in which they take turns."""
    times: list[list[float]] = [[] for _ in contenders]
    while len(times[0]) < 3 or (sum(map(sum, times)) < seconds and len(times[0]) < 101):
        for contender, taken in zip(contenders, times, strict=True):
            start = time.perf_counter()
            contender()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def allocated(work: Callable[[], Any]) -> int:
    """The most bytes that Python and NumPy hold at once for `work`."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@dataclass(frozen=True)
class Finished:
    code: int
    output: str
    errors: str
    seconds: float
    peak_bytes: int


def run(*command: object, **environment: str) -> Finished:
    """Run a process and watch its resident memory."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=os.environ | environment
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            time.sleep(0.005)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        return Finished(process.returncode, output.read(), errors.read(), seconds, peak)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.1f}×"


def megabytes(size: float) -> str:
    return f"{size / 2**20:,.0f} MB"
