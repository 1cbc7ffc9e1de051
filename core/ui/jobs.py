"""Work done for a visitor: it has a deadline, and shares the server's memory and cores."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from threading import get_ident

from core import limits, progress
from core.analysis.memo import Arguments, LastResults, T
from core.discriminant.threads import ONE_THREAD
from core.findings import InputError
from core.ui import memory, tenancy
from core.ui.footprint import footprint
from core.ui.turns import Turns

BUDGET = memory.Budget(tenancy.rest_one)
TURNS = Turns(seconds=0.6)
MEASURE_SECONDS = 0.05
STOPS_REMEMBERED = 8

_running: set[int] = set()


class OutgrownError(memory.NoRoomError):
    """Work that was let in, and then took more than there was."""


@contextmanager
def job(tenant: tenancy.Tenant, what_to_lower: str) -> Iterator[None]:
    """A job inside another, such as a dialog on a page, is part of it."""
    if (thread := get_ident()) in _running:
        yield
        return
    cores = ONE_THREAD if _running else nullcontext()
    _running.add(thread)
    try:
        with (
            tenant.served(),
            TURNS.taken(),
            cores,
            limits.deadline(what_to_lower),
            progress.checking(_memory_check()),
            progress.claiming(lambda size: BUDGET.claim(thread, size, progress.check)),
        ):
            yield
    finally:
        _running.discard(thread)
        BUDGET.release(thread)


def _memory_check() -> Callable[[], None]:
    """Stops work that keeps growing past the limit. Small jobs beside it carry on."""
    start, due = memory.resident(), time.monotonic() + progress.QUIET_SECONDS

    def check() -> None:
        nonlocal due
        if time.monotonic() >= due:
            if memory.resident() > start and not BUDGET.make_room(0):
                raise OutgrownError("This work was stopped because memory ran out.")
            due = time.monotonic() + MEASURE_SECONDS

    return check


class Results(LastResults):
    """A memo that claims memory for each stage, and does not start again what had to be stopped."""

    def __init__(self) -> None:
        super().__init__()
        self.stopped: list[tuple[object, str, str]] = []
        self.refusal: InputError | None = None
        """The latest of `STOPS`, for a caller beneath which it may have been swallowed."""

    def computed(self, stage: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        with self.attempt(stage, arguments):
            try:
                progress.claim(footprint(arguments))
                return stage(*arguments)
            finally:
                BUDGET.release(get_ident())

    @contextmanager
    def attempt(self, *work: object) -> Iterator[None]:
        for stopped, problem, remedy in self.stopped:
            if stopped == work:
                raise StoppedEarlierError(problem, remedy)
        try:
            yield
        except STOPS as error:
            self.refusal = InputError(error.problem, error.remedy)
            if isinstance(error, limits.OutOfTimeError | OutgrownError):
                self.stopped.insert(0, (work, error.problem, error.remedy))
                del self.stopped[STOPS_REMEMBERED:]
            raise

    def clear(self) -> None:
        super().clear()
        self.stopped = []


class StoppedEarlierError(InputError):
    pass


STOPS = (limits.OutOfTimeError, memory.NoRoomError, StoppedEarlierError)
"""Errors that another try may not meet."""
