"""Pairing the items of two lists so that the fewest changes come of it."""

import marshal
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, filterfalse, islice, repeat
from operator import eq, is_not, itemgetter, ne, not_
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.common.jsondata import canonical_text, ordered_text
from civtools.desync.diff.sequences import IndexPair, align

_SURE_ID = re.compile(r"(?i)[_@]?(id|uid|uuid|guid)")
LIKELY_ID = re.compile(r"(?i:@?(key|name|id)|.*[_-](id|name))|.*[a-z](?:Id|ID|Name)")
_FIELDS_TRIED = 8
_SAMPLE = 2000
_SPARSE = 50


class Pairing(NamedTuple):
    """The items that differ. Records paired by a `field` may also be in another `order`."""

    pairs: list[IndexPair]
    field: str | None = None
    order: tuple[list[Any], list[Any]] | None = None


class Judge:
    """Tells whether two values are the same JSON, with or without the order of their keys."""

    def __init__(self, key_order: bool) -> None:
        self._text: Callable[[Any], str] = ordered_text if key_order else canonical_text

    def same(self, old: Any, new: Any) -> bool:
        """`==` alone takes 1 for true and 0.0 for -0.0. marshal does not, and is quick."""
        if old is new or old != new:
            return old is new
        return marshal.dumps(old, 2) == marshal.dumps(new, 2) or self._text(old) == self._text(new)

    def unequal(self, old: list[Any], new: list[Any]) -> list[int]:
        """Find where two lists of one length differ. What `==` passes is confirmed in batches."""
        apart = [*compress(count(), map(is_not, old, new))]
        if len(apart) < len(old) / 2:
            rest = ([side[index] for index in apart] for side in (old, new))
            return [apart[index] for index in self.unequal(*rest)]
        passed, found = list(map(eq, old, new)), []
        for start in range(0, len(old), _SAMPLE):
            batch = slice(start, start + _SAMPLE)
            a, b = ([*compress(side[batch], passed[batch])] for side in (old, new))
            if marshal.dumps(a, 2) == marshal.dumps(b, 2):
                suspects: Any = compress(count(start), map(not_, passed[batch]))
            else:
                suspects = range(len(old))[batch]
            found += [index for index in suspects if not self.same(old[index], new[index])]
        return found

    def fingerprints(self, old: list[Any], new: list[Any]) -> tuple[list[Any], list[Any]]:
        """Give stand-ins that are equal exactly where the items are."""
        if {*map(type, old), *map(type, new)} in ({int}, {str}):
            return old, new
        before, after = ([*map(marshal.dumps, side, repeat(2))] for side in (old, new))
        # marshal writes an object as "{", and keeps the order of its keys.
        if {dict, list} & {*map(type, old)} and b"{" in b"".join(before):
            items = dict(zip(before + after, old + new, strict=True))
            texts = {key: self._text(item) for key, item in items.items()}
            return [*map(texts.__getitem__, before)], [*map(texts.__getitem__, after)]
        return before, after

    def pair(self, old: list[Any], new: list[Any], field: str | None, is_ordered: bool) -> Pairing:
        """Try the fields that are unique on both sides, and the places. The likelier wins a tie."""
        if field is not None and old and new:
            if not (_is_unique(old, field) and _is_unique(new, field)):
                cause = f"{field!r} cannot pair the records: not each has a value of its own there"
                raise CivError(cause, "bad-argument")
            return self._by_field(old, new, field, is_ordered)
        tried = []
        for each in _ways(old, new):
            pairing = (
                self._by_field(old, new, each, is_ordered) if each else self._by_place(old, new)
            )
            if _is_plainly_right(pairing):
                return pairing
            tried.append(pairing)
        return (
            min(tried, key=lambda pairing: self._cost(pairing, old, new)) if tried[1:] else tried[0]
        )

    def _by_field(self, old: list[Any], new: list[Any], field: str, is_ordered: bool) -> Pairing:
        before, after = ([*map(itemgetter(field), side)] for side in (old, new))
        if before == after:
            return Pairing([(index, index) for index in self.unequal(old, new)], field)
        olds, news = (dict(zip(ids, count())) for ids in (before, after))
        order = [*filter(news.__contains__, olds)], [*filter(olds.__contains__, news)]
        shared = (
            [side[ids[name]] for name in order[0]] for side, ids in ((old, olds), (new, news))
        )
        changed = (order[0][index] for index in self.unequal(*shared))
        names = (
            *filterfalse(news.__contains__, olds),
            *changed,
            *filterfalse(olds.__contains__, news),
        )
        pairs = [(olds.get(name), news.get(name)) for name in names]
        return Pairing(pairs, field, order if is_ordered and order[0] != order[1] else None)

    def _by_place(self, old: list[Any], new: list[Any]) -> Pairing:
        if len(old) == len(new) and len(few := self.unequal(old, new)) == 1:
            return Pairing([(few[0], few[0])])
        before, after = self.fingerprints(old, new)
        if len(old) == len(new) and _is_reordered(old, new, before, after):
            return Pairing([], None, (old, new))
        return Pairing(align(before, after))

    def _cost(self, pairing: Pairing, old: list[Any], new: list[Any]) -> float:
        sample = pairing.pairs[:: len(pairing.pairs) // _SAMPLE + 1]
        costs = [1 if i is None or j is None else _distance(old[i], new[j]) for i, j in sample]
        return bool(pairing.order) + len(pairing.pairs) * sum(costs) / (len(costs) or 1)


def _distance(old: Any, new: Any) -> int:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return 1
    return max(sum(old.get(key) != new.get(key) for key in old.keys() | new.keys()), 1)


def _is_plainly_right(pairing: Pairing) -> bool:
    """No other can do better than one change, or than ids under which few records changed."""
    if len(pairing.pairs) + bool(pairing.order) <= 1 and not any(
        None not in each for each in pairing.pairs
    ):
        return True
    is_by_id = bool(pairing.field and _SURE_ID.fullmatch(pairing.field)) and not pairing.order
    # Ids that have shifted would leave the changed records side by side.
    changed = [i for i, j in pairing.pairs if i is not None and j is not None]
    is_sparse = len(changed) > 1 and changed[-1] - changed[0] > _SPARSE * len(pairing.pairs)
    return is_by_id and (is_sparse or all(i == j for i, j in pairing.pairs))


def _ways(old: list[Any], new: list[Any]) -> Iterator[str | None]:
    """Fields that look like ids, then the places, then any other field."""
    fields = [*old[0]] if old and new and isinstance(old[0], dict) else []
    ids = sorted(
        (f for f in fields if _SURE_ID.fullmatch(f) or LIKELY_ID.fullmatch(f)),
        key=lambda f: not _SURE_ID.fullmatch(f),
    )

    def unique(some: list[str]) -> Iterator[str]:
        found = (
            each
            for each in some
            if each and _is_unique(old, each) and _is_unique(new, each, old[0][each])
        )
        return islice(found, _FIELDS_TRIED)

    yield from unique(ids)
    yield None
    yield from (
        unique([each for each in fields if each not in ids]) if len(old) + len(new) > 2 else ()
    )


def _is_unique(records: Sequence[Any], field: str, like: object = None) -> bool:
    try:
        values = list(map(itemgetter(field), records))
    except (KeyError, TypeError):
        return False
    kinds = {*map(type, values), *([] if like is None else [type(like)])}
    return kinds in ({int}, {str}) and len({*values}) == len(values)


def _is_reordered(old: list[Any], new: list[Any], before: list[Any], after: list[Any]) -> bool:
    """A piece that moves on a grid, or swapped coordinates, also leave the same items."""
    counts = Counter(before)
    if dict(counts) != dict(Counter(after)):
        return False
    moved = [*compress(count(), map(ne, before, after))]
    first, other = old[moved[0]], new[moved[0]]
    if isinstance(first, list) and isinstance(other, list):
        return len(moved) > 2 or len(first) != len(other) or sum(map(ne, first, other)) > 1
    if isinstance(first, dict):
        return len(moved) > 2 or len(counts) == len(old)
    if len(counts) < len(old):
        return len(moved) >= max(8, len(old) / 2)
    return isinstance(first, str) or len(moved) > 2 or len(old) > 3
