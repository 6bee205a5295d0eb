"""Python values as JSON, written so that unequal values never come out alike.

Plain JSON data is unchanged, and a tuple becomes a list. Keys that start with `@` hold what is not
an attribute of an object, such as its class.
"""

from __future__ import annotations

import copyreg
import dataclasses
import json
import math
import random
import sys
import weakref
from collections import ChainMap, OrderedDict, deque
from collections.abc import Callable, Mapping, MutableMapping, Set
from datetime import date
from enum import Enum
from functools import partial
from types import BuiltinFunctionType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.jsondata import TOO_DEEP, canonical_text
from civtools.common.path_syntax import escape, join_path
from civtools.desync.formats.document import object_with_any_keys

# Turns a value of a game's own class into anything else that can be written.
Converter = Callable[[Any], Any]
CLASS = "@class"
ITEMS = "@items"
# A converter is not asked about these.
_COMMON_TYPES = (str, int, float, list, tuple, Mapping, Set, deque, range, random.Random)
_CALLABLE_TYPES = (FunctionType, MethodType, partial, weakref.ref)
# These libraries pickle their types completely, but keep caches such as a hash in attributes.
_VALUE_LIBRARIES = {*sys.stdlib_module_names, "numpy", "pandas", "scipy"}
# A class may define `__getstate__` just to omit these, which hold no game state.
_HANDLES = {
    *("_thread.lock", "_thread.RLock", "threading.Thread", "_io.TextIOWrapper", "socket.socket"),
    *("pygame.surface.Surface", "pygame.time.Clock", "pygame.font.Font"),
}
_PICKLE_PROTOCOL = 4


def name_of(thing: Any) -> str:
    """Return the qualified name of a class or a function."""
    module = getattr(thing, "__module__", None)
    if module in (None, "builtins", "__main__", "__mp_main__"):
        return str(thing.__qualname__)
    return f"{module}.{thing.__qualname__}"


def as_word(value: Any) -> str | None:
    """Return the text for a value without parts, such as an enum member or a class, or None."""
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


class Pairs(list[tuple[Any, Any]]):
    """A map as a parser read it, which may have unhashable or repeated keys."""


def as_document(value: Any, depth: int = 0) -> Any:
    """Convert the result of a YAML or MessagePack parser to what JSON could hold."""
    if depth > limits.JSON_DEPTH:
        raise CivError(TOO_DEEP, "too-large")
    if isinstance(value, dict | Pairs):
        entries = [
            (type(key).__name__, as_document(key, depth + 1), as_document(item, depth + 1))
            for key, item in (value.items() if isinstance(value, dict) else value)
        ]
        record = object_with_any_keys(entries)
        if record is None:
            raise CivError("a map has the same key twice", "bad-format")
        return record
    if type(value) in (list, tuple):
        return [as_document(item, depth + 1) for item in value]
    if isinstance(value, set):
        members = sorted((as_document(item, depth + 1) for item in value), key=canonical_text)
        return {CLASS: "set", ITEMS: members}
    if type(value) in _SCALARS:
        # Lists and objects compare equal only if they hold the very same NaN.
        return value if value == value else math.nan
    if isinstance(value, date):
        return f"<timestamp {value.isoformat()}>"
    return as_word(value) or f"<{value!r}>"


def describe(value: Any, convert: Converter | None) -> dict[str, Any]:
    """Return the class and the parts of an object. Its items, if it has any, are under `ITEMS`."""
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
    attributes = _attributes(value)
    if not attributes or type(value).__module__.partition(".")[0] in _VALUE_LIBRARIES:
        return _reduced(value)
    if isinstance(type(value).__getstate__, FunctionType):
        types = {name: name_of(type(part)) for name, part in attributes.items()}
        attributes |= {name: f"<{each}>" for name, each in types.items() if each in _HANDLES}
    # An object that extends a type written in C also has state that is not in its attributes.
    has_native_base = any(
        isinstance(vars(base).get("__new__"), BuiltinFunctionType)
        for base in type(value).__mro__[:-1]
    )
    return (_reduced(value) if has_native_base else {}) | _as_attributes(attributes)


def _parts_of_local_function(function: FunctionType) -> dict[str, Any]:
    """Describe a lambda or an inner function, which its name alone does not identify."""
    code = function.__code__
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return {
        "@name": f"{name_of(function)}, line {code.co_firstlineno}",
        "@defaults": function.__defaults__,
        **dict(zip(code.co_freevars, cells, strict=True)),
    }


def _attributes(value: Any) -> dict[str, Any]:
    """Return all of an object's attributes, in its `__dict__` and in its slots."""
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
    """Return an object's parts according to the pickle protocol."""
    reduce = copyreg.dispatch_table.get(type(value))
    try:
        recipe = reduce(value) if reduce else value.__reduce_ex__(_PICKLE_PROTOCOL)
    except Exception:
        cause = f"a {type(value).__name__} cannot be written"
        raise CivError(cause, "bad-format", hint="give a function that converts it") from None
    if isinstance(recipe, str):
        return {"@name": recipe}

    # The last three parts of a recipe are optional.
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


_SCALARS = {str, int, float, bool, type(None)}
_PLAIN_CONTAINERS = {dict, list, tuple}
# Deeper objects, as in a linked list, are moved to a separate list beside the state.
_DEEPEST_OBJECT = 60
# A set's members are put in order by a sketch of each, which is this many objects deep.
_SKETCH_DEPTH = 2


class _Place(NamedTuple):
    """A value that is to be written as `holder[key]`."""

    holder: Any
    key: str | int
    value: Any
    parent: _Place | None = None
    depth: int = 0
    # The number of enclosing objects that have an identity.
    objects_deep: int = 0

    @property
    def path(self) -> str:
        steps = []
        place = self
        while place.depth > 0 and place.parent:
            steps.append(escape(str(place.key)))
            place = place.parent
        if place.parent:
            steps += [str(place.key), "@deep"]
        return join_path(*reversed(steps))

    def lies_within(self, other: _Place) -> bool:
        place = self.parent
        while place and place is not other:
            place = place.parent
        return place is other


def _has_identity(value: Any) -> bool:
    """Return whether it matters that two places hold this very object, and not an equal one."""
    if type(value) in _PLAIN_CONTAINERS or type(value) is set:
        return False
    # A class that hashes by its content, as a frozen dataclass does, stands for a value.
    hashing: object = type(value).__hash__
    return hashing is None or hashing is object.__hash__


class _Walk:
    """Writes a value level by level, so that an object appears at the shortest path to it."""

    def __init__(self, convert: Converter | None, outer: _Walk | None = None) -> None:
        self._convert = convert
        self._is_sketch = outer is not None
        # By the value's `id`. The place keeps the value alive, so that its id stays its own.
        self._places: MutableMapping[int, _Place] = {}
        if outer:
            self._places = ChainMap({}, outer._places)
        self._queue: deque[_Place] = deque()
        # Sets come last, when most of their members have a path by which to sort them.
        self._sets: deque[_Place] = deque()
        self._deep: list[Any] = []
        self.has_met_identity = False

    def written(self, value: Any) -> Any:
        if type(value) in _SCALARS:
            return value
        top = [None]
        self._queue.append(_Place(top, 0, value))
        count = 0
        while self._queue or self._sets:
            count += 1
            if count > limits.STATE_VALUES:
                cause = f"it has more than the limit of {limits.STATE_VALUES:,} lists and objects"
                raise CivError(cause, "too-large")
            if self._queue:
                place = self._queue.popleft()
                place.holder[place.key] = self._written_at(place)
            else:
                self._sort_set(self._sets.popleft())
        if self._deep:
            return {"@state": top[0], "@deep": self._deep}
        return top[0]

    def _written_at(self, place: _Place) -> Any:
        value = place.value
        if type(value) in _SCALARS:
            return value
        if place.depth > limits.JSON_DEPTH:
            raise CivError(TOO_DEEP, "too-large")
        is_plain = type(value) in _PLAIN_CONTAINERS
        if not is_plain and (word := as_word(value)):
            return word
        has_identity = not is_plain and _has_identity(value)
        self.has_met_identity |= has_identity
        earlier = self._places.get(id(value))
        if earlier and (has_identity or place.lies_within(earlier)):
            return f"<same as {earlier.path}>"
        if has_identity:
            if self._is_sketch and place.objects_deep >= _SKETCH_DEPTH:
                return name_of(type(value))
            if place.depth > _DEEPEST_OBJECT:
                return self._set_aside(place)
            place = place._replace(objects_deep=place.objects_deep + 1)
        self._places[id(value)] = place
        shell = self._shell(place)
        self._queue_parts(shell, place)
        return shell

    def _set_aside(self, place: _Place) -> str:
        aside = _Place(self._deep, len(self._deep), place.value, place)
        self._deep.append(None)
        self._queue.appendleft(aside)
        return f"<same as {aside.path}>"

    def _shell(self, place: _Place) -> Any:
        """Return a new list or object for a value, with its parts as they are."""
        value = place.value
        if type(value) is dict:
            return self._object_of(value)
        if type(value) in _PLAIN_CONTAINERS:
            return list(value)
        try:
            shell = describe(value, self._convert)
        except CivError as error:
            error.path = place.path
            raise
        if isinstance(value, set | frozenset):
            shell[ITEMS] = None
            self._sets.append(place._replace(holder=shell))
        elif isinstance(value, dict):
            # Its items are stored beside its class, so that their paths are those of a plain dict.
            items = self._object_of(shell[ITEMS])
            if items.keys().isdisjoint(shell):
                del shell[ITEMS]
                shell |= items
        return shell

    def _object_of(self, record: dict[Any, Any]) -> dict[str, Any]:
        if all(type(key) is str for key in record):
            return dict(record)
        as_pairs = {CLASS: "dict", "@pairs": list(record.items())}
        entries = []
        for key, item in record.items():
            walk = _Walk(self._convert, outer=self)
            entries.append((type(key).__name__, walk.written(key), item))
            if walk.has_met_identity:
                # Such a key is part of the state, and a sketch of it would be incomplete.
                return as_pairs
        return object_with_any_keys(entries) or as_pairs

    def _sketch(self, value: Any) -> str:
        return canonical_text(_Walk(self._convert, outer=self).written(value))

    def _sort_set(self, place: _Place) -> None:
        members = sorted(place.value, key=self._sketch)
        self._queue.append(
            _Place(place.holder, ITEMS, members, place, place.depth + 1, place.objects_deep)
        )

    def _queue_parts(self, shell: Any, place: _Place) -> None:
        # In a fixed order, as it decides where an object with two paths is written.
        keys = sorted(shell) if isinstance(shell, dict) else range(len(shell))
        for key in keys:
            part = shell[key]
            if type(part) not in _SCALARS:
                inner = _Place(shell, key, part, place, place.depth + 1, place.objects_deep)
                self._queue.append(inner)


def as_json(value: object, convert: Converter | None = None) -> bytes:
    """Return a game's data as JSON. An error names the path of what cannot be written."""
    return json.dumps(_Walk(convert).written(value), separators=(",", ":")).encode()
