"""The first tick at which peers differ, with its diff, notes and explanations."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.results import Result
from civtools.common.wording import some_of
from civtools.desync.comparison import Comparison, Explained, Growth, PairDiff
from civtools.desync.discover.sources import Source
from civtools.desync.formats.state import NativeState, State, unmatched_rule_note, with_hints
from civtools.desync.legacy import version1
from civtools.desync.options import CompareOptions, Ignored
from civtools.desync.verdict import Evidence, gather_evidence, judge, judge_test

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


def comparison_notes(
    sources: Sequence[Source],
    options: CompareOptions,
    unknown_ticks: list[int],
    first_divergence: int | None,
) -> list[str]:
    """List what a reader should know before trusting the verdict."""
    notes: list[str] = []
    if first_divergence is not None:
        notes += _file_of(first_divergence, sources)
    for source in sources:
        notes += _notes_on(source, unknown_ticks)
    if reloads := _reloaded_ticks(sources):
        notes.append(
            f"Every peer went back to tick {some_of(reloads)}, so the first pass does not count. "
            "If their files take turns, these are no ticks: say which field is."
        )
    notes += [unmatched_rule_note(rule) for rule in _unmatched_rules(sources, options)]
    return notes


def _file_of(tick: int, sources: Sequence[Source]) -> list[str]:
    """Name a tick's file, where its name has the tick in another form, or not at all."""
    for source in sources:
        file = source.files.get(tick)
        if file and not source.is_log and str(tick) not in file.name:
            return [f"Tick {tick} is {source.name}'s {file.name}."]
    return []


def _notes_on(source: Source, unknown_ticks: list[int]) -> Iterator[str]:
    if source.is_superseded:
        yield (
            f"{source.name} is that peer's first state for tick {some_of(source.checksums)}. "
            "It wrote another, and not every peer did. "
            "If its files take turns, say which field is the tick."
        )
        return
    if lacking := [tick for tick in unknown_ticks if tick not in source.checksums]:
        yield f"{source.name} has no tick {some_of(lacking)}."
    yield from source.remarks


def _reloaded_ticks(sources: Sequence[Source]) -> list[int]:
    ticks: set[int] = set()
    for journal in {source.journal for source in sources if source.journal}:
        ticks.update(rewrite.tick for rewrite in journal.rewrites if rewrite.settled)
    return sorted(ticks)


def _unmatched_rules(sources: Sequence[Source], options: CompareOptions) -> list[str]:
    """List the rules that match nothing in any state. With no state at hand, none is listed."""
    unmatched = options.each_rule()
    has_seen_a_state = False
    for source in sources:
        # The latest state is the likeliest to have everything.
        for tick in reversed(source.checksums):
            if not unmatched:
                return []
            if state := source.state(tick):
                has_seen_a_state = True
                unmatched = {
                    rule: alone for rule, alone in unmatched.items() if not state.uses(alone)
                }
    if not has_seen_a_state:
        return []
    return list(unmatched)


# Tells how a second state came from a first, or gives None.
Explainer = Callable[[State, State], Result | None]


def with_explanations(
    found: Comparison, sources: Sequence[Source], explain: Explainer
) -> Comparison:
    """Explain one peer's state from the other's, or else each from the last agreed tick."""
    if not found.diffs:
        return found
    one = found.diffs[0].old
    other = found.diffs[0].new
    agreed = f"tick {found.last_agreed}"
    states: dict[str, State] = {}
    for name in (one, other):
        source = source_named(sources, name)
        state = _native_state(source, found.first_divergence)
        if state is None:
            return found
        states[name] = state
        if state := _native_state(source, found.last_agreed):
            states[agreed] = state

    def explain_pairs(*pairs: tuple[str, str]) -> list[Explained]:
        explained = []
        for old, new in pairs:
            if old not in states or new not in states:
                continue
            explanation = explain(states[old], states[new])
            if explanation is not None:
                explained.append(Explained(old, new, explanation))
        return explained

    explanations = explain_pairs((one, other), (other, one))
    if not explanations:
        explanations = explain_pairs((agreed, one), (agreed, other))
    return found._replace(explanations=explanations)


def _native_state(source: Source, tick: int | None) -> NativeState | None:
    if tick is None:
        return None
    state = source.state(tick)
    return state if isinstance(state, NativeState) else None
