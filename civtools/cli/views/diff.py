"""A diff on the screen."""

from collections import Counter
from itertools import groupby
from pathlib import Path

from civtools.cli.views.screen import Screen
from civtools.common.changes import SUMMARISED, Change, Diff, step_text
from civtools.common.wording import counted

_LINES, _MANY_LINES = 15, 40
_FEW = 6
_TOPICS = 12


def show_diff(screen: Screen, diff: Diff, everything: bool = False, edited: bool = False) -> None:
    """List changes by section. An edit shows more, and with paths: it is the user's to approve."""
    cut = False
    if diff.events:
        screen.heading("Events")
        screen.say_all(map(str, diff.events), indent=2)
    changes = diff.leaves() if everything else diff.changes
    for section, group in groupby(changes, key=lambda change: change.section):
        if section:
            screen.heading(section)
        else:
            screen.say()
        if everything and not section:
            screen.say_all((change.text for change in group), indent=2)
            continue
        members = list(group)
        few = _MANY_LINES if edited else _FEW
        if section in SUMMARISED and len(members) > few and not everything:
            screen.say(_summary(members), indent=2)
            cut = True
            continue
        lines = list(dict.fromkeys(_line(change, everything or edited) for change in members))
        limit = len(lines) if everything else _LINES if section and not edited else _MANY_LINES
        for text, path in lines[:limit]:
            fits = len(text) + len(path) + 4 <= screen.console.width
            screen.say(f"{text}  {path}".rstrip() if fits else text, indent=2, hang=2)
            if path and not fits:
                screen.say(path, indent=4)
        if lines[limit:]:
            screen.say(f"... and {len(lines) - limit:,} more", "dim", indent=2)
        cut = cut or bool(lines[limit:]) or any(change.members for change in members)
    if diff.hints or diff.notes or cut:
        screen.say()
    screen.say_all((f"Hint: {hint.text}" for hint in diff.hints), "yellow")
    screen.say_all(diff.notes)
    if cut:
        screen.say("--all lists every change.", "dim")


def _line(change: Change, with_path: bool) -> tuple[str, str]:
    if not with_path or change.text.startswith(change.path):
        return change.text, ""
    step = step_text(change.old, change.new)
    told = step in change.text or change.kind != "changed" or isinstance(change.old, dict)
    return change.text, f"({change.path}{'' if told else f': {step}'})"


def _summary(changes: list[Change]) -> str:
    topics = Counter(change.topic for change in changes)
    parts = [f"{topic} {count:,}" for topic, count in list(topics.items())[:_TOPICS]]
    parts += ["..."] if len(topics) > _TOPICS else []
    tiles = {change.address[1] for change in changes if change.section == "Tiles"}
    where = f" on {counted(len(tiles), 'tile')}" if tiles else ""
    return f"{counted(len(changes), 'change')}{where}: {', '.join(parts)}"


def show_verdict(screen: Screen, a: Path, b: Path, diff: Diff, everything: bool) -> None:
    """Say whether two files differ, and how."""
    total = counted(diff.size, "change")
    screen.say(f"{a} and {b} {'are the same.' if diff.equal else f'differ: {total}'}", "bold")
    show_diff(screen, diff, everything)
