"""What peers say to each other. Nothing from the wire is used before it has passed through here."""

import json
from collections.abc import Callable
from typing import Any

from civtools.common import limits
from civtools.common.errors import CivError, Code
from civtools.desync.journal.journal import is_checksum, is_name

PROTOCOL = 2
Message = dict[str, Any]
Test = Callable[[Any], bool]


class PeerError(CivError):
    """A peer broke the protocol, or left. That ends one connection, and nothing else."""

    code: Code = "bad-peer"


def _is_number(value: Any) -> bool:
    return type(value) is int and 0 <= value <= limits.TICK


def _is_flag(value: Any) -> bool:
    return type(value) is bool


def _text(longest: int) -> Test:
    """A lone surrogate is valid JSON, but cannot be stored."""
    return lambda value: (
        isinstance(value, str)
        and len(value) <= longest
        and value.encode(errors="replace").decode() == value
    )


def _list_of(test: Test, longest: int) -> Test:
    return lambda value: isinstance(value, list) and len(value) <= longest and all(map(test, value))


def _row(*tests: Test) -> Test:
    return lambda value: (
        isinstance(value, list)
        and len(value) == len(tests)
        and all(test(item) for test, item in zip(tests, value, strict=True))
    )


ROWS_PER_MESSAGE = 500
_SHORT_TEXT = _text(limits.NOTE_CHARACTERS)
_NAMES = _list_of(is_name, limits.PEERS)

_FIELDS: dict[str, dict[str, Test]] = {
    "challenge": {"protocol": _is_number, "nonce": is_checksum},
    "hello": {
        "name": is_name,
        "former": is_name,
        "run": is_checksum,
        "ignore": _list_of(_SHORT_TEXT, 1000),
        "settings": _list_of(_row(_SHORT_TEXT, _SHORT_TEXT), 1000),
    },
    "refused": {"reason": _SHORT_TEXT},
    "welcome": {"name": is_name, "fewest": _is_number},
    "roster": {"peers": _NAMES, "joined": _NAMES},
    "rewrite": {
        "peer": is_name,
        "number": _is_number,
        "tick": _is_number,
        "checksum": is_checksum,
        "disputed": _is_flag,
        "settled": _is_flag,
    },
    # The first tick that a peer has yet to read, if any, and why it cannot.
    "unread": {"peer": is_name, "tick": _list_of(_is_number, 1), "trouble": _SHORT_TEXT},
    "checksums": {
        "peer": is_name,
        "rows": _list_of(_row(_is_number, is_checksum), ROWS_PER_MESSAGE),
    },
    "note": {"id": _text(64), "tick": _is_number, "peer": is_name, "text": _SHORT_TEXT},
    "ping": {},
    "diverged": {"tick": _is_number},
    "state": {"data": _text(limits.MESSAGE_BYTES), "last": _is_flag},
    "verdict": {"tick": _is_number},
}


def encode(message: Message) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()


def decode(data: bytes) -> Message:
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        raise PeerError("it sent something that is not JSON") from None
    kind = message.get("type") if isinstance(message, dict) else None
    if not isinstance(kind, str) or kind not in _FIELDS:
        raise PeerError("it sent a message of no known type")
    for field, test in _FIELDS[kind].items():
        if field not in message or not test(message[field]):
            raise PeerError(f"it sent a {kind} message with a bad {field}")
    return {"type": kind, **{field: message[field] for field in _FIELDS[kind]}}
