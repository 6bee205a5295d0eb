"""Applying ignore rules to documents, and diffing the results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from civtools.changes.diff import Change, Diff
from civtools.common.jsondata import canonical_text
from civtools.common.path_syntax import escape, split_path
from civtools.desync.diff.documents import DiffOptions, diff_documents
from civtools.desync.formats.document import ORDER, names_in_order, object_of, select
from civtools.desync.options import CompareOptions


class _Plan:
    """The operations for one value, and for its parts by key."""

    __slots__ = ("blank", "drop", "parts", "sort")

    def __init__(self) -> None:
        self.drop = False
        self.blank = False
        self.sort = False
        self.parts: dict[Any, _Plan] = {}

    def at(self, keys: Iterable[str | int]) -> _Plan:
        plan = self
        for key in keys:
            if key not in plan.parts:
                plan.parts[key] = _Plan()
            plan = plan.parts[key]
        return plan


class Trimmed:
    """A document without what is ignored, and with its unordered lists sorted.

    All paths are resolved against the original, which is shared and not changed. `value` is the
    result, and `unordered` has the `id` of each list in it whose order does not count. With
    `rebuilds_order`, an object's parts are ordered as if the dropped ones had never existed.
    """

    def __init__(
        self,
        value: Any,
        ignore: Iterable[Sequence[str]],
        unordered: Iterable[Sequence[str]] = (),
        loose: bool = False,
        rebuilds_order: bool = False,
    ) -> None:
        self._loose = loose
        self._rebuilds_order = rebuilds_order
        self.unordered: set[int] = set()
        self.nulls_added = 0
        plan = _Plan()
        for steps in ignore:
            # An item named by its index leaves a null, so that the others keep theirs.
            is_by_index = bool(steps) and steps[-1].isdecimal()
            for keys, _ in select(value, steps, loose):
                if is_by_index:
                    plan.at(keys).blank = True
                else:
                    plan.at(keys).drop = True
        for steps in unordered:
            for keys, _ in select(value, steps, loose):
                plan.at(keys).sort = True
        self.value = None
        if not (plan.drop or plan.blank):
            self.value = self._apply(plan, value)

    def _apply(self, plan: _Plan, value: Any) -> Any:
        if not isinstance(value, dict | list) or not (plan.parts or plan.sort):
            return value
        copy: Any = value.copy()
        dropped = set()
        for key, part in plan.parts.items():
            if part.drop or (part.blank and isinstance(copy, dict)):
                dropped.add(key)
            elif part.blank:
                copy[key] = None
                self.nulls_added += 1
            else:
                copy[key] = self._apply(part, value[key])
                if self._loose and copy[key] == []:
                    dropped.add(key)
        if isinstance(copy, dict):
            kept = {key: item for key, item in copy.items() if key not in dropped}
            if self._rebuilds_order and isinstance(value, dict):
                return _in_rebuilt_order(value, kept, plan)
            return kept
        items = [item for index, item in enumerate(copy) if index not in dropped]
        if plan.sort:
            items.sort(key=canonical_text)
            self.unordered.add(id(items))
        if self._loose and len(items) == 1:
            return items[0]
        return items


def _in_rebuilt_order(whole: dict[str, Any], kept: dict[str, Any], plan: _Plan) -> Any:
    """Return what is kept of an object, with the order that its remaining parts have."""
    names = []
    for name, index in names_in_order(whole):
        item_plan = plan.parts[name].parts.get(index) if name in plan.parts else None
        is_dropped_item = index is not None and item_plan is not None and item_plan.drop
        if name in kept and not is_dropped_item:
            names.append(name)
    order = object_of([(name, None) for name in names])
    rebuilt = {name: kept[name] for name in order if name != ORDER}
    if ORDER in order and ORDER in kept:
        rebuilt[ORDER] = order[ORDER]
    # An element that is left with nothing, or with its text alone, is as if it were written so.
    if rebuilt.keys() <= {"#text"} and not isinstance(rebuilt.get("#text"), list):
        return rebuilt.get("#text", "")
    return rebuilt


_ORDER_STEP = escape(ORDER)


def diff_trimmed(
    before: Trimmed, after: Trimmed, options: CompareOptions, is_loose: bool, key_order: bool
) -> Diff:
    """Return the values that differ, with the records of lists paired."""
    key_fields = {}
    for path, field in options.keys:
        for side in (before, after):
            for _, records in select(side.value, split_path(path), is_loose):
                key_fields[id(records)] = field
    diff_options = DiffOptions(key_fields, before.unordered | after.unordered, key_order, is_loose)
    changes = diff_documents(before.value, after.value, diff_options)
    if is_loose:
        changes = _without_implied_orders(changes)
    return Diff(changes=changes)


def is_of_order(change: Change) -> bool:
    """Return whether a change affects only the order of an object's parts."""
    return change.path.rpartition(".")[2] == _ORDER_STEP


def _without_implied_orders(changes: list[Change]) -> list[Change]:
    """Drop the change of an object's order where one of its parts was added or removed."""
    resized = set()
    for change in changes:
        if change.kind in ("added", "removed") and not is_of_order(change):
            # A part is one step below its object, or two if it is an item of a list.
            steps = split_path(change.path)
            resized |= {steps[:-1], steps[:-2]}
    return [
        change
        for change in changes
        if not (is_of_order(change) and split_path(change.path)[:-1] in resized)
    ]
