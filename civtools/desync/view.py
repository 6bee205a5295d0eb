"""A comparison of peers as a document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from civtools.changes.ignored import describe_ignored
from civtools.common.wording import format_percent, join_and, join_some, pluralize
from civtools.desync.comparison import Comparison, Skipped
from civtools.output.document import Details, Document, Fields, Headline, Notice, Section, Text
from civtools.output.result import view

_DIFFS_SHOWN = 2


@view
def _comparison(result: Comparison) -> Document:
    yield from summary(result)
    sections = [
        Section(f"{old} -> {new} at tick {result.first_divergence}", diff.to_document())
        for old, new, diff in result.diffs
    ]
    yield from sections[:_DIFFS_SHOWN]
    if sections[_DIFFS_SHOWN:]:
        yield Details("The diffs of the other peers", sections[_DIFFS_SHOWN:])
    for old, new, explanation in result.explanations:
        yield Section(f"What happened from {old} to {new}", explanation.to_document())
    yield from omissions(result)


def summary(result: Comparison) -> Document:
    """Yield the blocks that say whether and where the peers diverge."""
    if result.diverged:
        yield Headline(f"First divergence at tick {result.first_divergence}.")
        yield Fields(list(_divergence_fields(result)))
    elif result.failures:
        yield Headline("The test failed.", "error")
    else:
        counts = f"{pluralize(result.ticks_compared, 'tick')} compared"
        if result.ticks_unknown:
            counts += f", {result.ticks_unknown:,} not compared"
        peers = join_and(result.groups[0])
        yield Headline(f"{peers} are in sync through tick {result.last_agreed} ({counts}).")
        if result.discounted:
            yield Notice(describe_ignored(result.discounted), "")
    yield from (Notice(failure, "error") for failure in result.failures)
    if result.diverged and not result.diffs:
        yield Notice("There is no diff, because the states of that tick are not available.")


def _divergence_fields(result: Comparison) -> Iterator[tuple[str, Text]]:
    yield "Last agreed", "none" if result.last_agreed is None else f"tick {result.last_agreed}"
    yield "Peers", " vs. ".join(join_and(group) for group in result.groups)
    if result.odd_ones:
        yield (
            "Odd one out" if len(result.odd_ones) == 1 else "Odd ones out",
            join_and(result.odd_ones),
        )
    if result.absent:
        yield "Missing from", join_and(result.absent)
    if result.ticks_unknown:
        yield "Not compared", pluralize(result.ticks_unknown, "earlier tick")
    growth = [f"{count:,} at tick {tick}" for tick, count in result.growth if count is not None]
    if len(growth) > 1:
        yield "Changes", f"{growth[0]}, and {growth[-1]}"
    if result.agrees_again is not None:
        yield "Agree again", f"tick {result.agrees_again}"


def omissions(result: Comparison) -> Document:
    """Yield the notices about what was not compared."""
    if result.coverage.ignored:
        share = format_percent(result.coverage.ignored)
        yield Notice(f"The ignore rules hide up to {share} of a state.", "muted")
    yield from (Notice(note, "muted") for note in result.notes)
    yield from skipped_files(result.skipped)


def skipped_files(skipped: Iterable[Skipped]) -> Document:
    """Yield one notice for each reason that files were skipped."""
    by_reason = defaultdict(list)
    for each in skipped:
        by_reason[each.reason, each.is_evidence].append(each.file)
    for (reason, is_evidence), files in by_reason.items():
        text = f"Skipped {join_some(files, 4)}: {reason}."
        yield Notice(text, "warning" if is_evidence else "muted")
