"""Long work reports its progress here; whoever started it may listen, or abandon it by raising."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, float], None]

QUIET_SECONDS = 0.6
"""Work that ends sooner than this is never reported."""
INTERVAL_SECONDS = 0.1


@dataclass
class _Watch:
    listener: Listener
    due: float
    label: str = ""
    start: float = 0.0
    width: float = 1.0
    depth: int = 0

    def report(self) -> None:
        if time.monotonic() >= self.due:
            self.listener(self.label, min(self.start, 1.0))
            self.due = time.monotonic() + INTERVAL_SECONDS


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)
_checks: ContextVar[tuple[Callable[[], None], ...]] = ContextVar("checks", default=())
_grant: ContextVar[Callable[[float], None] | None] = ContextVar("grant", default=None)


@contextmanager
def checking(condition: Callable[[], None]) -> Iterator[None]:
    """Call `condition` at every step of the enclosed work, which it stops by raising."""
    token = _checks.set((*_checks.get(), condition))
    try:
        yield
    finally:
        _checks.reset(token)


def check() -> None:
    for condition in _checks.get():
        condition()


@contextmanager
def claiming(grant: Callable[[float], None]) -> Iterator[None]:
    """Ask `grant(bytes)` before the enclosed work's large allocations. It refuses by raising."""
    token = _grant.set(grant)
    try:
        yield
    finally:
        _grant.reset(token)


def claim(size: float) -> None:
    """Say that about this many bytes are about to be allocated."""
    if grant := _grant.get():
        grant(size)


@contextmanager
def watching(listener: Listener) -> Iterator[None]:
    """Call `listener(label, share done)` now and then while the enclosed work runs."""
    token = _watch.set(_Watch(listener, time.monotonic() + QUIET_SECONDS))
    try:
        yield
    finally:
        _watch.reset(token)


def tracked(items: Iterable[T], count: int, label: str) -> Iterable[T]:
    """The items, reported as they are taken. An inner loop fills its share of the outer one."""
    if _checks.get():
        items = _checked(items)
    watch = _watch.get()
    return items if watch is None else _reported(items, count, label, watch)


def _checked(items: Iterable[T]) -> Iterator[T]:
    for item in items:
        check()
        yield item


def _reported(items: Iterable[T], count: int, label: str, watch: _Watch) -> Iterator[T]:
    start, width = watch.start, watch.width
    if watch.depth == 0:
        watch.label = label
    watch.depth += 1
    try:
        for done, item in enumerate(items):
            watch.width = width / max(count, 1)
            watch.start = start + done * watch.width
            watch.report()
            yield item
    finally:
        watch.depth -= 1
        watch.start, watch.width = start, width
