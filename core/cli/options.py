"""Command-line options made from the settings' own definitions."""

from collections.abc import Callable
from itertools import takewhile
from typing import Any

import click

from core.settings.base import Setting, Settings
from core.settings.kinds import ByName, Flag, Numbers
from core.settings.lines import Lines


def options_of(*groups: type[Settings], but: str = "") -> Callable[[click.Command], click.Command]:
    """Add an option for each setting. Its value is the text typed, or None if it is not given."""

    def add(command: click.Command) -> click.Command:
        settings = (s for group in groups for s in group.definitions().values())
        command.params += [_option(setting) for setting in settings if setting.name != but]
        return command

    return add


def given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _added_up(values: tuple[str, ...]) -> str | None:
    """An empty value clears those before it."""
    kept = [*takewhile(bool, reversed(values))][::-1]
    return ",".join(kept) if values else None


def _option(setting: Setting) -> click.Option:
    if isinstance(setting.kind, Flag):
        switch = f"{setting.option}/{setting.option.replace('--', '--no-', 1)}"
        return click.Option([switch], default=None, help=setting.help)
    default = "" if setting.default in (None, ()) else setting.kind.spell(setting.default)
    help_text = f"{setting.help}  [default: {default}]" if default else setting.help
    if isinstance(setting.kind, ByName | Lines | Numbers):
        # These add up, so that a suggested option can be pasted after those already typed.
        return click.Option(
            [setting.option],
            metavar=setting.kind.metavar,
            help=help_text,
            multiple=True,
            callback=lambda _context, _option, values: _added_up(values),
        )
    return click.Option([setting.option], metavar=setting.kind.metavar, help=help_text)
