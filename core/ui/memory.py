"""The server's memory: how much it may use, who has claimed some, and giving it back."""

import ctypes
import gc
import math
import platform
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Condition

import psutil
import pyarrow as pa

from core import limits
from core.findings import UnreadableError
from core.limits import MEGABYTE

DEFAULT_SHARE = 0.75
"""Of the machine or container. The rest is for other programs, and for claims that fall short."""
WAIT_SECONDS = 0.2


class NoRoomError(UnreadableError):
    def __init__(self, problem: str) -> None:
        super().__init__(
            f"{problem} The server's limit is {limit() / MEGABYTE:,.0f} MB for all its visitors.",
            "Use fewer rows, columns or classes, try again later, or run Foldline on your own "
            f"computer. Whoever runs Foldline can raise {limits.MEMORY.variable}.",
        )


def limit() -> float:
    return limits.MEMORY.value * MEGABYTE or DEFAULT_SHARE * installed()


@cache
def installed(root: Path = Path("/")) -> float:
    """The machine's memory, or the tightest limit on this process's cgroup and those above it."""
    sizes, membership = [float(psutil.virtual_memory().total)], root / "proc/self/cgroup"
    files = {"": "memory.max", "memory": "memory.limit_in_bytes"}  # cgroup versions 2 and 1
    for line in membership.read_text("utf-8").splitlines() if membership.exists() else []:
        _, controller, name = line.split(":", 2)
        if controller in files:
            group = Path(name.lstrip("/"))
            for folder in (group, *group.parents):
                file = root / "sys/fs/cgroup" / controller / folder / files[controller]
                if file.exists():
                    sizes.append(float(file.read_text("utf-8").replace("max", str(math.inf))))
    return min(sizes)


def resident() -> int:
    return int(psutil.Process().memory_info().rss)


def give_back() -> None:
    """Python, Arrow and glibc each keep freed memory until they are asked for it."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class Budget:
    """Work is let in if it fits beside what is resident and what other work has claimed."""

    def __init__(self, free_some: Callable[[], bool]) -> None:
        """`free_some` lets go of something that can be rebuilt, or says that nothing is left."""
        self._free_some, self._changed = free_some, Condition()
        self._claims: dict[object, float] = {}

    def claim(self, holder: object, size: float, while_waiting: Callable[[], None]) -> None:
        """Waits for other claims to end, if that could make room."""
        with self._changed:
            if size <= self._claims.get(holder, 0):
                return
            self.release(holder)  # so that no two holders wait for each other
        while True:
            with self._changed:
                if resident() + sum(self._claims.values()) + size <= limit():
                    self._claims[holder] = size
                    return
                if size < limit() and self._claims:
                    self._changed.wait(WAIT_SECONDS)
                elif size >= limit() or not self.make_room(size):
                    raise NoRoomError(f"This needs about {size / MEGABYTE:,.0f} MB more memory.")
            while_waiting()

    def release(self, holder: object) -> None:
        with self._changed:
            if self._claims.pop(holder, None):
                self._changed.notify_all()

    def make_room(self, size: float) -> bool:
        while resident() + size > limit():
            freed = self._free_some()
            give_back()
            if not freed:
                break
        return resident() + size <= limit()
