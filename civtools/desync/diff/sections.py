"""Grouping the changes of a diff."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from civtools.desync.diff.changes import Change


def by_section(changes: Iterable[Change]) -> Iterator[tuple[str, Iterator[Change]]]:
    """Yield each section's title and changes.

    There can be millions, so no list is built. Consume each section before taking the next.
    """
    return groupby(changes, key=lambda change: change.section)


def by_topic(changes: Iterable[Change]) -> dict[str, list[Change]]:
    """Group changes by topic, for a section that is summarized."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(change.topic, []).append(change)
    return groups


def by_text(changes: Iterable[Change]) -> dict[str, list[Change]]:
    """Group the changes that have the same text, such as the x and y of a move."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(change.text, []).append(change)
    return groups
