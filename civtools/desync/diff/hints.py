"""Patterns in a diff that point to the usual causes of a desync. Doubtful hints are omitted."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from civtools.changes.diff import Change, Diff, Hint
from civtools.common.path_syntax import ALL
from civtools.common.wording import pluralize

# The key of a random generator's state, such as `rng` or `mapRandomSeed`.
GENERATOR = re.compile(
    r"(.*[_-]|.*[a-z](?=[A-Z]))?(?i:(p?rng|rand(om)?|dice)[_-]?(state|seed|gen(erator)?)?)"
)
# It takes this many ids to show that they have shifted, or values that they have traded places.
FEWEST_SHIFTED = 3
_FEWEST_PERMUTED = 3

_ID = re.compile(r"(?i).*\*\.[_@]?(id|uid)")
_OWN_NAME = re.compile(r"(?i)(?P<list>.*?)s?\.?\*\.(?P<of>\w*?)[_-]?names?(\.\*)?|names?(\.\*)?")
_NAME_PARTS = ("", "first", "last", "given", "full", "nick", "display")
# Of a larger group, this many changes are looked at.
_SAMPLE = 1000


def find_hints(diff: Diff) -> Iterator[Hint]:
    """Yield the hints for a diff of any states but saves."""
    changes: list[Change] = []
    for change in diff.changes:
        changes.extend(islice(change.members or [change], _SAMPLE))
    if not changes or changes[0].address:
        return

    if all(_generator_of(change) and type(change.new) in (int, str) for change in changes):
        cause = "one side has drawn from it more often, or with a different seed"
        path = _generator_of(changes[0])
        yield Hint("generator", path, f"Only the random generator {path} differs: {cause}.")
        return

    if all(_is_name(change) for change in changes):
        cause = "they may come from a random generator that is not shared"
        yield Hint("names_only", diff.changes[0].path, f"Only names differ: {cause}.")

    reordered = [change for change in changes if change.kind == "reordered"]
    if reordered:
        cause = "look for an unordered loop, over a set or a hash map"
        path = reordered[0].path
        finding = f"{path} has the same items in another order"
        if isinstance(reordered[0].old, str):
            finding = "The same lines are in another order"
        yield Hint("reordered", path, f"{finding}: {cause}.")

    drifted = [change for change in changes if is_float_drift(change.old, change.new)]
    if drifted:
        cause = "look for sums in another order, or another math library or compiler"
        floats = pluralize(len(drifted), "float")
        if len(changes) < diff.size:
            floats = f"At least {floats}"
        yield Hint(
            "float_drift", drifted[0].path, f"{floats} differing only in the last bits: {cause}."
        )

    yield from _field_hints(diff, changes)


def is_shifted(pattern: str, changes: Iterable[Change]) -> bool:
    """Return whether the changes at a pattern are of ids that are all off by the same amount."""
    if not _ID.fullmatch(pattern):
        return False
    shifts = set()
    for change in changes:
        if type(change.old) is not int or type(change.new) is not int:
            return False
        shifts.add(change.new - change.old)
    return len(shifts) == 1


def _generator_of(change: Change) -> str:
    """Return the path of the random generator that contains a change, or an empty string."""
    steps = change.path.split(".")
    for depth, step in enumerate(steps, start=1):
        if GENERATOR.fullmatch(step):
            return ".".join(steps[:depth])
    return ""


def _is_name(change: Change) -> bool:
    """Return whether a record's own name changed. Unlike its owner's, that may be cosmetic."""
    match = _OWN_NAME.fullmatch(change.topic)
    if not (match and isinstance(change.old, str) and isinstance(change.new, str)):
        return False
    # In `fleet.ships.*.shipName`, both of these are "ship".
    name_of = (match["of"] or "").lower()
    record_noun = (match["list"] or "").lower().split(".")[-1]
    return name_of in _NAME_PARTS or name_of == record_noun


def _is_field_of_records(pattern: str) -> bool:
    return ALL in pattern and not pattern.endswith(ALL)


def _field_hints(diff: Diff, changes: list[Change]) -> Iterator[Hint]:
    """Yield at most one hint for each field that differs in several records."""
    by_field = defaultdict(list)
    for change in changes:
        if change.kind == "changed" and _is_field_of_records(change.topic):
            by_field[change.topic].append(change)

    hints = {
        path: _shifted_hint(path, each) or _permuted_hint(path, each)
        for path, each in by_field.items()
    }
    yield from filter(None, hints.values())
    for group in diff.changes:
        if group.members and _is_field_of_records(group.path) and not hints.get(group.path):
            spread = f"{group.path} differs across {len(group.members):,} records"
            yield Hint("same_field", group.path, f"{spread}: look at the code that updates it.")


def _shifted_hint(path: str, changes: list[Change]) -> Hint | None:
    if len(changes) < FEWEST_SHIFTED or not is_shifted(path, changes):
        return None
    start = min(change.old for change in changes)
    shift = changes[0].new - changes[0].old
    direction = "higher" if shift > 0 else "lower"
    finding = f"From {start} on, each of {path} is {abs(shift)} {direction}"
    cause = "one side has allocated an extra id"
    return Hint("shifted_ids", path, f"{finding}: {cause}.")


def _permuted_hint(path: str, changes: list[Change]) -> Hint | None:
    old_values = sorted(repr(change.old) for change in changes)
    new_values = sorted(repr(change.new) for change in changes)
    has_repeats = len(set(old_values)) < len(old_values)
    if len(changes) < _FEWEST_PERMUTED or old_values != new_values or has_repeats:
        return None
    cause = "look for a loop in another order, which assigns the same values"
    return Hint("permuted", path, f"{path} has the same values in other records: {cause}.")


# A number in a text: hexadecimal as C writes floats, or else decimal.
_NUMBER = r"[-+]?0[xX][0-9a-fA-F]\.?[0-9a-fA-F]*[pP][-+]?\d{1,4}|[-+]?\d*%s?\d+(?:[eE][-+]?\d+)?"
# Some languages write a comma for the point.
_SPELLINGS = [re.compile("(" + _NUMBER % mark + ")") for mark in (r"\.", ",")]
_LONGEST_TEXT = 10_000
# How far a float may drift, in units of its last bit. A 32-bit float has 29 bits fewer.
_DRIFT = 16
_DRIFT_OF_32_BITS = 4 * 2**29
# Where a float's last bit is worth more than this, 32 bits hold too few decimals to judge by.
_COARSEST_UNIT_OF_32_BITS = 2**-38
_LARGEST_FLOAT = 1e300


def is_float_drift(old: Any, new: Any) -> bool:
    """Return whether two numbers, or the numbers in two texts, differ only by rounding."""
    types = {type(old), type(new)}
    if types in ({float}, {int, float}):
        return _are_close(old, new)
    if str in types and types <= {str, int, float}:
        return any(_has_drifted(str(old), str(new), spelling) for spelling in _SPELLINGS)
    return False


def _has_drifted(old: str, new: str, spelling: re.Pattern[str]) -> bool:
    if max(len(old), len(new)) > _LONGEST_TEXT:
        return False
    # The numbers are at the odd indexes, between the other pieces.
    before = spelling.split(old)
    after = spelling.split(new)
    if before[::2] != after[::2]:
        return False
    pairs = zip(before[1::2], after[1::2], strict=True)
    unequal = [(one, other) for one, other in pairs if one != other]
    if any((one + other).replace("-", "").isdecimal() for one, other in unequal):
        return False
    return bool(unequal) and all(_are_close(_float(one), _float(other)) for one, other in unequal)


def _float(text: str) -> float:
    if "x" not in text.lower():
        return float(text.replace(",", "."))
    try:
        return float.fromhex(text)
    except OverflowError:
        return math.inf


def _are_close(old: float, new: float) -> bool:
    magnitude = max(abs(old), abs(new))
    if not magnitude < _LARGEST_FLOAT:
        return False
    distance = abs(old - new)
    if distance == 0 or not math.isfinite(distance):
        return False
    unit = math.ulp(magnitude)
    are_exact_integers = old % 1 == 0 and new % 1 == 0 and unit <= 1
    if are_exact_integers:
        return False
    if unit < _COARSEST_UNIT_OF_32_BITS:
        return distance <= unit * _DRIFT_OF_32_BITS
    return distance <= unit * _DRIFT
