"""The options and output that `patch`, `recount` and the `edit` commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from civtools.cli.options import save_argument
from civtools.cli.printer import Printer, reporting
from civtools.cli.saving import saving_options, write_save
from civtools.editing.session import Edited


def edits_a_save(edit: Callable[..., Edited]) -> Callable[..., None]:
    """Turn a function that edits a save's file into a command that writes and prints the result."""

    @wraps(edit)
    def command(
        file: Path,
        output: Path | None,
        in_place: bool,
        force: bool,
        printer: Printer,
        **parameters: Any,
    ) -> None:
        edited = edit(file, **parameters)
        printer.show(edited, write_save(edited.after, output, in_place, force))

    return save_argument(saving_options(reporting()(command)))
