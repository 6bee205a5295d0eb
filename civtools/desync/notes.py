"""The notes under a comparison: missing ticks, doubtful ticks, and rules that match nothing."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from civtools.common.wording import some_of
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.registry import native_format
from civtools.desync.formats.state import unmatched_rule_note
from civtools.desync.sources import Source

# Some file systems keep times no finer than this.
_CLOCK_STEP_SECONDS = 2


def comparison_notes(
    sources: Sequence[Source], options: CompareOptions, unknown_ticks: list[int]
) -> list[str]:
    """List what a reader should know before trusting the verdict."""
    notes: list[str] = []
    for source in sources:
        notes += _notes_on(source, options, unknown_ticks)
    if reloads := _reloaded_ticks(sources):
        notes.append(
            f"Every peer went back to tick {some_of(reloads)}, so the first pass does not count. "
            "If their files take turns, these are no ticks: say which field is."
        )
    notes += [unmatched_rule_note(rule) for rule in _unmatched_rules(sources, options)]
    return notes


def _notes_on(source: Source, options: CompareOptions, unknown_ticks: list[int]) -> Iterator[str]:
    if source.is_superseded:
        yield (
            f"{source.name} is that peer's first state for tick {some_of(source.checksums)}. "
            "It wrote another, and not every peer did. "
            "If its files take turns, say which field is the tick."
        )
        return
    if lacking := [tick for tick in unknown_ticks if tick not in source.checksums]:
        yield f"{source.name} has no tick {some_of(lacking)}."
    if not options.tick_field and _files_take_turns(source):
        yield (
            f"{source.name}'s files were not written in the order of their numbers. "
            "If they take turns, these are no ticks: say which field is."
        )


def _files_take_turns(source: Source) -> bool:
    """Tell whether files were written as autosaves are that start over at their first name."""
    files = [file for file in source.files.values() if file.is_file() and not native_format(file)]
    times = [file.stat().st_mtime for file in files]
    steps_back = [earlier - later for earlier, later in pairwise(times) if later < earlier]
    return len(steps_back) == 1 and steps_back[0] > _CLOCK_STEP_SECONDS and times[-1] < times[0]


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
                    rule: alone for rule, alone in unmatched.items() if not state.matches(alone)
                }
    if not has_seen_a_state:
        return []
    return list(unmatched)
