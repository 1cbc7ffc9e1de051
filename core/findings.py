"""What Foldline tells its users: findings about a result, and errors about their input."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice


@dataclass(frozen=True)
class Fix:
    """A remedy that is a change of settings: a button on the page, options in the terminal."""

    label: str
    changes: Mapping[str, object]


@dataclass(frozen=True)
class Finding:
    """Something the user should know about a result."""

    code: str
    message: str
    remedy: str
    fix: Fix | None = None
    serious: bool = False
    """Whether the result may mislead someone who has not read this."""


class InputError(ValueError):
    """Input that cannot be analysed, with the cause and what to do about it."""

    def __init__(self, problem: str, remedy: str = "", *fixes: Fix) -> None:
        super().__init__(f"{problem} {remedy}".strip())
        self.problem = problem
        self.remedy = remedy
        self.fixes = fixes


class UnreadableError(InputError):
    """A file that no setting can make readable: damaged, too large, or in another format."""


def quoted(text: object, longest: int = 60) -> str:
    """A user's name or cell as it appears in a message: on one line, and not too long."""
    line = " ".join(str(text).split())
    return f"“{line if len(line) <= longest else line[: longest - 1] + '…'}”"


def listed(items: Iterable[object], most: int = 8) -> str:
    """The first few items, and a count of the rest."""
    rest = iter(items)
    shown = ", ".join(map(str, islice(rest, most)))
    more = sum(1 for _ in rest)
    return f"{shown} and {more:,} more" if more else shown


def named(names: Iterable[object]) -> str:
    return listed(map(quoted, names))


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def on_lines(lines: Iterable[object]) -> str:
    text = listed(lines)
    return f"lines {text}" if ", " in text else f"line {text}"
