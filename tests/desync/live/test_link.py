"""A signed message counts once, in its place, in one direction, on one connection."""

import asyncio

import pytest

from civtools.desync.live.link import Link
from civtools.desync.live.messages import PeerError


class Wire:
    def __init__(self):
        self.lines, self.reader = [], asyncio.StreamReader()

    def write(self, data):
        self.lines.append(data)

    async def drain(self):
        pass

    def close(self):
        pass


async def connect():
    """Two links that have shaken hands. Each has sent three notes, which are still on the wire."""
    wires = Wire(), Wire()
    links = [Link(wire.reader, wire, 5) for wire in wires]
    greetings = asyncio.gather(*(link.handshake(b"key", link is links[0]) for link in links))
    await asyncio.sleep(0)
    for wire, other in (wires, wires[::-1]):
        other.reader.feed_data(wire.lines.pop())
    await greetings
    for link in links:
        link.send({"type": "verdict", "tick": tick} for tick in range(3))
    while any(len(wire.lines) < 3 for wire in wires):
        await asyncio.sleep(0)
    for link in links:
        link.close()
    return links[0], wires[0].reader, wires[1].lines, wires[0].lines


SECOND_LINES = {
    "in order": lambda theirs, own, foreign: theirs[1],
    "repeated": lambda theirs, own, foreign: theirs[0],
    "after a dropped one": lambda theirs, own, foreign: theirs[2],
    "reflected": lambda theirs, own, foreign: own[1],
    "from another connection": lambda theirs, own, foreign: foreign[1],
    "altered": lambda theirs, own, foreign: theirs[1].replace(b'"tick":1', b'"tick":7'),
}


@pytest.mark.parametrize("how", SECOND_LINES)
def test_only_the_next_message_is_taken(how):
    async def second_message():
        link, reader, theirs, own = await connect()
        reader.feed_data(theirs[0] + SECOND_LINES[how](theirs, own, (await connect())[2]))
        assert (await link.receive())["tick"] == 0
        return await link.receive()

    if how == "in order":
        assert asyncio.run(second_message())["tick"] == 1
    else:
        with pytest.raises(PeerError, match="wrong signature"):
            asyncio.run(second_message())
