"""What the terminal shows: results on standard output, and all else on standard error."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING

import click

from core import progress
from core.cli.spelling import spelled
from core.findings import Finding, Fix, InputError
from core.present.reproduce import options

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
"""Characters with which a cell's text could give the terminal orders."""


def say(text: str, err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    if stream is None or stream.closed:
        return
    encoding = stream.encoding or "utf-8"
    try:
        click.echo(spelled(_CONTROL.sub("�", text), encoding), err=err)
    except OSError as error:
        with suppress(OSError):
            stream.close()  # or Python would try to write the rest as it exits
        if not err:
            raise InputError(f"Cannot write to standard output: {error.strerror}.") from None


def say_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        level = "warning" if finding.serious else "note"
        say(
            f"{level} [{finding.code}]: {finding.message} {finding.remedy}{_try(finding.fix)}", True
        )


def say_error(error: InputError) -> None:
    say(f"error: {error}{''.join(map(_try, error.fixes))}", err=True)


def _try(fix: Fix | None) -> str:
    if fix is None:
        return ""
    typed = options(fix.changes, joined=False)
    return f" ({fix.label}: {shlex.join(typed)})" if typed else ""


@contextmanager
def progress_bar() -> Iterator[None]:
    """If the enclosed work is slow, show a bar; or in a log, a line for each stage."""
    with ExitStack() as stack:

        @cache
        def bar() -> "Progress":
            from rich.console import Console
            from rich.progress import Progress

            # Results may be printed while it shows, and they must stay on standard output.
            shown = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            stack.enter_context(shown)
            shown.add_task("", total=1)
            return shown

        @cache
        def announce(label: str) -> None:
            say(f"{label}...", err=True)

        def show(label: str, done: float) -> None:
            if sys.stderr.isatty():
                bar().update(bar().task_ids[0], description=label, completed=done)
            else:
                announce(label)

        with progress.watching(show):
            yield
