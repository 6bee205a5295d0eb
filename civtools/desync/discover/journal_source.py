"""Journals as sources, including those with other ignore rules or from an earlier version."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from civtools.common.wording import counted
from civtools.desync.comparison import Skipped
from civtools.desync.discover.other_files import NOT_A_STATE, OtherFile
from civtools.desync.discover.sources import Source
from civtools.desync.formats.state import State
from civtools.desync.journal.journal import ENDED_AT, Journal
from civtools.desync.journal.records import OWN, is_checksum
from civtools.desync.options import CompareOptions

# The SHA-256 digests of two different states differ in about 128 bits, and never in so few.
_FLIPPED_BITS = 32


def journal_source(journal: Journal, peer: str = OWN, only_live: bool = False) -> Source:
    """Return what a journal has of one peer."""
    checksums = journal.checksums(peer, only_live)
    name = peer or journal.name
    digests = journal.omissions.other_files(peer)
    other_files = {
        file: OtherFile(f"{name}'s {file}", NOT_A_STATE, partial(str, digest))
        for file, digest in (digests or {}).items()
    }
    source = _source(journal, name, checksums, journal.options)._replace(
        other_files=None if digests is None and journal.old_layout_until >= 0 else other_files,
        outdated={} if only_live else journal.outdated(peer),
        overwritten=journal.omissions.overwritten(peer),
    )
    if peer != OWN:
        # A held state with that peer's checksum need not have that peer's bytes.
        return source
    causes = journal.omissions.lost().values()
    return source._replace(
        digest=lambda tick: journal.backlog.digest(tick, checksums.get(tick, "")),
        skipped=[Skipped(str(journal.path), cause, is_evidence=True) for cause in causes],
    )


def superseded_sources(journal: Journal, only_own: bool) -> list[Source]:
    """Return each peer's first states for the ticks that it rewrote without a reload."""
    by_name: dict[str, dict[int, str]] = {}
    for rewrite in journal.rewrites:
        if not rewrite.settled and (rewrite.peer == OWN or not only_own):
            checksums = by_name.setdefault(f"{rewrite.peer or journal.name} at first", {})
            checksums.setdefault(rewrite.tick, rewrite.checksum)
    return [
        _source(journal, name, checksums, journal.options)._replace(is_superseded=True)
        for name, checksums in by_name.items()
    ]


def journal_sources(journal: Journal, only_live: bool = False) -> list[Source]:
    """Return every peer that a journal has heard from, sorted so that all print one report."""
    # In a live game, a peer that has sent nothing is missing every tick.
    peers = {OWN, *journal.peers} if only_live else journal.peers_with_checksums
    sources = [journal_source(journal, peer, only_live) for peer in peers]
    if (last := journal.db.read_json(ENDED_AT)) is not None:
        # A game may have played on after the tick at which the session ended.
        for source in sources:
            for tick in [tick for tick in source.checksums if tick > last]:
                del source.checksums[tick]
    sources += superseded_sources(journal, only_own=False)
    return sorted(sources, key=lambda source: source.name)


def _source(
    journal: Journal, name: str, checksums: dict[int, str], options: CompareOptions
) -> Source:
    def read(tick: int) -> State | None:
        return journal.backlog.state(tick, checksums.get(tick, ""), options)

    return Source(name, checksums, read, journal=journal)


def apply_rules(sources: list[Source], options: CompareOptions) -> list[Source]:
    """Recompute the checksums of journals that have other rules. No journal is changed."""
    updated = [_with_rules(source, options) for source in sources]
    pairs = list(zip(sources, updated, strict=True))
    for index, (old, new) in enumerate(pairs):
        if old is new or old.journal is None:
            continue
        dropped = sorted(old.checksums.keys() - new.checksums.keys())
        lost = [tick for tick in dropped if not _carry_over(tick, old, pairs, options)]
        if lost:
            ticks = f"{counted(len(lost), 'tick')}, starting at {lost[0]}"
            reason = f"{old.name}'s state is gone at {ticks}, so other rules cannot be applied"
            doubt = Skipped(str(old.journal.path), reason, is_evidence=True)
            updated[index] = new._replace(skipped=[*new.skipped, doubt])
    return updated


def _with_rules(source: Source, options: CompareOptions) -> Source:
    if not source.journal or source.journal.options.checksum_rules == options.checksum_rules:
        return source
    read = _source(source.journal, source.name, source.checksums, options).state
    checksums = {
        tick: state.checksum(options) for tick in source.checksums if (state := read(tick))
    }
    return source._replace(checksums=checksums, state=read)


def _carry_over(
    tick: int, source: Source, pairs: list[tuple[Source, Source]], options: CompareOptions
) -> bool:
    """Mark a dropped tick as agreed if all peers agree under old rules that ignore less."""
    assert source.journal
    stored = source.journal.options
    reads_alike = (stored.key_order, stored.format) == (options.key_order, options.format)
    if not (reads_alike and set(stored.rules) <= set(options.rules)):
        return False
    present = [(old, new) for old, new in pairs if tick in old.checksums]
    for old, new in present:
        state = new.state(tick)
        if (state.checksum(stored) if state else old.checksums[tick]) != source.checksums[tick]:
            return False
    known = (new.checksums[tick] for _, new in present if tick in new.checksums)
    checksum = next(known, source.checksums[tick])
    for _, new in present:
        new.checksums[tick] = checksum
    return True


def reconcile(sources: Sequence[Source], options: CompareOptions) -> list[Source]:
    """Keep old journals from causing a false divergence.

    An old tick agrees with a peer that has the same bytes. It becomes outdated if a mismatch could
    come from how an earlier version found its files.
    """
    results = []
    for source in sources:
        checksums = dict(source.checksums)
        outdated = dict(source.outdated)
        peers = [peer for peer in sources if peer.journal is not source.journal]
        for peer in peers:
            for tick in _unreliable_mismatches(source, peer, options):
                outdated[tick] = checksums.pop(tick, source.checksums[tick])
        for tick in list(outdated):
            # In version 1, the checksum of any file but JSON was the digest of its bytes.
            digest = source.digest(tick) or outdated[tick]
            for peer in peers:
                if tick in outdated and tick in peer.checksums and peer.digest(tick) == digest:
                    checksums[tick] = peer.checksums[tick]
                    del outdated[tick]
        results.append(
            source._replace(checksums=dict(sorted(checksums.items())), outdated=outdated)
        )
    return results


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
