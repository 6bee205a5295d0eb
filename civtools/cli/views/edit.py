"""An edit on the screen, and what became of the changed save."""

from pathlib import Path

from civtools.cli.views.diff import show_diff
from civtools.cli.views.screen import Screen
from civtools.common.wording import pluralize
from civtools.desync.diff.changes import Diff
from civtools.storage import js_dos
from civtools.storage.discovery import zip_around
from civtools.storage.dosbox import dosbox_hints
from civtools.storage.names import is_loadable, partner_name, suffix_of
from civtools.storage.written import Written


def show_written(screen: Screen, written: Written, page: Path | None = None) -> None:
    """Say what became of a changed save."""
    if page:
        screen.say(f"Wrote {page}.")
    if not written.files:
        lead = "The save was not written" if page else "Nothing was written"
        screen.say(f"{lead}. Add -o CIVIL1.SVE or --in-place to keep the result.")
        return
    screen.say_all(str(written).splitlines())
    if not is_loadable(written.files[0].name):
        screen.say("The game loads only CIVIL0 to CIVIL9: give both files such a name to play it.")
    screen.say_all(dosbox_hints(written))
    if not any(suffix_of(file.name) == "map" for file in written.files):
        map_name = partner_name(written.files[0].name)
        screen.say(f"This game has no MAP. To play it, put its own beside it as {map_name}.")
    archive = zip_around(written.files[0])
    if archive and (steps := js_dos.steps_after_editing(archive)):
        screen.say(steps)


def show_edit(screen: Screen, file: Path, diff: Diff, everything: bool) -> None:
    screen.say(f"{file}: {pluralize(len(diff.changes), 'change')}", "bold")
    screen.say_all(diff.notes, "yellow")
    show_diff(screen, diff.with_notes(()), everything, edited=True)
    screen.say()
