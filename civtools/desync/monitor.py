"""Desync hunting inside a game that is written in Python, over the game's own network."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from civtools.common.changes import Diff
from civtools.common.errors import CivError
from civtools.common.wording import counted
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.formats.registry import as_state
from civtools.desync.formats.values import Converter
from civtools.desync.journal.background_writer import BackgroundWriter
from civtools.desync.journal.backlog import OWN
from civtools.desync.journal.database import seal
from civtools.desync.journal.journal import Journal, JournalEntry, require_name, require_tick
from civtools.desync.journal.packing import unpack

# A checksum; then, where there are any, the sender's reloads so far and a mark of its rules.
_TOKEN = re.compile(r"([0-9a-f]{64})(?:/(\d{1,9})(?:/([0-9a-f]{8}))?)?")
# So many checksums in a row cannot all have been in flight during a reload.
_MOST_UNCOMPARED = 1000


class DesyncError(CivError):
    """Two peers have different states at `tick`, or one peer has had two."""

    def __init__(self, tick: int, checksums: dict[str, str]) -> None:
        sides = ", ".join(f"{name} {checksum[:8]}" for name, checksum in checksums.items())
        super().__init__(f"desync at tick {tick}: {sides}", "desync")
        self.tick = tick
        self.checksums = checksums


class _Report(NamedTuple):
    peer: str
    tick: int
    checksum: str
    reloads: int


class SyncMonitor:
    """Journals a state every `interval` ticks, and compares it with the peers' checksums.

    `convert` turns the game's own classes into data. `unordered` and `key_order` are further
    `options`. With `enabled=False` no file is made, and no state is asked for.
    """

    def __init__(
        self,
        journal: str | os.PathLike[str],
        *,
        name: str,
        peers: Iterable[str],
        interval: int = 1,
        ignore: Ignored = (),
        enabled: bool = True,
        convert: Converter | None = None,
        **options: Any,
    ) -> None:
        if interval < 1:
            raise CivError(f"the interval must be 1 or more, not {interval}", "bad-argument")
        self.name, self.interval, self._convert = name, interval, convert
        compare_options = CompareOptions.of(ignore, **options)
        self._rules = f"{seal(*compare_options.terms):08x}" if compare_options.terms else None
        self._own: dict[int, str] = {}
        self._early: dict[int, dict[str, str]] = defaultdict(dict)
        # The tick of each reload, and what peers have sent after one that has yet to come here.
        self._reloads: list[int] = []
        self._ahead: list[_Report] = []
        self._uncompared: Counter[str] = Counter()
        # Peers that send no mark of their rules are trusted once they have agreed under ours.
        self._unproven: dict[str, bool] = {}
        self._journal = Journal(journal, create=True) if enabled else None
        if self._journal:
            self._scribe = BackgroundWriter(self._journal)
            self._open(
                self._journal, compare_options, {*([peers] if isinstance(peers, str) else peers)}
            )

    def _open(self, journal: Journal, compare_options: CompareOptions, peers: set[str]) -> None:
        journal.verify()
        with journal.db.transaction():
            journal.rename(self.name)
            journal.look_through(compare_options)
            journal.suspend_all()
            journal.suspend(OWN)
            for peer in peers - {self.name}:
                journal.admit(peer)
        # They are this game's only if it goes on after them, which its first tick shows.
        self._earlier_run: dict[int, str] | None = journal.checksums()

    def __enter__(self) -> SyncMonitor:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def flush(self) -> None:
        """Wait until all that was recorded and received is on disk."""
        if self._journal:
            self._scribe.wait()

    def close(self) -> None:
        if self._journal:
            self._scribe.close()

    def _token(self, checksum: str) -> str:
        if self._rules:
            return f"{checksum}/{len(self._reloads)}/{self._rules}"
        return f"{checksum}/{len(self._reloads)}" if self._reloads else checksum

    def record(self, tick: int, state: object) -> str | None:
        """Journal a state, and return the text to send, or None at a tick that is not sampled.

        `state` is a `Save`, bytes or the game's data, or a function that is called for one.
        """
        if (journal := self._journal) is None or tick % self.interval:
            return None
        own = as_state(
            state() if callable(state) else state, journal.compare_options, self._convert
        )
        checksum, resumed = (
            own.checksum(journal.compare_options),
            self._resume(journal, require_tick(tick)),
        )
        self._scribe.put(partial(journal.record, tick, own, checksum), len(own.data))
        first, self._own[tick] = self._own.get(tick, checksum), checksum
        if first != checksum:
            self._own = {each: value for each, value in self._own.items() if each <= tick}
            raise DesyncError(
                tick, {f"{self.name} at first": first, self.name: self._token(checksum)}
            )
        for each in (*resumed, tick):
            self._judge(each, self._early.pop(each, {}))
        return self._token(checksum)

    def _resume(self, journal: Journal, tick: int) -> list[int]:
        if self._earlier_run is None:
            return []
        self._own = {each: value for each, value in self._earlier_run.items() if each < tick}
        self._earlier_run = None
        self._scribe.put(partial(journal.revive, tick - 1))
        return sorted(self._own.keys() & self._early.keys())

    def receive(self, peer: str, tick: int, checksum: str) -> None:
        """Hand in what a peer's `record` returned. It may be early, late or a repeat."""
        if self._journal is None or peer == self.name:
            return
        if not (token := _TOKEN.fullmatch(checksum) if isinstance(checksum, str) else None):
            raise CivError(
                f"{peer!r} sent {str(checksum)[:80]!r}, which is no checksum", "bad-peer"
            )
        if token[3] and token[3] != self._rules:
            raise CivError(f"{peer} and {self.name} have different ignore rules", "ignores-differ")
        self._unproven.setdefault(require_name(peer), bool(self._rules and not token[3]))
        self._take(self._journal, _Report(peer, require_tick(tick), token[1], int(token[2] or 0)))

    def _take(self, journal: Journal, report: _Report) -> None:
        peer, tick, checksum, reloads = report
        is_ahead = reloads > len(self._reloads)
        is_outdated = any(tick >= each for each in self._reloads[reloads:])
        if (is_ahead or is_outdated) and checksum != self._own.get(tick):
            self._ahead += [report] * is_ahead
            self._uncompared[peer] += 1
            if self._uncompared[peer] > _MOST_UNCOMPARED:
                counts = f"{counted(reloads, 'reload')}, and {self.name} {len(self._reloads)}"
                raise CivError(f"{peer} cannot be compared: it has declared {counts}", "bad-peer")
            return
        self._ahead += [report] * is_ahead
        self._uncompared[peer] = 0
        self._scribe.put(partial(journal.receive, peer, [JournalEntry(tick, checksum)]))
        self._early[tick][peer] = checksum
        self._judge(tick, self._early.pop(tick) if tick in self._own else self._early[tick])

    def _judge(self, tick: int, reports: dict[str, str]) -> None:
        own = self._own.get(tick)
        if own and all(checksum == own for checksum in reports.values()):
            self._unproven |= dict.fromkeys(reports, False)
            return
        for peer, checksum in reports.items() if own else ():
            if checksum != own and (self._unproven[peer] or self._is_unruled(tick, checksum)):
                cause = (
                    f"{peer} differs at tick {tick}, but does not have {self.name}'s ignore rules"
                )
                raise CivError(cause, "ignores-differ")
        if own or len({*reports.values()}) > 1:
            raise DesyncError(tick, ({self.name: self._token(own)} if own else {}) | reports)

    def _is_unruled(self, tick: int, checksum: str) -> bool:
        """Whether a checksum is that of this peer's own state, with nothing left out."""
        if not (self._journal and self._rules):
            return False
        self.flush()
        packed = self._journal.own_packed_state(tick)
        return packed is not None and unpack(packed).checksum() == checksum

    def reloaded(self, tick: int) -> None:
        """Say that the game will play `tick` and the later ones again."""
        if (journal := self._journal) is None:
            return
        self._resume(journal, require_tick(tick))
        self._reloads.append(tick)
        for by_tick in (self._own, self._early):
            for void in [each for each in by_tick if each >= tick]:
                del by_tick[void]
        self._scribe.put(partial(journal.reload, tick))
        ahead, self._ahead = self._ahead, []
        for report in ahead:
            self._uncompared[report.peer] = 0
            self._take(journal, report)

    def _written(self) -> Journal:
        if self._journal is None:
            raise CivError("this monitor is switched off", "bad-argument")
        self.flush()
        return self._journal

    def packed_state(self, tick: int) -> bytes:
        """This peer's state at a tick, to send to another after a desync."""
        packed = self._written().own_packed_state(tick)
        if packed is None:
            raise CivError(f"the journal holds no state for tick {tick}", "bad-argument")
        return packed

    def explain(self, tick: int, packed_state: bytes) -> Diff:
        """Diff this peer's state against another's. The journal keeps both."""
        journal = self._written()
        theirs = unpack(packed_state, journal.compare_options)
        with journal.db.transaction():
            journal.backlog.hold(tick, theirs.checksum(journal.compare_options), theirs)
        return unpack(self.packed_state(tick), journal.compare_options).diff(
            theirs, journal.compare_options
        )
