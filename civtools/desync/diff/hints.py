"""Patterns in a diff that point to the usual causes of a desync."""

import math
from collections.abc import Iterator

from civtools.common.wording import counted
from civtools.desync.diff.changes import Change, Diff, Hint

_LAST_BITS = 16


def _is_float_drift(change: Change) -> bool:
    old, new = change.old, change.new
    if not (isinstance(old, float) and isinstance(new, float) and math.isfinite(old - new)):
        return False
    return abs(old - new) <= _LAST_BITS * math.ulp(max(abs(old), abs(new)))


def _is_name(change: Change) -> bool:
    fields = [step for step in change.path.lower().split(".") if not step.isdecimal()]
    is_text = isinstance(change.old, str) and isinstance(change.new, str)
    return is_text and bool(fields) and fields[-1].endswith(("name", "names"))


def find_hints(diff: Diff) -> Iterator[Hint]:
    leaves = list(diff.leaves())
    if leaves and all(map(_is_name, leaves)):
        cause = "they may come from a random generator that is not shared"
        yield Hint("names_only", diff.changes[0].path, f"Only names differ: {cause}.")
    if reordered := [change for change in leaves if change.kind == "reordered"]:
        cause = "look for an unordered loop, over a set or a hash map"
        path = reordered[0].path
        yield Hint("reordered", path, f"{path} has the same items in another order: {cause}.")
    if drifted := [change for change in leaves if _is_float_drift(change)]:
        cause = "look for sums in another order, or another maths library or compiler"
        floats = counted(len(drifted), "float")
        yield Hint("float_drift", drifted[0].path, f"{floats} a few last bits apart: {cause}.")
    for change in diff.changes:
        if change.members:
            spread = f"{change.path} differs across {len(change.members):,} records"
            yield Hint("same_field", change.path, f"{spread}: look at the code that updates it.")
