"""A diff as a document."""

from civtools.desync.diff.changes import Diff
from civtools.desync.diff.discounts import discounts_line
from civtools.output.document import Document, Notice
from civtools.output.result import view


@view
def _diff(diff: Diff) -> Document:
    # The changes of one event share their text, which is shown once.
    texts = list(dict.fromkeys(change.text for change in diff.changes)) or ["No change."]
    if diff.discounted:
        texts.append(discounts_line(diff.discounted))
    for line in (*diff.events, *texts, *diff.hints, *diff.notes):
        yield Notice(str(line), "")
