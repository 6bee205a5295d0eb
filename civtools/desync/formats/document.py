"""Documents of objects and lists: building them, and selecting values by path.

A `loose` document has a list only where a name occurs twice, as in XML. There, a path means the
same for one item as for several.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count as count_up
from itertools import groupby
from typing import Any, NamedTuple

from civtools.common.errors import UnknownNameError, error_context
from civtools.common.jsondata import canonical_text
from civtools.common.name_match import unknown_name
from civtools.common.path_syntax import ALL, escape, join_path, split_path, unescape

ANY_DEPTH = "**"
# The keys and indexes that lead from the top of a document to a value.
Keys = tuple[str | int, ...]
_LONGEST_INDEX = 19


class Document(NamedTuple):
    """A tree of objects and lists, and whether a lone item in it stands for a list of one."""

    value: Any
    is_loose: bool = False

    def select(self, path: str) -> Iterator[tuple[Keys, Any]]:
        """Yield the values that a path matches, each with the keys that lead to it."""
        return select(self.value, split_path(path), self.is_loose)

    def has_any(self, paths: Iterable[str]) -> bool:
        """Return whether any of some paths leads to a value."""
        return any(any(self.select(path)) for path in paths)

    def get(self, path: str) -> Any:
        """Return the value at a path, or a dict by path where it can match several."""
        found = {path_of(keys): value for keys, value in self.select(path)}
        if not found:
            with error_context(path=path):
                raise explain_miss(self.value, split_path(path))
        if ALL in path or len(found) > 1:
            return found
        (value,) = found.values()
        return value


@lru_cache(maxsize=256)
def _wildcard(step: str) -> re.Pattern[str]:
    first, *middle, last = (re.escape(unescape(part)) for part in step.split(ALL))
    # Atomic groups, so that many stars cannot make a match take exponential time.
    between = "".join(f"(?>.*?{part})" for part in middle)
    return re.compile(f"{first}{between}.*{last}", re.S)


def step_fits(step: str, key: str) -> bool:
    """Return whether one step of a path, which may have wildcards, matches a key."""
    if ALL in step:
        return bool(_wildcard(step).fullmatch(key))
    return unescape(step) == key


def _picked(value: Any, step: str) -> Sequence[Any]:
    """Return the keys or indexes that a step selects. In a list, `id=7` selects by a field."""
    if isinstance(value, dict):
        if ALL in step:
            return [key for key in value if step == ALL or step_fits(step, key)]
        return [key] if (key := unescape(step)) in value else []
    if not isinstance(value, list):
        return []
    if step == ALL:
        return range(len(value))
    if "=" in step:
        field, wanted = map(unescape, step.split("=", 1))
        return [
            index
            for index, item in enumerate(value)
            if isinstance(item, dict) and field in item and str(item[field]) == wanted
        ]
    is_index = step.isdecimal() and len(step) <= _LONGEST_INDEX and int(step) < len(value)
    return [int(step)] if is_index else []


def _picks_lone_item(value: Any, step: str) -> bool:
    """Return whether a step would pick a value if that stood in a list of one."""
    if step == "0":
        return not _picked(value, step)
    if "=" in step:
        return bool(_picked([value], step))
    return step == ALL


def select(
    value: Any, steps: Sequence[str], loose: bool = False, keys: Keys = ()
) -> Iterator[tuple[Keys, Any]]:
    """Yield the values that a path matches, each with the keys that lead to it."""
    if not steps:
        yield keys, value
        return
    step, rest = steps[0], steps[1:]
    if step == ANY_DEPTH:
        yield from select(value, rest, loose, keys)
        if rest:
            for key in _picked(value, ALL):
                if isinstance(value[key], dict | list):
                    yield from select(value[key], steps, loose, (*keys, key))
        return
    for key in _picked(value, step):
        yield from select(value[key], rest, loose, (*keys, key))
    if not loose:
        return
    if isinstance(value, list):
        picks_items = step == ALL or step.isdecimal() or "=" in step
        if not picks_items:
            for index, item in enumerate(value):
                yield from select(item, steps, loose, (*keys, index))
    elif keys and isinstance(keys[-1], str) and _picks_lone_item(value, step):
        yield from select(value, rest, loose, keys)


def path_of(keys: Keys) -> str:
    """Return keys as a path."""
    return join_path(*(escape(str(key)) for key in keys))


def explain_miss(value: Any, steps: Sequence[str]) -> UnknownNameError:
    """Return the error for a path that matches nothing, naming the step that failed."""
    for depth in reversed(range(len(steps))):
        for keys, found in select(value, steps[:depth]):
            if isinstance(found, dict):
                return unknown_name("key", steps[depth], map(escape, found))
            return UnknownNameError(f"{path_of(keys)} has no {steps[depth][:80]!r}")
    return UnknownNameError("it matches nothing")


_NUMBER = re.compile(r"(?P<whole>0|-?[1-9]\d{0,30})|-?\d[\d.e+-]{0,30}", re.ASCII)
# The name under which comments and other stray lines are kept.
OTHER_LINES = "#"
# The key that says how the parts of an object alternate, as in "a*2 b*1 a*1".
ORDER = "#order"

NamedParts = list[tuple[str, Any]]


def number_or_text(text: str) -> str | int | float:
    """Return a number of a text, but only if that number is written as the same text again."""
    match = _NUMBER.fullmatch(text)
    if not match:
        return text
    if match["whole"]:
        return int(text)
    with suppress(ValueError):
        if repr(number := float(text)) == text:
            return number
    return text


def object_of(parts: NamedParts) -> dict[str, Any]:
    """Return an object of named parts. A repeated name gets a list."""
    record = dict(parts)
    if len(record) == len(parts):
        return record
    by_name = defaultdict(list)
    for name, part in parts:
        by_name[name].append(part)
    for name, items in by_name.items():
        if len(items) > 1:
            record[name] = items
    # Lists alone would lose the order of differently named parts.
    names = [name for name, _ in parts if name != OTHER_LINES]
    runs = [f"{name}*{len(list(run))}" for name, run in groupby(names)]
    if len(runs) > len(set(names)):
        record[ORDER] = " ".join(runs)
    return record


def object_with_any_keys(entries: list[tuple[str, Any, Any]]) -> dict[str, Any] | None:
    """Return an object of entries, each the name of its key's type, the key, and the value.

    `@keys` names the type, so that 1 is not "1". It is None if two keys are written alike.
    """
    types = {type_name for type_name, _, _ in entries}
    record = {}
    for type_name, key, value in entries:
        text = key if isinstance(key, str) else canonical_text(key)
        record[f"{type_name}:{text}" if len(types) > 1 else text] = value
    if len(record) < len(entries):
        return None
    if types - {"str"}:
        if "@keys" in record:
            return None
        record["@keys"] = ", ".join(sorted(types))
    return record


def names_in_order(record: dict[str, Any]) -> list[tuple[str, int | None]]:
    """Return an object's parts in their first order, each as its name and its index among its kind.

    A unique name has no index.
    """
    names = []
    if ORDER in record:
        for run in record[ORDER].split():
            name, _, count = run.rpartition("*")
            names += [name] * int(count)
    else:
        for name, part in record.items():
            names += [name] * (len(part) if isinstance(part, list) else 1)
    indexes = {name: count_up() for name in record if isinstance(record[name], list)}
    return [(name, next(indexes[name]) if name in indexes else None) for name in names]
