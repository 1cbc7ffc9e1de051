"""Share work among the cores. Threads suffice, since Arrow and NumPy let go of Python's lock."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

from core.progress import tracked

T = TypeVar("T")
R = TypeVar("R")


def in_threads(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """The results in order. Once the caller stops taking them, no further item is begun."""
    if len(items) < 2:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(pa.cpu_count())
    try:
        yield from tracked(pool.map(work, items), len(items), "Reading")
    finally:
        pool.shutdown(cancel_futures=True)
