"""Files made when their button is pressed. The button holds no results, so they can be dropped."""

import time
from collections.abc import Callable

from core import progress
from core.ui import internals, jobs, state

POLL_SECONDS = 0.1


def deferred(name: str, make: Callable[[], bytes | str]) -> Callable[[], bytes | str]:
    visit, redraw = state.visit(), internals.redrawing()
    visit.downloads[name] = make

    def content() -> bytes | str:
        with jobs.job(visit, "rows or columns"):
            if name not in visit.downloads:
                redraw()
            while (current := visit.downloads.get(name)) is None:
                progress.check()
                time.sleep(POLL_SECONDS)
            return current()

    return content
