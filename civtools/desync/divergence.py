"""The first tick at which peers differ, with its diff and notes."""

from collections.abc import Iterator, Sequence

from civtools.common.errors import CivError
from civtools.common.wording import some_of
from civtools.desync.comparison import Comparison, Growth, PairDiff
from civtools.desync.discover.sources import Source
from civtools.desync.formats.state import State, unmatched_option_notes, with_hints
from civtools.desync.journal.records import is_checksum
from civtools.desync.options import CompareOptions, Ignored
from civtools.desync.verdict import align, count_unseen, judge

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
