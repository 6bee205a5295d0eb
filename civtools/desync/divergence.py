"""Lining peers up by tick, to find the first at which they differ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.comparison import Comparison, Growth, PairDiff
from civtools.desync.evidence import Evidence, gather_evidence
from civtools.desync.formats.state import State, with_hints
from civtools.desync.legacy import version1
from civtools.desync.notes import comparison_notes
from civtools.desync.sources import Source
from civtools.desync.verdict import judge, judge_test

_SHA256_DIGITS = 64
# Which of the ticks after a divergence are diffed, besides the last: a few, then ever fewer.
_GROWTH_SAMPLES = (0, 1, 2, 3, 4, 8, 16, 32, 64)


class _NamedState(NamedTuple):
    """A state, with the name of its peer."""

    name: str
    state: State


def compare(sources: Sequence[Source], ignore: Ignored = (), at: int | None = None) -> Comparison:
    """Find the first tick at which sources differ, or tell of `at`, which is known to.

    Every tick is looked at, as states can part and agree again. Where none differs, but that
    proves too little, that is an error and no verdict.
    """
    options = CompareOptions.of(ignore)
    _require_one_algorithm(sources)
    evidence = gather_evidence(sources, options)
    return _with_details(judge(evidence, options.strict), evidence, sources, options, at)


def compare_as_test(
    sources: Sequence[Source], options: CompareOptions, failures: Sequence[str]
) -> Comparison:
    """Compare the runs of a test, which may have had `failures` already."""
    evidence = gather_evidence(sources, options)
    return _with_details(judge_test(evidence, failures), evidence, sources, options, at=None)


def _with_details(
    found: Comparison,
    evidence: Evidence,
    sources: Sequence[Source],
    options: CompareOptions,
    at: int | None,
) -> Comparison:
    """Add the notes to a verdict, and the sides and the diffs to a divergence."""
    first = found.first_divergence
    if first is not None and at is not None:
        first = at
    found = found._replace(notes=comparison_notes(sources, options, evidence.unknown, first))
    if first is None:
        return found
    groups = _groups_at(sources, first)
    diffs = _diffs_from_largest(groups, first, options)
    growth = []
    if diffs:
        growth = list(_growth(sources, diffs[0], first, options))
    return found._replace(
        first_divergence=first,
        last_agreed=max((tick for tick in evidence.agreed if tick < first), default=None),
        agrees_again=min((tick for tick in evidence.agreed if tick > first), default=None),
        ticks_unknown=len([tick for tick in evidence.unknown if tick < first]),
        groups=[[source.name for source in group] for group in groups],
        absent=[peer for peer, missing in evidence.missing.items() if first in missing],
        diffs=diffs,
        growth=growth,
    )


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
    """Diff the largest group whose state is at hand against each other such group."""
    states = [state for group in groups if (state := _any_state(group, tick))]
    return [_diff_of(states[0], other, options) for other in states[1:]]


def _any_state(group: list[Source], tick: int) -> _NamedState | None:
    for source in group:
        if state := source.state(tick):
            return _NamedState(source.name, state)
    return None


def _diff_of(old: _NamedState, new: _NamedState, options: CompareOptions) -> PairDiff:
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
        elif (before := old.state(tick)) and (after := new.state(tick)):
            yield Growth(tick, before.changes_to(after, options).size)
        else:
            yield Growth(tick, None)
