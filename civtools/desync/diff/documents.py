"""The differences between two documents of objects and lists."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from civtools.common.changes import Change, Kind, Members, brief, contrast
from civtools.common.errors import concerning
from civtools.common.jsondata import canonical_text
from civtools.common.path_syntax import ALL, escape, join_path
from civtools.common.wording import counted
from civtools.desync.diff.hints import GENERATOR, is_shifted
from civtools.desync.diff.pairing import Judge
from civtools.desync.diff.sequences import IndexPair

_ABSENT: Any = object()
# So many changes of one field are one finding; so are fewer, where half the records have one.
_MANY, _SEVERAL, _FEWEST_SHIFTED = 25, 8, 3
# Items that are added, removed or changed whole are listed one by one, up to this many.
_MANY_ITEMS = 200
_BATCH = 500
_SCALARS = {int, float, str, bool, type(None)}


class DiffOptions(NamedTuple):
    """How to compare. `keys` and `unordered` name lists by their identity."""

    keys: Mapping[int, str] = {}
    unordered: Set[int] = frozenset()
    key_order: bool = False
    # A lone item stands for a list of one.
    is_loose: bool = False


class _Place(NamedTuple):
    path: str = ""
    pattern: str = ""
    records: int = 0
    generator: str = ""

    def field(self, key: str) -> "_Place":
        step = escape(key)
        path = join_path(self.path, step)
        generator = self.generator or (path if GENERATOR.fullmatch(key) else "")
        return _Place(path, join_path(self.pattern, step), self.records, generator)

    def record(self, step: str, among: int) -> "_Place":
        pattern, records = join_path(self.pattern, ALL), max(self.records, among)
        return _Place(join_path(self.path, step), pattern, records, self.generator)


class _Leaf(NamedTuple):
    """Two values that differ, and where they stand. One of them may be absent."""

    place: _Place
    old: Any
    new: Any
    # What is in another order, where that is the difference.
    reordered: str = ""

    @property
    def kind(self) -> Kind:
        if self.reordered:
            return "reordered"
        return "added" if self.old is _ABSENT else "removed" if self.new is _ABSENT else "changed"


class _Run(NamedTuple):
    """Many changed items of one list. They become leaves only when somebody lists them."""

    place: _Place
    old: list[Any]
    new: list[Any]
    within: _Place
    size: int
    kind: Kind = "changed"


class _Walk:
    """Cuts two documents down to the leaves that differ, with their records paired."""

    def __init__(self, manner: DiffOptions) -> None:
        self._manner, self.judge = manner, Judge(manner.key_order)

    def leaves(self, place: _Place, old: Any, new: Any) -> Iterator[_Leaf | _Run]:
        if (
            self._manner.is_loose
            and list in (kinds := {type(old), type(new)})
            and object not in kinds
        ):
            old, new = (each if isinstance(each, list) else [each] for each in (old, new))
        if isinstance(old, dict) and isinstance(new, dict):
            yield from self._keys(place, old, new)
        elif isinstance(old, list) and isinstance(new, list):
            yield from self._items(place, old, new)
        else:
            yield _Leaf(place, old, new)

    def _keys(
        self, place: _Place, old: dict[str, Any], new: dict[str, Any]
    ) -> Iterator[_Leaf | _Run]:
        if self._manner.key_order:
            order = [*filter(new.__contains__, old)], [*filter(old.__contains__, new)]
            yield from [_Leaf(place, *order, "key")] * (order[0] != order[1])
        is_table = len(old) >= _FEWEST_SHIFTED and all(
            isinstance(each, dict) for each in old.values()
        )
        for key in {**old, **new}:
            before, after = old.get(key, _ABSENT), new.get(key, _ABSENT)
            if not self.judge.same(before, after):
                is_record = is_table and not GENERATOR.fullmatch(key)
                inner = place.record(escape(key), len(old)) if is_record else place.field(key)
                yield from self.leaves(inner, before, after)

    def _items(self, place: _Place, old: list[Any], new: list[Any]) -> Iterator[_Leaf | _Run]:
        is_ordered = self._manner.unordered.isdisjoint((id(old), id(new)))
        field = self._manner.keys.get(id(old), self._manner.keys.get(id(new)))
        with concerning(path=join_path(place.path)):
            pairs, field, order = self.judge.pair(old, new, field, is_ordered)
        yield from [_Leaf(place, *order, "item")] if order else ()
        is_in_place = len(old) == len(new) and len(pairs) > _MANY and not field
        if (
            is_in_place
            and {*map(type, old), *map(type, new)} <= _SCALARS
            and pairs == _diagonal(pairs)
        ):
            yield _Run(place.record("", len(old)), old, new, place, len(pairs))
            return
        for i, j in pairs:
            before, after = _ABSENT if i is None else old[i], _ABSENT if j is None else new[j]
            name = (before if j is None else after)[field] if field else i if j is None else j
            step = f"{escape(field)}={escape(str(name))}" if field else str(name)
            yield from self.leaves(place.record(step, len(old)), before, after)

    def opened(self, found: Iterable[_Leaf | _Run]) -> Iterator[_Leaf]:
        for each in found:
            if isinstance(each, _Leaf):
                yield each
                continue
            for index in self.judge.unequal(each.old, each.new):
                place = each.within.record(str(index), len(each.old))
                yield _Leaf(place, each.old[index], each.new[index])


def _diagonal(pairs: list[IndexPair]) -> list[IndexPair]:
    firsts = list(map(itemgetter(0), pairs))
    return list(zip(firsts, firsts, strict=True))


def diff_documents(old: Any, new: Any, manner: DiffOptions | None = None) -> list[Change]:
    """Find the values that were added, removed, changed, retyped or reordered."""
    walk = _Walk(manner or DiffOptions())
    found = [] if walk.judge.same(old, new) else list(walk.leaves(_Place(), old, new))
    alike: dict[tuple[str, str], list[_Leaf | _Run]] = {}
    for each in found:
        alike.setdefault(_topic(each), []).append(each)
    groups = {
        topic: group for topic, members in alike.items() if (group := _group(topic, members, walk))
    }
    singles = _changes(walk.opened(each for each in found if _topic(each) not in groups))
    changes: list[Change] = []
    for each in found:
        if (topic := _topic(each)) not in groups:
            changes += islice(singles, each.size if isinstance(each, _Run) else 1)
        elif each is alike[topic][0]:
            changes.append(groups[topic])
    return changes


def _topic(found: _Leaf | _Run) -> tuple[str, str]:
    generator = found.place.generator
    return (generator, "generator") if generator else (found.place.pattern, found.kind)


def _group(topic: tuple[str, str], found: Sequence[_Leaf | _Run], walk: _Walk) -> Change | None:
    (path, kind), place = topic, found[0].place
    size = sum(each.size if isinstance(each, _Run) else 1 for each in found)
    is_of_items = path.endswith(ALL)
    fewest = _MANY_ITEMS if is_of_items else min(_MANY, max(_SEVERAL, place.records / 2))
    if kind == "generator":
        fewest = 2
    elif size >= _FEWEST_SHIFTED and is_shifted(path, ((each.old, each.new) for each in found)):
        fewest = _FEWEST_SHIFTED
    if size < fewest:
        return None
    members = Members(size, lambda: _changes(walk.opened(found)))
    example = next(_changes(islice(walk.opened(found), 1)))
    how = "differs" if kind == "generator" else kind
    places = counted(size, "place" if is_of_items or kind == "generator" else "record")
    text = f"{path}: {how} in {places}, as in {example.text}"
    return Change(path, "grouped", None, None, text, topic=path, members=members)


def _comparable(value: Any) -> Any:
    """DeepDiff takes -0.0 for 0.0, and spends quadratic time on a text of many lines."""
    if isinstance(value, float) and repr(value) == "-0.0":
        return float("nan")
    return canonical_text(value) if isinstance(value, str) else value


def _changes(leaves: Iterator[_Leaf]) -> Iterator[Change]:
    while batch := list(islice(leaves, _BATCH)):
        # Importing it takes as long as most commands run.
        from deepdiff import DeepDiff

        values = [(index, leaf) for index, leaf in enumerate(batch) if not leaf.reordered]
        old, new = (
            {i: _comparable(leaf[side]) for i, leaf in values if leaf[side] is not _ABSENT}
            for side in (1, 2)
        )
        # Without the threshold, two objects that share few keys count as one changed value.
        reports = {
            (level.up.t1_child_rel or level.up.t2_child_rel).param: report
            for report, levels in DeepDiff(
                old, new, view="tree", threshold_to_diff_deeper=0
            ).items()
            for level in levels
        }
        yield from (_change(leaf, reports.get(index, "")) for index, leaf in enumerate(batch))


def _change(leaf: _Leaf, report: str) -> Change:
    path, old, new = join_path(leaf.place.path), leaf.old, leaf.new
    kind: Kind = "changed"
    if leaf.reordered:
        kind, text = "reordered", f"the same {counted(len(old), leaf.reordered)} in another order"
    elif report == "dictionary_item_added":
        kind, old, text = "added", None, f"added {brief(new)}"
    elif report == "dictionary_item_removed":
        kind, new, text = "removed", None, f"removed {brief(old)}"
    else:
        text = contrast(old, new)
    retyped = report == "type_changes"
    return Change(
        path, kind, old, new, f"{path}: {text}", topic=leaf.place.pattern, retyped=retyped
    )
