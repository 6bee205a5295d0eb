"""Desync hunting inside a game that is written in Python, over the game's own network."""

import inspect
import math
import re
from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple, Self, Unpack

from civtools.changes.diff import Diff
from civtools.common.errors import CivError, FileName
from civtools.common.wording import pluralize
from civtools.desync.comparison import Comparison
from civtools.desync.discover.journal_source import journal_sources
from civtools.desync.formats.registry import as_state
from civtools.desync.formats.values import Converter
from civtools.desync.journal.background_writer import BackgroundWriter
from civtools.desync.journal.backlog import unpack
from civtools.desync.journal.database import crc
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import require_name, require_tick
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored
from civtools.desync.verdict import compare

# What peers send. Where there are any, the sender's reloads and the CRC of its rules follow.
_TOKEN = re.compile(
    r"(?P<checksum>[0-9a-f]{64})(?:/(?P<reloads>\d{1,9})(?:/(?P<rules>[0-9a-f]{8}))?)?"
)
# This many checksums in a row cannot all have been in flight during a reload.
_MOST_UNCOMPARED = 1000
# Two games that have each sampled this many ticks, with none in common, are not being compared.
_MOST_TICKS_APART = 100


class DesyncError(CivError):
    """Two peers have different states at `tick`, or one peer has had two.

    `checksums` has the checksum of each side, by its name.
    """

    def __init__(self, tick: int, checksums: dict[str, str]) -> None:
        sides = ", ".join(f"{name} {checksum[:8]}" for name, checksum in checksums.items())
        super().__init__(f"desync at tick {tick}: {sides}", "desync")
        self.tick = tick
        self.checksums = checksums

    def __reduce__(self) -> tuple[Any, ...]:
        # Otherwise pickle would call the class with the message.
        return type(self), (self.tick, self.checksums), self.__dict__


class _Report(NamedTuple):
    """A peer's checksum at a tick, with the number of reloads that the peer had made by then."""

    peer: str
    tick: int
    checksum: str
    reloads: int


class SyncMonitor:
    """Journals a state every `interval` ticks, and compares it with the peers' checksums.

    `convert` turns the game's own classes into data. With `enabled=False`, no file is created and
    no state is read.
    """

    def __init__(
        self,
        journal: FileName,
        *,
        name: str,
        peers: Iterable[str],
        interval: int = 1,
        ignore: Ignored = (),
        enabled: bool = True,
        convert: Converter | None = None,
        **keywords: Unpack[CompareKeywords],
    ) -> None:
        options = CompareOptions.of_call(SyncMonitor, ignore, keywords)
        if interval < 1:
            raise CivError(f"the interval must be 1 or more, not {interval}", "bad-argument")
        peers = [peers] if isinstance(peers, str) else list(peers)
        if len(set(peers)) < len(peers):
            raise CivError("two peers have the same name; each needs its own", "bad-argument")
        self.name = name
        self.interval = interval
        self._convert = convert
        self._rules_crc = f"{crc(*options.checksum_rules):08x}" if options.checksum_rules else None
        self._own_checksums: dict[int, str] = {}
        # The journal's checksums are this game's only if it goes on after them. Its first tick
        # shows that.
        self._earlier_run: dict[int, str] | None = None
        # The peers' checksums by tick, for the ticks that this game has not recorded yet.
        self._waiting: dict[int, dict[str, str]] = defaultdict(dict)
        self._reload_ticks: list[int] = []
        # What peers have sent after a reload that this game has not made yet.
        self._after_next_reload: list[_Report] = []
        self._uncompared_in_a_row: Counter[str] = Counter()
        # A peer that sends no CRC of its rules is taken to have ours once it has agreed under them.
        self._may_lack_rules: dict[str, bool] = {}
        self._peers = set(peers) - {name}
        # By tick: the peers that have agreed on it, until all have.
        self._agreeing: dict[int, set[str]] = defaultdict(set)
        # By peer, since it last agreed: the ticks that only it has, and how many this game sampled.
        self._unmatched: dict[str, list[int]] = defaultdict(list)
        self._sampled: Counter[str] = Counter()
        self._agreed_by_all: list[int] = []
        self._desyncs: set[int] = set()
        self._journal: Journal | None = None
        if enabled:
            self._journal = Journal(journal, create=True)
            self._writer = BackgroundWriter(self._journal)
            self._journal.start_run(name, options)
            for peer in self._peers:
                self._journal.add_peer(peer)
            self._earlier_run = self._journal.checksums()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def last_agreed(self) -> int | None:
        """The latest tick on which this game and every peer have agreed, before any desync.

        It is None until there is one. Only this shows that anything has been compared.
        """
        count = bisect_left(self._agreed_by_all, min(self._desyncs, default=math.inf))
        return self._agreed_by_all[count - 1] if count else None

    def verdict(self) -> Comparison:
        """Judge the whole game so far, as `sync_compare` would. Raise if that is inconclusive."""
        journal = self._flushed_journal()
        sources = journal_sources(journal, only_live=True)
        if len(sources) < 2:
            raise CivError("there is no peer to compare with", "bad-source")
        return compare(sources, journal.options)

    def flush(self) -> None:
        """Wait until all that was recorded and received is on disk."""
        if self._journal:
            self._writer.wait()

    def close(self) -> None:
        """Write the pending changes, and close the journal."""
        if self._journal:
            self._writer.close()

    def record(self, tick: int, state: object) -> str | None:
        """Journal a state, and return the text to send, or None at a tick that is not sampled.

        `state` is a `Save`, bytes or the game's data, or a function that is called for one.
        """
        journal = self._journal
        if journal is None or tick % self.interval != 0:
            return None
        # A game that has a `__call__` of its own is a state, and no function that makes one.
        if inspect.isroutine(state) or isinstance(state, partial):
            state = state()
        own = as_state(state, journal.options, self._convert)
        checksum = own.checksum(journal.options)
        resumed_ticks = self._resume_earlier_run(journal, require_tick(tick))
        self._writer.put(partial(journal.record, tick, own, checksum), len(own.data))
        earlier = self._own_checksums.get(tick, checksum)
        self._own_checksums[tick] = checksum
        if earlier != checksum:
            _delete_from(self._own_checksums, tick + 1)
            sides = {f"{self.name} at first": earlier, self.name: self._token(checksum)}
            raise self._desync(tick, sides)
        for due in (*resumed_ticks, tick):
            self._compare_with_own(due, self._waiting.pop(due, {}))
        self._sampled.update(self._peers)
        self._require_shared_ticks(tick)
        return self._token(checksum)

    def _desync(self, tick: int, checksums: dict[str, str]) -> DesyncError:
        self._desyncs.add(tick)
        return DesyncError(tick, checksums)

    def _require_shared_ticks(self, tick: int) -> None:
        for peer, unmatched in self._unmatched.items():
            if min(bisect_left(unmatched, tick), self._sampled[peer]) >= _MOST_TICKS_APART:
                cause = (
                    f"{self.name} and {peer} sample different ticks, so nothing is being compared; "
                    "give both the same interval and the same clock"
                )
                raise CivError(cause, "incomplete")

    def _token(self, checksum: str) -> str:
        if self._rules_crc:
            return f"{checksum}/{len(self._reload_ticks)}/{self._rules_crc}"
        if self._reload_ticks:
            return f"{checksum}/{len(self._reload_ticks)}"
        return checksum

    def _resume_earlier_run(self, journal: Journal, tick: int) -> list[int]:
        """At the first tick, adopt the journal's earlier ones. Return those now comparable."""
        if self._earlier_run is None:
            return []
        self._own_checksums = self._earlier_run
        self._earlier_run = None
        _delete_from(self._own_checksums, tick)
        self._writer.put(partial(journal.make_live, tick - 1))
        return sorted(self._own_checksums.keys() & self._waiting.keys())

    def receive(self, peer: str, tick: int, checksum: str) -> None:
        """Accept what a peer's `record` returned. It may be early, late or a repeat."""
        if self._journal is None:
            return
        token = _TOKEN.fullmatch(checksum) if isinstance(checksum, str) else None
        if token is None:
            cause = f"{peer!r} sent {str(checksum)[:80]!r}, which is not a checksum"
            raise CivError(cause, "bad-peer")
        report = _Report(peer, require_tick(tick), token["checksum"], int(token["reloads"] or 0))
        if peer == self.name:
            # A network may echo this game's own checksums, even from before a reload.
            is_current = report.reloads >= len(self._reload_ticks)
            if is_current and report.checksum != self._own_checksums.get(tick):
                cause = f"another peer is also named {peer}, so the two cannot be compared"
                raise CivError(cause, "bad-peer")
            return
        if token["rules"] and token["rules"] != self._rules_crc:
            raise CivError(f"{peer} and {self.name} have different ignore rules", "ignores-differ")
        may_lack_rules = self._rules_crc is not None and token["rules"] is None
        self._may_lack_rules.setdefault(require_name(peer), may_lack_rules)
        self._peers.add(peer)
        self._take_report(self._journal, report)

    def _take_report(self, journal: Journal, report: _Report) -> None:
        peer, tick, checksum, reloads = report
        is_ahead = reloads > len(self._reload_ticks)
        if is_ahead:
            self._after_next_reload.append(report)
        reloads_since = self._reload_ticks[reloads:]
        is_outdated = any(reload_tick <= tick for reload_tick in reloads_since)
        if (is_ahead or is_outdated) and checksum != self._own_checksums.get(tick):
            self._count_uncompared(report)
            return
        self._uncompared_in_a_row[peer] = 0
        self._writer.put(partial(journal.receive, peer, {tick: checksum}))
        reports = self._waiting[tick]
        if reports.get(peer, checksum) != checksum:
            raise self._desync(tick, {f"{peer} at first": reports[peer], peer: checksum})
        reports[peer] = checksum
        if tick in self._own_checksums:
            del self._waiting[tick]
            self._compare_with_own(tick, reports)
            return
        if len(set(reports.values())) > 1:
            raise self._desync(tick, dict(reports))
        insort(self._unmatched[peer], tick)

    def _count_uncompared(self, report: _Report) -> None:
        self._uncompared_in_a_row[report.peer] += 1
        if self._uncompared_in_a_row[report.peer] > _MOST_UNCOMPARED:
            theirs = pluralize(report.reloads, "reload")
            counts = f"it has declared {theirs}, and {self.name} {len(self._reload_ticks)}"
            raise CivError(f"{report.peer} cannot be compared: {counts}", "bad-peer")

    def _compare_with_own(self, tick: int, reports: dict[str, str]) -> None:
        """Raise unless the peers' checksums are all this game's own."""
        own = self._own_checksums[tick]
        differing = {peer: checksum for peer, checksum in reports.items() if checksum != own}
        if not differing:
            for peer in reports:
                self._may_lack_rules[peer] = False
                self._unmatched[peer].clear()
                self._sampled[peer] = 0
                self._agreeing[tick].add(peer)
            if reports and self._agreeing[tick] >= self._peers:
                insort(self._agreed_by_all, tick)
                del self._agreeing[tick]
            return
        for peer, checksum in differing.items():
            if self._may_lack_rules[peer] or self._is_own_without_rules(tick, checksum):
                cause = (
                    f"{peer} differs at tick {tick}, but does not have {self.name}'s ignore rules"
                )
                raise CivError(cause, "ignores-differ")
        raise self._desync(tick, {self.name: self._token(own), **reports})

    def _is_own_without_rules(self, tick: int, checksum: str) -> bool:
        """Return whether a checksum is that of this game's own state, with nothing ignored."""
        packed = self._own_packed_state(tick) if self._rules_crc else None
        return packed is not None and unpack(packed).checksum() == checksum

    def reloaded(self, tick: int) -> None:
        """Declare that the game will replay `tick` and all later ones."""
        journal = self._journal
        if journal is None:
            return
        self._resume_earlier_run(journal, require_tick(tick))
        self._reload_ticks.append(tick)
        for by_tick in (self._own_checksums, self._waiting, self._agreeing):
            _delete_from(by_tick, tick)
        del self._agreed_by_all[bisect_left(self._agreed_by_all, tick) :]
        self._desyncs = {each for each in self._desyncs if each < tick}
        self._unmatched.clear()
        self._sampled.clear()
        self._writer.put(partial(journal.reload, tick))
        reports = self._after_next_reload
        self._after_next_reload = []
        for report in reports:
            self._uncompared_in_a_row[report.peer] = 0
            self._take_report(journal, report)

    def _flushed_journal(self) -> Journal:
        if self._journal is None:
            raise CivError("this monitor is disabled", "bad-argument")
        self.flush()
        return self._journal

    def _own_packed_state(self, tick: int) -> bytes | None:
        journal = self._flushed_journal()
        return journal.backlog.packed(tick, journal.own_checksum(tick) or "")

    def packed_state(self, tick: int) -> bytes:
        """Return this peer's state at a tick, to send to another after a desync."""
        packed = self._own_packed_state(tick)
        if packed is None:
            raise CivError(f"the journal holds no state for tick {tick}", "bad-argument")
        return packed

    def explain(self, tick: int, packed_state: bytes) -> Diff:
        """Diff this peer's state against another's. The journal keeps both."""
        journal = self._flushed_journal()
        theirs = unpack(packed_state, journal.options)
        with journal.db.transaction():
            journal.backlog.hold(tick, theirs.checksum(journal.options), theirs)
        own = unpack(self.packed_state(tick), journal.options)
        return own.diff(theirs, journal.options)


def _delete_from(by_tick: dict[int, Any], first: int) -> None:
    """Delete a tick and all later ones."""
    for tick in list(by_tick):
        if tick >= first:
            del by_tick[tick]
