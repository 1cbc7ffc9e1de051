"""Write an output whole or not at all, and never over a file that is something else."""

import errno
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Literal

from core.findings import InputError, quoted
from core.reading.source import Source
from core.storage.model_file import is_model_file
from core.storage.signature import is_analysis_file

Kind = Literal["analysis", "report", "model", "predictions", "gradebook"]
Location = str | PathLike[str]

_OPENING_BYTES = 2**16
_REPORT = re.compile(rb"(?is)<!doctype html>.*?<title>Foldline report")
_PREDICTIONS = re.compile(
    rb'\xef\xbb\xbf(Predicted class,"?P\(|"?Predicted [^\r]*,95% of rows from,95% of rows to,)'
)
_GRADEBOOK = re.compile(rb"\xef\xbb\xbfFile,Mark,Numbers right,Out of,Hint\r")
_KINDS: dict[Kind, tuple[str, Callable[[bytes], object]]] = {
    "analysis": ("a saved analysis", lambda opening: is_analysis_file(Source("", opening))),
    "report": ("a Foldline report", _REPORT.match),
    "model": ("a saved model", lambda opening: is_model_file(Source("", opening))),
    "predictions": ("a file of Foldline's predictions", _PREDICTIONS.match),
    "gradebook": ("a gradebook as Foldline wrote it", _GRADEBOOK.match),
}
"""What each kind is called, and how its opening bytes are recognised."""


def check(path: Location, kind: Kind, inputs: Iterable[Location | None] = ()) -> None:
    """Refuse a place that cannot or must not be written. `inputs` may list other outputs too."""
    with _explained(path):
        target = _real(path)
        if any(_same(target, _real(other)) for other in inputs if other):
            raise InputError(
                f"Writing {quoted(path, 200)} would destroy a file in use.", "Choose another name."
            )
        if os.path.lexists(target):
            _require_replaceable(path, kind)
        tempfile.TemporaryFile(dir=target.parent).close()


def check_apart(path: Location, table: Path) -> None:
    """Refuse a place in a folder or glob of data, where it would be read as data next time."""
    if table.is_file():
        return
    pattern = (table / "**" / "*" if table.is_dir() else table).parts
    fixed = len(pattern) - 2 if table.is_dir() else len([*takewhile(_is_literal, pattern)])
    root = _real(Path(*pattern[:fixed]))
    for place in (_real(path), _real(Path(path).parent) / Path(path).name):
        if place.is_relative_to(root) and _matches(place.relative_to(root).parts, pattern[fixed:]):
            raise InputError(
                f"{quoted(path, 200)} would be among the files of {quoted(table, 200)}.",
                "Write it somewhere else.",
            )


def write(path: Location, content: bytes, kind: Kind) -> None:
    with writer(path, kind) as add:
        add(content)


@contextmanager
def writer(path: Location, kind: Kind) -> Iterator[Callable[[bytes], None]]:
    """A function that adds bytes. The file takes its place only if the block ends well."""
    check(path, kind)
    target = _real(path)
    draft = target.with_name(f".foldline-{secrets.token_hex(8)}")

    def add(content: bytes) -> None:
        with _explained(path):
            file.write(content)
            file.flush()

    with _explained(path):
        file = draft.open("xb")
    try:
        with _explained(path):
            if target.exists():
                shutil.copymode(target, draft)
        yield add
        with _explained(path):
            os.fsync(file.fileno())
            file.close()
            draft.replace(target)
    finally:
        with suppress(OSError):  # closing tries a failed write again
            file.close()
        draft.unlink(missing_ok=True)


def _is_literal(part: str) -> bool:
    return not any(mark in part for mark in "*?[")


def _matches(parts: tuple[str, ...], pattern: tuple[str, ...]) -> bool:
    if not parts or not pattern:
        return not parts and not pattern
    if pattern[0] == "**":
        return len(pattern) == 1 or _matches(parts, pattern[1:]) or _matches(parts[1:], pattern)
    return fnmatch(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])


def _require_replaceable(path: Location, kind: Kind) -> None:
    name, recognises = _KINDS[kind]
    if Path(path).is_file():
        with Path(path).open("rb") as file:
            opening = file.read(_OPENING_BYTES)
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if not opening or recognises(opening):
            return
    raise InputError(
        f"{quoted(path, 200)} exists and is not {name}, so it was not replaced.",
        "Choose another name.",
    )


def _real(path: Location) -> Path:
    return Path(os.path.realpath(path))


def _same(one: Path, other: Path) -> bool:
    return one == other or (one.exists() and other.exists() and one.samefile(other))


@contextmanager
def _explained(path: Location) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path, 200)}: {error.strerror}.") from None
