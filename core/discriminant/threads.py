"""BLAS threads pay on large matrices. On small ones, or beside other work, they mostly wait."""

from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

from core.arrays import Floats

SMALL_RANK = 256


class _OneThread:
    """The limit belongs to the process, so the first to enter sets it and the last lifts it."""

    def __init__(self) -> None:
        self._lock, self._inside, self._limit = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit.enter_context(_controller().limit(limits=1, user_api="blas"))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.close()


ONE_THREAD = _OneThread()


def threads_for(x: Floats) -> AbstractContextManager[object]:
    """One thread for the enclosed work, unless the table is both long and wide."""
    return nullcontext() if min(x.shape) > SMALL_RANK else ONE_THREAD


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
