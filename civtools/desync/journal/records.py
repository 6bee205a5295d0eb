"""The rows of a journal, and the checks on the names, ticks and checksums that go into them."""

import re
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError

# The peer name under which a journal keeps its own player's rows.
OWN = ""


class Rewrite(NamedTuple):
    """A second state for a tick that a peer had already recorded.

    number: tells it from that peer's other rewrites.
    checksum: that of the first state.
    disputed: whether another peer had disagreed with the first state.
    settled: whether it has been accepted as a reload.
    """

    peer: str
    number: int
    tick: int
    checksum: str
    disputed: bool
    settled: bool = False


class Note(NamedTuple):
    """A line that a player typed during a live session, at their latest tick."""

    id: str
    tick: int
    peer: str
    text: str


def is_name(name: object) -> bool:
    """Tell whether a value can be a peer's name."""
    return isinstance(name, str) and 0 < len(name) <= limits.NAME_CHARACTERS and name.isprintable()


def is_checksum(text: object) -> bool:
    """Tell whether a value is a SHA-256 in lower-case hex."""
    return isinstance(text, str) and bool(re.fullmatch(r"[0-9a-f]{64}", text))


def require_name(name: str) -> str:
    """Return a peer's name, or refuse it."""
    if not is_name(name):
        cause = f"a peer name needs 1 to {limits.NAME_CHARACTERS} characters, unlike {name[:80]!r}"
        raise CivError(cause, "bad-argument")
    return name


def require_tick(tick: object) -> int:
    """Return a tick, or refuse what is none."""
    if type(tick) is not int or not 0 <= tick <= limits.TICK:
        cause = f"{tick!r} is not a tick: ticks are whole numbers from 0 to {limits.TICK:,}"
        raise CivError(cause, "bad-argument")
    return tick
