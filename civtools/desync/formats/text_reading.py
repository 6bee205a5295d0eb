"""Turning the bytes of a state into text."""

import json
import re

from civtools.changes.ignored import IgnoredKind
from civtools.common.errors import CivError

# The escape character is allowed, because logs use it for colors.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
# This keeps invalid bytes distinct, so the code page does not have to be guessed.
KEEPING_BYTES = "surrogateescape"


def _raw_text(data: bytes) -> str:
    encoding = json.detect_encoding(data)
    # These are guessed from zeros alone, which binary files have too.
    if encoding.endswith(("-le", "-be")):
        encoding = "utf-8"
    try:
        text = data.decode(encoding, KEEPING_BYTES)
        text.encode(errors=KEEPING_BYTES)
    except UnicodeError:
        raise CivError("it is not text", "bad-format") from None
    if _CONTROL.search(text):
        raise CivError("it is not text", "bad-format")
    return text


def decoded(data: bytes) -> str:
    """Read text without its byte-order mark, and with plain line ends."""
    return _raw_text(data).replace("\r\n", "\n")


def is_text(data: bytes) -> bool:
    """Return whether some content can be read as text."""
    try:
        _raw_text(data)
    except CivError:
        return False
    return True


def encoding_discounts(old: bytes, new: bytes) -> set[IgnoredKind]:
    """Return whether two texts differ in their encoding, and in their line ends."""
    found: set[IgnoredKind] = set()
    if json.detect_encoding(old) != json.detect_encoding(new):
        found.add("encoding")
    old_text = _raw_text(old)
    new_text = _raw_text(new)
    has_same_lines = decoded(old) == decoded(new)
    if ("\r\n" in old_text) != ("\r\n" in new_text) or (has_same_lines and old_text != new_text):
        found.add("line_ends")
    return found
