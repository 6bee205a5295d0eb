"""What all the commands that edit a save have in common."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from civtools.cli.options import all_option, keep, save_argument, writing_options
from civtools.cli.views.edit import show_edit, show_written
from civtools.cli.views.plain import print_results
from civtools.cli.views.screen import Screen
from civtools.editing.session import Edited


def edits_a_save(edit: Callable[..., Edited]) -> Callable[..., None]:
    """Make a command of a function that takes the save's file and the command's own parameters."""

    @wraps(edit)
    def command(
        file: Path,
        output: Path | None,
        in_place: bool,
        force: bool,
        as_json: bool,
        everything: bool,
        **parameters: Any,
    ) -> None:
        edited = edit(file, **parameters)
        written = keep(edited.after, output, in_place, force)
        if as_json:
            print_results(edited, written)
            return
        screen = Screen()
        show_edit(screen, file, edited.diff, everything)
        show_written(screen, written)

    return save_argument(writing_options(all_option(command)))
