"""Journals as sources, under other options than they were written with."""

from collections.abc import Sequence
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.wording import counted
from civtools.desync.comparison import Skipped
from civtools.desync.discover.sources import Source, all_ticks, journal_reader
from civtools.desync.formats.registry import state_from_files
from civtools.desync.formats.state import NativeState, State
from civtools.desync.journal.journal import Journal
from civtools.desync.options import CompareOptions


class _Peer(NamedTuple):
    """One source as it was opened, and as it is under the new rules."""

    old: Source
    new: Source


def apply_new_rules(sources: list[Source], options: CompareOptions) -> list[Source]:
    """Make the checksums of journals anew, where they were made under other rules."""
    peers = [_Peer(source, _with_new_checksums(source, options)) for source in sources]
    results = []
    for old, new in peers:
        if old.journal and (lost := _fill_gaps(_Peer(old, new), old.journal, peers, options)):
            ticks = f"{counted(len(lost), 'tick')}, first {lost[0]}"
            reason = (
                f"{old.name}'s state is gone at {ticks}, so other rules cannot be applied to it"
            )
            new = new._replace(
                skipped=[*new.skipped, Skipped(str(old.journal.path), reason, is_evidence=True)]
            )
        results.append(new)
    return results


def _with_new_checksums(source: Source, options: CompareOptions) -> Source:
    """Remake a journal's checksums, for the ticks whose states it still holds."""
    if source.journal is None or source.journal.options.checksums_like(options):
        return source
    read = journal_reader(source.journal, source.checksums, options)
    checksums = {}
    for tick in source.checksums:
        if state := read(tick):
            checksums[tick] = state.checksum(options)
    return source._replace(checksums=checksums, state=read)


def _fill_gaps(
    peer: _Peer, journal: Journal, peers: list[_Peer], options: CompareOptions
) -> list[int]:
    """Fill in the ticks whose states a journal has dropped, and return those that stay unknown.

    Peers that agreed under some rules still agree where only more is left out.
    """
    can_carry_over = _leaves_out_more(options, journal.options)
    lost = []
    for tick, old_checksum in peer.old.checksums.items():
        if tick in peer.new.checksums:
            continue
        present = [other for other in peers if tick in other.old.checksums]
        if can_carry_over and all(
            _checksum_under(journal.options, other, tick) == old_checksum for other in present
        ):
            _mark_as_agreed(present, tick, old_checksum)
        else:
            lost.append(tick)
    return lost


def _leaves_out_more(new: CompareOptions, old: CompareOptions) -> bool:
    reads_alike = new.key_order == old.key_order and new.format == old.format
    return reads_alike and set(new.rules) >= set(old.rules)


def _checksum_under(options: CompareOptions, peer: _Peer, tick: int) -> str:
    """Give a peer's checksum under a journal's own rules, as far as that can be known."""
    journal = peer.old.journal
    has_these_rules = journal is not None and journal.options.checksums_like(options)
    if not has_these_rules and (state := peer.new.state(tick)):
        return state.checksum(options)
    return peer.old.checksums[tick]


def _mark_as_agreed(peers: list[_Peer], tick: int, old_checksum: str) -> None:
    """Give all peers one checksum: a new one if any peer has it, else the old."""
    known = (peer.new.checksums[tick] for peer in peers if tick in peer.new.checksums)
    checksum = next(known, old_checksum)
    for peer in peers:
        peer.new.checksums[tick] = checksum


def as_read_today(state: State, options: CompareOptions) -> State:
    """Read a state again from its files, without an older journal's way of reading."""
    if isinstance(state, NativeState):
        return state
    try:
        return state_from_files(state.files, options._replace(legacy=None)) or state
    except CivError:
        return state


def reread(sources: Sequence[Source], options: CompareOptions) -> list[Source]:
    """Make the checksums anew at each tick where all peers have their states, in unequal bytes."""
    checksums = [dict(source.checksums) for source in sources]
    renewed = set()
    for tick in all_ticks(sources):
        present = {index: each for index, each in enumerate(sources) if tick in each.checksums}
        digests = {source.digest(tick) for source in present.values()}
        if None in digests or len(digests) == 1:
            continue
        renewed.add(tick)
        for index, source in present.items():
            state = source.state(tick)
            assert state, "it has a digest"
            checksums[index][tick] = as_read_today(state, options).checksum(options)
    return [
        _renewed(source, own, renewed, options)
        for source, own in zip(sources, checksums, strict=True)
    ]


def _renewed(
    source: Source, checksums: dict[int, str], ticks: set[int], options: CompareOptions
) -> Source:
    def read(tick: int) -> State | None:
        state = source.state(tick)
        if state and tick in ticks:
            return as_read_today(state, options)
        return state

    return source._replace(checksums=checksums, state=read)
