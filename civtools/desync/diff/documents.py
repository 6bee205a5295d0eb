"""The differences between two JSON documents."""

import marshal
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, count, filterfalse, repeat
from operator import eq, itemgetter, not_
from typing import Any, NamedTuple

from civtools.common.jsondata import canonical_text
from civtools.common.path_syntax import ALL, escape, join_path
from civtools.common.wording import counted
from civtools.desync.diff.changes import Change, Kind, brief
from civtools.desync.diff.pairing import align, find_id_field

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


def _same(old: Any, new: Any) -> bool:
    """Tell whether two values are the same JSON.

    `==` alone takes 1 for true and 0.0 for -0.0. marshal does not, and is quick.
    """
    if old is not new and old != new:
        return False
    return marshal.dumps(old, 2) == marshal.dumps(new, 2) or canonical_text(old) == canonical_text(
        new
    )


class _Pair(NamedTuple):
    """Two values that differ, and where they stand. One of them may be absent."""

    place: _Place
    old: Any
    new: Any


class _Pruner:
    """Cuts two documents down to the subtrees that differ, with their records paired.

    Each key of a pruned tree is an index into `pairs`, which are in the documents' order.
    """

    def __init__(self) -> None:
        self.pairs: list[_Pair] = []
        self.reordered: dict[int, _Pair] = {}

    def prune(self, pairs: Iterable[_Pair]) -> tuple[dict[int, Any], dict[int, Any]]:
        trees: tuple[dict[int, Any], dict[int, Any]] = {}, {}
        for pair in pairs:
            key, (place, old, new) = len(self.pairs), pair
            self.pairs.append(pair)
            if isinstance(old, dict) and isinstance(new, dict):
                old, new = self.prune(_pair_keys(place, old, new))
            elif isinstance(old, list) and isinstance(new, list):
                field = find_id_field(old, new)
                old, new = self.prune(self._records(key, field) if field else self._items(key))
            for tree, value in zip(trees, (old, new), strict=True):
                if value is not _ABSENT:
                    tree[key] = _comparable(value)
        return trees

    def _records(self, key: int, field: str) -> Iterator[_Pair]:
        place, *sides = self.pairs[key]
        olds, news = (dict(zip(map(itemgetter(field), side), side, strict=True)) for side in sides)
        old_order, new_order = (
            [*filter(news.__contains__, olds)],
            [*filter(olds.__contains__, news)],
        )
        if old_order != new_order:
            self.reordered[key] = _Pair(place, old_order, new_order)
        shared = ([*map(side.__getitem__, old_order)] for side in (olds, news))
        changed = [old_order[index] for index in _unequal(*shared)]
        for name in (
            *filterfalse(news.__contains__, olds),
            *changed,
            *filterfalse(olds.__contains__, news),
        ):
            inner = place.record(f"{escape(field)}={escape(str(name))}", len(olds))
            yield _Pair(inner, olds.get(name, _ABSENT), news.get(name, _ABSENT))

    def _items(self, key: int) -> Iterator[_Pair]:
        place, old, new = self.pairs[key]
        for before, after in _fingerprints(old, new):
            if len(old) == len(new) and dict(Counter(before)) == dict(Counter(after)):
                self.reordered[key] = self.pairs[key]
                return
        for i, j in align(before, after):
            inner = place.record(str(i if j is None else j), len(old))
            yield _Pair(inner, _ABSENT if i is None else old[i], _ABSENT if j is None else new[j])


def _pair_keys(place: _Place, old: dict[str, Any], new: dict[str, Any]) -> Iterator[_Pair]:
    is_table = len(old) >= _SEVERAL and all(isinstance(each, dict) for each in old.values())
    for key in {**old, **new}:
        before, after = old.get(key, _ABSENT), new.get(key, _ABSENT)
        if not _same(before, after):
            inner = place.record(escape(key), len(old)) if is_table else place.field(key)
            yield _Pair(inner, before, after)


def _comparable(value: Any) -> Any:
    """DeepDiff takes -0.0 for 0.0, and spends quadratic time on a text of many lines."""
    if isinstance(value, float) and repr(value) == "-0.0":
        return float("nan")
    return canonical_text(value) if isinstance(value, str) else value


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
    """Find the values that were added, removed, changed, retyped or reordered."""
    if _same(old, new):
        return []
    # Importing it takes as long as most commands run.
    from deepdiff import DeepDiff

    pruner = _Pruner()
    trees = pruner.prune([_Pair(_Place(), old, new)])
    found = {key: _reordering(pair) for key, pair in pruner.reordered.items()}
    # Without the threshold, two objects that share few keys count as one changed value.
    for report, levels in DeepDiff(*trees, view="tree", threshold_to_diff_deeper=0).items():
        for level in levels:
            key = (level.up.t1_child_rel or level.up.t2_child_rel).param
            found[key] = _change(pruner.pairs[key], report)
    return _group([(pruner.pairs[key].place, found[key]) for key in sorted(found)])


def _reordering(pair: _Pair) -> Change:
    path = join_path(pair.place.path)
    text = f"{path}: the same {counted(len(pair.old), 'item')} in another order"
    return Change(path, "reordered", pair.old, pair.new, text)


def _change(pair: _Pair, report: str) -> Change:
    path, old, new = join_path(pair.place.path), pair.old, pair.new
    if report == "dictionary_item_added":
        return Change(path, "added", None, new, f"{path}: added {brief(new)}")
    if report == "dictionary_item_removed":
        return Change(path, "removed", old, None, f"{path}: removed {brief(old)}")
    text = f"{path}: {brief(old)} -> {brief(new)}"
    return Change(path, "changed", old, new, text, retyped=report == "type_changes")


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
