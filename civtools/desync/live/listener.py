"""The peer that listens. It passes everything on, and declares the divergence."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import OWN, Rewrite
from civtools.desync.live.link import Link, RefusedError
from civtools.desync.live.messages import Message, PeerError, StateReceiver, state_messages
from civtools.desync.live.session_options import SessionOptions
from civtools.desync.live.watcher import STEP_SECONDS, Watcher

_MOST_PENDING_LINKS = 128
# A mismatch waits a little for earlier ticks on their way, and longer for peers that lag.
_SECONDS_FOR_EARLIER_TICKS = 0.6
_SECONDS_FOR_LAGGING_PEERS = 3.0


@dataclass
class _JoinedPeer:
    """A peer that is connected. `receiver` is set once its state has been asked for."""

    link: Link
    run_id: str
    receiver: StateReceiver | None = None
    has_sent_state: bool = False


class Listener(Watcher):
    """The peer that all others connect to."""

    settles_reloads = True

    def __init__(
        self, options: SessionOptions, journal: Journal, say: Callable[[str], None]
    ) -> None:
        super().__init__(options, journal, say)
        self._joined: dict[str, _JoinedPeer] = {}
        # The connections that have not sent their hello yet, oldest first.
        self._pending_links: list[Link] = []
        self._failure: Exception | None = None

    def publish(self, batch: Sequence[Message], except_to: str = "") -> None:
        """Send messages to every peer that is connected."""
        for name, peer in self._joined.items():
            if name != except_to:
                peer.link.send(batch)

    async def talk_to_peers(self) -> int | None:
        """Serve the peers until the session ends. At a divergence, all exchange their states."""
        server = await self._start_server()
        if absent := self.journal.peers:
            self.say(f"States are kept until {join_and(absent)} confirm them, or are forgotten.")
        try:
            tick = await self._wait_for_outcome()
        except CivError:
            await self._finish_links()
            raise
        finally:
            self.closing = True
            server.close()
        if tick is not None:
            await self._exchange_states(tick)
        await self._finish_links()
        return tick

    async def _start_server(self) -> asyncio.Server:
        address = self.options.address
        try:
            server = await asyncio.start_server(
                self._serve, address.host, address.port, limit=limits.MESSAGE_BYTES
            )
        except (OSError, UnicodeError) as error:
            raise CivError(f"cannot listen on {address}: {error}", "io-error") from None
        # Port 0 has asked for any free one.
        _host, port, *_ = server.sockets[0].getsockname()
        self.say(f"Listening on {address._replace(port=port)}.")
        return server

    async def _finish_links(self) -> None:
        self.closing = True
        await asyncio.gather(
            *(peer.link.finish(is_being_read=True) for peer in self._joined.values())
        )

    async def _wait_for_outcome(self) -> int | None:
        """Return a divergent tick once it has stood for long enough, or None at `until`."""
        divergent_since = time.monotonic()
        was_reloading = False
        while not self.is_done():
            await asyncio.sleep(STEP_SECONDS)
            if self._failure:
                raise self._failure
            rewritten_tick = self._settle_reload()
            is_reloading = rewritten_tick is not None
            tick = self.first_divergence()
            if tick is None or (was_reloading and not is_reloading):
                divergent_since = time.monotonic()
            was_reloading = is_reloading
            if tick is None:
                continue
            if time.monotonic() - divergent_since > self._seconds_to_wait(tick, rewritten_tick):
                return tick
        return None

    def _seconds_to_wait(self, tick: int, rewritten_tick: int | None) -> float:
        """Return how long a mismatch must stand before it is declared."""
        expected_reports = max(len(self._joined) + 1, self.options.fewest_peers)
        seconds = _SECONDS_FOR_EARLIER_TICKS
        if len(self.journal.at(tick)) < expected_reports:
            seconds = _SECONDS_FOR_LAGGING_PEERS
        if self.may_still_change(tick):
            seconds = max(seconds, self.options.timeout)
        if rewritten_tick is not None and tick >= rewritten_tick:
            return max(seconds, self.options.reload_wait)
        return seconds

    def _settle_reload(self) -> int | None:
        """Settle the rewrites as a reload if all peers made it, or return their first tick."""
        rewrites = [rewrite for rewrite in self.journal.rewrites if not rewrite.settled]
        if not rewrites:
            return None
        if not self._joined or not self._have_all_followed(rewrites):
            return rewrites[0].tick
        for rewrite in rewrites:
            settled = rewrite._replace(settled=True)
            self.journal.add_rewrite(settled)
            self.publish([self.rewrite_message(settled)])
        return None

    def _have_all_followed(self, rewrites: list[Rewrite]) -> bool:
        """Return whether each peer that rewrote nothing has the new states all the same."""
        others = {OWN, *self._joined} - {rewrite.peer for rewrite in rewrites}
        for rewrite in rewrites:
            reports = self.journal.at(rewrite.tick)
            for peer in others:
                has_new_state = peer in reports and reports[peer] == reports.get(rewrite.peer)
                if rewrite.disputed or not has_new_state:
                    return False
        return True

    async def _exchange_states(self, tick: int) -> None:
        for peer in self._joined.values():
            peer.receiver = StateReceiver(self.journal, tick)
        self.publish([{"type": "diverged", "tick": tick}])
        with suppress(TimeoutError):
            async with asyncio.timeout(self.options.timeout):
                while not all(peer.has_sent_state for peer in self._joined.values()):
                    await asyncio.sleep(STEP_SECONDS)
        for peer in self._joined.values():
            peer.link.send(state_messages(self.journal, tick))
        self.publish([{"type": "verdict", "tick": tick}])

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Serve one connection until it ends."""
        link = Link(reader, writer, self.options.timeout)
        name = ""
        try:
            name = self._welcome(link, await self._accept_hello(link))
            peer = self._joined[name]
            while True:
                self._handle_from(name, peer, await link.receive())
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
            if name in self._joined and self._joined[name].link is link:
                self._remove(name)

    async def _accept_hello(self, link: Link) -> Message:
        """Wait for a new connection's hello, and return it unless the peer is refused."""
        self._pending_links.append(link)
        if len(self._pending_links) > _MOST_PENDING_LINKS:
            self._pending_links[0].close()
        try:
            await link.handshake(self.key, listening=True)
            hello = await link.receive()
            if hello["type"] != "hello" or self.closing:
                raise PeerError("it did not say hello in time")
            if reason := self._reason_to_refuse(hello):
                self.say(f"Refused {hello['name']}: {reason}.")
                link.send([{"type": "refused", "reason": reason[: limits.NOTE_CHARACTERS]}])
                await link.finish()
                raise PeerError("it was refused")
            return hello
        finally:
            self._pending_links.remove(link)

    def _welcome(self, link: Link, hello: Message) -> str:
        """Add a peer to the session, bring it up to date, and return its name."""
        name: str = hello["name"]
        if name in self._joined:
            self._joined[name].link.close()
        with self.journal.db.transaction():
            if hello["former"] != name and hello["former"] not in self._joined:
                self.forget(hello["former"])
            self.journal.add_peer(name)
            self.suspend(name)
        self._joined[name] = _JoinedPeer(link, hello["run"])
        link.send([{"type": "welcome", "name": self.name, "fewest": self.options.fewest_peers}])
        self._publish_roster(joined=[name])
        others = [peer for peer in self.journal.peers if peer != name]
        link.send(self.catch_up_messages(others))
        self.say(f"{name} joined.")
        return name

    def _reason_to_refuse(self, hello: Message) -> str | None:
        name = hello["name"]
        is_in_use = name in self._joined and self._joined[name].run_id != hello["run"]
        if name == self.name or is_in_use:
            return f"the name {name} is taken"
        if len({name, self.name, *self.journal.peers}) > limits.PEERS:
            return f"the session has {limits.PEERS} peers already"
        if differences := self._differing_settings(hello):
            return f"the settings differ: {'; '.join(differences)}"
        return None

    def _differing_settings(self, hello: Message) -> list[str]:
        def contrast(subject: str, ours: str, theirs: str) -> str:
            return f"{subject} is {ours} for {self.name} and {theirs} for {hello['name']}"

        ours = self.options.settings
        theirs = dict(hello["settings"])
        differences = [
            contrast(key, ours.get(key, "not set"), theirs.get(key, "not set"))
            for key in sorted({*ours, *theirs})
            if ours.get(key) != theirs.get(key)
        ]
        rules = [self.options.compare_options.checksum_rules, hello["ignore"]]
        if rules[0] != rules[1]:
            differences.append(
                contrast("what is ignored", *(", ".join(each) or "nothing" for each in rules))
            )
        return differences

    def _handle_from(self, name: str, peer: _JoinedPeer, message: Message) -> None:
        if message["type"] == "state" and peer.receiver and not peer.has_sent_state:
            peer.receiver.add(message)
            peer.has_sent_state = not message["data"]
            return
        if message.get("peer", name) != name:
            raise PeerError("it sent a message under another peer's name")
        if self.closing and message["type"] != "note":
            return
        is_new = self.handle(message)
        if is_new:
            self.publish([message], except_to=name)

    def _remove(self, name: str) -> None:
        del self._joined[name]
        if self.closing:
            return
        has_rewritten = any(rewrite.peer == name for rewrite in self.journal.rewrites)
        # One who never sent a checksum would keep every state waiting for nothing.
        if name not in self.journal.peers_with_checksums and not has_rewritten:
            self.forget(name)
            self._publish_roster(joined=[])

    def _publish_roster(self, joined: list[str]) -> None:
        peers = [self.name, *self.journal.peers]
        self.publish([{"type": "roster", "peers": peers, "joined": joined}])
