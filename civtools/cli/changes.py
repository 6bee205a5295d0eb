"""A diff on the screen."""

from collections import Counter
from itertools import groupby

from civtools.cli.screen import Screen
from civtools.diffing.changes import Change, Diff, step_text
from civtools.diffing.phrases import SUMMARISED
from civtools.wording import counted

_LINES_PER_SECTION = 15
_LINES_WITHOUT_SECTIONS = 40
_FEW = 6
_TOPICS = 12


def show_diff(
    screen: Screen, diff: Diff, everything: bool = False, with_paths: bool = False
) -> None:
    cut = False
    changes = diff.leaves() if everything else diff.changes
    for section, group in groupby(changes, key=lambda change: change.section):
        members = list(group)
        screen.heading(section) if section else screen.say()
        if section in SUMMARISED and len(members) > _FEW and not everything:
            screen.say(_summary(members), indent=2)
            cut = True
            continue
        detailed = everything or with_paths
        lines = list(dict.fromkeys(_line(change, detailed) for change in members))
        limit = (
            len(lines) if everything else _LINES_PER_SECTION if section else _LINES_WITHOUT_SECTIONS
        )
        screen.say_all(lines[:limit], indent=2)
        if lines[limit:]:
            screen.say(f"... and {len(lines) - limit:,} more", "dim", indent=2)
        cut = cut or bool(lines[limit:]) or any(change.members for change in members)
    if diff.hints or diff.notes or cut:
        screen.say()
    screen.say_all((f"Hint: {hint.text}" for hint in diff.hints), "yellow")
    screen.say_all(diff.notes)
    if cut:
        screen.say("--all lists every change.", "dim")


def _line(change: Change, detailed: bool) -> str:
    if not detailed or change.text.startswith(change.path):
        return change.text
    step = step_text(change.old, change.new)
    told = step in change.text or change.kind != "changed" or isinstance(change.old, dict)
    return f"{change.text}  ({change.path}{'' if told else f': {step}'})"


def _summary(changes: list[Change]) -> str:
    topics = Counter(change.topic for change in changes)
    parts = [f"{topic} {count:,}" for topic, count in list(topics.items())[:_TOPICS]]
    tiles = {change.path.split(".")[1] for change in changes if change.section == "Tiles"}
    where = f" on {counted(len(tiles), 'tile')}" if tiles else ""
    parts += ["..."] if len(topics) > _TOPICS else []
    return f"{counted(len(changes), 'change')}{where}: {', '.join(parts)}"
