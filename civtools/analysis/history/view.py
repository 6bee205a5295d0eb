"""The event log as a document."""

from collections.abc import Iterable

from civtools.analysis.history.history import History, HistoryEvent
from civtools.common.wording import join_and, pluralize
from civtools.output.document import Details, Document, Headline, List, Notice, Span, Table, Text
from civtools.output.result import view


@view
def _history(history: History) -> Document:
    wars = [(event.date, event.war) for event in history if event.war]
    headline = f"{pluralize(len(history) - len(wars), 'event')} in the log"
    yield Headline(f"{headline}, and {pluralize(len(wars), 'civil war')}" if wars else headline)
    yield event_table(history)
    if wars:
        signs = [f"{date}: {join_and(war.signs)}." for date, war in wars]
        yield Details("Evidence about the rebels", [List(signs)])
    if not history.complete:
        yield Notice("The rest of the log is damaged.")


def event_table(events: Iterable[HistoryEvent]) -> Table:
    """Return a table of events and their dates."""
    rows: list[list[Text]] = [
        [event.date, Span(event.text, places=[event.position] if event.position else [])]
        for event in events
    ]
    return Table(("Year", "Event"), rows)
