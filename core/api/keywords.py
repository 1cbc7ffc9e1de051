"""Give a function the settings as its keywords."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from numbers import Integral
from typing import Any, ParamSpec, TypeVar

from core.settings.base import Settings
from core.settings.keywords import documented, require_known
from core.settings.kinds import Name, Names

P = ParamSpec("P")
R = TypeVar("R")


def takes(*groups: type[Settings]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Spell out `**settings` in the signature and the docstring, and refuse any other keyword."""
    settings = {name: s for group in groups for name, s in group.definitions().items()}
    of_names = {name for name, s in settings.items() if isinstance(s.kind, Name | Names)}

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        declared = signature(function)
        own = [p for p in declared.parameters.values() if p.kind != Parameter.VAR_KEYWORD]
        added = [
            Parameter(s.name, Parameter.KEYWORD_ONLY, default=s.default) for s in settings.values()
        ]
        whole = declared.replace(parameters=own + added)

        @wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> R:
            require_known(function.__name__, keywords, whole.parameters)
            # A data frame's columns may be numbered, and a table's names are always text.
            numbered = {k for k in of_names if isinstance(keywords.get(k), Integral)}
            keywords.update({name: str(keywords[name]) for name in numbered})
            return function(*arguments, **keywords)

        checked.__doc__ = documented(function.__doc__, settings.values())
        vars(checked)["__signature__"] = whole
        return checked

    return decorate
