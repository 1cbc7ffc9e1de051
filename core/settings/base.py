"""A group of settings is a frozen dataclass whose fields carry their own definitions."""

from dataclasses import dataclass, field, fields, replace
from functools import cache
from types import NoneType
from typing import Any, Self, TypeVar, get_args

from core.findings import InputError, quoted
from core.settings.kinds import Kind

T = TypeVar("T")
S = TypeVar("S", bound="Settings")


@dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    kind: Kind
    label: str
    help: str
    optional: bool

    @property
    def option(self) -> str:
        return "--" + self.name.replace("_", "-")

    def clean(self, value: object) -> object:
        if value is None and self.optional:
            return None
        try:
            return self.kind.clean(value)
        except OverflowError:
            raise InputError(f"{self.name} cannot be as large as {quoted(value)}.") from None
        except (ValueError, TypeError):
            raise InputError(
                f"{self.name} must be {self.kind.expects}, not {quoted(value)}."
            ) from None


def setting(default: T, kind: Kind, label: str, help: str) -> T:
    """Define a field of a settings group. A default of None means "work it out" or "none"."""
    return field(default=default, metadata={"kind": kind, "label": label, "help": help})


def unset(group: "type[Settings]", name: str) -> Any:
    """A field that another group defines, here None until the user sets it."""
    known = group.definitions()[name]
    return setting(None, known.kind, known.label, known.help)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Checks and normalises every value on construction, so an instance is always valid."""

    def __post_init__(self) -> None:
        for name, definition in self.definitions().items():
            if (value := getattr(self, name)) is not definition.default:
                object.__setattr__(self, name, definition.clean(value))

    @classmethod
    @cache
    def definitions(cls) -> dict[str, Setting]:
        return {
            f.name: Setting(f.name, f.default, **f.metadata, optional=NoneType in get_args(f.type))
            for f in fields(cls)
        }

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.definitions()}

    def changed(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def part(self, group: type[S]) -> S:
        """Only the settings of a group that this one includes."""
        return group(**{name: getattr(self, name) for name in group.definitions()})
