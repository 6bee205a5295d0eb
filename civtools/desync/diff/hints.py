"""Patterns in a diff that point to the usual causes of a desync. A doubtful hint is left out."""

import math
import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from civtools.common.changes import Change, Diff, Hint
from civtools.common.path_syntax import ALL
from civtools.common.wording import counted

GENERATOR = re.compile(
    r"(.*[_-]|.*[a-z](?=[A-Z]))?(?i:(p?rng|rand(om)?|dice)[_-]?(state|seed|gen(erator)?)?)"
)
_ID = re.compile(r"(?i).*\*\.[_@]?(id|uid)")
_OWN_NAME = re.compile(r"(?i)(?P<list>.*?)s?\.?\*\.(?P<of>\w*?)[_-]?names?(\.\*)?|names?(\.\*)?")
_NAME_PARTS = ("", "first", "last", "given", "full", "nick", "display")
_LAST_BITS, _LAST_SINGLE_BITS = 16, 4
# Of a larger group, this many are looked at.
_SAMPLE = 1000


def is_shifted(pattern: str, pairs: Iterable[tuple[Any, Any]]) -> bool:
    """Tell whether these are ids that are all off by the same amount."""
    if not _ID.fullmatch(pattern):
        return False
    steps = {new - old if type(old) is type(new) is int else None for old, new in pairs}
    return len(steps) == 1 and None not in steps


def _is_single(value: float) -> bool:
    """Whether a 32-bit float would be written so."""
    with suppress(OverflowError):
        (single,) = struct.unpack("f", struct.pack("f", value))
        return value in (single, *(float(f"{single:.{digits}g}") for digits in range(1, 10)))
    return False


def _is_float_drift(change: Change) -> bool:
    old, new = change.old, change.new
    if {type(old), type(new)} not in ({float}, {int, float}) or not max(abs(old), abs(new)) < 1e300:
        return False
    apart, unit = abs(old - new), math.ulp(max(abs(old), abs(new)))
    if not apart or not math.isfinite(apart) or (old % 1 == new % 1 == 0 and unit <= 1):
        return False
    is_single = unit < 2**-38 and _is_single(old) and _is_single(new)
    return bool(apart <= unit * (_LAST_SINGLE_BITS * 2**29 if is_single else _LAST_BITS))


def _is_name(change: Change) -> bool:
    """A record's own name may be decoration. That of its owner or its state is not."""
    match = _OWN_NAME.fullmatch(change.topic)
    if not (match and isinstance(change.old, str) and isinstance(change.new, str)):
        return False
    of, holder = (match[part] or "" for part in ("of", "list"))
    return of.lower() in (*_NAME_PARTS, holder.lower().rpartition(".")[2])


def _is_permuted(changes: list[Change]) -> bool:
    old, new = (sorted(repr(change[side]) for change in changes) for side in (2, 3))
    return len(changes) > 2 and old == new and len({*old}) == len(old)


def _generator_of(change: Change) -> str:
    steps = change.path.split(".")
    return next(
        (".".join(steps[: i + 1]) for i, step in enumerate(steps) if GENERATOR.fullmatch(step)), ""
    )


def find_hints(diff: Diff) -> Iterator[Hint]:
    leaves = [
        leaf for change in diff.changes for leaf in islice(change.members or [change], _SAMPLE)
    ]
    if not leaves or leaves[0].address:
        return
    if all(map(_generator_of, leaves)) and all(type(leaf.new) in (int, str) for leaf in leaves):
        cause = "one side has drawn from it more often, or has seeded it otherwise"
        path = _generator_of(leaves[0])
        yield Hint("generator", path, f"Only the random generator {path} differs: {cause}.")
        return
    if all(map(_is_name, leaves)):
        cause = "they may come from a random generator that is not shared"
        yield Hint("names_only", diff.changes[0].path, f"Only names differ: {cause}.")
    if reordered := [change for change in leaves if change.kind == "reordered"]:
        cause = "look for an unordered loop, over a set or a hash map"
        path = reordered[0].path
        yield Hint("reordered", path, f"{path} has the same items in another order: {cause}.")
    if drifted := [change for change in leaves if _is_float_drift(change)]:
        cause = "look for sums in another order, or another maths library or compiler"
        floats = "At least " * (len(leaves) < diff.size) + counted(len(drifted), "float")
        yield Hint("float_drift", drifted[0].path, f"{floats} a few last bits apart: {cause}.")
    yield from _by_field(diff, leaves)


def _by_field(diff: Diff, leaves: list[Change]) -> Iterator[Hint]:
    fields = defaultdict(list)
    for leaf in leaves:
        if leaf.kind == "changed" and ALL in leaf.topic and not leaf.topic.endswith(ALL):
            fields[leaf.topic].append(leaf)
    told = set()
    for path, changes in fields.items():
        if changes[2:] and is_shifted(path, (change[2:4] for change in changes)):
            start, step = min(change.old for change in changes), changes[0].new - changes[0].old
            way = "higher" if step > 0 else "lower"
            shift = f"From {start} on, each of {path} is {abs(step)} {way}"
            yield Hint(
                "shifted_ids", path, f"{shift}: one side has used up an id that the other has not."
            )
        elif _is_permuted(changes):
            cause = "look for a loop in another order, which hands out the same values"
            yield Hint("permuted", path, f"{path} has the same values in other records: {cause}.")
        else:
            continue
        told.add(path)
    for change in diff.changes:
        is_of_a_field = ALL in change.path and not change.path.endswith(ALL)
        if change.members and is_of_a_field and change.path not in told:
            spread = f"{change.path} differs across {len(change.members):,} records"
            yield Hint("same_field", change.path, f"{spread}: look at the code that updates it.")
