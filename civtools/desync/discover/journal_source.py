"""Journals as sources, including those with other ignore rules or from an earlier version."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from civtools.common.wording import pluralize
from civtools.desync.comparison import Skipped
from civtools.desync.discover.sources import OtherFile, Source
from civtools.desync.formats.state import State
from civtools.desync.journal.journal import ENDED_AT, Journal
from civtools.desync.journal.records import OWN, is_checksum
from civtools.desync.options import CompareOptions

# The SHA-256 digests of two different states differ in about 128 bits, and never in so few.
_FLIPPED_BITS = 32


class JournalSource(Source):
    """What a journal has of one peer. `stored` keeps the checksums that its states are filed by."""

    journal: Journal

    def __init__(self, journal: Journal, name: str, checksums: dict[int, str]) -> None:
        super().__init__(name, checksums)
        self.journal = journal
        self.options = journal.options
        self.stored = dict(checksums)
        self._is_own = False

    @classmethod
    def of(cls, journal: Journal, peer: str = OWN, only_live: bool = False) -> "JournalSource":
        """Return the source for one of a journal's peers."""
        source = cls(journal, peer or journal.name, journal.checksums(peer, only_live))
        source.outdated = {} if only_live else journal.outdated(peer)
        source.overwritten = journal.omissions.overwritten(peer)
        digests = journal.omissions.other_files(peer)
        source.lists_other_files = digests is not None or journal.old_layout_until < 0
        for file, digest in (digests or {}).items():
            source.other_files[file] = OtherFile(f"{source.name}'s {file}", partial(str, digest))
        if peer == OWN:
            source._is_own = True
            for cause in journal.omissions.lost().values():
                source.skipped.append(Skipped(str(journal.path), cause, is_evidence=True))
        return source

    def state(self, tick: int) -> State | None:
        """Return the state of a tick, if the journal holds it."""
        return self.journal.backlog.state(tick, self.stored.get(tick, ""), self.options)

    def digest(self, tick: int) -> str | None:
        """Return None for another peer, whose bytes may differ from those of the held state."""
        checksum = self.stored.get(tick, "")
        return self.journal.backlog.digest(tick, checksum) if self._is_own else None


def superseded_sources(journal: Journal, only_own: bool) -> list[Source]:
    """Return each peer's first states for the ticks that it rewrote without a reload."""
    by_name: dict[str, dict[int, str]] = {}
    for rewrite in journal.rewrites:
        if not rewrite.settled and (rewrite.peer == OWN or not only_own):
            checksums = by_name.setdefault(f"{rewrite.peer or journal.name} at first", {})
            checksums.setdefault(rewrite.tick, rewrite.checksum)
    sources: list[Source] = [JournalSource(journal, *each) for each in by_name.items()]
    for source in sources:
        source.is_superseded = True
    return sources


def journal_sources(journal: Journal, only_live: bool = False) -> list[Source]:
    """Return every peer that a journal has heard from, sorted so that all print one report."""
    # In a live game, a peer that has sent nothing is missing every tick.
    peers = {OWN, *journal.peers} if only_live else journal.peers_with_checksums
    sources = [JournalSource.of(journal, peer, only_live) for peer in peers]
    if (last := journal.db.read_json(ENDED_AT)) is not None:
        # A game may have played on after the tick at which the session ended.
        for source in sources:
            for tick in [tick for tick in source.stored if tick > last]:
                del source.stored[tick], source.checksums[tick]
    return sorted([*sources, *superseded_sources(journal, False)], key=lambda each: each.name)


def apply_rules(sources: Sequence[Source], options: CompareOptions) -> None:
    """Recompute the checksums of journals that have other rules. No journal's file is changed."""
    journals = [each for each in sources if isinstance(each, JournalSource)]
    changed = [each for each in journals if each.options.checksum_rules != options.checksum_rules]
    earlier = [(source, dict(source.checksums)) for source in sources]
    for source in changed:
        source.options = options
        states = ((tick, source.state(tick)) for tick in source.stored)
        source.checksums = {tick: state.checksum(options) for tick, state in states if state}
    for source in changed:
        dropped = sorted(source.stored.keys() - source.checksums.keys())
        if lost := [tick for tick in dropped if not _carry_over(tick, source, earlier)]:
            ticks = f"{pluralize(len(lost), 'tick')}, starting at {lost[0]}"
            reason = f"{source.name}'s state is gone at {ticks}, so other rules cannot be applied"
            source.skipped.append(Skipped(str(source.journal.path), reason, is_evidence=True))


def _carry_over(
    tick: int, source: JournalSource, earlier: list[tuple[Source, dict[int, str]]]
) -> bool:
    """Mark a dropped tick as agreed if all peers agree under old rules that ignore less."""
    old, new = source.journal.options, source.options
    if (old.key_order, old.format) != (new.key_order, new.format) or {*old.rules} - {*new.rules}:
        return False
    present = {peer: checksums[tick] for peer, checksums in earlier if tick in checksums}
    for peer, checksum in present.items():
        state = peer.state(tick)
        if (state.checksum(old) if state else checksum) != source.stored[tick]:
            return False
    known = (peer.checksums[tick] for peer in present if tick in peer.checksums)
    checksum = next(known, source.stored[tick])
    for peer in present:
        peer.checksums[tick] = checksum
    return True


def reconcile(sources: Sequence[Source], options: CompareOptions) -> None:
    """Keep old journals from causing a false divergence.

    An old tick agrees with a peer that has the same bytes. It becomes outdated if a mismatch could
    come from how an earlier version found its files.
    """
    pairs = [(a, b) for a, b in permutations(sources, 2) if a.journal is not b.journal]
    unreliable = [(a, tick) for a, b in pairs for tick in _unreliable_mismatches(a, b, options)]
    current = {source: dict(source.checksums) for source in sources}
    for source, tick in unreliable:
        source.outdated[tick] = source.checksums.pop(tick, current[source][tick])
    for source, peer in pairs:
        for tick in source.outdated.keys() & current[peer].keys():
            # In version 1, the checksum of any file but JSON was the digest of its bytes.
            if peer.digest(tick) == (source.digest(tick) or source.outdated[tick]):
                source.checksums[tick] = current[peer][tick]
                del source.outdated[tick]


def _unreliable_mismatches(source: Source, peer: Source, options: CompareOptions) -> Iterator[int]:
    """Yield the ticks at which a journal of version 1 or 2 may only seem to differ from a peer."""
    if source.journal is None or source.journal.old_layout_until < 0:
        return
    shared = source.checksums.keys() & peer.checksums.keys()
    is_renumbered = _is_renumbered(source, peer)
    for tick in shared:
        ours, theirs = source.checksums[tick], peer.checksums[tick]
        if ours == theirs or tick > source.journal.old_layout_until:
            continue
        # Version 1 has no CRCs to detect a flipped bit.
        is_damaged = _differ_by_few_bits(ours, theirs)
        layouts = {_layout(each, tick, options) for each in (source, peer)} - {None}
        has_same_bytes = (source.digest(tick) or "") == peer.digest(tick)
        if is_renumbered or is_damaged or has_same_bytes or len(layouts) > 1:
            yield tick


def _is_renumbered(source: Source, peer: Source) -> bool:
    """Return whether two sources have a unique state in common, but at different ticks."""
    ours, theirs = _tick_by_unique_checksum(source), _tick_by_unique_checksum(peer)
    return any(ours[checksum] != theirs[checksum] for checksum in ours.keys() & theirs.keys())


def _tick_by_unique_checksum(source: Source) -> dict[str, int]:
    counts = Counter(source.checksums.values())
    return {checksum: tick for tick, checksum in source.checksums.items() if counts[checksum] == 1}


def _differ_by_few_bits(ours: str, theirs: str) -> bool:
    return is_checksum(theirs) and (int(ours, 16) ^ int(theirs, 16)).bit_count() < _FLIPPED_BITS


def _layout(source: Source, tick: int, options: CompareOptions) -> tuple[object, ...] | None:
    """Return the names and formats of a tick's files. The last tick stands in for a dropped one."""
    state = source.state(tick) or source.state(max(source.checksums))
    if state is None:
        return None
    # An old journal does not show whether a file's name marked its text as binary.
    return tuple(
        (leaf.path, "bytes" if leaf.state.kind == "text" else leaf.state.kind)
        for leaf in state.leaves(options)
    )
