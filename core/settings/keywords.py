"""Settings as Python keywords: their entries in a docstring, and the refusal of unknown ones."""

import inspect
import textwrap
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from core.findings import InputError, quoted
from core.settings.base import Setting


def documented(docstring: str | None, settings: Iterable[Setting]) -> str:
    """A docstring that ends in its list of parameters, with an entry added for each setting."""
    entries = (
        f"{setting.name} : {setting.kind.expects}; default {setting.default!r}\n"
        + textwrap.indent(textwrap.fill(setting.help, 84), "    ")
        for setting in settings
    )
    return "\n".join([inspect.cleandoc(docstring or ""), *entries])


def require_known(owner: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            nearest = get_close_matches(name.lower(), known, n=1)
            raise InputError(
                f"{owner} has no parameter {quoted(name)}.",
                f"Did you mean {nearest[0]}?" if nearest else f"It has {', '.join(known)}.",
            )
