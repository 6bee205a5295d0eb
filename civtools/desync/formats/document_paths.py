"""Walking a document of objects and lists by paths."""

from collections.abc import Iterator, Sequence
from typing import Any

from civtools.common.errors import UnknownNameError
from civtools.common.naming import unknown_name
from civtools.common.path_syntax import ALL, escape, join_path, unescape


def _matches(value: Any, step: str) -> list[Any]:
    """List the keys or indexes that a step picks. In a list, `id=7` picks by a field."""
    if isinstance(value, dict):
        return list(value) if step == ALL else [key for key in [unescape(step)] if key in value]
    if not isinstance(value, list):
        return []
    if step == ALL:
        return list(range(len(value)))
    if "=" in step:
        field, wanted = map(unescape, step.split("=", 1))
        return [
            index
            for index, item in enumerate(value)
            if isinstance(item, dict) and field in item and str(item[field]) == wanted
        ]
    return [int(step)] if step.isdecimal() and len(step) < 20 and int(step) < len(value) else []


def select(value: Any, steps: Sequence[str], path: str = "") -> Iterator[tuple[str, Any]]:
    """Find the values that a path matches, each with its own path."""
    if not steps:
        yield join_path(path), value
        return
    for key in _matches(value, steps[0]):
        yield from select(value[key], steps[1:], join_path(path, escape(str(key))))


def explain_miss(value: Any, steps: Sequence[str]) -> UnknownNameError:
    """Make the error for a path that matches nothing, naming the step that failed."""
    for depth in range(len(steps) - 1, -1, -1):
        for path, found in select(value, steps[:depth]):
            if isinstance(found, dict):
                return unknown_name("key", steps[depth], map(escape, found))
            return UnknownNameError(f"{path} has no {steps[depth][:80]!r}")
    return UnknownNameError("it matches nothing")


def without(value: Any, steps: Sequence[str]) -> Any:
    """Make a copy that lacks what the path matches. The original is shared, not changed."""
    if not steps:
        return None
    keys = _matches(value, steps[0])
    if not keys:
        return value
    copy = value.copy()
    for key in reversed(keys):
        # An item named by its index leaves a null, so that the others keep theirs.
        if steps[1:] or (isinstance(copy, list) and steps[0].isdecimal()):
            copy[key] = without(copy[key], steps[1:])
        else:
            del copy[key]
    return copy
