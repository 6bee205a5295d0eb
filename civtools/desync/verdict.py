"""The first tick at which peers differ.

This is the only place that decides "in sync", from a record of what was and was not compared.
"""

import hashlib
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from civtools.common import limits
from civtools.common.discounts import Discount, in_order
from civtools.common.errors import CivError
from civtools.common.wording import counted, listed, some_of
from civtools.desync.comparison import Comparison, Coverage, Growth, PairDiff, Skipped
from civtools.desync.discover.sources import OtherFile, Source, all_ticks
from civtools.desync.discover.tick_files import spread
from civtools.desync.formats.state import State, unmatched_option_notes, with_hints
from civtools.desync.journal.records import is_checksum
from civtools.desync.options import CompareOptions, Ignored

# Which of the ticks after a divergence are diffed, besides the last.
_GROWTH_SAMPLES = (0, 1, 2, 3, 4, 8, 16, 32, 64)


def compare(
    sources: Sequence[Source],
    ignore: Ignored = (),
    at: int | None = None,
    failures: Sequence[str] | None = None,
) -> Comparison:
    """Find the first tick at which sources differ, or describe the divergent tick `at`.

    Every tick is compared, because states can diverge and agree again. See `judge` for `failures`.
    """
    options = CompareOptions.of(ignore)
    _require_one_algorithm(sources)
    ticks = align(sources)
    found = judge(sources, ticks, options, failures)
    found = found._replace(notes=[*found.notes, *_notes(sources, options)])
    if found.first_divergence is None:
        return found

    first = found.first_divergence if at is None else at
    groups = _groups_at(sources, first)
    # One state stands for each group, and the largest group is compared with the others.
    states = [held for group in groups if (held := _any_state(group, first))]
    diffs = []
    for source, state in states[1:]:
        base, base_state = states[0]
        diff = with_hints(base_state.changes_to(state, options))
        diffs.append(PairDiff(base.name, source.name, diff))
    growth = []
    if diffs:
        growth = [Growth(first, diffs[0].diff.size)]
        growth += _growth(states[0][0], states[1][0], first, options)
    return found._replace(
        first_divergence=first,
        last_agreed=max((tick for tick in ticks.agreed if tick < first), default=None),
        agrees_again=min((tick for tick in ticks.agreed if tick > first), default=None),
        ticks_unknown=sum(tick < first for tick in ticks.unknown) + count_unseen(sources, first),
        groups=[[source.name for source in group] for group in groups],
        absent=[peer for peer, missing in found.coverage.missing.items() if first in missing],
        diffs=diffs,
        growth=growth,
        notes=[*_file_note(sources, first), *found.notes],
    )


def _require_one_algorithm(sources: Sequence[Source]) -> None:
    if any(is_checksum(each) for source in sources for each in source.checksums.values()):
        for source in sources:
            for tick, checksum in source.checksums.items():
                if not is_checksum(checksum):
                    cause = f"the checksum at tick {tick} is not a SHA-256, as the others are"
                    raise CivError(f"{source.name}: {cause}", "bad-source")


def _groups_at(sources: Sequence[Source], tick: int) -> list[list[Source]]:
    """Group the sources by their checksum at a tick, largest group first."""
    by_checksum: dict[str, list[Source]] = {}
    for source in sources:
        if tick in source.checksums:
            by_checksum.setdefault(source.checksums[tick], []).append(source)
    return sorted(by_checksum.values(), key=len, reverse=True)


def _any_state(group: list[Source], tick: int) -> tuple[Source, State] | None:
    return next(((source, state) for source in group if (state := source.state(tick))), None)


def _growth(old: Source, new: Source, first: int, options: CompareOptions) -> Iterator[Growth]:
    later = sorted(tick for tick in old.checksums.keys() & new.checksums.keys() if tick > first)
    for index, tick in enumerate(later):
        if index not in _GROWTH_SAMPLES and tick != later[-1]:
            continue
        if old.checksums[tick] == new.checksums[tick]:
            yield Growth(tick, 0)
        elif (before := old.state(tick)) and (after := new.state(tick)):
            yield Growth(tick, before.changes_to(after, options).size)
        else:
            yield Growth(tick, None)


def _file_note(sources: Sequence[Source], tick: int) -> list[str]:
    """Name a tick's file if its name has the tick in another form, or not at all."""
    for source in sources:
        file = source.files.get(tick)
        if file and str(tick) not in file.name:
            return [f"Tick {tick} is {source.name}'s {file.name}."]
    return []


def _notes(sources: Sequence[Source], options: CompareOptions) -> Iterator[str]:
    """Yield what a reader should know before trusting the result."""
    advice = "If the file names rotate, specify the field that holds the tick."
    for source in sources:
        yield from source.notes
        if source.is_superseded:
            yield (
                f"{source.name} is that peer's first state for tick {some_of(source.checksums)}. "
                f"It wrote another, and not every peer did. {advice}"
            )
    journals = {source.journal for source in sources if source.journal}
    rewrites = [rewrite for journal in journals for rewrite in journal.rewrites]
    if reloads := sorted({rewrite.tick for rewrite in rewrites if rewrite.settled}):
        yield f"All peers reloaded tick {some_of(reloads)}; the first pass is ignored. {advice}"
    # The latest state is the most likely to have everything.
    states = (source.state(tick) for source in sources for tick in sorted(source.checksums)[::-1])
    yield from unmatched_option_notes(filter(None, states), options)


# With ignore rules, the discounts and the hidden share are estimated from this many ticks.
_TICKS_EXAMINED = 12
_EMPTY_CHECKSUM = hashlib.sha256().hexdigest()


class Alignment(NamedTuple):
    """Every tick that any source has, by outcome.

    agreed: all peers have the same state.
    divergent: at least two sources differ.
    unknown: a peer has no comparable state, or all states are empty.
    unseen: how many more ticks the game wrote that no peer saw.
    """

    agreed: list[int]
    divergent: list[int]
    unknown: list[int]
    unseen: int


def align(sources: Sequence[Source]) -> Alignment:
    """Compare the sources' checksums at every tick."""
    peers = _peers(sources)
    ticks = Alignment([], [], [], count_unseen(peers))
    for tick in all_ticks(sources):
        checksums = {source.checksums[tick] for source in sources if tick in source.checksums}
        if len(checksums) > 1:
            ticks.divergent.append(tick)
        elif checksums != {_EMPTY_CHECKSUM} and all(tick in peer.checksums for peer in peers):
            ticks.agreed.append(tick)
        else:
            ticks.unknown.append(tick)
    return ticks


def judge(
    sources: Sequence[Source],
    ticks: Alignment,
    options: CompareOptions,
    failures: Sequence[str] | None = None,
) -> Comparison:
    """Decide whether the peers differ, and raise `CivError` if the result is inconclusive.

    A test passes its `failures`. Anything inconclusive is then added to them instead.
    """
    peers = _peers(sources)
    discounted: set[Discount] = set()
    skipped = [each for source in sources for each in source.skipped]
    skipped += _compare_other_files(peers, options, discounted)
    gaps = list(_describe_gaps(peers, ticks.unknown))
    if ticks.unseen:
        gaps.append(
            f"{counted(ticks.unseen, 'tick')} came and went before any peer could read them"
        )

    doubts = [str(each) for each in skipped if each.is_evidence]
    if options.strict or not (ticks.agreed or ticks.divergent):
        doubts += gaps
    if failures is not None:
        failures = [*failures, *(f"{doubt}." for doubt in doubts)]
    elif not ticks.divergent and (doubts or not ticks.agreed):
        raise _inconclusive(peers, ticks, skipped, gaps)

    if ticks.divergent:
        discounted.clear()
    else:
        discounted |= _discounts_at(ticks.agreed, peers, options)
    compared = len(ticks.agreed) + len(ticks.divergent)
    every_tick = all_ticks(peers)
    missing = {peer.name: [t for t in every_tick if t not in peer.checksums] for peer in peers}
    missing = {name: lacking for name, lacking in missing.items() if lacking}
    return Comparison(
        first_divergence=min(ticks.divergent, default=None),
        last_agreed=max(ticks.agreed, default=None),
        groups=[[peer.name for peer in peers]],
        ticks_compared=compared,
        ticks_unknown=len(ticks.unknown) + ticks.unseen,
        coverage=Coverage(compared, missing, _ignored_share(peers, options)),
        discounted=in_order(discounted),
        skipped=[*skipped, *_unmatched_files(peers, ticks.unknown)],
        notes=[f"{gap}." for gap in gaps if f"{gap}." not in (failures or ())],
        failures=failures or (),
    )


def _peers(sources: Sequence[Source]) -> list[Source]:
    return [source for source in sources if not source.is_superseded]


def count_unseen(peers: Sequence[Source], up_to: int = limits.TICK) -> int:
    """Count the ticks that no peer has in the period in which states replaced each other.

    The game is taken to write at the longest regular interval that fits the ticks that were seen.
    """
    bounds = [tick for peer in peers for tick in peer.overwritten or ()]
    seen = all_ticks(peers)
    if not (bounds and seen):
        return 0
    first, last = min(bounds), min(max(bounds), seen[-1], up_to)
    # Two ticks fit any interval.
    interval = math.gcd(*(tick - first for tick in seen)) if len(seen) > 2 else 1
    written = range(first, last + 1, interval)
    return len(written) - sum(tick in written for tick in seen)


def _describe_gaps(peers: Sequence[Source], unknown: list[int]) -> Iterator[str]:
    """Explain why each of the unknown ticks was not compared."""
    for peer in peers:
        lacking = [tick for tick in unknown if tick not in peer.checksums]
        if absent := [tick for tick in lacking if tick not in peer.outdated]:
            yield f"{peer.name} has no tick {some_of(absent)}"
        if outdated := [tick for tick in lacking if tick in peer.outdated]:
            reason = "it was recorded by an earlier civtools"
            yield f"{peer.name} is not comparable at tick {some_of(outdated)}: {reason}"
    if empty := [tick for tick in unknown if all(tick in peer.checksums for peer in peers)]:
        yield f"Every state is empty at tick {some_of(empty)}"


def _inconclusive(
    peers: Sequence[Source], ticks: Alignment, skipped: list[Skipped], gaps: list[str]
) -> CivError:
    outcome = f"{counted(len(ticks.agreed), 'tick')} matched"
    if doubts := [each for each in skipped if each.is_evidence]:
        first, *others = doubts
        cause = f"{first.reason}. Inconclusive: {outcome}"
        if others:
            cause += f", and {some_of([each.file for each in others], 3)} could not be verified"
        return CivError(cause, "incomplete", file=first.file)
    if ticks.agreed:
        uncompared = len(ticks.unknown) + ticks.unseen
        cause = f"Inconclusive: {outcome}, but {uncompared:,} could not be compared"
        return CivError(". ".join([cause, *gaps]), "incomplete", subcode="missing-ticks")
    cause = "Inconclusive: the sources have no tick in common that can be compared"
    return CivError(". ".join([cause, *gaps]), "bad-source")


def _unmatched_files(peers: Sequence[Source], unknown: list[int]) -> Iterator[Skipped]:
    for tick in unknown:
        having = [peer for peer in peers if tick in peer.checksums]
        if len(having) == 1 and tick in having[0].files:
            yield Skipped(str(having[0].files[tick]), "no other peer has its tick")


def _compare_other_files(
    peers: Sequence[Source], options: CompareOptions, discounted: set[Discount]
) -> Iterator[Skipped]:
    """Report for each file that is not a state whether all peers have the same content."""
    files_by_peer = {peer.name: peer.other_files for peer in peers if peer.lists_other_files}
    names = sorted({name for files in files_by_peer.values() for name in files})
    if names and len(files_by_peer) < len(peers):
        discounted.add("old_journal")
    for name in names:
        copies = [files[name] for files in files_by_peer.values() if name in files]
        first = copies[0]
        if lacking := [peer for peer, files in files_by_peer.items() if name not in files]:
            doubt = f"it is missing for {listed(lacking)}"
        else:
            doubt = _describe_difference(copies, options, discounted)
        if doubt:
            yield Skipped(first.file, f"{first.reason}, and {doubt}", is_evidence=True)
        elif len(copies) < len(peers):
            yield Skipped(first.file, f"{first.reason}, and an old journal did not record it")
        else:
            yield Skipped(first.file, f"{first.reason}, and is the same for all peers")


def _describe_difference(
    copies: list[OtherFile], options: CompareOptions, discounted: set[Discount]
) -> str:
    """Return how the peers' copies of a file differ, or an empty string if they do not."""
    first, *others = copies
    try:
        for other in others:
            ours, theirs = first.digest().split(), other.digest().split()
            if ours[:1] == theirs[:1]:
                continue
            if first.read is None or other.read is None:
                if not ours[1:] or ours[1:] != theirs[1:]:
                    return f"{other.file} differs from it"
                discounted.add("checksums_only")
                continue
            old, new = first.read(), other.read()
            if found := old.changes_to(new, options):
                return f"{other.file} differs from it, as in {found.changes[0].text}"
            discounted |= old.discounts(new, options) or {"spelling"}
    except CivError as error:
        return f"it could not be compared: {error.cause}"
    return ""


def _discounts_at(
    agreed: list[int], peers: Sequence[Source], options: CompareOptions
) -> set[Discount]:
    """Return the kinds of difference that were ignored in the agreed ticks."""
    found: set[Discount] = {"decoding"} if options.decode else set()
    unequal = []
    for tick in agreed:
        digests = {peer.digest(tick) for peer in peers}
        if None in digests:
            found.add("checksums_only")
        elif len(digests) > 1:
            unequal.append(tick)
        if len({peer.files[tick].name for peer in peers if tick in peer.files}) > 1:
            found.add("file_names")
    # With rules, every tick may differ, and a sample describes them well enough.
    for tick in spread(unequal, _TICKS_EXAMINED) if options.has_rules else unequal:
        first, *others = (peer.state(tick) for peer in peers)
        for other in others:
            if first and other:
                found |= first.discounts(other, options)
    return found


def _ignored_share(peers: Sequence[Source], options: CompareOptions) -> float:
    if options.has_rules:
        for peer in peers:
            states = map(peer.state, spread(sorted(peer.checksums), _TICKS_EXAMINED))
            if shares := [state.ignored_share(options) for state in states if state]:
                return max(shares)
    return 0.0
