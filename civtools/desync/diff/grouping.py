"""Folding many similar changes of a document into one, such as one field of every record."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from civtools.common.changes import Change, Members
from civtools.common.path_syntax import ALL
from civtools.common.wording import counted
from civtools.desync.diff.differences import Difference
from civtools.desync.diff.hints import FEWEST_SHIFTED, is_shifted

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
