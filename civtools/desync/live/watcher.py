"""What the listener and the joiners of a live session have in common."""

import asyncio
import queue
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.divergence import Comparison, compare
from civtools.desync.journal.backlog import OWN
from civtools.desync.journal.journal import Entry, Journal, Note, Reload, require_name
from civtools.desync.live.link import Address, stretch
from civtools.desync.live.messages import ROWS_PER_MESSAGE, Message, PeerError, decode, encode
from civtools.desync.live.polling import Poller
from civtools.desync.sources import journal_sources

STEP_SECONDS = 0.05
_REPORT_SECONDS = 1.0


class Options(NamedTuple):
    folder: Path
    name: str
    address: Address
    ignore: Sequence[str] = ()
    settings: Mapping[str, str] = {}
    secret: str = ""
    fewest_peers: int = 2
    forget: Sequence[str] = ()
    until: int | None = None
    timeout: float = 30.0
    settle: float = 2.0

    def validate(self) -> None:
        if not self.folder.is_dir():
            raise CivError("there is no such folder", "no-such-file", file=self.folder)
        if not self.address.is_loopback and not self.secret:
            raise CivError(
                f"{self.address} can be reached from other machines, so it needs a shared secret",
                "needs-secret",
            )
        hello = {"type": "hello", "name": self.name, "former": self.name, "run": "0" * 64}
        require_name(self.name)
        try:
            decode(encode(hello | self.terms))
        except PeerError:
            raise CivError(
                "a setting or ignore rule is too long, or there are too many", "bad-argument"
            ) from None

    @property
    def terms(self) -> Message:
        """What all peers must have in common."""
        return {
            "ignore": list(self.ignore),
            "settings": [list(each) for each in self.settings.items()],
        }


class Watcher(ABC):
    def __init__(self, options: Options, journal: Journal, say: Callable[[str], None]) -> None:
        self.options, self.journal, self.say = options, journal, say
        self.name = options.name
        self.key = stretch(options.secret)
        self.typed: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.suspects: set[int] = set()
        # Once a divergence is called, a reload must not void its checksums.
        self.closing = False
        self._poller = Poller(options.folder, journal, options.settle, say)
        self._reported: tuple[int | None, float] = (None, 0.0)
        with journal.db.transaction():
            journal.fewest_peers = options.fewest_peers
            journal.use_ignored(options.ignore)
            journal.rename(options.name)
            for peer in options.forget:
                journal.forget(peer)
            journal.suspend_all()

    @abstractmethod
    def publish(self, batch: Sequence[Message]) -> None: ...

    @abstractmethod
    async def converse(self) -> int | None:
        """Talk to the peers until a tick diverges, or `until` is agreed."""

    async def run(self) -> Comparison:
        # What was written while nobody watched comes first: it may hold a reload.
        self._take_states()
        await asyncio.sleep(min(self.options.settle, 0.2))
        while self._take_states():
            pass
        tasks = asyncio.create_task(self.converse()), asyncio.create_task(self._watch())
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            tick = done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
        return compare(journal_sources(self.journal, live=True), self.journal.ignored, at=tick)

    async def _watch(self) -> None:
        while True:
            start = time.monotonic()
            busy = not self.closing and self._take_states()
            while not self.typed.empty():
                self._take_note(self.typed.get())
            self._report_progress()
            # A folder of many files is scanned less often.
            await asyncio.sleep(
                0 if busy else min(max(STEP_SECONDS, 3 * (time.monotonic() - start)), 2)
            )

    def _take_states(self) -> bool:
        """True if it broke off, to let the peers be served."""
        deadline = time.monotonic() + 0.5
        for arrival in self._poller.poll():
            with self.journal.db.transaction():
                entry, reload = self.journal.record(arrival.tick, arrival.state)
                self._poller.mark_taken(arrival)
            if reload:
                self._tell_reload(self.name, reload)
                self.publish([self._reload_message(reload)])
            self.publish(list(self.checksum_messages(self.name, [entry])))
            self.suspects.add(entry.tick)
            if time.monotonic() > deadline:
                return True
        return False

    def _take_note(self, line: str) -> None:
        text = line.strip()
        if len(text) > limits.NOTE_CHARACTERS:
            self.say(f"That note was not sent: the limit is {limits.NOTE_CHARACTERS:,} characters.")
        elif text:
            note = Note(secrets.token_hex(8), self.journal.latest_tick, self.name, text)
            message = {"type": "note", **note._asdict()}
            self.absorb(message)
            self.publish([message])

    def _report_progress(self) -> None:
        tick, (told, when) = self.journal.backlog.last_agreed(), self._reported
        if (
            self.first_divergence() is None
            and tick not in (None, told)
            and time.monotonic() - when > _REPORT_SECONDS
        ):
            self.say(f"Agreed at tick {tick}.")
            self._reported = tick, time.monotonic()

    def _tell_reload(self, peer: str, reload: Reload) -> None:
        self.say(f"{peer} reports a reload: ticks from {reload.tick} on are compared afresh.")

    def _reload_message(self, reload: Reload) -> Message:
        return {"type": "reload", "peer": self.name, **reload._asdict()}

    @staticmethod
    def checksum_messages(peer: str, entries: Sequence[Entry]) -> Iterator[Message]:
        for start in range(0, len(entries), ROWS_PER_MESSAGE):
            yield {
                "type": "checksums",
                "peer": peer,
                "rows": entries[start : start + ROWS_PER_MESSAGE],
            }

    def past(self, others: Sequence[str] = ()) -> list[Message]:
        """List all that a peer may have missed. Reloads go first, as they void checksums."""
        messages = [self._reload_message(reload) for reload in self.journal.reloads]
        for peer in (OWN, *others):
            messages += self.checksum_messages(peer or self.name, self.journal.live_entries(peer))
        notes = (note for note in self.journal.notes if note.peer in (self.name, *others))
        return messages + [{"type": "note", **note._asdict()} for note in notes]

    def absorb(self, message: Message) -> bool:
        """Journal a peer's news. False if there is no need to pass it on."""
        match message["type"]:
            case "checksums":
                rows = [Entry(*row) for row in message["rows"]]
                self.suspects.update(self.journal.receive(message["peer"], rows))
                return True
            case "reload":
                reload = Reload(message["era"], message["tick"])
                if not 0 < reload.era <= self.journal.era + 1:
                    raise PeerError("it skipped a reload")
                if news := self.journal.learn_reload(reload):
                    self._tell_reload(message["peer"], reload)
                return news
            case "note":
                note = Note(*(message[field] for field in Note._fields))
                if news := self.journal.add_note(note):
                    self.say(f"[tick {note.tick}] {note.peer}: {note.text}")
                return news
            case "ping":
                return False
        raise PeerError(f"it sent a {message['type']} message out of turn")

    def first_divergence(self) -> int | None:
        self.suspects = set(filter(self.journal.diverges_at, self.suspects))
        return min(self.suspects, default=None)

    def is_done(self) -> bool:
        until, agreed = self.options.until, self.journal.backlog.last_agreed()
        if until is None or agreed is None or agreed < until:
            return False
        # An agreement from an earlier run counts only once the peers have confirmed it.
        confirmed = self.journal.at(agreed).keys() >= {OWN, *self.journal.peers}
        return confirmed and len(self.journal.at(agreed)) > 1 and self.first_divergence() is None
