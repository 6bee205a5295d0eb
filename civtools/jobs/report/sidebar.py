"""What stands beside the map: the steps of a replay, or the changes between two saves."""

from itertools import groupby
from typing import NamedTuple

from civtools.common.wording import counted
from civtools.desync.diff.changes import SUMMARISED, Change, Diff
from civtools.jobs.explain.explain import Explanation
from civtools.jobs.replay.replay import Replay
from civtools.model.geometry import Position


class Item(NamedTuple):
    title: str
    lines: list[str]
    places: list[Position]


class Group(NamedTuple):
    title: str
    items: list[Item]


def replay_groups(result: Replay) -> list[Group]:
    return [
        Group(
            f"Steps at {capture.staged.city}" if result.captures[1:] else "Steps",
            [
                Item(f"{each.number} {each.title}", each.lines, [*each.places])
                for each in capture.steps
            ],
        )
        for capture in result.captures
    ]


def explanation_groups(told: Explanation) -> list[Group]:
    items = [Item(each.name, told.lines_on(each), [each.position]) for each in told.captures]
    rest = list(told.sections())[bool(items) :]
    items += [Item(title, lines, []) for title, lines in rest]
    steps = [] if told.turns_between else replay_groups(told.replay)
    return [Group("What happened", items), *steps]


def diff_groups(diff: Diff) -> list[Group]:
    events = [Item("", [each.text], [Position(*at) for at in each.places]) for each in diff.events]
    groups = [Group("Events", events)] if events else []
    for section, changes in groupby(diff.changes, key=lambda change: change.section):
        summarised = section in SUMMARISED
        alike: dict[str, list[Change]] = {}
        for change in changes:
            alike.setdefault(change.topic if summarised else change.text, []).append(change)
        items = []
        for text, members in alike.items():
            places = (Position(*place) for change in members for place in change.places)
            line = f"{text}: {counted(len(members), 'change')}" if summarised else text
            items.append(Item("", [line], list(dict.fromkeys(places))))
        groups.append(Group(section, items))
    return groups
