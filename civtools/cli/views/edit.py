"""An edit on the screen, and what became of the changed save."""

from pathlib import Path

from civtools.cli.views.diff import show_diff
from civtools.cli.views.screen import Screen
from civtools.common.files import Written
from civtools.common.wording import counted
from civtools.desync.diff.changes import Diff


def show_written(screen: Screen, written: Written, page: Path | None = None) -> None:
    screen.say()
    if page:
        screen.say(f"Wrote {page}.")
    if written.files:
        screen.say_all(str(written).splitlines())
    else:
        lead = "The save was not written" if page else "Nothing was written"
        screen.say(f"{lead}. Add -o OUT.SVE or --in-place to keep the result.")


def show_edit(screen: Screen, file: Path, diff: Diff, everything: bool) -> None:
    screen.say(f"{file}: {counted(len(diff.changes), 'change')}", "bold")
    show_diff(screen, diff, everything, edited=True)
