"""What stands beside the map: the steps of a replay, or the changes between two saves."""

from itertools import groupby
from typing import NamedTuple

from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.replay.replay import Replay
from civtools.analysis.replay.story import Step
from civtools.common.changes import SUMMARISED, Change, Diff
from civtools.common.wording import counted
from civtools.model.geometry import Position
from civtools.rules.events import ContinentSums, ContinentsWeighed


class Item(NamedTuple):
    title: str
    lines: list[str]
    places: list[Position]
    # The layer of the map that shows it best, if one does.
    layer: str = ""


class Group(NamedTuple):
    title: str
    items: list[Item]


def step_item(step: Step) -> Item:
    is_about_continents = isinstance(step.event, ContinentSums | ContinentsWeighed)
    title = f"{step.number} {step.title}".strip()
    return Item(title, step.lines, [*step.places], "continents" * is_about_continents)


def replay_groups(result: Replay) -> list[Group]:
    return [
        Group(
            f"Steps at {capture.staged.city}" if result.captures[1:] else "Steps",
            [step_item(step) for step in capture.steps],
        )
        for capture in result.captures
    ]


def explanation_groups(told: Explanation) -> list[Group]:
    falls = [*told.captures, *told.destroyed]
    items = [Item(each.name, told.lines_on(each), [each.position]) for each in falls]
    rest = list(told.sections())[bool(told.captures) + bool(told.destroyed) :]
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
