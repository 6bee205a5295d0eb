"""A peer that joins. It keeps trying while the listener is away."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import closing

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.journal.journal import Journal
from civtools.desync.live.link import Link, RefusedError
from civtools.desync.live.messages import Message, PeerError, StateReceiver, state_messages
from civtools.desync.live.session_options import SessionOptions
from civtools.desync.live.watcher import Watcher

_RETRY_SECONDS = 0.3


class Joiner(Watcher):
    """A peer that connects to the listener, and hears of the others through it."""

    def __init__(
        self, options: SessionOptions, journal: Journal, say: Callable[[str], None]
    ) -> None:
        super().__init__(options, journal, say)
        self._link: Link | None = None
        # This distinguishes a process that rejoins from another with the same name.
        self._run_id = secrets.token_hex(32)

    def publish(self, batch: Sequence[Message]) -> None:
        """Send messages to the listener, if it is there. Else it gets them on joining."""
        if self._link:
            self._link.send(batch)

    async def talk_to_peers(self) -> int | None:
        """Join, and join again whenever the connection is lost, until the session ends."""
        address = self.options.address
        last_trouble = ""
        while True:
            try:
                with closing(await self._connect()) as link:
                    await self._say_hello(link)
                    return await self._receive_until_done(link)
            except RefusedError as error:
                raise CivError(f"cannot join {address}: {error}", "bad-peer") from None
            except PeerError as error:
                had_joined = self._link is not None
                # The listener leaves as soon as it has the last status, which may have been ours.
                if self.is_verified():
                    return self.first_divergence()
                if had_joined or str(error) != last_trouble:
                    self.say(f"Waiting for the listener at {address}: {error}.")
                last_trouble = str(error)
                self._link = None
                self.closing = False
            await asyncio.sleep(_RETRY_SECONDS)

    async def _connect(self) -> Link:
        address = self.options.address
        try:
            async with asyncio.timeout(self.options.timeout):
                reader, writer = await asyncio.open_connection(
                    address.host, address.port, limit=limits.MESSAGE_BYTES
                )
        except UnicodeError:
            raise RefusedError("that is not a valid host name") from None
        except OSError:
            raise PeerError("it cannot be reached") from None
        return Link(reader, writer, self.options.timeout)

    async def _say_hello(self, link: Link) -> None:
        await link.handshake(self.key, listening=False)
        former = self.journal.db.setting("joined_as") or self.name
        link.send([self.options.hello(former, self._run_id)])
        answer = await link.receive()
        if answer["type"] == "refused":
            raise RefusedError(answer["reason"])
        if answer["type"] != "welcome":
            raise PeerError("it sent no welcome")
        with self.journal.db.transaction():
            self.journal.db.store_setting("joined_as", self.name)
            self.journal.fewest_peers = max(self.options.fewest_peers, answer["fewest"])
            for peer in self.journal.peers:
                self.suspend(peer)
        self._link = link
        link.send(self.catch_up_messages())
        self.say(f"Joined {answer['name']} at {self.options.address}.")

    async def _receive_until_done(self, link: Link) -> int | None:
        receiver = None
        while not self.is_done():
            message = await link.receive()
            kind = message["type"]
            if kind == "roster":
                self._follow_roster(message)
            elif kind == "diverged":
                self.closing = True
                receiver = StateReceiver(self.journal, message["tick"])
                link.send(state_messages(self.journal, message["tick"]))
            elif kind == "state" and receiver:
                receiver.add(message)
            elif kind == "verdict" and self.journal.diverges_at(message["tick"]):
                return int(message["tick"])
            elif message.get("peer") == self.name and not message.get("settled"):
                raise PeerError("it sent a message under this peer's name")
            else:
                self.handle(message)
        await link.finish()
        return None

    def _follow_roster(self, message: Message) -> None:
        others = set(message["peers"]) - {self.name}
        if len(others) >= limits.PEERS:
            raise PeerError(f"it has more than {limits.PEERS} peers")
        with self.journal.db.transaction():
            for peer in others:
                self.journal.add_peer(peer)
            for peer in set(self.journal.peers) - others:
                self.forget(peer)
            for peer in others.intersection(message["joined"]):
                self.suspend(peer)
                self.say(f"{peer} joined.")
