"""The result of an edit as a document."""

from collections.abc import Sequence

from civtools.changes.diff import SUMMARIZED_SECTIONS, Change, by_text
from civtools.changes.view import change_blocks, change_spans, field_blocks
from civtools.common.wording import pluralize
from civtools.editing.session import Edited
from civtools.output.document import Details, Document, Headline, List, Notice, Section
from civtools.output.result import view

# Changes in these sections are shown only if the user asked for them.
_COLLAPSED = ("History", *SUMMARIZED_SECTIONS)
# Longer lists are divided into sections, which are truncated or counted by topic.
_MOST_CHANGES = 40
_MOST_SIDE_EFFECTS = 15


@view
def _edited(edited: Edited) -> Document:
    changes = edited.diff.changes
    shown = main_changes(edited, changes)
    lines = len(by_text(shown))
    headline = "No changes"
    if changes:
        headline = edited.summary or pluralize(lines, "change")
    yield Headline(headline)
    yield from (Notice(remark) for remark in edited.remarks if remark != headline)
    yield from (Notice(f"Skipped {each}") for each in edited.skipped)
    if lines > (_MOST_SIDE_EFFECTS if edited.summary else _MOST_CHANGES):
        yield from change_blocks(shown)
    elif shown and edited.summary:
        yield Section("Side effects", [List(change_spans(shown))])
    elif shown:
        yield List(change_spans(shown))
    if any(change.words for change in shown) or len(shown) < len(changes):
        yield Details("Every changed field", field_blocks(changes))


def main_changes(edited: Edited, changes: Sequence[Change]) -> Sequence[Change]:
    """Return the changes that matter to a player, except those that the summary describes."""
    if edited.summary:
        notable = (each for each in changes if each.section not in _COLLAPSED)
        return [each for each in notable if not edited.is_requested(each)]
    main = [each for each in changes if each.section not in _COLLAPSED or edited.is_requested(each)]
    return main or changes
