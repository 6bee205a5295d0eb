"""Describing one Python value as an object or a list, whose parts may be any values again.

An object is taken apart by the protocol that pickle uses. The keys that start with `@` hold what is
no attribute of it, such as its class.
"""

import copyreg
import dataclasses
import random
import weakref
from collections import OrderedDict, deque
from collections.abc import Callable, Mapping, Set
from enum import Enum
from functools import partial
from types import FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from civtools.common.errors import CivError

# Turns a value of a game's own class into anything else that can be written.
Converter = Callable[[Any], Any]
CLASS = "@class"
ITEMS = "@items"
# A converter is not asked about these.
_COMMON_TYPES = (str, int, float, list, tuple, Mapping, Set, deque, range, random.Random)
_CALLABLE_TYPES = (FunctionType, MethodType, partial, weakref.ref)
_PICKLE_PROTOCOL = 4


def name_of(thing: Any) -> str:
    """Name a class or a function, with its module as pickle does."""
    module = getattr(thing, "__module__", None)
    if module in (None, "builtins", "__main__"):
        return str(thing.__qualname__)
    return f"{module}.{thing.__qualname__}"


def as_word(value: Any) -> str | None:
    """Write a value that has no parts, such as an enum's member or a class. Any other is None."""
    if isinstance(value, Enum):
        return f"<{type(value).__qualname__}.{value.name or value.value}>"
    if type(value) in (bytes, bytearray, memoryview):
        return f"<{type(value).__name__} {value.hex()}>"
    if isinstance(value, type):
        return f"<class {name_of(value)}>"
    if isinstance(value, ModuleType):
        return f"<module {value.__name__}>"
    if isinstance(value, FunctionType) and "<" not in value.__qualname__:
        return f"<function {name_of(value)}>"
    return None


def describe(value: Any, convert: Converter | None) -> dict[str, Any]:
    """Give the class and the parts of an object. Its items, if it has any, are under `ITEMS`."""
    parts = _converted(value, convert)
    if parts is None:
        parts = _parts_of(value)
    return {CLASS: name_of(type(value)), **parts}


def _converted(value: Any, convert: Converter | None) -> dict[str, Any] | None:
    is_common = isinstance(value, _COMMON_TYPES + _CALLABLE_TYPES) or dataclasses.is_dataclass(
        value
    )
    if convert is None or is_common or _is_of_numpy(value):
        return None
    try:
        converted = convert(value)
    except TypeError:
        # That is how `vars`, or a function for json's `default`, says that it does not know a type.
        return None
    if converted is None or converted is value:
        return None
    return _as_attributes(converted)


def _is_of_numpy(value: Any) -> bool:
    # numpy is known by its name, as it need not be installed.
    return type(value).__module__.partition(".")[0] == "numpy"


def _parts_of(value: Any) -> dict[str, Any]:
    if isinstance(value, set | frozenset):
        return {**_attributes(value), ITEMS: value}
    if isinstance(value, OrderedDict):
        return {**_attributes(value), ITEMS: dict(value), "@order": list(value)}
    if isinstance(value, dict | MappingProxyType):
        return {**_attributes(value), ITEMS: dict(value)}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return {**value._asdict(), **_attributes(value)}
    if isinstance(value, FunctionType):
        return _parts_of_local_function(value)
    if isinstance(value, weakref.ref):
        return {"@target": value()}
    if _is_of_numpy(value) and hasattr(value, "tolist"):
        return {"dtype": str(value.dtype), "shape": value.shape, ITEMS: value.tolist()}
    if _is_of_numpy(value) and hasattr(value, "bit_generator"):
        return {"@state": value.bit_generator.state}
    # The `__getstate__` of a frozen dataclass with slots would lose the names of its fields.
    if getattr(type(value).__getstate__, "__module__", None) == dataclasses.__name__:
        return _attributes(value)
    return _reduced(value)


def _parts_of_local_function(function: FunctionType) -> dict[str, Any]:
    """Describe a lambda or an inner function, which its name alone does not tell from others."""
    code = function.__code__
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return {
        "@name": f"{name_of(function)}, line {code.co_firstlineno}",
        "@defaults": function.__defaults__,
        **dict(zip(code.co_freevars, cells, strict=True)),
    }


def _attributes(value: Any) -> dict[str, Any]:
    """Give all of an object's attributes, in its `__dict__` and in its slots."""
    attributes = dict(getattr(value, "__dict__", {}))
    for name in copyreg._slotnames(type(value)):  # type: ignore[attr-defined]
        if hasattr(value, name):
            attributes[name] = getattr(value, name)
    return attributes


def _as_attributes(state: Any) -> dict[str, Any]:
    if state is None:
        return {}
    if type(state) is dict and all(type(key) is str and not key.startswith("@") for key in state):
        return state
    return {"@state": state}


def _reduced(value: Any) -> dict[str, Any]:
    """Take an object apart as pickle would."""
    reduce = copyreg.dispatch_table.get(type(value))
    try:
        recipe = reduce(value) if reduce else value.__reduce_ex__(_PICKLE_PROTOCOL)
    except Exception:
        cause = f"a {type(value).__name__} cannot be written; give a function that converts it"
        raise CivError(cause, "bad-format") from None
    if isinstance(recipe, str):
        return {"@name": recipe}

    # The last three parts of a recipe may be left out.
    padded: list[Any] = [*recipe, None, None, None]
    maker, arguments, state, items, pairs, *_ = padded
    parts: dict[str, Any] = {}
    if maker is copyreg.__newobj__:  # type: ignore[attr-defined]
        arguments = arguments[1:]
    elif maker is not type(value):
        parts["@maker"] = maker
    if arguments:
        parts["@arguments"] = arguments
    if items is not None:
        parts[ITEMS] = list(items)
    if pairs is not None:
        parts["@pairs"] = list(pairs)
    is_dict_and_slots = isinstance(state, tuple) and not hasattr(value, "__setstate__")
    if is_dict_and_slots and len(state) == 2 and isinstance(state[1], dict):
        state = {**(state[0] or {}), **state[1]}
    return parts | _as_attributes(state)
