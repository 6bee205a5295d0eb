"""A state on the wire: packed, and cut into messages."""

import base64
from collections.abc import Iterator

from civtools.common.errors import CivError
from civtools.desync.journal.backlog import PACKED_LIMIT, unpack
from civtools.desync.journal.journal import Journal
from civtools.desync.live.messages import Message, PeerError

_CHUNK = 256 * 1024


def state_messages(journal: Journal, tick: int) -> Iterator[Message]:
    """Cut each state that a journal holds for a tick into messages. An empty one ends them all.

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
        """Take the next piece of a state. After its last, the state is checked and kept."""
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
