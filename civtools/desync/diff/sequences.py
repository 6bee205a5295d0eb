"""Finding which item of one sequence corresponds to which of the other."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

# An index in the old sequence and one in the new. An added or removed item has only one.
IndexPair = tuple[int | None, int | None]

# The search costs the length times the edits allowed. This much takes about half a second.
_EFFORT = 4 * 10**9
_LIKELY_EDITS = 32


class Stretch(NamedTuple):
    """A range of the old sequence, and the corresponding range of the new one."""

    old: range
    new: range


def unequal_indexes(old: Sequence[Any], new: Sequence[Any]) -> list[int]:
    """Return where two sequences differ by `!=`, as far as the shorter one goes."""
    shared = min(len(old), len(new))
    return [index for index in range(shared) if old[index] != new[index]]


def fewest_edits(
    old: Sequence[Hashable], new: Sequence[Hashable], most: int
) -> list[Stretch] | None:
    """Return the spans of the shortest edit, or None if it is longer than `most`."""
    from rapidfuzz.distance import Levenshtein, Postfix, Prefix

    equal_ends = Prefix.similarity(old, new) + Postfix.similarity(old, new)
    to_search = max(min(len(old), len(new)) - equal_ends, 1)
    most = min(most, _EFFORT // to_search)
    edits = Levenshtein.distance(old, new, score_cutoff=most, score_hint=min(most, _LIKELY_EDITS))
    if edits > most:
        return None
    return [
        Stretch(range(edit.src_start, edit.src_end), range(edit.dest_start, edit.dest_end))
        for edit in Levenshtein.opcodes(old, new, score_hint=edits)
        if edit.tag != "equal"
    ]


def align(
    old: Sequence[Hashable], new: Sequence[Hashable], are_shifts_likely: bool = False
) -> list[IndexPair]:
    """Pair the unequal items of two lists, in place or shifted, whichever gives fewer."""
    in_place = _pair_in_place(old, new, Stretch(range(len(old)), range(len(new))))
    most = len(in_place) - 1
    if len(old) == len(new) and not are_shifts_likely:
        # Lists of one length are most often tables or grids, in which nothing shifts.
        most //= 2
    if len(in_place) <= 2 or most < abs(len(old) - len(new)):
        return in_place

    # RapidFuzz would compare other items by their hashes alone.
    numbers: dict[Hashable, int] = {}
    old_numbers = [numbers.setdefault(item, len(numbers)) for item in old]
    new_numbers = [numbers.setdefault(item, len(numbers)) for item in new]
    spans = fewest_edits(old_numbers, new_numbers, most)
    shifted: list[IndexPair] = []
    if spans is not None:
        for span in spans:
            shifted.extend(zip_longest(span.old, span.new))
        return shifted

    was_cut_short = most * len(old) > _EFFORT
    if was_cut_short:
        for span in _between_anchors(old, new):
            shifted.extend(_pair_in_place(old, new, span))
        if len(shifted) <= most:
            return shifted
    return in_place


def _pair_in_place(old: Sequence[Any], new: Sequence[Any], span: Stretch) -> list[IndexPair]:
    """Pair the unequal items of a span from its start, leaving out the end that is equal."""
    before = list(old[span.old.start : span.old.stop])
    after = list(new[span.new.start : span.new.stop])
    while before and after and before[-1] == after[-1]:
        before.pop()
        after.pop()
    pairs: list[IndexPair] = [(span.old[at], span.new[at]) for at in unequal_indexes(before, after)]
    pairs += [(index, None) for index in span.old[len(after) : len(before)]]
    pairs += [(None, index) for index in span.new[len(before) : len(after)]]
    return pairs


def _between_anchors(old: Sequence[Any], new: Sequence[Any]) -> Iterator[Stretch]:
    old_start = new_start = 0
    for old_anchor, new_anchor in [*_anchors(old, new), (len(old), len(new))]:
        if old_start < old_anchor or new_start < new_anchor:
            yield Stretch(range(old_start, old_anchor), range(new_start, new_anchor))
        old_start = old_anchor + 1
        new_start = new_anchor + 1


def _anchors(old: Sequence[Any], new: Sequence[Any]) -> list[tuple[int, int]]:
    """Return the indexes of the longest common series of items that are unique in each list.

    This is a patience diff. difflib can take quadratic time.
    """
    old_counts = Counter(old)
    new_counts = Counter(new)
    new_indexes = {item: index for index, item in enumerate(new)}
    old_index_of = {}
    for old_index, item in enumerate(old):
        if old_counts[item] == 1 and new_counts[item] == 1:
            old_index_of[new_indexes[item]] = old_index
    # For each length, the lowest new index at which a rising chain of that length ends.
    ends: list[int] = []
    previous: dict[int | None, int | None] = {}
    for index in old_index_of:
        length = bisect_left(ends, index)
        previous[index] = ends[length - 1] if length else None
        ends[length : length + 1] = [index]
    chain = []
    last = ends[-1] if ends else None
    while last is not None:
        chain.append((old_index_of[last], last))
        last = previous[last]
    return chain[::-1]
