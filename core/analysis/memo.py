"""An analysis runs in stages, each a function of its arguments alone, so each can be remembered."""

from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Memo(Protocol):
    """Runs one stage of an analysis. The dashboard's remembers results; `afresh` does not."""

    def __call__(self, stage: Callable[[*Arguments], T], *arguments: *Arguments) -> T: ...


def afresh(stage: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    return stage(*arguments)


class LastResults:
    """A memo that keeps the two latest results of each stage, so its memory is bounded."""

    def __init__(self) -> None:
        self._results: dict[Hashable, list[tuple[tuple[object, ...], Any]]] = {}

    def __call__(self, stage: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        kept = self._results.get(stage, [])
        hit = next((entry for entry in kept if entry[0] == arguments), None)
        entry = hit or (arguments, self.computed(stage, *arguments))
        self._results[stage] = [entry, *(other for other in kept if other is not entry)][:2]
        result: T = entry[1]
        return result

    def computed(self, stage: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        return stage(*arguments)

    def clear(self) -> None:
        self._results = {}
