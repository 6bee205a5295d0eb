"""The differences in a document, and grouping similar ones into one change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from civtools.changes.diff import Change, Kind, LazyList
from civtools.common.path_syntax import ALL, escape, join_path
from civtools.common.wording import pluralize
from civtools.desync.diff.hints import FEWEST_SHIFTED, GENERATOR, is_shifted


class Location(NamedTuple):
    """A value's location in a document. The default is the root."""

    path: str = ""
    # The path with `*` for each record, which the same field of all records shares.
    pattern: str = ""
    # How many records the longest list or table on the way here has.
    records: int = 0
    # The path of the random generator that the value is a part of, if any.
    generator: str = ""

    def field(self, key: str) -> Location:
        """Step into the field of an object."""
        step = escape(key)
        path = join_path(self.path, step)
        generator = self.generator
        if not generator and GENERATOR.fullmatch(key):
            generator = path
        return Location(path, join_path(self.pattern, step), self.records, generator)

    def record(self, step: str, among: int) -> Location:
        """Step into one of the `among` records of a list or table."""
        path = join_path(self.path, step)
        pattern = join_path(self.pattern, ALL)
        return Location(path, pattern, max(self.records, among), self.generator)


class Difference(NamedTuple):
    """One change, or all the changed items of one list of plain values."""

    location: Location
    kind: Kind
    changes: Sequence[Change]

    @property
    def topic(self) -> tuple[str, str]:
        """The path and verb that a group shares. Changes within a generator are one group."""
        generator = self.location.generator
        return (generator, "differs") if generator else (self.location.pattern, self.kind)


# This many changes of one field are a group. Several are enough if half the records have one.
_MANY = 25
_SEVERAL = 8
# Items that are added, removed or changed whole are listed one by one, up to this many.
_MANY_ITEMS = 200
_FEWEST_OF_A_GENERATOR = 2


def group_differences(differences: Sequence[Difference]) -> list[Change]:
    """Return the changes in their order. A group takes the position of its first member."""
    by_topic: dict[tuple[str, str], list[Difference]] = defaultdict(list)
    for difference in differences:
        by_topic[difference.topic].append(difference)
    groups = {topic: _group(similar) for topic, similar in by_topic.items()}

    changes: list[Change] = []
    for difference in differences:
        group = groups[difference.topic]
        if group is None:
            changes.extend(difference.changes)
        elif difference is by_topic[difference.topic][0]:
            changes.append(group)
    return changes


def _changes_of(differences: Sequence[Difference]) -> Iterator[Change]:
    for difference in differences:
        yield from difference.changes


def _group(differences: Sequence[Difference]) -> Change | None:
    """Return one change for the differences of a topic, or None if they are too few."""
    location = differences[0].location
    path, verb = differences[0].topic
    size = sum(len(difference.changes) for difference in differences)
    if location.generator:
        fewest: float = _FEWEST_OF_A_GENERATOR
    elif is_shifted(path, _changes_of(differences)):
        fewest = FEWEST_SHIFTED
    elif path.endswith(ALL):
        fewest = _MANY_ITEMS
    else:
        fewest = min(_MANY, max(_SEVERAL, location.records / 2))
    if size < fewest:
        return None
    noun = "place" if location.generator or path.endswith(ALL) else "record"
    text = f"{path}: {verb} in {pluralize(size, noun)}, as in {next(_changes_of(differences)).text}"
    members = LazyList(size, lambda: _changes_of(differences))
    return Change(path, "grouped", None, None, text, topic=path, members=members)
