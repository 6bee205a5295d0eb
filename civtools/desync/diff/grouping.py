"""Folding many similar changes of a document into one, such as one field of every record."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from civtools.common.changes import Change, Members
from civtools.common.path_syntax import ALL
from civtools.common.wording import counted
from civtools.desync.diff.findings import Finding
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


def group_findings(findings: Sequence[Finding]) -> list[Change]:
    """List the changes in their order. A group stands where its first member would."""
    by_topic: dict[_Topic, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_topic[_topic_of(finding)].append(finding)
    groups = {topic: _group(topic, similar) for topic, similar in by_topic.items()}

    changes: list[Change] = []
    for finding in findings:
        topic = _topic_of(finding)
        group = groups[topic]
        if group is None:
            changes.extend(_changes_of([finding]))
        elif finding is by_topic[topic][0]:
            changes.append(group)
    return changes


def _topic_of(finding: Finding) -> _Topic:
    if finding.location.generator:
        return _Topic(finding.location.generator, "differs", is_generator=True)
    return _Topic(finding.location.pattern, finding.kind)


def _changes_of(findings: Sequence[Finding]) -> Iterator[Change]:
    for finding in findings:
        yield from finding.changes


def _group(topic: _Topic, findings: Sequence[Finding]) -> Change | None:
    """Make one change of a topic's findings, or None if they are too few."""
    size = sum(len(finding.changes) for finding in findings)
    if size < _smallest_group(topic, findings):
        return None
    noun = "record"
    if topic.is_generator or topic.path.endswith(ALL):
        noun = "place"
    example = next(_changes_of(findings))
    text = f"{topic.path}: {topic.verb} in {counted(size, noun)}, as in {example.text}"
    members = Members(size, lambda: _changes_of(findings))
    return Change(topic.path, "grouped", None, None, text, topic=topic.path, members=members)


def _smallest_group(topic: _Topic, findings: Sequence[Finding]) -> float:
    if topic.is_generator:
        return _FEWEST_OF_A_GENERATOR
    if is_shifted(topic.path, _changes_of(findings)):
        return FEWEST_SHIFTED
    if topic.path.endswith(ALL):
        return _MANY_ITEMS
    half_the_records = findings[0].location.records / 2
    return min(_MANY, max(_SEVERAL, half_the_records))
