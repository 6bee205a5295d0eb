"""The differences between two JSON documents."""

import marshal
from collections import Counter
from typing import Any, NamedTuple

from civtools.diffing.changes import Change, Kind, brief
from civtools.diffing.engine import classify
from civtools.diffing.pairing import align, find_id_field
from civtools.model.path import ALL, escape, join_path
from civtools.states.jsondata import canonical_text
from civtools.wording import counted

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
        olds, news = ({str(record[field]): record for record in side} for side in (old, new))
        old_order = [record[field] for key, record in olds.items() if key in news]
        new_order = [record[field] for key, record in news.items() if key in olds]
        if list(map(str, old_order)) != list(map(str, new_order)):
            self.candidates.append(_Candidate(place, old_order, new_order, reordered=True))
        for key in {**olds, **news}:
            before, after = olds.get(key, _ABSENT), news.get(key, _ABSENT)
            if not _same(before, after):
                self.compare(
                    place.record(f"{escape(field)}={escape(key)}", len(old)), before, after
                )

    def _items(self, place: _Place, old: list[Any], new: list[Any]) -> None:
        before, after = _fingerprints(old, new)
        if len(old) == len(new) and before != after and Counter(before) == Counter(after):
            self.candidates.append(_Candidate(place, old, new, reordered=True))
            return
        for i, j in align(before, after):
            inner = place.record(str(i if j is None else j), len(old))
            self.compare(inner, _ABSENT if i is None else old[i], _ABSENT if j is None else new[j])


def _fingerprints(old: list[Any], new: list[Any]) -> tuple[list[str], list[str]]:
    """Each item's canonical form, written once for items that marshal shows to be twins."""
    keys = [[marshal.dumps(item, 2) for item in side] for side in (old, new)]
    distinct = dict(zip(keys[0] + keys[1], old + new, strict=True))
    texts = {key: canonical_text(item) for key, item in distinct.items()}
    return [texts[key] for key in keys[0]], [texts[key] for key in keys[1]]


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
