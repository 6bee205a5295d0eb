"""The notes under a comparison: missing ticks, rewritten ticks, and rules that match nothing."""

from collections.abc import Iterator, Sequence

from civtools.common.wording import some_of
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.state import unmatched_rule_note
from civtools.desync.sources import Source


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
