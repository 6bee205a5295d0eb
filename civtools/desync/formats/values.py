"""Writing what a game holds in memory as JSON, so that unequal values never come out alike.

Plain JSON data comes out as it is, and a tuple as a list.
"""

from __future__ import annotations

import json
from collections import ChainMap, deque
from collections.abc import MutableMapping
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.jsondata import TOO_DEEP, canonical_text
from civtools.common.path_syntax import escape, join_path
from civtools.desync.formats.document_building import object_with_any_keys
from civtools.desync.formats.objects import CLASS, ITEMS, Converter, as_word, describe, name_of

_SCALARS = {str, int, float, bool, type(None)}
_PLAIN_CONTAINERS = {dict, list, tuple}
# An object that lies deeper, as in a linked list, is written in a list of such beside the state.
_DEEPEST_OBJECT = 60
# A set's members are put in order by a sketch of each, which goes so many objects deep.
_SKETCH_DEPTH = 2


class _Place(NamedTuple):
    """A value that is to be written as `holder[key]`."""

    holder: Any
    key: str | int
    value: Any
    parent: _Place | None = None
    depth: int = 0
    # How many objects with an identity lie on the way here.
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
    """Tell whether it matters that two places hold this very object, and not an equal one."""
    if type(value) in _PLAIN_CONTAINERS or type(value) is set:
        return False
    # A class that hashes by its content, as a frozen dataclass does, stands for a value.
    hashing: object = type(value).__hash__
    return hashing is None or hashing is object.__hash__


class _Walk:
    """Writes a value level by level, so that an object stands at the shortest path to it."""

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
        """Make a new list or object for a value, with its parts as they are."""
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
            # Its items stand beside its class, so that their paths are those of a plain dict.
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
                # Such a key is a part of the state, and a sketch of it would leave some out.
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
    """Write a game's data as JSON. An error names the path of what cannot be written."""
    return json.dumps(_Walk(convert).written(value), separators=(",", ":")).encode()
