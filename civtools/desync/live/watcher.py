"""What the listener and the joiners of a live session have in common."""

import asyncio
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from queue import SimpleQueue

from civtools.common import limits
from civtools.common.wording import printable
from civtools.desync.comparison import Comparison, Skipped
from civtools.desync.discover.journal_source import journal_sources
from civtools.desync.discover.order import require_order
from civtools.desync.journal.journal import ENDED_AT, Journal
from civtools.desync.journal.records import OWN, Note, Rewrite
from civtools.desync.live import messages
from civtools.desync.live.link import derive_key
from civtools.desync.live.messages import Message, PeerError
from civtools.desync.live.poller import Poller
from civtools.desync.live.session_options import SessionOptions
from civtools.desync.verdict import compare

STEP_SECONDS = 0.05
_LONGEST_STEP_SECONDS = 2
_REPORT_SECONDS = 1.0
# After this long, reading states pauses so that the peers can be served.
_TAKING_SECONDS = 0.5
_LONGEST_TROUBLE = 500


class Watcher(ABC):
    """One peer of a live session. It journals its folder's states, and the other peers' messages.

    typed_notes: the lines that the player has typed, and that are yet to be sent.
    closing: set once the session is ending, when a rewrite must no longer withdraw checksums.
    """

    # Whether this is the peer that decides which rewrites are a reload.
    settles_reloads = False

    def __init__(
        self, options: SessionOptions, journal: Journal, say: Callable[[str], None]
    ) -> None:
        self.options = options
        self.journal = journal
        self.say = say
        self.name = options.name
        self.key = derive_key(options.secret)
        self.typed_notes: SimpleQueue[str] = SimpleQueue()
        self.closing = False
        self._maybe_divergent: set[int] = set()
        self._ticks_in_folder: set[int] = set()
        # The latest status message of each peer.
        self.statuses: dict[str, Message] = {}
        self._poller = Poller(options.folder, journal, options.settle, say, options.until)
        self._reported_tick: int | None = None
        self._reported_at = 0.0
        journal.fewest_peers = options.fewest_peers
        journal.start_run(self.name, options.compare_options)
        journal.set_folders([str(options.folder.resolve())])
        for peer in options.forget:
            journal.forget(peer)

    @abstractmethod
    def publish(self, batch: Sequence[Message]) -> None:
        """Send messages to the other peers."""

    @abstractmethod
    async def talk_to_peers(self) -> int | None:
        """Talk to the peers until a tick diverges, and return it, or until `until` is agreed."""

    async def run(self) -> Comparison:
        """Watch the folder and talk to the peers until the session ends, and give the verdict."""
        # What was written while nobody watched comes first, because it may be another game.
        self._take_states()
        await asyncio.sleep(min(self.options.settle, 0.2))
        while self._take_states():
            pass
        self._note_ticks_in_folder(self._poller.old_ticks())

        tasks = [asyncio.create_task(self.talk_to_peers()), asyncio.create_task(self._watch())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            tick = done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
        # After a reload, the files' times say nothing about a divergence.
        require_order(self._poller.listing.states, self.journal.options, check_times=tick is None)
        skipped = list(self._poller.ignored)
        if tick is None:
            last_tick = self._last_tick()
            assert last_tick is not None
            self.journal.db.write_json(ENDED_AT, last_tick)
            for peer in self._peers_with("failed", last_tick):
                skipped.append(Skipped(peer, self.statuses[peer]["trouble"], is_evidence=True))
        sources = journal_sources(self.journal, only_live=True)
        for source in sources:
            source.skipped = skipped if source is sources[0] else []
        return compare(sources, self.journal.options, at=tick)

    # The folder

    async def _watch(self) -> None:
        while True:
            start = time.monotonic()
            has_more = not self.closing and self._take_states()
            while not self.typed_notes.empty():
                self._send_note(self.typed_notes.get())
            self._report_progress()
            if has_more:
                await asyncio.sleep(0)
            else:
                # A folder of many files is scanned less often.
                pause = max(STEP_SECONDS, 3 * (time.monotonic() - start))
                await asyncio.sleep(min(pause, _LONGEST_STEP_SECONDS))

    def _take_states(self) -> bool:
        """Record the folder's finished states. Return True if time ran out before the last."""
        deadline = time.monotonic() + _TAKING_SECONDS
        for tick, state, version in self._poller.poll():
            checksum = state.checksum(self.journal.options)
            with self.journal.db.transaction():
                rewrite = self.journal.record(tick, state, checksum, version.is_continuation)
                self._poller.mark_taken(tick, version)
            if rewrite:
                self._say_rewrite(rewrite)
                self.publish([self.rewrite_message(rewrite)])
            self._note_ticks_in_folder([tick])
            self._publish_own({tick: checksum})
            if time.monotonic() > deadline:
                return True
        self._publish_status()
        return False

    def _note_ticks_in_folder(self, ticks: list[int]) -> None:
        """Note ticks as this run's, and make the journal's checksums up to them live.

        A game that has a tick of an earlier run, or goes on after it, is that run's game.
        """
        are_first = not self._ticks_in_folder
        self._ticks_in_folder.update(ticks)
        if ticks and (are_first or len(ticks) > 1):
            self._publish_own(self.journal.make_live(max(ticks)))

    def _publish_own(self, checksums: dict[int, str]) -> None:
        self._maybe_divergent.update(checksums)
        self.publish(messages.checksums(self.name, checksums))

    def _publish_status(self) -> None:
        """Send the peers any change in how far the folder is read, or in its other files."""
        status = self._poller.status()
        message = {
            "type": "status",
            "peer": self.name,
            **status._asdict(),
            "trouble": printable(status.trouble)[:_LONGEST_TROUBLE],
            "overwritten": list(self.journal.omissions.overwritten() or ()),
            "other_files": messages.file_rows(self._poller.other_files),
        }
        if message != self.statuses.get(self.name):
            self._keep_status(message)
            self.publish([message])

    def _keep_status(self, message: Message) -> None:
        self.statuses[message["peer"]] = message
        peer = OWN if message["peer"] == self.name else message["peer"]
        self.journal.omissions.set_other_files(peer, dict(message["other_files"]))
        if period := message["overwritten"]:
            self.journal.omissions.add_overwritten(peer, min(period), max(period))

    # The player

    def _send_note(self, line: str) -> None:
        text = line.strip()
        if len(text) > limits.NOTE_CHARACTERS:
            self.say(f"That note was not sent: the limit is {limits.NOTE_CHARACTERS:,} characters.")
        elif text:
            note = Note(secrets.token_hex(8), self.journal.latest_tick, self.name, text)
            self._keep_note(note)
            self.publish([_note_message(note)])

    def _keep_note(self, note: Note) -> bool:
        is_new = self.journal.add_note(note)
        if is_new:
            self.say(f"[tick {note.tick}] {note.peer}: {note.text}")
        return is_new

    def _report_progress(self) -> None:
        if self.first_divergence() is not None:
            return
        tick = self.journal.backlog.last_agreed()
        is_new = tick in self._ticks_in_folder and tick != self._reported_tick
        if is_new and time.monotonic() - self._reported_at > _REPORT_SECONDS:
            self.say(f"Agreed at tick {tick}.")
            self._reported_tick = tick
            self._reported_at = time.monotonic()

    def _say_rewrite(self, rewrite: Rewrite) -> None:
        if not rewrite.settled:
            self.say(
                f"{rewrite.peer or self.name} reports a reload: ticks from {rewrite.tick} on "
                "are compared again once every peer has reloaded."
            )

    # The peers

    def rewrite_message(self, rewrite: Rewrite) -> Message:
        """Return the message that announces a rewrite."""
        return {"type": "rewrite", **rewrite._asdict(), "peer": rewrite.peer or self.name}

    def catch_up_messages(self, others: Sequence[str] = ()) -> list[Message]:
        """Return all that a peer may have missed, of this peer and of some others."""
        batch = []
        # Rewrites go first, as they withdraw checksums.
        for rewrite in self.journal.rewrites:
            is_known_here = rewrite.peer in (OWN, *others)
            if (rewrite.settled and self.settles_reloads) or (
                not rewrite.settled and is_known_here
            ):
                batch.append(self.rewrite_message(rewrite))
        names = (self.name, *others)
        for peer in (OWN, *others):
            checksums = self.journal.checksums(peer, only_live=True)
            batch += messages.checksums(peer or self.name, checksums)
        batch += [_note_message(note) for note in self.journal.notes if note.peer in names]
        # A status goes last, as it can end the session.
        return batch + [self.statuses[name] for name in names if name in self.statuses]

    def handle(self, message: Message) -> bool:
        """Record a peer's message. Return whether it should be forwarded."""
        match message["type"]:
            case "checksums":
                checksums = dict(message["rows"])
                self.journal.receive(message["peer"], checksums)
                self._maybe_divergent.update(checksums)
                return True
            case "rewrite":
                return self._keep_rewrite(Rewrite(**messages.fields_of(message)))
            case "status":
                self._keep_status(message)
                return True
            case "note":
                return self._keep_note(Note(**messages.fields_of(message)))
            case "ping":
                return False
        raise PeerError(f"it sent a {message['type']} message out of turn")

    def _keep_rewrite(self, rewrite: Rewrite) -> bool:
        if rewrite.settled and self.settles_reloads:
            raise PeerError("it settled a reload by itself")
        if rewrite.peer == self.name:
            rewrite = rewrite._replace(peer=OWN)
        is_new = self.journal.add_rewrite(rewrite)
        if is_new:
            self._say_rewrite(rewrite)
            self._maybe_divergent.add(rewrite.tick)
        return is_new

    def suspend(self, peer: str) -> None:
        """Stop relying on what a peer has sent, until it sends that again."""
        self.statuses.pop(peer, None)
        self.journal.suspend(peer)

    def forget(self, peer: str) -> None:
        """Wait no longer for a peer that has left the session."""
        self.statuses.pop(peer, None)
        self.journal.forget(peer)

    # The outcome

    def first_divergence(self) -> int | None:
        """Return the first tick at which the live checksums differ just now."""
        self._maybe_divergent = set(filter(self.journal.diverges_at, self._maybe_divergent))
        return min(self._maybe_divergent, default=None)

    def is_verified(self) -> bool:
        """Return whether every peer has reached `until`, and verified its files up to there."""
        last_tick = self._last_tick()
        return last_tick is not None and not self._peers_with("unverified", last_tick)

    def is_done(self) -> bool:
        """Return whether the session can end without a divergence."""
        return self.is_verified() and self.first_divergence() is None

    def may_still_change(self, tick: int) -> bool:
        """Return whether a mismatch at a tick could be due to a file that is not finished."""
        return bool(
            self._peers_with("unread" if self.options.until is None else "unverified", tick)
        )

    def _peers_with(self, field: str, last_tick: int) -> list[str]:
        """Return the peers whose status has a tick in a field, up to a given one."""
        ticks = {peer: status[field] for peer, status in self.statuses.items()}
        return [peer for peer, tick in ticks.items() if tick is not None and tick <= last_tick]

    def _last_tick(self) -> int | None:
        """Return the first tick from `until` on, once every peer's game has got that far."""
        until = self.options.until
        everyone = {self.name, *self.journal.peers}
        if until is None or len(everyone) < self.journal.fewest_peers:
            return None
        latest = [self.statuses.get(peer, {}).get("latest") for peer in everyone]
        reached = [tick for tick in latest if tick is not None and tick >= until]
        if len(reached) < len(everyone):
            return None
        first = self.journal.first_tick_from(until)
        return min(reached if first is None else [first, *reached])


def _note_message(note: Note) -> Message:
    return {"type": "note", **note._asdict()}
