"""What stands beside the map: the steps of a replay, or the changes between two saves."""

from collections.abc import Iterable
from typing import NamedTuple

from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.replay.replay import Replay
from civtools.analysis.replay.steps import Step
from civtools.common.wording import pluralize
from civtools.desync.diff.changes import (
    SUMMARIZED_SECTIONS,
    Change,
    Diff,
    by_section,
    by_text,
    by_topic,
)
from civtools.model.geometry import Position
from civtools.rules.events import ContinentSums, ContinentsWeighed

# The sections of an explanation that the sidebar shows as one item per city.
_SECTIONS_OF_FALLS = ("What fell", "Destroyed")


class Item(NamedTuple):
    """An entry of the sidebar, and the tiles that light up with it."""

    title: str
    lines: list[str]
    places: list[Position]
    # The layer of the map that shows it best, if one does.
    layer: str = ""


class Group(NamedTuple):
    """Entries of the sidebar under one heading."""

    title: str
    items: list[Item]


def step_item(step: Step) -> Item:
    """Make the entry for one step of a replay."""
    title = f"{step.number} {step.title}".strip()
    layer = ""
    if isinstance(step.event, ContinentSums | ContinentsWeighed):
        layer = "continents"
    return Item(title, step.lines, list(step.places), layer)


def replay_groups(result: Replay) -> list[Group]:
    """Make a group of steps for each capture of a replay."""
    groups = []
    for capture in result.captures:
        title = "Steps"
        if len(result.captures) > 1:
            title = f"Steps at {capture.staged.city}"
        groups.append(Group(title, [step_item(step) for step in capture.steps]))
    return groups


def explanation_groups(explanation: Explanation) -> list[Group]:
    """Make a group of what happened, and add the replay's steps if no turn has passed."""
    items = []
    for fall in (*explanation.captures, *explanation.destroyed):
        items.append(Item(fall.name, explanation.lines_on(fall), [fall.position]))
    for title, lines in explanation.sections():
        if title not in _SECTIONS_OF_FALLS:
            items.append(Item(title, lines, []))

    groups = [Group("What happened", items)]
    if not explanation.turns_between:
        groups += replay_groups(explanation.replay)
    return groups


def diff_groups(diff: Diff) -> list[Group]:
    """Make a group of a diff's events, and one for each section of its changes."""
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
