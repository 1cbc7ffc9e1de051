"""Share work among the cores. Threads suffice, since Arrow and NumPy let go of Python's lock."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import pyarrow as pa

from core.progress import tracked

T = TypeVar("T")
R = TypeVar("R")


_alone = ContextVar("alone", default=False)


@contextmanager
def one_thread() -> Iterator[None]:
    """For work that is itself one of many."""
    token = _alone.set(True)
    try:
        yield
    finally:
        _alone.reset(token)


def in_threads(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """The results in order. Once the caller stops taking them, no further item is begun."""
    if len(items) < 2 or _alone.get():
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(pa.cpu_count())
    try:
        yield from tracked(pool.map(work, items), len(items), "Reading")
    finally:
        pool.shutdown(cancel_futures=True)
