"""What happened between two games, as the `groups` of a report's JSON."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.explain.view import further_sections
from civtools.analysis.replay.replay import Capture
from civtools.analysis.replay.steps import Step
from civtools.changes.diff import (
    SUMMARIZED_SECTIONS,
    Change,
    Diff,
    by_section,
    by_text,
    by_topic,
)
from civtools.common.wording import pluralize
from civtools.model.geometry import Position
from civtools.output.document import plain_text
from civtools.output.text import render_text
from civtools.rules.events import ContinentSums, ContinentsWeighed


class Item(NamedTuple):
    """A step or a change, and the tiles that it concerns."""

    title: str
    lines: list[str]
    places: list[Position]
    # The map layer that illustrates it, or empty.
    layer: str = ""


class Group(NamedTuple):
    """Items under one heading."""

    title: str
    items: list[Item]


def layer_for(step: Step) -> str:
    """Return the map layer that illustrates a step of a replay, or "" if any will do."""
    return "continents" if isinstance(step.event, ContinentSums | ContinentsWeighed) else ""


def steps_title(capture: Capture, captures: Sequence[Capture]) -> str:
    """Return the heading of one capture's steps."""
    return "Steps" if len(captures) == 1 else f"Steps at {capture.staged.city}"


def step_item(step: Step) -> Item:
    """Return the item for one step of a replay."""
    title = f"{step.number} {step.title}".strip()
    return Item(title, step.lines, list(step.places), layer_for(step))


def step_groups(captures: Sequence[Capture]) -> list[Group]:
    """Return a group of steps for each capture."""
    return [
        Group(steps_title(capture, captures), [step_item(step) for step in capture.steps])
        for capture in captures
    ]


def same_turn_captures(explanation: Explanation) -> Sequence[Capture]:
    """Return an explanation's replayed captures, or none if turns passed between its saves."""
    return () if explanation.turns_between else explanation.replay.captures


def explanation_groups(explanation: Explanation) -> list[Group]:
    """Return a group for the lost cities and the other changes, followed by the replay's steps."""
    items = []
    for loss in (*explanation.captures, *explanation.destroyed):
        lines = [str(claim) if explanation.turns_between else claim.text for claim in loss.claims]
        items.append(Item(loss.name, lines, [loss.position]))
    for section in further_sections(explanation):
        items.append(Item(plain_text(section.title), render_text(section.blocks).splitlines(), []))
    return [Group("What happened", items), *step_groups(same_turn_captures(explanation))]


def diff_groups(diff: Diff) -> list[Group]:
    """Return a group for a diff's events, and one for each section of its changes."""
    groups = []
    if diff.events:
        items = [Item("", [event.text], _positions(event.places)) for event in diff.events]
        groups.append(Group("Events", items))
    for section, changes in by_section(diff.changes):
        groups.append(Group(section, _section_items(section, changes)))
    return groups


def _section_items(section: str, changes: Iterable[Change]) -> list[Item]:
    if section in SUMMARIZED_SECTIONS:
        return [
            _item_of(f"{topic}: {pluralize(len(members), 'change')}", members)
            for topic, members in by_topic(changes).items()
        ]
    return [_item_of(text, members) for text, members in by_text(changes).items()]


def _item_of(line: str, changes: list[Change]) -> Item:
    places = []
    for change in changes:
        places += _positions(change.places)
    return Item("", [line], list(dict.fromkeys(places)))


def _positions(places: Iterable[tuple[int, int]]) -> list[Position]:
    return [Position(x, y) for x, y in places]
