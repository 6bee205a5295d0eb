"""The messages between peers. Nothing from the network is used before it is validated here."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from civtools.common import limits
from civtools.common.errors import CivError, Code
from civtools.common.wording import printable
from civtools.desync.journal.backlog import PACKED_LIMIT, unpack
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import is_checksum, is_name

PROTOCOL = 4
Message = dict[str, Any]

_MOST_ROWS = 1000
_LONGEST_FILE_NAME = 150
# A lone surrogate is valid JSON, but cannot be stored.
_TEXT = re.compile(rf"[^\ud800-\udfff]{{0,{limits.NOTE_CHARACTERS}}}")
_NUMBER = range(limits.TICK + 1)


class PeerError(CivError):
    """A peer broke the protocol, or left. That ends one connection, and nothing else."""

    code: Code = "bad-peer"


def _is_optional_number(value: Any) -> bool:
    return value is None or _fits(value, _NUMBER)


# The fields of each type of message. A list stands for any number of its item, a tuple for a row.
_FIELDS: dict[str, dict[str, Any]] = {
    "challenge": {"protocol": _NUMBER, "nonce": is_checksum},
    "hello": {
        "name": is_name,
        "former": is_name,
        "run": is_checksum,
        "ignore": [_TEXT],
        "settings": [(_TEXT, _TEXT)],
    },
    "refused": {"reason": _TEXT},
    "welcome": {"name": is_name, "fewest": _NUMBER},
    "roster": {"peers": [is_name], "joined": [is_name]},
    "rewrite": {
        "peer": is_name,
        "number": _NUMBER,
        "tick": _NUMBER,
        "checksum": is_checksum,
        "disputed": bool,
        "settled": bool,
    },
    # A `FolderStatus`, and what `Omissions` keeps about the peer.
    "status": {
        "peer": is_name,
        **dict.fromkeys(("latest", "unread", "unverified", "failed"), _is_optional_number),
        "trouble": _TEXT,
        "overwritten": [_NUMBER],
        "other_files": [(_TEXT, _TEXT)],
    },
    "checksums": {"peer": is_name, "rows": [(_NUMBER, is_checksum)]},
    "note": {"id": is_name, "tick": _NUMBER, "peer": is_name, "text": _TEXT},
    "ping": {},
    "diverged": {"tick": _NUMBER},
    "state": {"data": str, "last": bool},
    "verdict": {"tick": _NUMBER},
}


def _fits(value: Any, form: Any) -> bool:
    match form:
        case range():
            return type(value) is int and value in form
        case re.Pattern():
            return type(value) is str and bool(form.fullmatch(value))
        case type():
            return type(value) is form
        case tuple():
            return type(value) is list and len(value) == len(form) and all(map(_fits, value, form))
        case list():
            is_list = type(value) is list and len(value) <= _MOST_ROWS
            return is_list and all(_fits(each, form[0]) for each in value)
    return bool(form(value))


def checksums(peer: str, by_tick: Mapping[int, str]) -> list[Message]:
    """Return as many messages as a peer's checksums need."""
    rows = sorted(by_tick.items())
    return [
        {"type": "checksums", "peer": peer, "rows": rows[start : start + _MOST_ROWS]}
        for start in range(0, len(rows), _MOST_ROWS)
    ]


def file_rows(digests: Mapping[str, str]) -> list[list[str]]:
    """Return the digests of some files as rows. Too many for a message count as one file."""
    rows = [[printable(name)[:_LONGEST_FILE_NAME], digest] for name, digest in digests.items()]
    if len(rows) > _MOST_ROWS // 2 or len({name for name, _ in rows}) < len(rows):
        digest = hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()
        return [["other files", digest]]
    return rows


def fields_of(message: Message) -> dict[str, Any]:
    """Return the fields of a message, without its type."""
    return {field: message[field] for field in _FIELDS[message["type"]]}


def encode(message: Message) -> bytes:
    """Return a message as one line of JSON, without the line break."""
    return json.dumps(message, separators=(",", ":")).encode()


def decode(data: bytes) -> Message:
    """Read a message. Refuse an invalid field, and omit an unknown one."""
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        raise PeerError("it sent something that is not JSON") from None
    kind = message.get("type") if isinstance(message, dict) else None
    if not isinstance(kind, str) or kind not in _FIELDS:
        raise PeerError("it sent a message of an unknown type")
    for field, form in _FIELDS[kind].items():
        if field not in message or not _fits(message[field], form):
            raise PeerError(f"it sent a {kind} message with a bad {field}")
    return {"type": kind, **fields_of(message)}


_CHUNK = 256 * 1024


def state_messages(journal: Journal, tick: int) -> Iterator[Message]:
    """Return a tick's states as a series of messages, which ends with an empty one.

    A peer that has rewritten the tick is the only one with its first state.
    """
    states = [journal.backlog.packed(tick, each) for each in set(journal.at(tick).values())]
    return _messages([packed for packed in states if packed])


def _messages(states: list[bytes]) -> Iterator[Message]:
    for packed in states:
        for start in range(0, len(packed), _CHUNK):
            data = base64.b64encode(packed[start : start + _CHUNK]).decode()
            yield {"type": "state", "data": data, "last": start + _CHUNK >= len(packed)}
    yield {"type": "state", "data": "", "last": True}


class StateReceiver:
    """Gathers the states of one tick, and keeps those that have a checksum reported for it."""

    def __init__(self, journal: Journal, tick: int) -> None:
        self._journal = journal
        self._tick = tick
        self._packed = bytearray()

    def add(self, message: Message) -> None:
        """Add the next piece of a state. After the last piece, verify and store the state."""
        try:
            self._packed += base64.b64decode(message["data"], validate=True)
        except ValueError:
            raise PeerError("it sent a state that is not base64") from None
        if len(self._packed) > PACKED_LIMIT:
            raise PeerError(f"it sent a state of more than {PACKED_LIMIT:,} bytes")
        if message["last"] and self._packed:
            self._keep(bytes(self._packed))
            self._packed.clear()

    def _keep(self, packed: bytes) -> None:
        try:
            state = unpack(packed, self._journal.options)
        except CivError as error:
            raise PeerError(f"it sent a state that cannot be read: {error}") from None
        checksum = state.checksum(self._journal.options)
        if checksum not in self._journal.at(self._tick).values():
            raise PeerError("it sent a state that matches no checksum")
        with self._journal.db.transaction():
            self._journal.backlog.hold(self._tick, checksum, state)
