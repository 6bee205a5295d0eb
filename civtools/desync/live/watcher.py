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
from civtools.desync.discover.journals import journal_sources
from civtools.desync.discover.sources import Source
from civtools.desync.divergence import compare
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import OWN, JournalEntry, Note, Rewrite
from civtools.desync.live import messages
from civtools.desync.live.link import derive_key
from civtools.desync.live.messages import Message, PeerError
from civtools.desync.live.polling import NewState, Poller
from civtools.desync.live.session_options import SessionOptions

STEP_SECONDS = 0.05
_LONGEST_STEP_SECONDS = 2
_REPORT_SECONDS = 1.0
# After so long, taking states breaks off to let the peers be served.
_TAKING_SECONDS = 0.5
_LONGEST_TROUBLE = 500


class Watcher(ABC):
    """One peer of a live session. It journals its folder's states, and the other peers' news.

    rules: the ignore rules in words, which all peers must have in common.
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
        # Each peer's latest "unread" message.
        self._unread: dict[str, Message] = {}
        # Each peer's latest "other_files" message, and since when those have been unequal.
        self._other_files: dict[str, Message] = {}
        self._unequal_files_since: float | None = None
        self._poller = Poller(options.folder, journal, options.settle, say, options.until)
        self._reported_tick: int | None = None
        self._reported_at = 0.0
        self._prepare_journal()
        self.rules = options.compare_options.checksum_rules

    def _prepare_journal(self) -> None:
        journal = self.journal
        journal.db.verify()
        with journal.db.transaction():
            journal.fewest_peers = self.options.fewest_peers
            journal.set_options(self.options.compare_options)
            journal.rename(self.name)
            for peer in self.options.forget:
                journal.forget(peer)
            journal.suspend_peers()
            journal.suspend(OWN)

    @abstractmethod
    def publish(self, batch: Sequence[Message]) -> None:
        """Send messages to the other peers."""

    @abstractmethod
    async def talk_to_peers(self) -> int | None:
        """Talk to the peers until a tick diverges, and return it, or until `until` is agreed."""

    async def run(self) -> Comparison:
        """Watch the folder and talk to the peers until the session ends, and give the verdict."""
        await self._take_waiting_states()
        tasks = [asyncio.create_task(self.talk_to_peers()), asyncio.create_task(self._watch())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            tick = done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
        sources = journal_sources(self.journal, only_live=True)
        if tick is None:
            sources = [self._as_of_the_end(source) for source in sources]
        sources[0] = sources[0]._replace(skipped=[*sources[0].skipped, *self._poller.left_out])
        return compare(sources, self.journal.options, at=tick)

    def _as_of_the_end(self, source: Source) -> Source:
        """Leave out a peer's ticks after the session's last, and add what it could not read."""
        last_tick = self._last_tick()
        assert last_tick is not None, "the session has ended without a divergence"
        checksums = {tick: each for tick, each in source.checksums.items() if tick <= last_tick}
        skipped = []
        if self._has_unread_up_to(source.name, last_tick):
            trouble = self._unread[source.name]["trouble"] or "it has not read all of its states"
            skipped.append(Skipped(source.name, trouble, is_evidence=True))
        return source._replace(checksums=checksums, skipped=skipped)

    # The folder

    async def _take_waiting_states(self) -> None:
        """Take what was written while nobody watched. It comes first: it may be another game."""
        self._take_states()
        await asyncio.sleep(min(self.options.settle, 0.2))
        has_more = True
        while has_more:
            has_more = self._take_states()
        self._note_ticks_in_folder(self._poller.old_ticks())

    async def _watch(self) -> None:
        while True:
            start = time.monotonic()
            has_more = False
            if not self.closing:
                has_more = self._take_states()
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
        """Take the folder's finished states. True if it broke off, and there may be more."""
        deadline = time.monotonic() + _TAKING_SECONDS
        for new_state in self._poller.poll():
            self._take_state(new_state)
            if time.monotonic() > deadline:
                return True
        self._publish_unread()
        return False

    def _take_state(self, new_state: NewState) -> None:
        with self.journal.db.transaction():
            entry, rewrite = self.journal.record(new_state.tick, new_state.state)
            self._poller.mark_taken(new_state)
        if rewrite:
            self._say_rewrite(rewrite)
            self.publish([self.rewrite_message(rewrite)])
        # Peers must know what is still to come, ahead of any checksum that could end their run.
        if not self._has_unread_up_to(self.name, entry.tick):
            self._publish_unread()
        self._note_ticks_in_folder([entry.tick])
        self._publish_own([entry])

    def _note_ticks_in_folder(self, ticks: list[int]) -> None:
        """Note ticks as this run's, and make the journal's checksums up to them live.

        A game that has a tick of an earlier run, or goes on after it, is that run's game.
        """
        are_first = not self._ticks_in_folder
        self._ticks_in_folder.update(ticks)
        if ticks and (are_first or len(ticks) > 1):
            self._publish_own(self.journal.make_live(max(ticks)))

    def _publish_own(self, entries: Sequence[JournalEntry]) -> None:
        self._maybe_divergent.update(entry.tick for entry in entries)
        self.publish(messages.checksums(self.name, entries))

    def _has_unread_up_to(self, peer: str, tick: int) -> bool:
        """Tell whether a peer has said that it has yet to read this tick, or an earlier one."""
        if peer not in self._unread:
            return False
        return any(unread_tick <= tick for unread_tick in self._unread[peer]["tick"])

    def _publish_unread(self) -> None:
        """Tell the peers of any change in the other files here, or in the first unread tick."""
        other_files = messages.other_files(self.name, self._poller.other_files)
        if other_files != self._other_files.get(self.name):
            self._keep_other_files(other_files)
            self.publish([other_files])
        message: Message = {"type": "unread", "peer": self.name, "tick": [], "trouble": ""}
        if unread := self._poller.first_unread():
            message["tick"] = [min(unread.tick, limits.TICK)]
            message["trouble"] = printable(unread.trouble)[:_LONGEST_TROUBLE]
        if message != self._unread.get(self.name):
            self._unread[self.name] = message
            self.publish([message])

    def _keep_other_files(self, message: Message) -> None:
        peer = message["peer"]
        self._other_files[peer] = message
        self.journal.omissions.set_other_files(
            OWN if peer == self.name else peer, dict(message["rows"])
        )

    # The player

    def _send_note(self, line: str) -> None:
        text = line.strip()
        if len(text) > limits.NOTE_CHARACTERS:
            self.say(f"That note was not sent: the limit is {limits.NOTE_CHARACTERS:,} characters.")
        elif text:
            note = Note(secrets.token_hex(8), self.journal.latest_tick, self.name, text)
            self._keep_note(note)
            self.publish([messages.note(note)])

    def _keep_note(self, note: Note) -> bool:
        is_news = self.journal.add_note(note)
        if is_news:
            self.say(f"[tick {note.tick}] {note.peer}: {note.text}")
        return is_news

    def _report_progress(self) -> None:
        if self.first_divergence() is not None:
            return
        tick = self.journal.backlog.last_agreed()
        is_news = tick in self._ticks_in_folder and tick != self._reported_tick
        if is_news and time.monotonic() - self._reported_at > _REPORT_SECONDS:
            self.say(f"Agreed at tick {tick}.")
            self._reported_tick = tick
            self._reported_at = time.monotonic()

    def _say_rewrite(self, rewrite: Rewrite) -> None:
        if not rewrite.settled:
            self.say(
                f"{self._name_of(rewrite.peer)} reports a reload: ticks from {rewrite.tick} on "
                "are compared afresh once every peer has reloaded."
            )

    # The peers

    def _name_of(self, peer: str) -> str:
        """Give the name by which the others know a peer of the journal."""
        return self.name if peer == OWN else peer

    def rewrite_message(self, rewrite: Rewrite) -> Message:
        """Make the message that tells of a rewrite."""
        return {"type": "rewrite", **rewrite._asdict(), "peer": self._name_of(rewrite.peer)}

    def catch_up_messages(self, others: Sequence[str] = ()) -> list[Message]:
        """List all that a peer may have missed, of this peer and of some others."""
        batch = []
        # Rewrites go first, as they withdraw checksums.
        for rewrite in self.journal.rewrites:
            if rewrite.settled:
                is_ours_to_tell = self.settles_reloads
            else:
                is_ours_to_tell = rewrite.peer in (OWN, *others)
            if is_ours_to_tell:
                batch.append(self.rewrite_message(rewrite))
        names = (self.name, *others)
        batch += [self._other_files[name] for name in names if name in self._other_files]
        batch += [self._unread[name] for name in names if name in self._unread]
        for peer in (OWN, *others):
            batch += messages.checksums(self._name_of(peer), self.journal.live_entries(peer))
        batch += [messages.note(note) for note in self.journal.notes if note.peer in names]
        return batch

    def handle(self, message: Message) -> bool:
        """Journal a peer's news. False if there is no need to pass it on."""
        match message["type"]:
            case "checksums":
                entries = [JournalEntry(tick, checksum) for tick, checksum in message["rows"]]
                self._maybe_divergent.update(self.journal.receive(message["peer"], entries))
                return True
            case "rewrite":
                return self._keep_rewrite(Rewrite(**messages.fields_of(message)))
            case "unread":
                self._unread[message["peer"]] = message
                return True
            case "other_files":
                self._keep_other_files(message)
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
        is_news = self.journal.add_rewrite(rewrite)
        if is_news:
            self._say_rewrite(rewrite)
            self._maybe_divergent.add(rewrite.tick)
        return is_news

    def forget(self, peer: str) -> None:
        """Wait no longer for a peer that has left the session."""
        self._unread.pop(peer, None)
        self._other_files.pop(peer, None)
        self.journal.forget(peer)

    # The outcome

    def first_divergence(self) -> int | None:
        """Return the first tick at which the live checksums differ just now."""
        self._maybe_divergent = set(filter(self.journal.diverges_at, self._maybe_divergent))
        return min(self._maybe_divergent, default=None)

    def is_done(self, is_last_chance: bool = False) -> bool:
        """Tell whether `until` is reached, and there is nothing to wait for before the verdict."""
        last_tick = self._last_tick()
        if last_tick is None or self.first_divergence() is not None:
            return False
        self._poller.scan()
        self._publish_unread()
        behind = [peer for peer in self._unread if self._has_unread_up_to(peer, last_tick)]
        if behind:
            return any(self._unread[peer]["trouble"] for peer in behind)
        return is_last_chance or not self._may_other_files_still_agree()

    def _last_tick(self) -> int | None:
        """Find the first tick from `until` on that all have reported in this run."""
        until = self.options.until
        if until is None:
            return None
        late_ticks = sorted(tick for tick in self._ticks_in_folder if tick >= until)
        return next((tick for tick in late_ticks if self._have_all_reported(tick)), None)

    def _may_other_files_still_agree(self) -> bool:
        """Give a file that one game has just written the time to appear for the others too."""
        lists = [dict(message["rows"]) for message in self._other_files.values()]
        if all(each == lists[0] for each in lists):
            return False
        if self._unequal_files_since is None:
            self._unequal_files_since = time.monotonic()
        return time.monotonic() - self._unequal_files_since < self.options.settle + _REPORT_SECONDS

    def _have_all_reported(self, tick: int) -> bool:
        reports = self.journal.at(tick)
        everyone = {OWN, *self.journal.peers}
        return reports.keys() >= everyone and len(reports) >= self.journal.fewest_peers
