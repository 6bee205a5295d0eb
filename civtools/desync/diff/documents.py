"""The differences between two JSON documents."""

import marshal
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, count, filterfalse, repeat
from operator import eq, itemgetter, not_
from typing import Any, NamedTuple

from civtools.common.path_syntax import ALL, escape, join_path
from civtools.common.wording import counted
from civtools.desync.diff.changes import Change, Kind, brief
from civtools.desync.diff.classify import classify
from civtools.desync.diff.pairing import align, find_id_field
from civtools.desync.formats.jsondata import canonical_text

_ABSENT: Any = object()
# So many changes of one field are one finding; so are fewer, where half the records have one.
_MANY, _SEVERAL = 25, 8


class _Place(NamedTuple):
    path: str = ""
    pattern: str = ""
    records: int = 0

    def field(self, key: str) -> "_Place":
        step = escape(key)
        return _Place(join_path(self.path, step), join_path(self.pattern, step), self.records)

    def record(self, step: str, among: int) -> "_Place":
        return _Place(
            join_path(self.path, step), join_path(self.pattern, ALL), max(self.records, among)
        )


class _Candidate(NamedTuple):
    place: _Place
    old: Any
    new: Any
    reordered: bool = False


def _same(old: Any, new: Any) -> bool:
    """`==` alone takes 1 for true and 0.0 for -0.0. marshal does not, and is quick."""
    if old is not new and old != new:
        return False
    return marshal.dumps(old, 2) == marshal.dumps(new, 2) or canonical_text(old) == canonical_text(
        new
    )


class _Pruner:
    """Drops equal subtrees and pairs records, leaving the candidates for DeepDiff."""

    def __init__(self) -> None:
        self.candidates: list[_Candidate] = []

    def compare(self, place: _Place, old: Any, new: Any) -> None:
        """The two are known to differ."""
        if isinstance(old, dict) and isinstance(new, dict):
            self._objects(place, old, new)
        elif isinstance(old, list) and isinstance(new, list):
            if field := find_id_field(old, new):
                self._records(place, old, new, field)
            else:
                self._items(place, old, new)
        else:
            self.candidates.append(_Candidate(place, old, new))

    def _objects(self, place: _Place, old: dict[str, Any], new: dict[str, Any]) -> None:
        is_table = len(old) >= _SEVERAL and all(isinstance(each, dict) for each in old.values())
        for key in {**old, **new}:
            before, after = old.get(key, _ABSENT), new.get(key, _ABSENT)
            if not _same(before, after):
                inner = place.record(escape(key), len(old)) if is_table else place.field(key)
                self.compare(inner, before, after)

    def _records(self, place: _Place, old: list[Any], new: list[Any], field: str) -> None:
        olds, news = (
            dict(zip(map(itemgetter(field), side), side, strict=True)) for side in (old, new)
        )
        old_order, new_order = (
            [*filter(news.__contains__, olds)],
            [*filter(olds.__contains__, news)],
        )
        if old_order != new_order:
            self.candidates.append(_Candidate(place, old_order, new_order, reordered=True))
        shared = ([*map(side.__getitem__, old_order)] for side in (olds, news))
        changed = [old_order[index] for index in _unequal(*shared)]
        for key in (
            *filterfalse(news.__contains__, olds),
            *changed,
            *filterfalse(olds.__contains__, news),
        ):
            inner = place.record(f"{escape(field)}={escape(str(key))}", len(old))
            self.compare(inner, olds.get(key, _ABSENT), news.get(key, _ABSENT))

    def _items(self, place: _Place, old: list[Any], new: list[Any]) -> None:
        for before, after in _fingerprints(old, new):
            if len(old) == len(new) and dict(Counter(before)) == dict(Counter(after)):
                self.candidates.append(_Candidate(place, old, new, reordered=True))
                return
        for i, j in align(before, after):
            inner = place.record(str(i if j is None else j), len(old))
            self.compare(inner, _ABSENT if i is None else old[i], _ABSENT if j is None else new[j])


def _unequal(old: list[Any], new: list[Any]) -> list[int]:
    """Where two lists of one length differ. What `==` passes is confirmed all at once."""
    passed = list(map(eq, old, new))
    if marshal.dumps([*compress(old, passed)], 2) == marshal.dumps([*compress(new, passed)], 2):
        suspects: Iterable[int] = compress(count(), map(not_, passed))
    else:
        suspects = range(len(old))
    return [index for index in suspects if not _same(old[index], new[index])]


def _fingerprints(old: list[Any], new: list[Any]) -> Iterator[tuple[list[Any], list[Any]]]:
    """Stand-ins for the items, quick ones first. The last are equal exactly where the items are."""
    if {*map(type, old), *map(type, new)} in ({int}, {str}):
        yield old, new
        return
    before, after = ([*map(marshal.dumps, side, repeat(2))] for side in (old, new))
    yield before, after
    distinct = dict(zip(before + after, old + new, strict=True))
    texts = {key: canonical_text(item) for key, item in distinct.items()}
    yield [*map(texts.__getitem__, before)], [*map(texts.__getitem__, after)]


def diff_documents(old: Any, new: Any) -> list[Change]:
    pruner = _Pruner()
    if not _same(old, new):
        pruner.compare(_Place(), old, new)
    found = pruner.candidates
    # As text, because DeepDiff too takes 0.0 for -0.0.
    kinds = classify(
        {
            str(n): canonical_text(each.old)
            for n, each in enumerate(found)
            if each.old is not _ABSENT
        },
        {
            str(n): canonical_text(each.new)
            for n, each in enumerate(found)
            if each.new is not _ABSENT
        },
    )
    return _group(
        [(found[n].place, _change(found[n], kinds[str(n)])) for n in sorted(map(int, kinds))]
    )


def _change(candidate: _Candidate, kind: Kind) -> Change:
    place, old, new, reordered = candidate
    path = join_path(place.path)
    if reordered:
        text = f"{path}: the same {counted(len(old), 'item')} in another order"
        return Change(path, "reordered", old, new, text)
    if kind == "added":
        return Change(path, kind, None, new, f"{path}: added {brief(new)}")
    if kind == "removed":
        return Change(path, kind, old, None, f"{path}: removed {brief(old)}")
    return Change(path, kind, old, new, f"{path}: {brief(old)} -> {brief(new)}")


def _group(found: list[tuple[_Place, Change]]) -> list[Change]:
    alike: dict[tuple[str, Kind], list[Change]] = {}
    for place, change in found:
        alike.setdefault((place.pattern, change.kind), []).append(change)
    changes = []
    grouped = set()
    for place, change in found:
        key = place.pattern, change.kind
        members = alike[key]
        many = len(members) >= min(_MANY, max(_SEVERAL, place.records / 2))
        if key in grouped:
            continue
        if many and change is members[0] and not place.pattern.endswith(ALL):
            grouped.add(key)
            text = (
                f"{place.pattern}: {change.kind} in {len(members):,} records, as in {change.text}"
            )
            changes.append(Change(place.pattern, "grouped", None, None, text, members=members))
        else:
            changes.append(change)
    return changes
