"""What stands beside the map: the steps of a replay, or the changes between two saves."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from civtools.common.wording import counted
from civtools.desync.diff.changes import Change, Diff
from civtools.jobs.diff.phrases import SUMMARISED
from civtools.jobs.replay.replay import Replay
from civtools.model.geometry import Position
from civtools.model.save import Save


class Item(NamedTuple):
    title: str
    lines: list[str]
    places: list[Position]


class Group(NamedTuple):
    title: str
    items: list[Item]


def replay_groups(result: Replay) -> list[Group]:
    """A step that names no place of its own happens at the fallen city."""
    city = result.staged.city.position
    items = [
        Item(f"{step.number} {step.title}", step.lines, step.places or [city])
        for step in result.steps
    ]
    return [Group("Steps", items)]


def diff_groups(old: Save, new: Save, diff: Diff) -> list[Group]:
    groups = []
    for section, changes in groupby(diff.changes, key=lambda change: change.section):
        summarised = section in SUMMARISED
        alike: dict[str, list[Change]] = {}
        for change in changes:
            alike.setdefault(change.topic if summarised else change.text, []).append(change)
        items = []
        for text, members in alike.items():
            places = (
                place
                for change in members
                for save in (old, new)
                for place in _places(save, change)
            )
            line = f"{text}: {counted(len(members), 'change')}" if summarised else text
            items.append(Item("", [line], list(dict.fromkeys(places))))
        groups.append(Group(section, items))
    return groups


def _places(save: Save, change: Change) -> Iterator[Position]:
    match change.address:
        case ("tiles", str(place), *_):
            yield Position.parse(place)
        case ("cities", int(slot), *_) if save.cities[slot].in_use:
            yield save.cities[slot].position
        case ("civs", int(civ), "units", int(slot), *_):
            if save.civs[civ].units[slot].in_use:
                yield save.civs[civ].units[slot].position
        case ("civs", int(civ), *_) | ("game", "active_mask", int(civ)):
            if change.section not in SUMMARISED:
                yield from (city.position for city in save.civs[civ].cities)
        case ("wonders", int(wonder)) if city := save.cities.get(save.wonders[wonder]):
            yield city.position
        case ("history", _) if "x" in (entry := change.new or change.old):
            yield Position(entry["x"], entry["y"])
