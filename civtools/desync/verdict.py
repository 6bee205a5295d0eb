"""The first tick at which peers differ.

This is the only place that decides "in sync", from a record of what was and was not compared.
"""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from civtools.changes.ignored import IgnoredKind, in_order
from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.wording import join_and, join_some, pluralize
from civtools.desync.comparison import Comparison, Coverage, Growth, PairDiff, Skipped
from civtools.desync.discover.sources import OtherFile, Source, all_ticks
from civtools.desync.discover.tick_files import spread
from civtools.desync.formats.state import State, unmatched_option_notes, with_hints
from civtools.desync.journal.records import is_checksum
from civtools.desync.options import DEFAULT_OPTIONS, CompareOptions

# Which of the ticks after a divergence are diffed, besides the last.
_GROWTH_SAMPLES = (0, 1, 2, 3, 4, 8, 16, 32, 64)
# With ignore rules, the discounts and the hidden share are estimated from this many ticks.
_TICKS_EXAMINED = 12
_EMPTY_CHECKSUM = hashlib.sha256().hexdigest()


def compare(
    sources: Sequence[Source],
    options: CompareOptions = DEFAULT_OPTIONS,
    at: int | None = None,
    failures: Sequence[str] | None = None,
) -> Comparison:
    """Return the first tick at which sources differ, or describe the divergent tick `at`.

    Every tick is compared, because states can diverge and agree again. An inconclusive result
    raises `CivError`. A test passes its `failures`, and anything inconclusive is added to those.
    """
    _require_one_algorithm(sources)
    peers = [source for source in sources if not source.is_superseded]
    agreed, divergent, unknown = _classify_ticks(sources, peers)
    discounted: set[IgnoredKind] = set()
    skipped = [each for source in sources for each in source.skipped]
    skipped += _compare_other_files(peers, options, discounted)
    gaps = list(_describe_gaps(peers, unknown))
    problems = [str(each) for each in skipped if each.is_evidence]
    if options.strict or not (agreed or divergent):
        problems += gaps
    if failures is not None:
        failures = [*failures, *(f"{problem}." for problem in problems)]
    elif not divergent and (problems or not agreed):
        raise _inconclusive(len(agreed), len(unknown) + _count_unseen(peers), skipped, gaps)

    first = (divergent[0] if at is None else at) if divergent else None
    end = limits.TICK + 1 if first is None else first
    ticks = all_ticks(peers)
    missing = {peer.name: [t for t in ticks if t not in peer.checksums] for peer in peers}
    missing = {name: lacking for name, lacking in missing.items() if lacking}
    notes = [f"{gap}." for gap in gaps if f"{gap}." not in (failures or ())]
    result = Comparison(
        first_divergence=first,
        last_agreed=max((tick for tick in agreed if tick < end), default=None),
        agrees_again=min((tick for tick in agreed if tick > end), default=None),
        groups=[[peer.name for peer in peers]],
        ticks_compared=len(agreed) + len(divergent),
        ticks_unknown=sum(tick < end for tick in unknown) + _count_unseen(peers, end),
        coverage=Coverage(len(agreed) + len(divergent), missing, _ignored_share(peers, options)),
        absent=[name for name, lacking in missing.items() if first in lacking],
        skipped=[*skipped, *_unmatched_files(peers, unknown)],
        notes=[*notes, *_notes(sources, first, options)],
        failures=failures or (),
    )
    if first is None:
        discounted |= _discounts_at(agreed, peers, options)
        return replace(result, discounted=in_order(discounted))
    return _with_diffs(result, sources, first, options)


def _classify_ticks(
    sources: Sequence[Source], peers: Sequence[Source]
) -> tuple[list[int], list[int], list[int]]:
    """Return the agreed ticks, the divergent ones, and those that are missing or all empty."""
    agreed, divergent, unknown = [], [], []
    for tick in all_ticks(sources):
        checksums = {source.checksums[tick] for source in sources if tick in source.checksums}
        if len(checksums) > 1:
            divergent.append(tick)
        elif checksums != {_EMPTY_CHECKSUM} and all(tick in peer.checksums for peer in peers):
            agreed.append(tick)
        else:
            unknown.append(tick)
    return agreed, divergent, unknown


def _with_diffs(
    result: Comparison, sources: Sequence[Source], tick: int, options: CompareOptions
) -> Comparison:
    """Group the sources by checksum, and diff the largest group against each of the others."""
    by_checksum: dict[str, list[Source]] = {}
    for source in sources:
        if tick in source.checksums:
            by_checksum.setdefault(source.checksums[tick], []).append(source)
    groups = sorted(by_checksum.values(), key=len, reverse=True)
    result = replace(result, groups=[[source.name for source in group] for group in groups])
    states = [held for group in groups if (held := _any_state(group, tick))]
    if len(states) < 2:
        return result
    (base, base_state), *others = states
    diffs = [
        PairDiff(base.name, source.name, with_hints(base_state.changes_to(state, options)))
        for source, state in others
    ]
    growth = [Growth(tick, diffs[0].diff.size), *_growth(base, others[0][0], tick, options)]
    return replace(result, diffs=diffs, growth=growth)


def _require_one_algorithm(sources: Sequence[Source]) -> None:
    if any(is_checksum(each) for source in sources for each in source.checksums.values()):
        for source in sources:
            for tick, checksum in source.checksums.items():
                if not is_checksum(checksum):
                    cause = f"the checksum at tick {tick} is not a SHA-256, as the others are"
                    raise CivError(f"{source.name}: {cause}", "bad-source")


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


def _notes(sources: Sequence[Source], first: int | None, options: CompareOptions) -> Iterator[str]:
    """Yield what a reader should know before trusting the result."""
    for source in sources:
        if first in source.files and str(first) not in source.files[first].name:
            yield f"Tick {first} is {source.name}'s {source.files[first].name}."
            break
    advice = "If the file names rotate, specify the field that holds the tick."
    for source in sources:
        yield from source.notes
        if source.is_superseded:
            yield (
                f"{source.name} is that peer's first state for tick {join_some(source.checksums)}. "
                f"It wrote another, and not every peer did. {advice}"
            )
    journals = {source.journal for source in sources if source.journal}
    rewrites = [rewrite for journal in journals for rewrite in journal.rewrites]
    if reloads := sorted({rewrite.tick for rewrite in rewrites if rewrite.settled}):
        yield f"All peers reloaded tick {join_some(reloads)}; the first pass is ignored. {advice}"
    # The latest state is the most likely to have everything.
    states = (source.state(tick) for source in sources for tick in sorted(source.checksums)[::-1])
    yield from unmatched_option_notes(filter(None, states), options)


def _count_unseen(peers: Sequence[Source], up_to: int = limits.TICK) -> int:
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
            yield f"{peer.name} has no tick {join_some(absent)}"
        if outdated := [tick for tick in lacking if tick in peer.outdated]:
            reason = "it was recorded by an earlier civtools"
            yield f"{peer.name} is not comparable at tick {join_some(outdated)}: {reason}"
    if empty := [tick for tick in unknown if all(tick in peer.checksums for peer in peers)]:
        yield f"Every state is empty at tick {join_some(empty)}"
    if unseen := _count_unseen(peers):
        yield f"{pluralize(unseen, 'tick')} could not be read before the game replaced them"


def _inconclusive(
    agreed: int, uncompared: int, skipped: list[Skipped], gaps: list[str]
) -> CivError:
    outcome = f"{pluralize(agreed, 'tick')} matched"
    if problems := [each for each in skipped if each.is_evidence]:
        first, *others = problems
        cause = f"Inconclusive: {outcome}, but this file is unverified: {first.reason}"
        if others:
            cause += (
                f". {join_some([each.file for each in others], 3)} could not be verified either"
            )
        return CivError(cause, "incomplete", file=first.file)
    if agreed:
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
    peers: Sequence[Source], options: CompareOptions, discounted: set[IgnoredKind]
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
            problem = f"it is missing for {join_and(lacking)}"
        else:
            problem = _describe_difference(copies, options, discounted)
        if problem:
            yield Skipped(first.file, f"{first.reason}, and {problem}", is_evidence=True)
        elif len(copies) < len(peers):
            yield Skipped(first.file, f"{first.reason}, and an old journal did not record it")
        else:
            yield Skipped(first.file, f"{first.reason}, and is the same for all peers")


def _describe_difference(
    copies: list[OtherFile], options: CompareOptions, discounted: set[IgnoredKind]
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
) -> set[IgnoredKind]:
    """Return the kinds of difference that were ignored in the agreed ticks."""
    found: set[IgnoredKind] = {"decoding"} if options.decode else set()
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
