"""The event log as a document."""

from civtools.analysis.history.history import Happening, History
from civtools.common.wording import pluralize
from civtools.model.calendar import year_text
from civtools.output.document import Document, Headline, Notice, Span, Table, Text
from civtools.output.result import view


@view
def _history(history: History) -> Document:
    yield Headline(f"{pluralize(len(history), 'event')} in the log")
    yield Table(("Year", "Event"), [_row(event) for event in history])
    if not history.complete:
        yield Notice("The rest of the log is damaged.")


def _row(event: Happening) -> list[Text]:
    year = f"By {year_text(event.year)}" if event.is_undated else year_text(event.year)
    return [year, Span(event.text, places=[event.position] if event.position else [])]
