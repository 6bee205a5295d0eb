"""Pairing the items of two lists so that there are as few changes as possible."""

import marshal
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.common.jsondata import canonical_text, ordered_text
from civtools.common.path_syntax import escape
from civtools.desync.diff.sequences import IndexPair, align, unequal_indexes

_BATCH = 2000
# Later versions write an object differently when something else refers to it too.
_MARSHAL_VERSION = 2


def _marshalled(value: Any) -> bytes:
    return marshal.dumps(value, _MARSHAL_VERSION)


class Equality:
    """The test for equal values, with or without regard to the order of their keys.

    `==` alone confuses 1 with true, and 0.0 with -0.0. marshal does not, and is faster than JSON.
    """

    def __init__(self, key_order: bool) -> None:
        self._text = ordered_text if key_order else canonical_text

    def same(self, old: Any, new: Any) -> bool:
        """Return whether two values would be written as the same JSON."""
        if old is new:
            return True
        if old != new:
            # Only NaN differs from itself.
            return type(old) is type(new) is float and math.isnan(old) and math.isnan(new)
        return _marshalled(old) == _marshalled(new) or self._text(old) == self._text(new)

    def unequal(self, old: list[Any], new: list[Any]) -> list[int]:
        """Return the indexes at which two lists of one length differ."""
        found = []
        # Most batches of a long list are equal, and one look at a whole batch is quicker.
        for start in range(0, len(old), _BATCH):
            end = min(start + _BATCH, len(old))
            if not self.same(old[start:end], new[start:end]):
                found += [at for at in range(start, end) if not self.same(old[at], new[at])]
        return found

    def fingerprints(self, old: list[Any], new: list[Any]) -> tuple[list[Any], list[Any]]:
        """Return a hashable key for each item. Keys are equal exactly if the items are."""
        if _types_in(old, new) in ({int}, {str}):
            return old, new
        before = [_marshalled(item) for item in old]
        after = [_marshalled(item) for item in new]
        # marshal starts an object with "{", and keeps the order of its keys.
        may_hold_objects = bool(_types_in(old) & {dict, list}) and b"{" in b"".join(before)
        if not may_hold_objects:
            return before, after
        distinct_items = dict(zip(before + after, old + new, strict=True))
        texts = {data: self._text(item) for data, item in distinct_items.items()}
        return [texts[data] for data in before], [texts[data] for data in after]


def _types_in(*values: Iterable[Any]) -> set[type]:
    return {kind for each in values for kind in map(type, each)}


_SURE_ID = re.compile(r"(?i)[_@]?(id|uid|uuid|guid)")
_LIKELY_ID = re.compile(r"(?i:@?(key|name|id)|.*[_-](id|name))|.*[a-z](?:Id|ID|Name)")
_FIELDS_TRIED = 8
# The cost of a pairing is estimated from this many of its pairs.
_SAMPLE = 2000
# Changed records that are this far apart, on average, are not caused by shifted ids.
_SPARSE = 50
_FEWEST_SHUFFLED = 8
_SCALARS = {int, float, str, bool, type(None)}


class Pairing(NamedTuple):
    """The indexes of the items that differ, and the `field` by which they were paired, if any.

    `order` has the old and the new order, where the items that both lists share were reordered.
    """

    pairs: list[IndexPair]
    field: str | None = None
    order: tuple[list[Any], list[Any]] | None = None

    def step_to(self, item: Any, index: int) -> str:
        """Return an item's step in a path: `id=7` if a field paired it, or else its index."""
        if self.field:
            return f"{escape(self.field)}={escape(str(item[self.field]))}"
        return str(index)


def pair_items(
    old: list[Any], new: list[Any], field: str | None, is_ordered: bool, equality: Equality
) -> Pairing:
    """Pair two lists by the given field, or else in the way that gives the fewest changes."""
    if field is not None and old and new:
        if not (_is_unique(old, field) and _is_unique(new, field)):
            cause = f"{field!r} cannot pair the records: its values are missing or not unique"
            raise CivError(cause, "bad-argument")
        return _by_field(old, new, field, is_ordered, equality)
    tried = []
    for pairing in _candidates(old, new, is_ordered, equality):
        if _is_clearly_best(pairing):
            return pairing
        tried.append(pairing)
    if len(tried) == 1:
        return tried[0]
    return min(tried, key=lambda pairing: _cost(pairing, old, new))


def is_in_place(pairing: Pairing, old: list[Any], new: list[Any]) -> bool:
    """Return whether two lists are of plain values, some of which changed in place."""
    if not pairing.pairs or len(old) != len(new):
        return False
    return _types_in(old, new) <= _SCALARS and _keeps_indexes(pairing)


def _keeps_indexes(pairing: Pairing) -> bool:
    return all(old_index == new_index for old_index, new_index in pairing.pairs)


def _candidates(
    old: list[Any], new: list[Any], is_ordered: bool, equality: Equality
) -> Iterator[Pairing]:
    """Pair in each way, the likeliest first: by fields like ids, by index, by any other field."""
    fields = []
    if old and new and isinstance(old[0], dict):
        fields = list(old[0])
    sure_ids = [field for field in fields if _SURE_ID.fullmatch(field)]
    rest = [field for field in fields if field not in sure_ids]
    likely_ids = [field for field in rest if _LIKELY_ID.fullmatch(field)]
    others = [field for field in rest if field not in likely_ids]

    ids = list(islice(_usable_fields(sure_ids + likely_ids, old, new), _FIELDS_TRIED))
    for field in ids:
        yield _by_field(old, new, field, is_ordered, equality)
    yield _by_index(old, new, equality)
    # A field that merely happens to be unique may give fewer changes than an id, but false ones.
    has_an_id = any(set(_column(old, field)) & set(_column(new, field)) for field in ids)
    if len(old) + len(new) > 2 and not has_an_id:
        for field in islice(_usable_fields(others, old, new), _FIELDS_TRIED):
            yield _by_field(old, new, field, is_ordered, equality)


def _usable_fields(fields: list[str], old: list[Any], new: list[Any]) -> Iterator[str]:
    """Yield the fields that are unique within each list, and have a type in common."""
    for field in fields:
        is_unique = field != "" and _is_unique(old, field) and _is_unique(new, field)
        if is_unique and _types_in(_column(old, field)) & _types_in(_column(new, field)):
            yield field


def _column(records: Sequence[Any], field: str) -> list[Any]:
    return [record[field] for record in records]


def _is_unique(records: Sequence[Any], field: str) -> bool:
    """Return whether each record has a whole number or a text of its own in a field."""
    try:
        values = _column(records, field)
    except (KeyError, TypeError):
        return False
    return _types_in(values) <= {int, str} and len(set(map(str, values))) == len(values)


def _by_field(
    old: list[Any], new: list[Any], field: str, is_ordered: bool, equality: Equality
) -> Pairing:
    old_indexes = {record[field]: index for index, record in enumerate(old)}
    new_indexes = {record[field]: index for index, record in enumerate(new)}
    old_order = [key for key in old_indexes if key in new_indexes]
    new_order = [key for key in new_indexes if key in old_indexes]
    shared_old = [old[old_indexes[key]] for key in old_order]
    shared_new = [new[new_indexes[key]] for key in old_order]

    removed = [key for key in old_indexes if key not in new_indexes]
    changed = [old_order[index] for index in equality.unequal(shared_old, shared_new)]
    added = [key for key in new_indexes if key not in old_indexes]
    pairs = [(old_indexes.get(key), new_indexes.get(key)) for key in removed + changed + added]
    if is_ordered and old_order != new_order:
        return Pairing(pairs, field, (old_order, new_order))
    return Pairing(pairs, field)


def _by_index(old: list[Any], new: list[Any], equality: Equality) -> Pairing:
    before, after = equality.fingerprints(old, new)
    if len(old) == len(new) and _is_reordered(old, new, before, after):
        return Pairing([], None, (old, new))
    return Pairing(align(before, after))


def _is_reordered(old: list[Any], new: list[Any], before: list[Any], after: list[Any]) -> bool:
    """Return whether only the order changed, given two lists and their fingerprints.

    A piece that moves on a grid, or swapped coordinates, also leave the same items.
    """
    counts = Counter(before)
    if counts.items() != Counter(after).items():
        return False
    moved = unequal_indexes(before, after)
    if not moved:
        return False
    is_one_swap = len(moved) <= 2
    has_repeats = len(counts) < len(old)
    first_old = old[moved[0]]
    first_new = new[moved[0]]
    if isinstance(first_old, list) and isinstance(first_new, list):
        if not is_one_swap or len(first_old) != len(first_new):
            return True
        return len(unequal_indexes(first_old, first_new)) > 1
    if isinstance(first_old, dict):
        return not (is_one_swap and has_repeats)
    if has_repeats:
        return len(moved) >= max(_FEWEST_SHUFFLED, len(old) / 2)
    may_be_coordinates = is_one_swap and len(old) <= 3 and not isinstance(first_old, str)
    return not may_be_coordinates


def _is_clearly_best(pairing: Pairing) -> bool:
    """Return whether no other pairing can do better, so that none need be tried."""
    changed = [old for old, new in pairing.pairs if old is not None and new is not None]
    if not changed and len(pairing.pairs) + bool(pairing.order) <= 1:
        return True
    if pairing.order or not pairing.field or not _SURE_ID.fullmatch(pairing.field):
        return False
    # Ids that have shifted would leave the changed records side by side.
    is_sparse = len(changed) > 1 and changed[-1] - changed[0] > _SPARSE * len(pairing.pairs)
    return is_sparse or _keeps_indexes(pairing)


def _cost(pairing: Pairing, old: list[Any], new: list[Any]) -> float:
    """Estimate how many changes a pairing gives."""
    stride = len(pairing.pairs) // _SAMPLE + 1
    sample = pairing.pairs[::stride]
    changes = 0
    for old_index, new_index in sample:
        if old_index is None or new_index is None:
            changes += 1
        else:
            changes += _changed_fields(old[old_index], new[new_index])
    cost = len(pairing.pairs) * changes / max(len(sample), 1)
    if pairing.order:
        cost += 1
    return cost


def _changed_fields(old: Any, new: Any) -> int:
    """Count the fields in which two unequal items differ. That is at least one."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return 1
    unequal = [key for key in old | new if old.get(key) != new.get(key)]
    return max(len(unequal), 1)
