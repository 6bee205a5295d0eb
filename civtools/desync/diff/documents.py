"""The differences between two documents of objects and lists.

DeepDiff walks the objects, and finds what was added, removed, changed or retyped. We prune what is
equal ahead of it, and pair the items of each list, which it then walks in turn.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from itertools import islice
from typing import Any, NamedTuple

from civtools.common.changes import Change, Kind, Members, brief, contrast
from civtools.common.errors import concerning
from civtools.common.path_syntax import join_path
from civtools.common.wording import counted
from civtools.desync.diff.differences import Difference, Location
from civtools.desync.diff.equality import Equality
from civtools.desync.diff.grouping import group_differences
from civtools.desync.diff.pairing import Pairing, is_in_place, pair_items
from civtools.desync.diff.pruning import ABSENT, KEY_ORDER, LISTS, Pruner, ValuePair

# DeepDiff holds all that it finds at once, in several kilobytes for each change.
_BATCH = 500


class DiffOptions(NamedTuple):
    """How to compare two documents. `keys` and `unordered` name lists by their `id`."""

    keys: Mapping[int, str] = {}
    unordered: Set[int] = frozenset()
    key_order: bool = False
    # A lone item stands for a list of one.
    is_loose: bool = False


def diff_documents(old: Any, new: Any, options: DiffOptions | None = None) -> list[Change]:
    """Find the values that were added, removed, changed, retyped or reordered."""
    options = options or DiffOptions()
    if Equality(options.key_order).same(old, new):
        return []
    roots = ValuePair(Location(), old, new)
    return group_differences(list(_compare(iter([roots]), options)))


def _compare(pairs: Iterator[ValuePair], options: DiffOptions) -> Iterator[Difference]:
    """Have DeepDiff walk pairs of values, and give its differences in the document's order."""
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
    with concerning(path=join_path(location.path)):
        pairing = pair_items(old, new, field, is_ordered, Equality(options.key_order))
    if pairing.order:
        yield _reordered(ValuePair(location, *pairing.order), "item")
    if is_in_place(pairing, old, new):
        # A grid can change in a million cells, which DeepDiff sees only once they are listed.
        cells = Members(len(pairing.pairs), lambda: _changed_cells(lists, options))
        yield Difference(location.record("", len(old)), "changed", cells)
    else:
        yield from _compare(_paired_items(lists, pairing), options)


def _changed_cells(lists: ValuePair, options: DiffOptions) -> Iterator[Change]:
    indexes = Equality(options.key_order).unequal(lists.old, lists.new)
    pairing = Pairing([(index, index) for index in indexes])
    for difference in _compare(_paired_items(lists, pairing), options):
        yield from difference.changes


def _paired_items(lists: ValuePair, pairing: Pairing) -> Iterator[ValuePair]:
    """Fetch the items that were paired. Each is named as in the new list, unless it is gone."""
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
    """Word one of DeepDiff's reports."""
    if report == "dictionary_item_added":
        return _difference(pair._replace(old=None), "added", f"added {brief(pair.new)}")
    if report == "dictionary_item_removed":
        return _difference(pair._replace(new=None), "removed", f"removed {brief(pair.old)}")
    return _difference(pair, "changed", contrast(pair.old, pair.new), report == "type_changes")


def _reordered(orders: ValuePair, noun: str) -> Difference:
    text = f"the same {counted(len(orders.old), noun)} in another order"
    return _difference(orders, "reordered", text)


def _difference(pair: ValuePair, kind: Kind, text: str, retyped: bool = False) -> Difference:
    path = join_path(pair.location.path)
    topic = pair.location.pattern
    change = Change(path, kind, pair.old, pair.new, f"{path}: {text}", topic=topic, retyped=retyped)
    return Difference(pair.location, kind, [change])
