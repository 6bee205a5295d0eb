"""Telling whether two values are the same JSON.

`==` alone takes 1 for true and 0.0 for -0.0. marshal tells them apart, and is quicker than JSON.
"""

import marshal
import math
from collections.abc import Callable
from typing import Any

from civtools.common.jsondata import canonical_text, ordered_text

_BATCH = 2000
# Later versions write an object differently when something else refers to it too.
_MARSHAL_VERSION = 2


def _marshalled(value: Any) -> bytes:
    return marshal.dumps(value, _MARSHAL_VERSION)


class Equality:
    """The test for equal values, with or without regard to the order of their keys."""

    def __init__(self, key_order: bool) -> None:
        self._text: Callable[[Any], str] = canonical_text
        if key_order:
            self._text = ordered_text

    def same(self, old: Any, new: Any) -> bool:
        """Tell whether two values would be written as the same JSON."""
        if old is new:
            return True
        if old != new:
            # Only NaN differs from itself.
            return type(old) is type(new) is float and math.isnan(old) and math.isnan(new)
        return _marshalled(old) == _marshalled(new) or self._text(old) == self._text(new)

    def unequal(self, old: list[Any], new: list[Any]) -> list[int]:
        """Find the indexes at which two lists of one length differ."""
        found = []
        # Most batches of a long list are equal, and one look at a whole batch is quicker.
        for start in range(0, len(old), _BATCH):
            end = min(start + _BATCH, len(old))
            if not self.same(old[start:end], new[start:end]):
                found += [at for at in range(start, end) if not self.same(old[at], new[at])]
        return found

    def fingerprints(self, old: list[Any], new: list[Any]) -> tuple[list[Any], list[Any]]:
        """Give each list's items as hashable values that are equal exactly where the items are."""
        if types_in(old, new) in ({int}, {str}):
            return old, new
        before = [_marshalled(item) for item in old]
        after = [_marshalled(item) for item in new]
        # marshal starts an object with "{", and keeps the order of its keys.
        may_hold_objects = bool(types_in(old) & {dict, list}) and b"{" in b"".join(before)
        if not may_hold_objects:
            return before, after
        distinct_items = dict(zip(before + after, old + new, strict=True))
        texts = {data: self._text(item) for data, item in distinct_items.items()}
        return [texts[data] for data in before], [texts[data] for data in after]


def types_in(*lists: list[Any]) -> set[type]:
    """Collect the types of the items of some lists."""
    types: set[type] = set()
    for items in lists:
        types.update(map(type, items))
    return types
