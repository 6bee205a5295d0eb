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
from civtools.common.wording import printable
from civtools.desync.compare_options import CompareOptions
from civtools.desync.divergence import Comparison, compare
from civtools.desync.formats.registry import PLAIN, recognise
from civtools.desync.formats.state import NativeState
from civtools.desync.journal.backlog import OWN
from civtools.desync.journal.journal import Journal, JournalEntry, Note, Rewrite, require_name
from civtools.desync.journal.packing import unpack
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
    compare_options: CompareOptions = PLAIN
    settings: Mapping[str, str] = {}
    secret: str = ""
    fewest_peers: int = 2
    forget: Sequence[str] = ()
    until: int | None = None
    timeout: float = 30.0
    settle: float = 2.0
    reload_wait: float = 10.0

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
            "ignore": self.compare_options.terms,
            "settings": [list(each) for each in self.settings.items()],
        }


class Watcher(ABC):
    # Whether this is the peer that calls some rewrites a reload.
    settles = False

    def __init__(self, options: Options, journal: Journal, say: Callable[[str], None]) -> None:
        self.options, self.journal, self.say = options, journal, say
        self.name = options.name
        self.key = stretch(options.secret)
        self.typed: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.suspects: set[int] = set()
        # The ticks that this run has found in the folder, and what each peer has yet to read.
        self._seen: set[int] = set()
        self._unread: dict[str, Message] = {}
        # Once a divergence is called, a rewrite must not withdraw its checksums.
        self.closing = False
        self._poller = Poller(options.folder, journal, options.settle, say, options.until)
        self._reported: tuple[int | None, float] = (None, 0.0)
        journal.verify()
        with journal.db.transaction():
            journal.fewest_peers = options.fewest_peers
            journal.look_through(options.compare_options)
            journal.rename(options.name)
            for peer in options.forget:
                journal.forget(peer)
            journal.suspend_all()
            journal.suspend(OWN)
        self.terms = options.terms
        self.terms["ignore"] += [
            "(as a journal of version 1 reads files)"
        ] * self._reads_otherwise()

    def _reads_otherwise(self) -> bool:
        if (
            not self.journal.compare_options.by_suffix
            or self.journal.own_packed_state(self.journal.latest_tick) is None
        ):
            return False
        state = unpack(
            self.journal.own_packed_state(self.journal.latest_tick) or b"",
            self.journal.compare_options,
        )
        today = recognise("x.json" if ".json" in state.files else "", state.data)
        return not isinstance(state, NativeState) and today.checksum(
            self.options.compare_options
        ) != state.checksum(self.journal.compare_options)

    @abstractmethod
    def publish(self, batch: Sequence[Message]) -> None: ...

    @abstractmethod
    async def converse(self) -> int | None:
        """Talk to the peers until a tick diverges, or `until` is agreed."""

    async def run(self) -> Comparison:
        # What was written while nobody watched comes first: it may be another game.
        self._take_states()
        await asyncio.sleep(min(self.options.settle, 0.2))
        while self._take_states():
            pass
        self._see(list(self._poller.old_ticks()))
        tasks = asyncio.create_task(self.converse()), asyncio.create_task(self._watch())
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            tick = done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
        first, *others = journal_sources(self.journal, live=True)
        skipped = [each._replace(is_evidence=False) for each in self._poller.skipped]
        return compare(
            [first._replace(skipped=skipped), *others], self.journal.compare_options, at=tick
        )

    def _see(self, ticks: list[int]) -> None:
        """A game that has a tick of an earlier run, or goes on after it, is that run's game."""
        is_first, entries = not self._seen, []
        self._seen.update(ticks)
        if ticks and (is_first or ticks[1:]):
            entries = self.journal.revive(max(ticks))
        self.suspects.update(entry.tick for entry in entries)
        self.publish(list(self.checksum_messages(self.name, entries)))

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
                entry, rewrite = self.journal.record(arrival.tick, arrival.state)
                self._poller.mark_taken(arrival)
            if rewrite:
                self._tell_rewrite(rewrite)
                self.publish([self.rewrite_message(rewrite)])
            self._tell_unread(not_beyond=entry.tick)
            self._see([entry.tick])
            self.publish(list(self.checksum_messages(self.name, [entry])))
            self.suspects.add(entry.tick)
            if time.monotonic() > deadline:
                return True
        self._tell_unread()
        return False

    def _tell_unread(self, not_beyond: int | None = None) -> None:
        """Tell the peers what is still to come, ahead of any checksum that could end their run."""
        told = self._unread.get(self.name)
        if not_beyond is not None and told and told["tick"] and told["tick"][0] <= not_beyond:
            return
        tick, trouble = self._poller.first_unread() or (None, "")
        news = {
            "tick": [] if tick is None else [min(tick, limits.TICK)],
            "trouble": printable(trouble)[:500],
        }
        message = self._unread[self.name] = {"type": "unread", "peer": self.name, **news}
        if message != told:
            self.publish([message])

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
            and tick in self._seen
            and tick != told
            and time.monotonic() - when > _REPORT_SECONDS
        ):
            self.say(f"Agreed at tick {tick}.")
            self._reported = tick, time.monotonic()

    def _tell_rewrite(self, rewrite: Rewrite) -> None:
        if not rewrite.settled:
            who, wait = rewrite.peer or self.name, "once every peer has reloaded"
            self.say(
                f"{who} reports a reload: ticks from {rewrite.tick} on are compared afresh {wait}."
            )

    def rewrite_message(self, rewrite: Rewrite) -> Message:
        return {"type": "rewrite", **rewrite._asdict(), "peer": rewrite.peer or self.name}

    @staticmethod
    def checksum_messages(peer: str, entries: Sequence[JournalEntry]) -> Iterator[Message]:
        for start in range(0, len(entries), ROWS_PER_MESSAGE):
            yield {
                "type": "checksums",
                "peer": peer,
                "rows": entries[start : start + ROWS_PER_MESSAGE],
            }

    def past(self, others: Sequence[str] = ()) -> list[Message]:
        """List all that a peer may have missed. Rewrites go first, as they withdraw checksums."""
        rewrites = (
            r
            for r in self.journal.rewrites
            if r.peer in (OWN, *others) or (r.settled and self.settles)
        )
        messages = [
            self.rewrite_message(each) for each in rewrites if self.settles or not each.settled
        ]
        messages += [self._unread[peer] for peer in (self.name, *others) if peer in self._unread]
        for peer in (OWN, *others):
            messages += self.checksum_messages(peer or self.name, self.journal.live_entries(peer))
        notes = (note for note in self.journal.notes if note.peer in (self.name, *others))
        return messages + [{"type": "note", **note._asdict()} for note in notes]

    def absorb(self, message: Message) -> bool:
        """Journal a peer's news. False if there is no need to pass it on."""
        match message["type"]:
            case "checksums":
                rows = [JournalEntry(*row) for row in message["rows"]]
                self.suspects.update(self.journal.receive(message["peer"], rows))
                return True
            case "rewrite":
                rewrite = Rewrite(*(message[field] for field in Rewrite._fields))
                if rewrite.settled and self.settles:
                    raise PeerError("it settled a reload by itself")
                rewrite = rewrite._replace(peer=OWN) if rewrite.peer == self.name else rewrite
                if news := self.journal.learn_rewrite(rewrite):
                    self._tell_rewrite(rewrite)
                    self.suspects.add(rewrite.tick)
                return news
            case "unread":
                self._unread[message["peer"]] = message
                return True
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
        """Tell whether `until` is agreed in this run, with no earlier state left unread."""
        until, everyone = self.options.until, {OWN, *self.journal.peers}
        if until is None or self.first_divergence() is not None:
            return False
        reports = (self.journal.at(tick) for tick in self._seen if tick >= until)
        if not any(
            each.keys() >= everyone and len(each) >= self.journal.fewest_peers for each in reports
        ):
            return False
        self._poller.scan()
        self._tell_unread()
        behind = [
            each for each in self._unread.values() if each["tick"] and each["tick"][0] <= until
        ]
        for each in behind:
            if each["trouble"]:
                cause = "the other ticks agree, but that is no verdict"
                raise CivError(f"{cause}: {each['peer']} has {each['trouble']}", "incomplete")
        return not behind
