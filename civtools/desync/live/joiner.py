"""A peer that joins. It keeps trying while the listener is away."""

import asyncio
import secrets
from collections.abc import Callable, Sequence

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.journal.journal import Journal
from civtools.desync.live.link import Link, RefusedError
from civtools.desync.live.messages import Message, PeerError
from civtools.desync.live.transfer import Intake, state_messages
from civtools.desync.live.watcher import Options, Watcher

_RETRY_SECONDS = 0.3


class Joiner(Watcher):
    def __init__(self, options: Options, journal: Journal, say: Callable[[str], None]) -> None:
        super().__init__(options, journal, say)
        self._link: Link | None = None
        # Lets the listener tell this process coming back from another with the same name.
        self._run = secrets.token_hex(32)

    def publish(self, batch: Sequence[Message]) -> None:
        if self._link:
            self._link.send(batch)

    async def converse(self) -> int | None:
        address, last_trouble = self.options.address, ""
        while True:
            try:
                return await self._visit()
            except RefusedError as error:
                raise CivError(f"cannot join {address}: {error}", "bad-peer") from None
            except PeerError as error:
                # The listener leaves as soon as it has the last checksum, which may have been ours.
                if self._link and self.is_done():
                    return None
                if str(error) != last_trouble or self._link:
                    self.say(f"Waiting for the listener at {address}: {error}.")
                last_trouble, self._link, self.closing = str(error), None, False
            await asyncio.sleep(_RETRY_SECONDS)

    async def _visit(self) -> int | None:
        try:
            async with asyncio.timeout(self.options.timeout):
                streams = await asyncio.open_connection(
                    *self.options.address, limit=limits.MESSAGE_BYTES
                )
        except UnicodeError:
            raise RefusedError("that is no host name") from None
        except OSError:
            raise PeerError("it cannot be reached") from None
        link = Link(*streams, self.options.timeout)
        try:
            await self._introduce(link)
            return await self._listen(link)
        except CivError as error:
            if error.code == "incomplete":
                await link.take_leave()
            raise
        finally:
            link.close()

    async def _introduce(self, link: Link) -> None:
        await link.shake_hands(self.key, listening=False)
        former = self.journal.setting("joined_as") or self.name
        link.send(
            [
                {
                    "type": "hello",
                    "name": self.name,
                    "former": former,
                    "run": self._run,
                    **self.terms,
                }
            ]
        )
        answer = await link.receive()
        if answer["type"] == "refused":
            raise RefusedError(answer["reason"])
        if answer["type"] != "welcome":
            raise PeerError("it sent no welcome")
        with self.journal.db.transaction():
            self.journal.set("joined_as", self.name)
            self.journal.fewest_peers = max(self.options.fewest_peers, answer["fewest"])
            self.journal.suspend_all()
        self._link = link
        link.send(self.past())
        self.say(f"Joined {answer['name']} at {self.options.address}.")

    async def _listen(self, link: Link) -> int | None:
        intake = None
        while not self.is_done():
            message = await link.receive()
            match message["type"]:
                case "roster":
                    self._follow_roster(message)
                case "diverged":
                    self.closing, intake = True, Intake(self.journal, message["tick"])
                    link.send(state_messages(self.journal.own_packed_state(message["tick"]) or b""))
                case "state" if intake:
                    intake.add(message)
                case "verdict" if self.journal.diverges_at(message["tick"]):
                    return int(message["tick"])
                case _ if message.get("peer") == self.name and not message.get("settled"):
                    raise PeerError("it spoke in this peer's name")
                case _:
                    self.absorb(message)
        await link.take_leave()
        return None

    def _follow_roster(self, message: Message) -> None:
        others = set(message["peers"]) - {self.name}
        with self.journal.db.transaction():
            for peer in others:
                self.journal.admit(peer)
            for peer in set(self.journal.peers) - others:
                self.journal.forget(peer)
                self._unread.pop(peer, None)
            for peer in others.intersection(message["joined"]):
                self.journal.suspend(peer)
                self.say(f"{peer} joined.")
