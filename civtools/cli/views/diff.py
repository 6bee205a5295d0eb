"""A diff on the screen."""

from collections.abc import Iterable
from pathlib import Path

from civtools.cli.views.screen import Screen
from civtools.common.wording import pluralize
from civtools.desync.diff.changes import SUMMARISED, Change, Diff, step_text
from civtools.desync.diff.discounts import discounts_line
from civtools.desync.diff.sections import by_section, by_topic

# How many lines a section may have. The long limit is for edits, and for diffs with no sections.
_SHORT_LIMIT = 15
_LONG_LIMIT = 40
# A section that can be summarised is still listed, if it has no more changes than this.
_FEW_CHANGES = 6
_MOST_TOPICS = 12


def show_verdict(screen: Screen, a: Path, b: Path, diff: Diff, everything: bool) -> None:
    """Say whether two files differ, and how."""
    if diff.equal:
        screen.say(f"{a} and {b} are the same.", "bold")
        if diff.discounted:
            screen.say(discounts_line(diff.discounted))
    else:
        screen.say(f"{a} and {b} differ: {pluralize(diff.size, 'change')}", "bold")
    show_diff(screen, diff, everything)


def show_diff(screen: Screen, diff: Diff, everything: bool = False, edited: bool = False) -> None:
    """List changes by section. An edit shows more, and with paths: it is the user's to approve."""
    if diff.events:
        screen.heading("Events")
        screen.say_all(map(str, diff.events), indent=2)

    if everything:
        is_cut = _show_every_change(screen, diff)
    else:
        is_cut = _show_main_changes(screen, diff, edited)

    if diff.hints or diff.notes or is_cut:
        screen.say()
    screen.say_all((f"Hint: {hint.text}" for hint in diff.hints), "yellow")
    screen.say_all(diff.notes)
    if is_cut:
        screen.say("--all lists every change.", "dim")


def _show_every_change(screen: Screen, diff: Diff) -> bool:
    """Return whether anything was left out, as groups within groups are."""
    is_cut = False
    for section, group in by_section(diff.leaves()):
        _start_section(screen, section)
        if not section:
            screen.say_all((change.text for change in group), indent=2)
            continue
        changes = list(group)
        _show_lines(screen, _lines(changes, with_paths=True))
        if any(change.members for change in changes):
            is_cut = True
    return is_cut


def _show_main_changes(screen: Screen, diff: Diff, edited: bool) -> bool:
    """Return whether anything was left out."""
    is_cut = False
    for section, changes in by_section(diff.changes):
        _start_section(screen, section)
        if _show_section_briefly(screen, section, list(changes), edited):
            is_cut = True
    return is_cut


def _show_section_briefly(
    screen: Screen, section: str, changes: list[Change], edited: bool
) -> bool:
    """Return whether anything was left out."""
    summarise_above = _LONG_LIMIT if edited else _FEW_CHANGES
    if section in SUMMARISED and len(changes) > summarise_above:
        screen.say(_summary(changes), indent=2)
        return True

    limit = _SHORT_LIMIT
    if edited or not section:
        limit = _LONG_LIMIT
    lines = _lines(changes, with_paths=edited)
    _show_lines(screen, lines[:limit])
    if len(lines) > limit:
        screen.say(f"... and {len(lines) - limit:,} more", "dim", indent=2)
        return True
    return any(change.members for change in changes)


def _start_section(screen: Screen, section: str) -> None:
    if section:
        screen.heading(section)
    else:
        screen.say()


def _lines(changes: Iterable[Change], with_paths: bool) -> list[tuple[str, str]]:
    """List each distinct text, with the note on its path."""
    lines = []
    for change in changes:
        note = ""
        if with_paths:
            note = _path_note(change)
        lines.append((change.text, note))
    return list(dict.fromkeys(lines))


def _path_note(change: Change) -> str:
    """Give the path and the values of a change, as far as its text does not."""
    if change.text.startswith(change.path):
        return ""
    step = step_text(change.old, change.new)
    if step in change.text or change.kind != "changed" or isinstance(change.old, dict):
        return f"({change.path})"
    return f"({change.path}: {step})"


def _show_lines(screen: Screen, lines: list[tuple[str, str]]) -> None:
    for text, note in lines:
        if len(f"  {text}  {note}") <= screen.console.width:
            screen.say(f"{text}  {note}".rstrip(), indent=2, hang=2)
            continue
        screen.say(text, indent=2, hang=2)
        if note:
            screen.say(note, indent=4)


def _summary(changes: list[Change]) -> str:
    counts = [f"{topic} {len(members):,}" for topic, members in by_topic(changes).items()]
    if len(counts) > _MOST_TOPICS:
        counts = [*counts[:_MOST_TOPICS], "..."]
    total = pluralize(len(changes), "change")
    tiles = {change.address[1] for change in changes if change.section == "Tiles"}
    if tiles:
        total += f" on {pluralize(len(tiles), 'tile')}"
    return f"{total}: {', '.join(counts)}"
