"""The differences in a document, and grouping similar ones into one change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from civtools.common.changes import Change, Kind, Members
from civtools.common.path_syntax import ALL, escape, join_path
from civtools.common.wording import counted
from civtools.desync.diff.hints import FEWEST_SHIFTED, GENERATOR, is_shifted


class Location(NamedTuple):
    """Where a value lies in a document. The default is the root."""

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


# So many changes of one field are a group. So are several, where half the records have one.
_MANY = 25
_SEVERAL = 8
# Items that are added, removed or changed whole are listed one by one, up to this many.
_MANY_ITEMS = 200
_FEWEST_OF_A_GENERATOR = 2


class _Topic(NamedTuple):
    """What the changes of a group share. Those within a random generator may be of any kind."""

    path: str
    verb: str
    is_generator: bool = False


def group_differences(differences: Sequence[Difference]) -> list[Change]:
    """List the changes in their order. A group stands where its first member would."""
    by_topic: dict[_Topic, list[Difference]] = defaultdict(list)
    for difference in differences:
        by_topic[_topic_of(difference)].append(difference)
    groups = {topic: _group(topic, similar) for topic, similar in by_topic.items()}

    changes: list[Change] = []
    for difference in differences:
        topic = _topic_of(difference)
        group = groups[topic]
        if group is None:
            changes.extend(_changes_of([difference]))
        elif difference is by_topic[topic][0]:
            changes.append(group)
    return changes


def _topic_of(difference: Difference) -> _Topic:
    if difference.location.generator:
        return _Topic(difference.location.generator, "differs", is_generator=True)
    return _Topic(difference.location.pattern, difference.kind)


def _changes_of(differences: Sequence[Difference]) -> Iterator[Change]:
    for difference in differences:
        yield from difference.changes


def _group(topic: _Topic, differences: Sequence[Difference]) -> Change | None:
    """Make one change of a topic's differences, or None if they are too few."""
    size = sum(len(difference.changes) for difference in differences)
    if size < _smallest_group(topic, differences):
        return None
    noun = "record"
    if topic.is_generator or topic.path.endswith(ALL):
        noun = "place"
    example = next(_changes_of(differences))
    text = f"{topic.path}: {topic.verb} in {counted(size, noun)}, as in {example.text}"
    members = Members(size, lambda: _changes_of(differences))
    return Change(topic.path, "grouped", None, None, text, topic=topic.path, members=members)


def _smallest_group(topic: _Topic, differences: Sequence[Difference]) -> float:
    if topic.is_generator:
        return _FEWEST_OF_A_GENERATOR
    if is_shifted(topic.path, _changes_of(differences)):
        return FEWEST_SHIFTED
    if topic.path.endswith(ALL):
        return _MANY_ITEMS
    half_the_records = differences[0].location.records / 2
    return min(_MANY, max(_SEVERAL, half_the_records))
