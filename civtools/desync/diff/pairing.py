"""Which item of one JSON list corresponds to which of the other."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count, zip_longest
from operator import itemgetter, ne
from typing import Any

IndexPair = tuple[int | None, int | None]

_SURE_IDS = ("id", "uid", "uuid", "guid", "_id")
_POSSIBLE_ID = re.compile(r"(?i:key|name|.*[_-]id)|.*[a-z](?:Id|ID)")


def find_id_field(old: Sequence[Any], new: Sequence[Any]) -> str | None:
    if not old or not new or not isinstance(old[0], dict):
        return None
    sure = sorted(field for field in old[0] if field.lower() in _SURE_IDS)
    possible = sorted(field for field in old[0] if _POSSIBLE_ID.fullmatch(field))
    for field in (*sure, *possible):
        before, after = (_ids(side, field, type(old[0][field])) for side in (old, new))
        # A name that changed must read as a change, not as one record gone and one new.
        if before and after and (field in sure or before <= after or after <= before):
            return str(field)
    return None


def _ids(records: Sequence[Any], field: str, kind: type) -> set[Any] | None:
    try:
        values = list(map(itemgetter(field), records))
    except (KeyError, TypeError):
        return None
    if kind not in (int, str) or set(map(type, values)) != {kind}:
        return None
    ids = set(values)
    return ids if len(ids) == len(records) else None


def align(old: Sequence[Any], new: Sequence[Any]) -> list[IndexPair]:
    """Pair the unequal items of two lists of fingerprints, in place or shifted, if fewer."""
    in_place = list(_align_gap(old, new, range(len(old)), range(len(new))))
    if len(in_place) <= 2:
        return in_place
    shifted: list[IndexPair] = []
    i = j = 0
    for anchor_i, anchor_j in (*_anchors(old, new), (len(old), len(new))):
        if i < anchor_i or j < anchor_j:
            shifted += _align_gap(old, new, range(i, anchor_i), range(j, anchor_j))
        i, j = anchor_i + 1, anchor_j + 1
    return min(in_place, shifted, key=len)


def _align_gap(
    old: Sequence[Any], new: Sequence[Any], left: range, right: range
) -> Iterator[IndexPair]:
    before, after = old[left.start : left.stop], new[right.start : right.stop]
    unequal_from_end = compress(count(), map(ne, reversed(before), reversed(after)))
    same_tail = next(unequal_from_end, min(len(left), len(right)))
    left, right = left[: len(left) - same_tail], right[: len(right) - same_tail]
    shared = min(len(left), len(right))
    yield from ((left[at], right[at]) for at in compress(range(shared), map(ne, before, after)))
    yield from zip_longest(left[shared:], right[shared:])


def _anchors(old: Sequence[Any], new: Sequence[Any]) -> list[tuple[int, int]]:
    """The longest rising run of items that stand once in each list. difflib can be quadratic."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {item: j for j, item in enumerate(new) if new_counts[item] == 1 == old_counts[item]}
    ends: list[int] = []
    before: dict[int, int | None] = {}
    origin = {places[item]: i for i, item in enumerate(old) if item in places}
    for j in origin:
        length = bisect_left(ends, j)
        before[j] = ends[length - 1] if length else None
        ends[length : length + 1] = [j]
    run = []
    last = ends[-1] if ends else None
    while last is not None:
        run.append((origin[last], last))
        last = before[last]
    return run[::-1]
