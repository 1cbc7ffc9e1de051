"""Turn an inner layer's dataclass into its public subclass."""

from dataclasses import fields
from typing import Any, TypeVar

T = TypeVar("T")


def recast(subclass: type[T], instance: Any, **changes: object) -> T:
    """The fields are shared, not copied."""
    values = {field.name: getattr(instance, field.name) for field in fields(instance)}
    return subclass(**values | changes)
