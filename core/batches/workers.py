"""Where the work on each batch runs: on this computer's threads, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from core.progress import tracked
from core.reading.threads import one_thread

T = TypeVar("T")
R = TypeVar("R")
MOST_THREADS = 8


@dataclass(frozen=True)
class Workers:
    submit: Callable[..., Any]
    """Takes a function and its arguments, and gives a future."""
    in_flight: int
    """How many batches may be under way, which bounds the memory."""

    def map(self, work: Callable[[T], R], items: Sequence[T], label: str) -> Iterator[R]:
        """The results in order, so that sums come out the same whoever does the work."""
        return iter(tracked(self._in_order(work, items), len(items), label))

    def _in_order(self, work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        pending: deque[Any] = deque()
        for item in items:
            pending.append(self.submit(_alone, work, item))
            if len(pending) >= self.in_flight:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def local_workers() -> Iterator[Workers]:
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    try:
        with threadpool_limits(1):
            yield Workers(pool.submit, threads + 1)
    finally:
        pool.shutdown(cancel_futures=True)


def _alone(work: Callable[[T], R], item: T) -> R:
    with one_thread():
        return work(item)
