"""Walking a document of objects and lists by paths.

A `loose` document has a list only where a name happens to stand twice, as XML does. There a path
means the same for one item as for several.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from civtools.common.errors import UnknownNameError
from civtools.common.jsondata import canonical_text
from civtools.common.naming import unknown_name
from civtools.common.path_syntax import ALL, escape, join_path, unescape

ANY_DEPTH = "**"
Keys = tuple[str | int, ...]
# What becomes of a place. The other keys of a plan lead to the plans of its parts.
_FATE: Any = object()
_DROP, _BLANK, _SORT = range(3)


@lru_cache(maxsize=256)
def _wildcard(step: str) -> re.Pattern[str]:
    first, *middle, last = (re.escape(unescape(part)) for part in step.split(ALL))
    return re.compile(first + "".join(f"(?>.*?{part})" for part in middle) + f".*{last}", re.S)


def step_fits(step: str, key: str) -> bool:
    return bool(_wildcard(step).fullmatch(key)) if ALL in step else unescape(step) == key


def _has_field(item: Any, step: str) -> bool:
    field, wanted = map(unescape, step.split("=", 1))
    return isinstance(item, dict) and field in item and str(item[field]) == wanted


def _picks(value: Any, step: str) -> Iterable[Any]:
    """List the keys or indexes that a step picks. In a list, `id=7` picks by a field."""
    if isinstance(value, dict):
        if ALL in step:
            return [key for key in value if step == ALL or step_fits(step, key)]
        return [key for key in [unescape(step)] if key in value]
    if not isinstance(value, list):
        return ()
    if step == ALL:
        return range(len(value))
    if "=" in step:
        return [index for index, item in enumerate(value) if _has_field(item, step)]
    return [int(step)] if step.isdecimal() and len(step) < 20 and int(step) < len(value) else []


def select(
    value: Any, steps: Sequence[str], loose: bool = False, keys: Keys = ()
) -> Iterator[tuple[Keys, Any]]:
    """Find the values that a path matches, each with the keys that lead to it."""
    if not steps:
        yield keys, value
        return
    step, rest = steps[0], steps[1:]
    if step == ANY_DEPTH:
        yield from select(value, rest, loose, keys)
        for key in _picks(value, ALL) if rest else ():
            if isinstance(value[key], dict | list):
                yield from select(value[key], steps, loose, (*keys, key))
        return
    picked = _picks(value, step)
    for key in picked:
        yield from select(value[key], rest, loose, (*keys, key))
    if loose and isinstance(value, list) and not (step == ALL or step.isdecimal() or "=" in step):
        for index, item in enumerate(value):
            yield from select(item, steps, loose, (*keys, index))
    elif loose and keys and isinstance(keys[-1], str) and not isinstance(value, list):
        is_lone_item = (
            (step == "0" and not picked) or step == ALL or ("=" in step and _has_field(value, step))
        )
        yield from select(value, rest, loose, keys) if is_lone_item else ()


def path_of(keys: Keys) -> str:
    return join_path(*(escape(str(key)) for key in keys))


def explain_miss(value: Any, steps: Sequence[str]) -> UnknownNameError:
    """Make the error for a path that matches nothing, naming the step that failed."""
    for depth in range(len(steps) - 1, -1, -1):
        for keys, found in select(value, steps[:depth]):
            if isinstance(found, dict):
                return unknown_name("key", steps[depth], map(escape, found))
            return UnknownNameError(f"{path_of(keys)} has no {steps[depth][:80]!r}")
    return UnknownNameError("it matches nothing")


class Trimmed:
    """A document without what is ignored, and with its unordered lists sorted.

    All paths are resolved against the original, which is shared and not changed.
    """

    def __init__(
        self,
        value: Any,
        ignore: Iterable[Sequence[str]],
        unordered: Iterable[Sequence[str]] = (),
        loose: bool = False,
    ) -> None:
        self._loose, plan = loose, dict[Any, Any]()
        # By identity, the lists of `value` whose order does not count.
        self.unordered: set[int] = set()
        # An item named by its index leaves a null, so that the others keep theirs.
        fates = [(steps, _BLANK if "".join(steps[-1:]).isdecimal() else _DROP) for steps in ignore]
        for steps, fate in (*fates, *((steps, _SORT) for steps in unordered)):
            for keys, _ in select(value, steps, loose):
                place = plan
                for key in keys:
                    place = place.setdefault(key, {})
                place[_FATE] = min(fate, place.get(_FATE, fate))
        self.value = None if plan.get(_FATE) in (_DROP, _BLANK) else self._follow(value, plan)

    def _follow(self, value: Any, plan: dict[Any, Any]) -> Any:
        if not (plan and isinstance(value, dict | list)):
            return value
        copy: Any = value.copy()
        gone = set()
        for key, inner in plan.items():
            fate = None if key is _FATE else inner.get(_FATE)
            if fate == _DROP or (fate == _BLANK and isinstance(copy, dict)):
                gone.add(key)
            elif key is not _FATE:
                copy[key] = None if fate == _BLANK else self._follow(value[key], inner)
                gone |= {key} if self._loose and copy[key] == [] else set()
        if isinstance(copy, dict):
            return {key: item for key, item in copy.items() if key not in gone}
        items = [item for index, item in enumerate(copy) if index not in gone]
        if plan.get(_FATE) == _SORT:
            items.sort(key=canonical_text)
            self.unordered.add(id(items))
        return items[0] if self._loose and len(items) == 1 else items
