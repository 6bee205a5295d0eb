"""Reading JSON, writing its canonical form, and walking it by paths."""

import gc
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from civtools.common import limits
from civtools.common.errors import CivError, UnknownNameError
from civtools.common.naming import unknown_name
from civtools.common.path_syntax import ALL, escape, join_path, unescape

canonical_text = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), check_circular=False
).encode

_TOO_DEEP = f"its JSON is nested deeper than the limit of {limits.JSON_DEPTH}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) != len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise CivError(f"the key {key[:80]!r} stands twice in one JSON object", "bad-format")
    return record


@contextmanager
def collector_paused() -> Iterator[None]:
    """JSON has no cycles, and searching it for some takes longer the more of it there is."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@collector_paused()
def parse_json(data: bytes) -> Any:
    try:
        value = json.loads(data, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise CivError(_TOO_DEEP, "too-large") from None
    except ValueError as error:
        raise CivError(f"not valid JSON: {error}", "bad-format") from None
    # get_referents lists a whole level's children at C speed; a walk would double the cost.
    level = [value]
    for _ in range(limits.JSON_DEPTH + 1):
        level = gc.get_referents(*level)
    if level:
        raise CivError(_TOO_DEEP, "too-large")
    return value


def _matches(value: Any, step: str) -> list[Any]:
    """The keys or indexes that a step picks. In a list, `id=7` picks by a field."""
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
    if not steps:
        yield join_path(path), value
        return
    for key in _matches(value, steps[0]):
        yield from select(value[key], steps[1:], join_path(path, escape(str(key))))


def explain_miss(value: Any, steps: Sequence[str]) -> UnknownNameError:
    for depth in range(len(steps) - 1, -1, -1):
        for path, found in select(value, steps[:depth]):
            if isinstance(found, dict):
                return unknown_name("key", steps[depth], map(escape, found))
            return UnknownNameError(f"{path} has no {steps[depth][:80]!r}")
    return UnknownNameError("it matches nothing")


def without(value: Any, steps: Sequence[str]) -> Any:
    """A copy that lacks what the path matches. The original is shared, not changed."""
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
