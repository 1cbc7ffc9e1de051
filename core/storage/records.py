"""Dataclasses to JSON's types and back, by their type hints, so a new field needs no code here."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from core.arrays import Bools, Floats, Ints

_ARRAYS: dict[object, tuple[type, set[type]]] = {
    Floats: (np.float64, {float, int}),
    Ints: (np.int64, {int}),
    Bools: (np.bool_, {bool}),
}
"""Each kind of array, with its type in NumPy and the types that its values may have in JSON."""


@cache
def field_hints(record: Any) -> dict[str, Any]:
    """Of a dataclass or a named tuple. Any other type has none."""
    if not (is_dataclass(record) or hasattr(record, "_fields")):
        return {}
    hints = get_type_hints(record)
    names = [field.name for field in fields(record)] if is_dataclass(record) else record._fields
    return {name: hints[name] for name in names}


def plain(value: Any, hint: Any = None) -> Any:
    """A record has the fields of its `hint`, as `restored` expects, even if it is a subclass."""
    if isinstance(value, np.ndarray):
        return {"shape": list(value.shape), "values": value.ravel().tolist()}
    if names := field_hints(hint) or field_hints(value.__class__):
        return {name: plain(getattr(value, name), names[name]) for name in names}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, Enum):
        return value.value
    return value.item() if isinstance(value, np.generic) else value


def restored(hint: Any, value: Any) -> Any:
    """The reverse of `plain`. An absent field takes its default, and a misfit raises an error."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint in _ARRAYS:
        return _array(*_ARRAYS[hint], **value)
    if origin in (Union, UnionType):
        return _first_fit(parts, value)
    if origin is Literal:
        return parts[parts.index(value)]
    if origin in (tuple, list):
        items = _exactly(list, value)
        hints = parts if origin is tuple and ... not in parts else parts[:1] * len(items)
        return origin(restored(*pair) for pair in zip(hints, items, strict=True))
    if origin in (dict, Mapping):
        return {key: restored(parts[1], item) for key, item in _exactly(dict, value).items()}
    if named := field_hints(hint):
        return hint(**{k: restored(named[k], item) for k, item in _exactly(dict, value).items()})
    if hint is float:
        require(type(value) in (float, int) and math.isfinite(value))
        return float(value)
    return hint(value) if issubclass(hint, Enum) else _exactly(hint, value)


def require(condition: object) -> None:
    if not condition:
        raise ValueError("not what Foldline writes")


def _exactly(kind: type, value: Any) -> Any:
    require(type(value) is kind)
    if kind is str:
        value.encode()  # JSON can spell half a character, which nothing can print
    return value


def _first_fit(hints: tuple[Any, ...], value: Any) -> Any:
    if value is None and NoneType in hints:
        return None
    try:
        return restored(hints[0], value)
    except (ValueError, TypeError, KeyError):
        if len(hints) == 1:
            raise
        return _first_fit(hints[1:], value)


def _array(dtype: type, types: set[type], /, shape: Any, values: Any) -> Any:
    require(set(map(type, _exactly(list, values))) <= types)
    array: Any = np.array(values, dtype).reshape(shape)
    require(list(array.shape) == shape and np.isfinite(array).all())
    return array
