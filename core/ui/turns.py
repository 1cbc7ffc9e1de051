"""Short computations take turns.

Small NumPy calls release the interpreter's lock thousands of times a second. Threads that make
them side by side spend most of their time handing it over, and all finish late.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Condition, Event

from core import progress


@dataclass(eq=False)
class _Turn:
    ends: float
    finished: Event = field(default_factory=Event)

    @property
    def left(self) -> float:
        return 0 if self.finished.is_set() else max(self.ends - time.monotonic(), 0)


class Turns:
    def __init__(self, seconds: float) -> None:
        """Work that takes longer than `seconds` carries on, a step between each later turn."""
        self._seconds, self._changed, self._current = seconds, Condition(), _Turn(0)

    @contextmanager
    def taken(self) -> Iterator[None]:
        with self._changed:
            while left := self._current.left:
                self._changed.wait(left)
            self._current = own = _Turn(time.monotonic() + self._seconds)

        def give_way() -> None:
            if (current := self._current) is not own:
                current.finished.wait(current.left)

        try:
            with progress.checking(give_way):
                yield
        finally:
            own.finished.set()
            with self._changed:
                self._changed.notify()
