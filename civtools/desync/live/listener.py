"""The peer that listens. It passes everything on, and calls the divergence."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.wording import listed
from civtools.desync.journal.backlog import OWN
from civtools.desync.journal.journal import Journal, Rewrite
from civtools.desync.live.link import Link, RefusedError
from civtools.desync.live.messages import Message, PeerError
from civtools.desync.live.transfer import Intake, state_messages
from civtools.desync.live.watcher import STEP_SECONDS, Options, Watcher

_STRANGERS = 128
# A mismatch waits a little for earlier ticks on their way, and longer for peers that lag.
_GRACE_SECONDS, _PATIENCE_SECONDS = 0.6, 3.0


class _Guest:
    def __init__(self, link: Link, run: str) -> None:
        self.link, self.run = link, run
        self.intake: Intake | None = None
        self.has_answered = False


class Listener(Watcher):
    settles = True

    def __init__(self, options: Options, journal: Journal, say: Callable[[str], None]) -> None:
        super().__init__(options, journal, say)
        self._guests: dict[str, _Guest] = {}
        self._strangers: list[Link] = []
        self._failure: Exception | None = None

    def publish(self, batch: Sequence[Message], but: str = "") -> None:
        for name, guest in self._guests.items():
            if name != but:
                guest.link.send(batch)

    async def converse(self) -> int | None:
        address = self.options.address
        try:
            server = await asyncio.start_server(self._serve, *address, limit=limits.MESSAGE_BYTES)
        except (OSError, UnicodeError) as error:
            raise CivError(f"cannot listen on {address}: {error}", "io-error") from None
        self.say(f"Listening on {address._replace(port=server.sockets[0].getsockname()[1])}.")
        if away := self.journal.peers:
            self.say(f"States are kept until {listed(away)} confirm them, or are forgotten.")
        try:
            tick = await self._await_outcome()
        except CivError:
            await self._see_guests_off()
            raise
        finally:
            self.closing = True
            server.close()
        if tick is not None:
            await self._exchange_states(tick)
        await self._see_guests_off()
        return tick

    async def _see_guests_off(self) -> None:
        self.closing = True
        await asyncio.gather(*(guest.link.finish() for guest in self._guests.values()))

    def _settle_reload(self) -> int | None:
        """Take the rewrites as a reload if every peer has made it. Else give their first tick."""
        rewrites = [each for each in self.journal.rewrites if not each.settled]

        def has_followed(peer: str, rewrite: Rewrite) -> bool:
            reports = self.journal.at(rewrite.tick)
            is_alike = peer in reports and reports[peer] == reports.get(rewrite.peer)
            return is_alike and not rewrite.disputed

        laggards = {OWN, *self._guests} - {each.peer for each in rewrites}
        if not (self._guests and all(has_followed(peer, r) for peer in laggards for r in rewrites)):
            return rewrites[0].tick if rewrites else None
        for rewrite in (each._replace(settled=True) for each in rewrites):
            self.journal.learn_rewrite(rewrite)
            self.publish([self.rewrite_message(rewrite)])
        return None

    async def _await_outcome(self) -> int | None:
        noticed, was_rewritten = time.monotonic(), False
        while not self.is_done():
            await asyncio.sleep(STEP_SECONDS)
            if self._failure:
                raise self._failure
            rewritten, tick = self._settle_reload(), self.first_divergence()
            if tick is None or (was_rewritten and rewritten is None):
                noticed = time.monotonic()
            was_rewritten = rewritten is not None
            is_excused = rewritten is not None and tick is not None and tick >= rewritten
            if tick is None or (
                is_excused and time.monotonic() - noticed < self.options.reload_wait
            ):
                continue
            reported = len(self.journal.at(tick)) >= max(
                len(self._guests) + 1, self.options.fewest_peers
            )
            if time.monotonic() - noticed > (_GRACE_SECONDS if reported else _PATIENCE_SECONDS):
                return tick
        return None

    async def _exchange_states(self, tick: int) -> None:
        for guest in self._guests.values():
            guest.intake = Intake(self.journal, tick)
        self.publish([{"type": "diverged", "tick": tick}])
        with suppress(TimeoutError):
            async with asyncio.timeout(self.options.timeout):
                while not all(guest.has_answered for guest in self._guests.values()):
                    await asyncio.sleep(STEP_SECONDS)
        reported = self.journal.at(tick)
        for checksum in {*reported.values()}:
            if packed := self.journal.backlog.packed(tick, checksum):
                for guest in self._guests.values():
                    guest.link.send(state_messages(packed))
        self.publish([{"type": "verdict", "tick": tick}])

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        link, name = Link(reader, writer, self.options.timeout), ""
        try:
            name = await self._admit(link)
            guest = self._guests[name]
            while True:
                self._hear(name, guest, await link.receive())
        except (PeerError, RefusedError) as error:
            if not self.closing:
                self.say(f"{name} is gone: {error}." if name else f"A connection ended: {error}.")
        except asyncio.CancelledError:
            pass
        except Exception as error:
            # asyncio would only log it, and the session would go on without its journal.
            self._failure = error
        finally:
            link.close()
            if name in self._guests and self._guests[name].link is link:
                self._dismiss(name)

    async def _admit(self, link: Link) -> str:
        self._strangers.append(link)
        if len(self._strangers) > _STRANGERS:
            self._strangers[0].close()
        try:
            await link.shake_hands(self.key, listening=True)
            hello = await link.receive()
            if hello["type"] != "hello" or self.closing:
                raise PeerError("it did not say hello in time")
            if reason := self._objection(hello):
                self.say(f"Refused {hello['name']}: {reason}.")
                link.send([{"type": "refused", "reason": reason[: limits.NOTE_CHARACTERS]}])
                await link.take_leave()
                raise PeerError("it was refused")
        finally:
            self._strangers.remove(link)
        name: str = hello["name"]
        if name in self._guests:
            self._guests[name].link.close()
        with self.journal.db.transaction():
            if hello["former"] != name and hello["former"] not in self._guests:
                self.journal.forget(hello["former"])
            self.journal.admit(name)
            self.journal.suspend(name)
        self._guests[name] = _Guest(link, hello["run"])
        link.send([{"type": "welcome", "name": self.name, "fewest": self.options.fewest_peers}])
        self._publish_roster(joined=[name])
        link.send(self.past([peer for peer in self.journal.peers if peer != name]))
        self.say(f"{name} joined.")
        return name

    def _objection(self, hello: Message) -> str | None:
        name, ours = hello["name"], self.options
        if name == self.name or (name in self._guests and self._guests[name].run != hello["run"]):
            return f"the name {name} is taken"
        if len({name, self.name, *self.journal.peers}) > limits.PEERS:
            return f"the session has {limits.PEERS} peers already"
        theirs = dict(hello["settings"])
        differences = [
            f"{key} is {ours.settings.get(key, 'not set')} for {self.name} "
            f"and {theirs.get(key, 'not set')} for {name}"
            for key in sorted({*ours.settings, *theirs})
            if ours.settings.get(key) != theirs.get(key)
        ]
        if (rules := self.terms["ignore"]) != hello["ignore"]:
            ignored = [", ".join(each) or "nothing" for each in (rules, hello["ignore"])]
            differences.append(
                f"what is ignored is {ignored[0]} for {self.name} and {ignored[1]} for {name}"
            )
        return f"the settings differ: {'; '.join(differences)}" if differences else None

    def _hear(self, name: str, guest: _Guest, message: Message) -> None:
        if message["type"] == "state" and guest.intake and not guest.has_answered:
            guest.intake.add(message)
            guest.has_answered = message["last"]
            return
        if message.get("peer", name) != name:
            raise PeerError("it spoke in another's name")
        if (not self.closing or message["type"] == "note") and self.absorb(message):
            self.publish([message], but=name)

    def _dismiss(self, name: str) -> None:
        del self._guests[name]
        # One who never sent a checksum would keep every state waiting for nothing.
        if not self.closing and name not in {
            *self.journal.voices,
            *(r.peer for r in self.journal.rewrites),
        }:
            self._unread.pop(name, None)
            self.journal.forget(name)
            self._publish_roster(joined=[])

    def _publish_roster(self, joined: list[str]) -> None:
        self.publish(
            [{"type": "roster", "peers": [self.name, *self.journal.peers], "joined": joined}]
        )
