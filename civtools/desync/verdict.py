"""The only place that decides "in sync", from a record of what was and was not compared."""

from collections.abc import Sequence
from typing import NamedTuple

from civtools.common.discounts import Discount, in_order
from civtools.common.errors import CivError
from civtools.common.wording import counted, listed, some_of
from civtools.desync.comparison import Comparison, Coverage, Skipped
from civtools.desync.discover.other_files import OtherFile
from civtools.desync.discover.sources import Source, all_ticks
from civtools.desync.options import CompareOptions

# Under ignore rules, what did not count and how much they hide are told from so many ticks.
_TICKS_EXAMINED = 12


class Evidence(NamedTuple):
    """What is known of some peers.

    agreed, divergent: the ticks at which all have one checksum, and at which any two differ.
    unknown: the other ticks, which not every peer has.
    missing: by peer, the ticks that it lacks.
    skipped: each file that is in no compared state. Those that could hide a desync are evidence.
    discounted: what differs between the files of the agreed ticks, and does not count.
    ignored: the largest share of a state that the rules hide.
    """

    peers: list[str]
    agreed: list[int]
    divergent: list[int]
    unknown: list[int]
    missing: dict[str, list[int]]
    skipped: list[Skipped]
    discounted: list[Discount]
    ignored: float


def gather_evidence(sources: Sequence[Source], options: CompareOptions) -> Evidence:
    """Line the sources up by tick, and account for everything else that they hold."""
    peers = [source for source in sources if not source.is_superseded]
    agreed, divergent, unknown = [], [], []
    for tick in all_ticks(sources):
        checksums = {source.checksums[tick] for source in sources if tick in source.checksums}
        if len(checksums) > 1:
            divergent.append(tick)
        elif all(tick in peer.checksums for peer in peers):
            agreed.append(tick)
        else:
            unknown.append(tick)
    ticks = all_ticks(peers)
    missing = {peer.name: [tick for tick in ticks if tick not in peer.checksums] for peer in peers}

    skipped = [each for source in sources for each in source.skipped]
    skipped += _lone_files(peers, unknown)
    discounted: set[Discount] = set()
    if divergent:
        # The verdict stands, whatever these hold.
        others = [file for peer in peers for file in (peer.other_files or {}).values()]
        skipped += [Skipped(file.file, file.reason) for file in others]
    else:
        skipped += _compare_other_files(peers, options, discounted)
        discounted |= _discounts_at(agreed, peers, options)
    ignored = _ignored_share(peers, options)
    names = [peer.name for peer in peers]
    return Evidence(
        names, agreed, divergent, unknown, missing, skipped, in_order(discounted), ignored
    )


def _lone_files(peers: Sequence[Source], unknown: list[int]) -> list[Skipped]:
    lone = []
    for tick in unknown:
        having = [peer for peer in peers if tick in peer.checksums]
        if len(having) == 1 and tick in having[0].files and not having[0].is_log:
            lone.append(Skipped(str(having[0].files[tick]), "no other peer has its tick"))
    return lone


def _compare_other_files(
    peers: Sequence[Source], options: CompareOptions, discounted: set[Discount]
) -> list[Skipped]:
    """Say of each file that is no state whether all peers have the same. Add to `discounted`."""
    files_by_peer = {peer.name: peer.other_files for peer in peers if peer.other_files is not None}
    names = sorted({name for files in files_by_peer.values() for name in files})
    if names and len(files_by_peer) < len(peers):
        discounted.add("old_journal")
    skipped = []
    for name in names:
        copies = [files[name] for files in files_by_peer.values() if name in files]
        first = copies[0]
        lacking = [peer for peer, files in files_by_peer.items() if name not in files]
        if lacking:
            doubt = f"it is missing for {listed(lacking)}"
        else:
            doubt = _difference_among(copies, options, discounted)
        if doubt:
            skipped.append(Skipped(first.file, f"{first.reason}, and {doubt}", is_evidence=True))
        elif len(copies) < len(peers):
            skipped.append(Skipped(first.file, f"{first.reason}, and a journal has no note of it"))
        else:
            skipped.append(Skipped(first.file, f"{first.reason}, and is the same for all peers"))
    return skipped


def _difference_among(
    copies: list[OtherFile], options: CompareOptions, discounted: set[Discount]
) -> str:
    """Say how the peers' copies of a file differ. That is empty if they are the same."""
    first, *others = copies
    try:
        for other in others:
            if other.digest() == first.digest():
                continue
            if first.read is None or other.read is None:
                return f"{other.file} differs from it"
            old, new = first.read(), other.read()
            if found := old.changes_to(new, options):
                return f"{other.file} differs from it, as in {found.changes[0].text}"
            discounted |= old.discounts(new, options) or {"spelling"}
    except CivError as error:
        return f"it could not be compared: {error.cause}"
    return ""


def _spread(ticks: list[int]) -> list[int]:
    """Pick a few ticks, evenly from the first to the last."""
    if len(ticks) <= _TICKS_EXAMINED:
        return ticks
    step = (len(ticks) - 1) / (_TICKS_EXAMINED - 1)
    return [ticks[round(index * step)] for index in range(_TICKS_EXAMINED)]


def _discounts_at(
    agreed: list[int], peers: Sequence[Source], options: CompareOptions
) -> set[Discount]:
    """Say what did not count. That is nothing only if all agreed ticks have the same bytes."""
    found: set[Discount] = set()
    unequal = []
    for tick in agreed:
        digests = {peer.digest(tick) for peer in peers}
        if None in digests:
            found.add("checksums_only")
        elif len(digests) > 1:
            unequal.append(tick)
        if len({peer.files[tick].name for peer in peers if _has_own_file(peer, tick)}) > 1:
            found.add("file_names")
    # Rules can make every tick differ, and then those few tell of them as well as all would.
    if options.has_rules:
        unequal = _spread(unequal)
    for tick in unequal:
        first, *others = (peer.state(tick) for peer in peers)
        for other in others:
            if first and other:
                found |= first.discounts(other, options)
    if options.decode:
        found.add("decoding")
    if options.legacy and options.legacy.overlooks_differences and "checksums_only" in found:
        found.add("old_journal")
    return found


def _has_own_file(peer: Source, tick: int) -> bool:
    return tick in peer.files and not peer.is_log


def _ignored_share(peers: Sequence[Source], options: CompareOptions) -> float:
    if not options.has_rules:
        return 0.0
    for peer in peers:
        states = [peer.state(tick) for tick in _spread(sorted(peer.checksums))]
        if shares := [state.hidden_share(options) for state in states if state]:
            return max(shares)
    return 0.0


def judge(evidence: Evidence, strict: bool = False) -> Comparison:
    """Say whether the peers differ. Where none do, but that is not proven, raise a `CivError`.

    With `strict`, a tick that only some peers have is such a doubt too.
    """
    if not evidence.divergent:
        if doubts := _doubts(evidence, strict):
            raise _no_verdict(doubts, len(evidence.agreed))
        if not evidence.agreed:
            raise CivError(_nothing_in_common(evidence), "bad-source")
    return _summary(evidence)


def judge_test(evidence: Evidence, failures: Sequence[str]) -> Comparison:
    """Judge the runs of a test, in which each doubt is one more of the `failures`."""
    doubts = [f"{doubt}." for doubt in _doubts(evidence, strict=True)]
    if not (failures or doubts):
        return judge(evidence, strict=True)
    return _summary(evidence)._replace(failures=[*failures, *doubts])


def _doubts(evidence: Evidence, strict: bool) -> list[Skipped]:
    doubts = [each for each in evidence.skipped if each.is_evidence]
    if strict:
        for peer, ticks in evidence.missing.items():
            if ticks:
                doubts.append(Skipped(peer, f"it did not write tick {some_of(ticks)}"))
    return doubts


def _no_verdict(doubts: list[Skipped], ticks_agreed: int) -> CivError:
    first, *others = doubts
    reason = first.reason
    if others:
        reason += f" (there are also doubts about {some_of([each.file for each in others], 3)})"
    rest = f"nothing differs in the {counted(ticks_agreed, 'tick')} compared"
    return CivError(f"{reason}; {rest}, but that is no verdict", "incomplete", file=first.file)


def _nothing_in_common(evidence: Evidence) -> str:
    spans = []
    for peer, missing in evidence.missing.items():
        own = sorted(set(evidence.unknown) - set(missing))
        spans.append(f"{peer} has ticks {own[0]} to {own[-1]}" if own else f"{peer} has none")
    return f"the sources have no tick in common: {some_of(spans)}"


def _summary(evidence: Evidence) -> Comparison:
    compared = len(evidence.agreed) + len(evidence.divergent)
    missing = {peer: ticks for peer, ticks in evidence.missing.items() if ticks}
    return Comparison(
        first_divergence=min(evidence.divergent, default=None),
        last_agreed=max(evidence.agreed, default=None),
        groups=[evidence.peers],
        ticks_compared=compared,
        ticks_unknown=len(evidence.unknown),
        coverage=Coverage(compared, missing, evidence.ignored),
        discounted=evidence.discounted,
        skipped=evidence.skipped,
    )
