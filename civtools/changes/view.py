"""A diff as a document, for saves and for other games' states."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from civtools.changes.diff import (
    SUMMARIZED_SECTIONS,
    TILES,
    Change,
    Diff,
    by_section,
    by_text,
    by_topic,
)
from civtools.changes.ignored import describe_ignored
from civtools.common.wording import pluralize
from civtools.output.document import (
    Details,
    Document,
    Headline,
    List,
    Notice,
    Preformatted,
    Section,
    Span,
    Text,
    plain_text,
)
from civtools.output.result import view

# How many lines are shown before the rest are collapsed.
_SECTION_LINES = 15
_UNSECTIONED_LINES = 40
# A section that is normally summarized is listed if it has no more changes than this.
_FEW_CHANGES = 6
_MOST_TOPICS = 12


@view
def _diff(diff: Diff) -> Document:
    if diff.equal:
        yield Headline("No selected changes" if "selection" in diff.discounted else "No changes")
    yield from diff_blocks(diff)


def comparison_blocks(old: object, new: object, diff: Diff, limit: int | None = None) -> Document:
    """Yield a diff under a headline that names the two files."""
    verdict = "are the same." if diff.equal else f"differ: {pluralize(diff.size, 'change')}"
    if diff.equal and "selection" in diff.discounted:
        verdict = "differ, but not in the selected fields."
    yield Headline(f"{old} and {new} {verdict}")
    yield from diff_blocks(diff, limit)


def diff_blocks(diff: Diff, limit: int | None = None) -> Document:
    """Yield a diff without a headline. `limit` caps the lines of each collapsed section."""
    yield from event_blocks(diff)
    yield from change_blocks(diff.changes, limit)
    # The other changes are already shown with their paths.
    if described := [each for each in diff.changes if each.address and each.words]:
        yield Details("Paths and values", field_blocks(described, limit))
    yield from note_blocks(diff)


def event_blocks(diff: Diff) -> Document:
    """Yield the major events between two saves, such as captures and civil wars."""
    if diff.events:
        yield Section("Events", [List(Span(each.text, places=each.places) for each in diff.events)])


def note_blocks(diff: Diff) -> Document:
    """Yield a diff's hints and notes, and what the comparison ignored."""
    yield from (Notice(str(hint)) for hint in diff.hints)
    if diff.discounted:
        yield Notice(describe_ignored(diff.discounted), "")
    yield from (Notice(note, "") for note in diff.notes)


def change_blocks(changes: Iterable[Change], limit: int | None = None) -> Document:
    """Yield changes by section. Each section shows its first lines, and collapses the rest."""
    for title, group in by_section(changes):
        if title:
            yield Section(title, section_blocks(title, list(group), limit))
        else:
            yield from _unsectioned_blocks(list(group), limit)


def section_blocks(title: str, changes: Sequence[Change], limit: int | None = None) -> Document:
    """Yield the contents of one section of a diff between saves."""
    if title in SUMMARIZED_SECTIONS and len(changes) > _FEW_CHANGES:
        yield List([topic_counts(changes)])
        lines = (Span(change.text, places=change.places) for change in changes)
        yield Details(f"{title} in full", [List(_capped(lines, len(changes), limit))])
        return
    spans = change_spans(changes)
    yield List(_capped(spans, len(spans), _SECTION_LINES))
    if rest := spans[_SECTION_LINES:]:
        yield Details(f"More {title.lower()}", [List(_capped(rest, len(rest), limit))])
    yield from _group_details(changes, limit)


def change_spans(changes: Iterable[Change]) -> list[Span]:
    """Return a line for each distinct text, linked to its tiles and to its city or unit."""
    return [
        Span(text, places=_places(group), path=_record_path(group[0]))
        for text, group in by_text(changes).items()
    ]


def topic_counts(changes: Sequence[Change]) -> Span:
    """Return one line that counts a section's changes by topic."""
    counts = [f"{topic} {len(group):,}" for topic, group in by_topic(changes).items()]
    total = pluralize(len(changes), "change")
    places = _places(changes)
    if changes[0].section == TILES:
        total += f" on {pluralize(len(places), 'tile')}"
    listed = map(plain_text, _capped(counts, len(counts), _MOST_TOPICS))
    return Span(f"{total}: {', '.join(listed)}", places=places)


def field_blocks(changes: Sequence[Change], limit: int | None = None) -> Document:
    """Yield each change as a path with its old and new values."""
    yield List(_capped(map(_path_and_values, changes), len(changes), limit))


def _path_and_values(change: Change) -> Span:
    return Span(change.path_and_values, places=change.places)


def _unsectioned_blocks(changes: Sequence[Change], limit: int | None) -> Document:
    yield Preformatted(_capped(_texts(changes), len(changes), _UNSECTIONED_LINES))
    if rest := changes[_UNSECTIONED_LINES:]:
        yield Details("More changes", [Preformatted(_capped(_texts(rest), len(rest), limit))])
    yield from _group_details(changes, limit)


def _group_details(changes: Sequence[Change], limit: int | None) -> Document:
    """Yield the members of grouped changes. There can be millions, so they are built lazily."""
    if groups := [change.members for change in changes if change.members]:
        lines = _capped(_texts(chain.from_iterable(groups)), sum(map(len, groups)), limit)
        yield Details("Grouped changes", [Preformatted(lines)])


def _texts(changes: Iterable[Change]) -> Iterator[str]:
    return (change.text for change in changes)


def _capped(lines: Iterable[Text], total: int, limit: int | None) -> Iterator[Text]:
    """Yield the first `limit` lines, and then how many were omitted."""
    yield from islice(lines, limit)
    if limit is not None and total > limit:
        yield Span(f"... and {total - limit:,} more", "muted")


def _places(changes: Iterable[Change]) -> list[tuple[int, int]]:
    return list(dict.fromkeys(place for change in changes for place in change.places))


def _record_path(change: Change) -> str:
    """Return the path of the city or unit that changed, unless it no longer exists."""
    if change.kind in ("removed", "leftover"):
        return ""
    match change.address:
        case ("cities", slot, *_):
            return f"cities.{slot}"
        case ("civs", civ, "units", slot, *_):
            return f"civs.{civ}.units.{slot}"
    return ""
