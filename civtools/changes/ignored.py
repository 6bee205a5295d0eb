"""Differences between two files that a comparison of their states ignores."""

from collections.abc import Iterable
from typing import Literal

from civtools.common.wording import join_and

# Programs rely on these: never rename one. docs/reference/states.md explains each.
IgnoredKind = Literal[
    "rules",
    "selection",
    "decoding",
    "packing",
    "encoding",
    "line_ends",
    "key_order",
    "long_decimals",
    "comments",
    "spacing",
    "spelling",
    "bookkeeping",
    "file_names",
    "checksums_only",
    "old_journal",
]

_DESCRIPTIONS: dict[IgnoredKind, str] = {
    "rules": "fields that your rules exclude",
    "selection": "changes outside the selected paths or civs",
    "decoding": "data that your decoding command drops",
    "packing": "compression or padding",
    "encoding": "the encoding or byte-order mark",
    "line_ends": "line endings",
    "key_order": "key order",
    "long_decimals": "digits beyond a 64-bit float",
    "comments": "comments",
    "spacing": "spacing and indentation",
    "spelling": "different spellings of equal values",
    "bookkeeping": "the database's internal data",
    "file_names": "file names",
    "checksums_only": "anything that checksums miss, where a state is unavailable",
    "old_journal": "data that an older civtools did not record in its journal",
}


def in_order(kinds: Iterable[IgnoredKind]) -> list[IgnoredKind]:
    """Return the kinds without duplicates, in a fixed order."""
    given = set(kinds)
    return [kind for kind in _DESCRIPTIONS if kind in given]


def describe_ignored(kinds: Iterable[IgnoredKind]) -> str:
    """Return a sentence that lists what was ignored."""
    return f"Ignored: {join_and(_DESCRIPTIONS[kind] for kind in kinds)}."
