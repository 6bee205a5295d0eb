"""Keeping DeepDiff away from what is equal. Left alone, it needs 20 seconds for 5 MB of JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from civtools.common.path_syntax import escape
from civtools.desync.diff.differences import Location
from civtools.desync.diff.equality import Equality
from civtools.desync.diff.hints import GENERATOR

if TYPE_CHECKING:
    from deepdiff import DeepDiff
    from deepdiff.model import DiffLevel

# The side of a pair that has no value.
ABSENT: Any = object()
# The reports that we add to DeepDiff's own.
LISTS = "lists_to_pair"
KEY_ORDER = "keys_reordered"
# An object with so many values, all of them objects, is a table of records.
_FEWEST_RECORDS = 3


class ValuePair(NamedTuple):
    """An old and a new value that stand for the same thing. One of them may be `ABSENT`."""

    location: Location
    old: Any
    new: Any


class _Position(NamedTuple):
    """Where a value lies. `rank` counts each step's place among its siblings, and sorts by it."""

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
        """Tell DeepDiff to ask about every value below the two objects that it starts from."""
        return level.up is not None

    def give_up_diffing(self, level: DiffLevel, diff_instance: DeepDiff) -> bool:
        """Prune two objects for DeepDiff, or return True to keep it out of the two values."""
        if self._is_loose and list in (type(level.t1), type(level.t2)):
            level.t1 = _as_list(level.t1)
            level.t2 = _as_list(level.t2)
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
        """Drop the fields that two objects have in common, and note where the others lie."""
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
        """Give the name and the values of each report. DeepDiff itself sorts them by name."""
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


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value]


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
    """Report the keys that two objects share, if they stand in another order."""
    old_order = [key for key in level.t1 if key in level.t2]
    new_order = [key for key in level.t2 if key in level.t1]
    if old_order != new_order:
        orders = level.copy()
        orders.t1 = old_order
        orders.t2 = new_order
        _report(diff_instance, KEY_ORDER, orders)
