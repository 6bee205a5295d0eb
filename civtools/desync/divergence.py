"""Lining peers up by tick, to find the first at which they differ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.wording import counted, listed
from civtools.desync import version1
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.comparison import Comparison, Growth, PairDiff
from civtools.desync.formats.state import State, with_hints
from civtools.desync.notes import comparison_notes
from civtools.desync.skipped import Skipped
from civtools.desync.sources import Source

_SHA256_DIGITS = 64
# Which of the ticks after a divergence are diffed, besides the last: a few, then ever fewer.
_GROWTH_SAMPLES = (0, 1, 2, 3, 4, 8, 16, 32, 64)


class _Ticks(NamedTuple):
    """All ticks in order, by their outcome. One is unknown where some peer lacks it."""

    agreed: list[int]
    unknown: list[int]
    divergent: list[int]


class _NamedState(NamedTuple):
    """A state, with the name of its peer."""

    name: str
    state: State


def compare(sources: Sequence[Source], ignore: Ignored = (), at: int | None = None) -> Comparison:
    """Find the first tick at which sources differ, or tell of `at`, which is known to.

    Every tick is looked at, as states can part and agree again. Where none differs, but a state
    could not be used, that is an error and no verdict.
    """
    options = CompareOptions.of(ignore)
    _require_one_algorithm(sources)
    peers = [source for source in sources if not source.is_superseded]
    ticks = _classify_ticks(sources, peers)
    skipped = [each for source in sources for each in source.skipped]
    skipped += _lone_files(peers, ticks.unknown)
    found = Comparison(
        first_divergence=None,
        last_agreed=max(ticks.agreed, default=None),
        groups=[[peer.name for peer in peers]],
        ticks_compared=len(ticks.agreed) + len(ticks.divergent),
        ticks_unknown=len(ticks.unknown),
        skipped=skipped,
        notes=comparison_notes(sources, options, ticks.unknown),
    )
    if not ticks.divergent:
        _require_all_read(skipped, ticks)
        _require_shared_tick(sources, ticks)
        return found
    first = ticks.divergent[0] if at is None else at
    groups = _groups_at(sources, first)
    diffs = _diffs_from_largest(groups, first, options)
    growth = []
    if diffs:
        growth = list(_growth(sources, diffs[0], first, options))
    return found._replace(
        first_divergence=first,
        last_agreed=max((tick for tick in ticks.agreed if tick < first), default=None),
        agrees_again=min((tick for tick in ticks.agreed if tick > first), default=None),
        ticks_unknown=len([tick for tick in ticks.unknown if tick < first]),
        groups=[[source.name for source in group] for group in groups],
        absent=[peer.name for peer in peers if first not in peer.checksums],
        diffs=diffs,
        growth=growth,
    )


def all_ticks(sources: Sequence[Source]) -> list[int]:
    """List the ticks that any source has, in order."""
    return sorted({tick for source in sources for tick in source.checksums})


def _classify_ticks(sources: Sequence[Source], peers: Sequence[Source]) -> _Ticks:
    ticks = _Ticks([], [], [])
    for tick in all_ticks(sources):
        checksums = {source.checksums[tick] for source in sources if tick in source.checksums}
        if len(checksums) > 1:
            ticks.divergent.append(tick)
        elif all(tick in peer.checksums for peer in peers):
            ticks.agreed.append(tick)
        else:
            ticks.unknown.append(tick)
    return ticks


def _has_sha256(source: Source) -> bool:
    return any(len(checksum) == _SHA256_DIGITS for checksum in source.checksums.values())


def _require_one_algorithm(sources: Sequence[Source]) -> None:
    if not any(_has_sha256(source) for source in sources):
        return
    for source in sources:
        for tick, checksum in source.checksums.items():
            if len(checksum) != _SHA256_DIGITS:
                cause = f"the checksum at tick {tick} is no SHA-256, as the others are"
                raise CivError(f"{source.name}: {cause}", "bad-source")


def _require_all_read(skipped: list[Skipped], ticks: _Ticks) -> None:
    unread = [each for each in skipped if each.is_evidence]
    if not unread:
        return
    reason = unread[0].reason
    if len(unread) > 1:
        reason += f" (and {len(unread) - 1:,} more like it)"
    rest = "nothing else differs"
    if len(ticks.agreed) > 1:
        rest = f"the other {counted(len(ticks.agreed), 'tick')} agree"
    raise CivError(f"{reason}; {rest}, but that is no verdict", "incomplete", file=unread[0].file)


def _require_shared_tick(sources: Sequence[Source], ticks: _Ticks) -> None:
    if not ticks.agreed:
        spans = [f"{source.name} has {_span_text(source)}" for source in sources]
        raise CivError(f"the sources have no tick in common: {listed(spans)}", "bad-source")


def _span_text(source: Source) -> str:
    if not source.checksums:
        return "none"
    return f"ticks {min(source.checksums)} to {max(source.checksums)}"


def _lone_files(peers: Sequence[Source], unknown: list[int]) -> Iterator[Skipped]:
    for tick in unknown:
        having = [peer for peer in peers if tick in peer.checksums]
        if len(having) == 1 and tick in having[0].files:
            yield Skipped(str(having[0].files[tick]), "no other peer has its tick")


def _groups_at(sources: Sequence[Source], tick: int) -> list[list[Source]]:
    """Group the sources by their checksum at a tick, largest group first."""
    by_checksum: dict[str, list[Source]] = {}
    for source in sources:
        if tick in source.checksums:
            by_checksum.setdefault(source.checksums[tick], []).append(source)
    _require_undamaged(by_checksum, tick)
    return sorted(by_checksum.values(), key=len, reverse=True)


def _require_undamaged(by_checksum: dict[str, list[Source]], tick: int) -> None:
    for group in by_checksum.values():
        for source in group:
            journal = source.journal
            if journal and not journal.has_crcs and version1.suggest_damage(by_checksum):
                raise journal.db.damaged(f"a checksum of tick {tick} is not as it was written")


def _diffs_from_largest(
    groups: list[list[Source]], tick: int, options: CompareOptions
) -> list[PairDiff]:
    largest, *others = groups
    diffs = []
    for group in others:
        if pair := _diff_groups(largest, group, tick, options):
            diffs.append(pair)
    return diffs


def _any_state(group: list[Source], tick: int) -> _NamedState | None:
    for source in group:
        if state := source.state(tick):
            return _NamedState(source.name, state)
    return None


def _diff_groups(
    old_group: list[Source], new_group: list[Source], tick: int, options: CompareOptions
) -> PairDiff | None:
    """Diff two groups, each by any of its peers that has the state."""
    old = _any_state(old_group, tick)
    new = _any_state(new_group, tick)
    if old is None or new is None:
        return None
    return PairDiff(old.name, new.name, with_hints(old.state.changes_to(new.state, options)))


def source_named(sources: Sequence[Source], name: str) -> Source:
    """Find the source of a name that a comparison has given."""
    return next(source for source in sources if source.name == name)


def _growth(
    sources: Sequence[Source], first_diff: PairDiff, first_tick: int, options: CompareOptions
) -> Iterator[Growth]:
    old = source_named(sources, first_diff.old)
    new = source_named(sources, first_diff.new)
    yield Growth(first_tick, first_diff.diff.size)
    shared = old.checksums.keys() & new.checksums.keys()
    later = sorted(tick for tick in shared if tick > first_tick)
    for index, tick in enumerate(later):
        if index not in _GROWTH_SAMPLES and tick != later[-1]:
            continue
        if old.checksums[tick] == new.checksums[tick]:
            yield Growth(tick, 0)
        elif pair := _diff_groups([old], [new], tick, options):
            yield Growth(tick, pair.diff.size)
        else:
            yield Growth(tick, None)
