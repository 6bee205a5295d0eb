"""Grouping the changes of a diff, for the terminal, the report and the editor."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from civtools.desync.diff.changes import Change


def by_section(changes: Iterable[Change]) -> Iterator[tuple[str, Iterator[Change]]]:
    """Go through the sections, each as its title and its changes.

    No list is made, as there can be millions. So use a section before taking the next.
    """
    return groupby(changes, key=lambda change: change.section)


def by_topic(changes: Iterable[Change]) -> dict[str, list[Change]]:
    """Group changes by their topic, for a section that is only summarised."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(change.topic, []).append(change)
    return groups


def by_text(changes: Iterable[Change]) -> dict[str, list[Change]]:
    """Group the changes that are told in the same words, such as the x and the y of a move."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(change.text, []).append(change)
    return groups
