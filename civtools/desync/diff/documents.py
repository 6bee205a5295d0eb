"""The differences between two documents of objects and lists.

DeepDiff walks the objects. On its own it needs 20 seconds for 5 MB of JSON, so equal values are
pruned ahead of it, and the items of each list are paired for it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from civtools.changes.diff import Change, Kind, LazyList, format_difference, format_value
from civtools.common.errors import error_context
from civtools.common.path_syntax import escape, join_path
from civtools.common.wording import pluralize
from civtools.desync.diff.grouping import Difference, Location, group_differences
from civtools.desync.diff.hints import GENERATOR
from civtools.desync.diff.pairing import Equality, Pairing, is_in_place, pair_items

if TYPE_CHECKING:
    from deepdiff import DeepDiff
    from deepdiff.model import DiffLevel

# The side of a pair that has no value.
ABSENT: Any = object()
# The reports that we add to DeepDiff's own.
LISTS = "lists_to_pair"
KEY_ORDER = "keys_reordered"
# An object with this many values, all of them objects, is a table of records.
_FEWEST_RECORDS = 3


class ValuePair(NamedTuple):
    """An old and a new value that stand for the same thing. One of them may be `ABSENT`."""

    location: Location
    old: Any
    new: Any


class _Position(NamedTuple):
    """A value's position. `rank` counts each step's place among its siblings, and sorts by it."""

    rank: tuple[int, ...]
    location: Location


class Pruner:
    """A custom operator, which DeepDiff asks before it looks into any two values.

    `old` and `new` hold the two sides of the pairs as one object each, for DeepDiff to start from.
    """

    def __init__(self, pairs: Sequence[ValuePair], key_order: bool, is_loose: bool) -> None:
        self._key_order = key_order
        self._is_loose = is_loose
        self._equality = Equality(key_order)
        # By the keys that lead DeepDiff to a value.
        self._positions: dict[tuple[str, ...], _Position] = {}
        self.old: dict[str, Any] = {}
        self.new: dict[str, Any] = {}
        for number, pair in enumerate(pairs):
            key = str(number)
            self._positions[(key,)] = _Position((number,), pair.location)
            if pair.old is not ABSENT:
                self.old[key] = pair.old
            if pair.new is not ABSENT:
                self.new[key] = pair.new

    def match(self, level: DiffLevel) -> bool:
        """Return True for every value below the two root objects."""
        return level.up is not None

    def give_up_diffing(self, level: DiffLevel, diff_instance: DeepDiff) -> bool:
        """Prune two objects for DeepDiff, or return True to keep it out of the two values."""
        if self._is_loose and list in (type(level.t1), type(level.t2)):
            level.t1, level.t2 = (v if isinstance(v, list) else [v] for v in (level.t1, level.t2))
        old, new = level.t1, level.t2
        if isinstance(old, list) and isinstance(new, list):
            _report(diff_instance, LISTS, level)
            return True
        if _trips_deepdiff(old, new):
            _report(diff_instance, "values_changed", level)
            return True
        if isinstance(old, dict) and isinstance(new, dict):
            if self._key_order:
                _report_key_order(level, diff_instance)
            self._prune(level)
        return False

    def _prune(self, level: DiffLevel) -> None:
        """Drop the fields that two objects have in common, and record the others' positions."""
        old, new = level.t1, level.t2
        keys = _keys_to(level)
        parent = self._positions[keys]
        is_table = _is_table(old)
        unequal = []
        for key in old | new:
            if not self._equality.same(old.get(key, ABSENT), new.get(key, ABSENT)):
                unequal.append(key)
        for number, key in enumerate(unequal):
            if is_table and not GENERATOR.fullmatch(key):
                location = parent.location.record(escape(key), len(old))
            else:
                location = parent.location.field(key)
            self._positions[(*keys, key)] = _Position((*parent.rank, number), location)
        level.t1 = {key: old[key] for key in unequal if key in old}
        level.t2 = {key: new[key] for key in unequal if key in new}

    def in_document_order(self, tree: DeepDiff) -> Iterator[tuple[str, ValuePair]]:
        """Yield the name and values of each report. DeepDiff itself sorts them by name."""
        by_rank = {}
        for report, levels in tree.items():
            for level in levels:
                position = self._positions[_keys_to(level)]
                by_rank[position.rank] = (report, ValuePair(position.location, level.t1, level.t2))
        for rank in sorted(by_rank):
            yield by_rank[rank]


def _report(diff_instance: DeepDiff, name: str, level: DiffLevel) -> None:
    diff_instance.custom_report_result(name, level)  # type: ignore[no-untyped-call]


def _keys_to(level: DiffLevel) -> tuple[str, ...]:
    return tuple(level.path(output_format="list"))


def _is_table(value: dict[str, Any]) -> bool:
    rows = [row for key, row in value.items() if key not in ("@class", "@keys")]
    return len(rows) >= _FEWEST_RECORDS and all(isinstance(row, dict) for row in rows)


def _trips_deepdiff(old: Any, new: Any) -> bool:
    """DeepDiff takes -0.0 for 0.0, and spends quadratic time on a text of many lines."""
    if isinstance(old, float) and isinstance(new, float):
        return old == new == 0
    if isinstance(old, str) and isinstance(new, str):
        return "\n" in old or "\n" in new
    return False


def _report_key_order(level: DiffLevel, diff_instance: DeepDiff) -> None:
    """Report the keys that two objects share, if their order differs."""
    old_order = [key for key in level.t1 if key in level.t2]
    new_order = [key for key in level.t2 if key in level.t1]
    if old_order != new_order:
        orders = level.copy()
        orders.t1 = old_order
        orders.t2 = new_order
        _report(diff_instance, KEY_ORDER, orders)


# DeepDiff holds all that it finds at once, in several kilobytes for each change.
_BATCH = 500


class DiffOptions(NamedTuple):
    """How to compare two documents. `keys` and `unordered` name lists by their `id`."""

    keys: Mapping[int, str] = {}
    unordered: Set[int] = frozenset()
    key_order: bool = False
    # A lone item stands for a list of one.
    is_loose: bool = False


def diff_documents(old: Any, new: Any, options: DiffOptions) -> list[Change]:
    """Return the values that were added, removed, changed, retyped or reordered."""
    if Equality(options.key_order).same(old, new):
        return []
    roots = ValuePair(Location(), old, new)
    return group_differences(list(_compare(iter([roots]), options)))


def _compare(pairs: Iterator[ValuePair], options: DiffOptions) -> Iterator[Difference]:
    """Yield DeepDiff's differences between pairs of values, in document order."""
    # Importing it takes as long as most commands run.
    from deepdiff import DeepDiff

    while batch := list(islice(pairs, _BATCH)):
        pruner = Pruner(batch, options.key_order, options.is_loose)
        tree = DeepDiff(
            pruner.old,
            pruner.new,
            view="tree",
            custom_operators=[pruner],
            # By default, it skips the keys that start with two underscores.
            ignore_private_variables=False,
            # By default, two objects that share few keys count as one changed value.
            threshold_to_diff_deeper=0,
        )
        for report, pair in pruner.in_document_order(tree):
            if report == LISTS:
                yield from _compare_lists(pair, options)
            elif report == KEY_ORDER:
                yield _reordered(pair, "key")
            else:
                yield _changed(pair, report)


def _compare_lists(lists: ValuePair, options: DiffOptions) -> Iterator[Difference]:
    location, old, new = lists
    is_ordered = id(old) not in options.unordered and id(new) not in options.unordered
    field = options.keys.get(id(old), options.keys.get(id(new)))
    with error_context(path=join_path(location.path)):
        pairing = pair_items(old, new, field, is_ordered, Equality(options.key_order))
    if pairing.order:
        yield _reordered(ValuePair(location, *pairing.order), "item")
    if is_in_place(pairing, old, new):
        # A grid can change in a million cells, which DeepDiff sees only once they are listed.
        cells = LazyList(len(pairing.pairs), lambda: _changed_cells(lists, options))
        yield Difference(location.record("", len(old)), "changed", cells)
    else:
        yield from _compare(_paired_items(lists, pairing), options)


def _changed_cells(lists: ValuePair, options: DiffOptions) -> Iterator[Change]:
    indexes = Equality(options.key_order).unequal(lists.old, lists.new)
    pairing = Pairing([(index, index) for index in indexes])
    for difference in _compare(_paired_items(lists, pairing), options):
        yield from difference.changes


def _paired_items(lists: ValuePair, pairing: Pairing) -> Iterator[ValuePair]:
    """Yield the paired items. Each is named as in the new list, unless it was removed."""
    for old_index, new_index in pairing.pairs:
        old = new = ABSENT
        if old_index is not None:
            old = lists.old[old_index]
            step = pairing.step_to(old, old_index)
        if new_index is not None:
            new = lists.new[new_index]
            step = pairing.step_to(new, new_index)
        yield ValuePair(lists.location.record(step, len(lists.old)), old, new)


def _changed(pair: ValuePair, report: str) -> Difference:
    """Return the difference for one of DeepDiff's reports."""
    if report == "dictionary_item_added":
        return _difference(pair._replace(old=None), "added", f"added {format_value(pair.new)}")
    if report == "dictionary_item_removed":
        return _difference(pair._replace(new=None), "removed", f"removed {format_value(pair.old)}")
    return _difference(
        pair, "changed", format_difference(pair.old, pair.new), report == "type_changes"
    )


def _reordered(orders: ValuePair, noun: str) -> Difference:
    text = f"the same {pluralize(len(orders.old), noun)} in another order"
    return _difference(orders, "reordered", text)


def _difference(pair: ValuePair, kind: Kind, text: str, retyped: bool = False) -> Difference:
    path = join_path(pair.location.path)
    topic = pair.location.pattern
    change = Change(path, kind, pair.old, pair.new, f"{path}: {text}", topic=topic, retyped=retyped)
    return Difference(pair.location, kind, [change])
