"""What each visitor holds in the server's memory, and taking it from those who are idle."""

import pickle
import secrets
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from threading import RLock
from typing import Any, ClassVar

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from core import limits
from core.ui import internals


class Tenant:
    """A visitor. One who is not being served can be put to rest, and wakes when next served."""

    _all: ClassVar[weakref.WeakSet["Tenant"]] = weakref.WeakSet()
    _roll = RLock()

    def __init__(self) -> None:
        self.session = internals.session_id()
        self._lock, self._jobs, self._seen = RLock(), 0, time.monotonic()
        self._resting: Callable[[], Any] | None = None
        with self._roll:
            self._all.add(self)

    def work(self) -> object:
        """What cannot be recomputed."""
        raise NotImplementedError

    def let_go(self) -> None:
        """Drop that, and all that was computed from it."""
        raise NotImplementedError

    def resume(self, work: Any) -> None:
        raise NotImplementedError

    def wake(self) -> None:
        with self._lock:
            self._seen = time.monotonic()
            if self._resting:
                self.resume(self._resting())
                self._resting = None

    @contextmanager
    def served(self) -> Iterator[None]:
        with self._lock:
            self.wake()
            self._jobs += 1
        try:
            yield
        finally:
            with self._lock:
                self._jobs, self._seen = self._jobs - 1, time.monotonic()

    def rest(self, idle_seconds: float) -> bool:
        with self._lock:
            if self._jobs or self._resting or time.monotonic() - self._seen < idle_seconds:
                return False
            work = self.work()
            self.let_go()
            try:
                self._resting = _shelved(work)
            except OSError:  # the disk is full, so the work stays in memory
                self._resting = lambda: work
            return True

    @classmethod
    def longest_idle_first(cls) -> list["Tenant"]:
        with cls._roll:
            return sorted(cls._all, key=lambda tenant: tenant._seen)


BETWEEN_STEPS_SECONDS = 1.0
"""A visitor seen more lately may be between a control's callback and the page that follows it."""


def rest_one() -> bool:
    return any(tenant.rest(BETWEEN_STEPS_SECONDS) for tenant in Tenant.longest_idle_first())


def rest_the_idle() -> None:
    for tenant in Tenant.longest_idle_first():
        is_here = internals.is_connected(tenant.session)
        tenant.rest(limits.IDLE_SECONDS.value if is_here else BETWEEN_STEPS_SECONDS)


def _shelved(work: object) -> Callable[[], Any]:
    """Write to a nameless file, under a key that only the returned reader has."""
    cipher, nonce = AESGCM(AESGCM.generate_key(256)), secrets.token_bytes(12)
    file = TemporaryFile()  # noqa: SIM115

    def read() -> Any:
        file.seek(0)
        return pickle.loads(cipher.decrypt(nonce, file.read(), None))

    weakref.finalize(read, file.close)
    file.write(cipher.encrypt(nonce, pickle.dumps(work), None))
    file.flush()
    return read
