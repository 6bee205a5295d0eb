"""Which item of one sequence corresponds to which of the other."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import compress, count, zip_longest
from operator import ne
from typing import Any

IndexPair = tuple[int | None, int | None]

# The search costs the length times the edits allowed. This much takes about half a second.
_EFFORT = 4 * 10**9


def fewest_edits(old: Sequence[Hashable], new: Sequence[Hashable], most: int) -> Any:
    """Find the shortest way from one to the other as opcodes, or None if it is too long."""
    from rapidfuzz.distance import Levenshtein, Postfix, Prefix

    shared = min(Prefix.similarity(old, new) + Postfix.similarity(old, new), len(old), len(new))
    most = min(most, _EFFORT // max(min(len(old), len(new)) - shared, 1))
    edits = Levenshtein.distance(old, new, score_cutoff=most, score_hint=min(most, 32))
    return Levenshtein.opcodes(old, new, score_hint=edits) if edits <= most else None


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[IndexPair]:
    """Pair the unequal items of two lists, in place or shifted, whichever gives fewer."""
    in_place = list(_align_gap(old, new, range(len(old)), range(len(new))))
    # Lists of one length are most often tables or grids, in which nothing shifts.
    most = (len(in_place) - 1) // (2 if len(old) == len(new) else 1)
    if len(in_place) <= 2 or most < abs(len(old) - len(new)):
        return in_place
    numbers: dict[Hashable, int] = {}
    sides = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new))
    if (opcodes := fewest_edits(next(sides), next(sides), most)) is not None:
        gaps = (each for each in opcodes if each.tag != "equal")
        return [pair for _, a, b, c, d in gaps for pair in zip_longest(range(a, b), range(c, d))]
    shifted = list(_between_anchors(old, new)) if most * len(old) > _EFFORT else in_place
    return shifted if len(shifted) <= most else in_place


def _between_anchors(old: Sequence[Any], new: Sequence[Any]) -> Iterator[IndexPair]:
    i = j = 0
    for anchor_i, anchor_j in (*_anchors(old, new), (len(old), len(new))):
        if i < anchor_i or j < anchor_j:
            yield from _align_gap(old, new, range(i, anchor_i), range(j, anchor_j))
        i, j = anchor_i + 1, anchor_j + 1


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
