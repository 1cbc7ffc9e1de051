"""BLAS threads pay on large matrices. On small ones they mostly wait for each other."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController

from core.arrays import Floats

SMALL_RANK = 256


def threads_for(x: Floats) -> AbstractContextManager[object]:
    """One thread for the enclosed work, unless the table is both long and wide."""
    if min(x.shape) > SMALL_RANK:
        return nullcontext()
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
