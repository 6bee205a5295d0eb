"""What peers say to each other. Nothing from the wire is used before it has passed through here."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from civtools.common import limits
from civtools.common.errors import CivError, Code
from civtools.common.wording import printable
from civtools.desync.journal.records import JournalEntry, Note, is_checksum, is_name

PROTOCOL = 4
Message = dict[str, Any]
# Tells whether a field from the wire is well formed.
Test = Callable[[Any], bool]


class PeerError(CivError):
    """A peer broke the protocol, or left. That ends one connection, and nothing else."""

    code: Code = "bad-peer"


def _is_number(value: Any) -> bool:
    return type(value) is int and 0 <= value <= limits.TICK


def _is_optional_number(value: Any) -> bool:
    return value is None or _is_number(value)


def _is_flag(value: Any) -> bool:
    return type(value) is bool


def _text(longest: int) -> Test:
    def is_text(value: Any) -> bool:
        if not isinstance(value, str) or len(value) > longest:
            return False
        # A lone surrogate is valid JSON, but cannot be stored.
        return value.encode(errors="replace").decode() == value

    return is_text


def _list_of(test: Test, longest: int) -> Test:
    def is_list(value: Any) -> bool:
        if not isinstance(value, list) or len(value) > longest:
            return False
        return all(test(item) for item in value)

    return is_list


def _row(*tests: Test) -> Test:
    def is_row(value: Any) -> bool:
        if not isinstance(value, list) or len(value) != len(tests):
            return False
        return all(test(item) for test, item in zip(tests, value, strict=True))

    return is_row


_ROWS_PER_MESSAGE = 500
_LONGEST_FILE_NAME = 150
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
    # See `FolderStatus`.
    "status": {
        "peer": is_name,
        **dict.fromkeys(("latest", "unread", "unverified", "failed"), _is_optional_number),
        "trouble": _SHORT_TEXT,
        "overwritten": _list_of(_is_number, 2),
    },
    # The digests of the files in a peer's folder that are no states.
    "other_files": {
        "peer": is_name,
        "rows": _list_of(_row(_SHORT_TEXT, is_checksum), _ROWS_PER_MESSAGE),
    },
    "checksums": {
        "peer": is_name,
        "rows": _list_of(_row(_is_number, is_checksum), _ROWS_PER_MESSAGE),
    },
    "note": {"id": _text(64), "tick": _is_number, "peer": is_name, "text": _SHORT_TEXT},
    "ping": {},
    "diverged": {"tick": _is_number},
    "state": {"data": _text(limits.MESSAGE_BYTES), "last": _is_flag},
    "verdict": {"tick": _is_number},
}


def hello(
    name: str, former_name: str, run_id: str, rules: list[str], settings: Mapping[str, str]
) -> Message:
    """Make a joiner's first message, with all that peers must have in common."""
    return {
        "type": "hello",
        "name": name,
        "former": former_name,
        "run": run_id,
        "ignore": rules,
        "settings": list(settings.items()),
    }


def checksums(peer: str, entries: Sequence[JournalEntry]) -> list[Message]:
    """Make as many messages as a peer's checksums take."""
    return [
        {"type": "checksums", "peer": peer, "rows": entries[start : start + _ROWS_PER_MESSAGE]}
        for start in range(0, len(entries), _ROWS_PER_MESSAGE)
    ]


def other_files(peer: str, digests: Mapping[str, str]) -> Message:
    """Make the message that lists a peer's other files. Very many of them count as one."""
    rows = [[printable(name)[:_LONGEST_FILE_NAME], digest] for name, digest in digests.items()]
    if len(rows) > _ROWS_PER_MESSAGE or len({name for name, _ in rows}) < len(rows):
        digest = hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()
        rows = [["other files", digest]]
    return {"type": "other_files", "peer": peer, "rows": rows}


def note(typed: Note) -> Message:
    """Make the message for a player's note."""
    return {"type": "note", **typed._asdict()}


def fields_of(message: Message) -> dict[str, Any]:
    """Give the fields that a message of its type has, without the type."""
    return {field: message[field] for field in _FIELDS[message["type"]]}


def encode(message: Message) -> bytes:
    """Write a message as one line of JSON, without its end."""
    return json.dumps(message, separators=(",", ":")).encode()


def decode(data: bytes) -> Message:
    """Read a message, refusing any bad field and leaving out any unknown one."""
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        raise PeerError("it sent something that is not JSON") from None
    kind = None
    if isinstance(message, dict):
        kind = message.get("type")
    if not isinstance(kind, str) or kind not in _FIELDS:
        raise PeerError("it sent a message of no known type")
    for field, test in _FIELDS[kind].items():
        if field not in message or not test(message[field]):
            raise PeerError(f"it sent a {kind} message with a bad {field}")
    return {"type": kind, **fields_of(message)}
