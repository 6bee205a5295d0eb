"""What may differ between two files without making their states differ."""

from collections.abc import Iterable
from typing import Literal

from civtools.common.wording import join_and

# Programs rely on these: never rename one. docs/states.md tells what each means.
Discount = Literal[
    "rules",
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

_WORDS: dict[Discount, str] = {
    "rules": "what your rules leave out",
    "decoding": "what your decoding command leaves out",
    "packing": "the way of packing",
    "encoding": "the encoding or the byte-order mark",
    "line_ends": "line ends",
    "key_order": "the order of keys",
    "long_decimals": "digits beyond a 64-bit float",
    "comments": "comments",
    "spacing": "spacing and indentation",
    "spelling": "other ways to write the same values",
    "bookkeeping": "the database's bookkeeping",
    "file_names": "the names of the ticks' files",
    "checksums_only": "what a checksum does not show, where a state is not at hand",
    "old_journal": "what an earlier civtools left out of its journal",
}


def in_order(discounts: Iterable[Discount]) -> list[Discount]:
    """List discounts once each, in a fixed order."""
    given = set(discounts)
    return [discount for discount in _WORDS if discount in given]


def discounts_line(discounts: Iterable[Discount]) -> str:
    """Say in a sentence what did not count."""
    return f"This did not count: {join_and(_WORDS[discount] for discount in discounts)}."
