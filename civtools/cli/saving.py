"""The options of a command that changes a save, and what it reports about writing it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from civtools.cli.options import F, force_option, output_option
from civtools.editing.convert import Converted, Platform, convert, losses, platform_of
from civtools.output.document import Document, Notice
from civtools.output.result import Result, view
from civtools.save import Save
from civtools.storage import js_dos
from civtools.storage.discovery import zip_around
from civtools.storage.dosbox import dosbox_hints
from civtools.storage.names import is_loadable, partner_name, suffix_of
from civtools.storage.written import Written


def saving_options(command: F) -> F:
    """Add `-o`, `--in-place` and `--force`."""
    in_place = click.option("--in-place", is_flag=True, help="Replace SAVE, and keep a backup.")
    output = output_option("OUT.SVE", "Write the result here, with its MAP, or as a .SAV.")
    return output(in_place(force_option(command)))


@dataclass(frozen=True)
class Saved(Result):
    """What became of a changed save. It is `converted` if its new name asks for the other game.

    If it was not written, the hint suggests `example_name`.
    """

    written: Written
    converted: Converted | None = None
    example_name: str = "CIVIL1.SVE"

    def to_json(self) -> dict[str, Any]:
        """Return the files and backups as JSON data."""
        conversion = {"converted": self.converted.to_json()} if self.converted else {}
        return self.written.to_json() | conversion


def platform_named_by(output: Path) -> Platform | None:
    """Return the game that a file's suffix belongs to, if any."""
    suffix = suffix_of(output.name)
    return None if suffix is None else "windows" if suffix == "sav" else "dos"


def write_save(save: Save, output: Path | None, in_place: bool, force: bool) -> Saved:
    """Write a changed save if the options ask for that."""
    if output and in_place:
        raise click.UsageError("Give -o or --in-place, not both.")
    if output:
        platform = platform_named_by(output)
        if platform and platform != platform_of(save):
            converted = convert(save, platform)
            return Saved(converted.after.write(output, force=force), converted)
        return Saved(save.write(output, force=force))
    if in_place:
        return Saved(save.write_in_place())
    unwritten = Written([], [])
    return Saved(unwritten, example_name="EDITED.SAV") if save.is_windows else Saved(unwritten)


@view
def _saved(saved: Saved) -> Document:
    if saved.converted:
        yield from losses(saved.converted)
    if saved.written.files:
        yield from saved.written.to_document()
        yield from (Notice(hint, "muted") for hint in _hints_for_playing(saved.written))
    else:
        hint = f"Add -o {saved.example_name} or --in-place to keep it."
        yield Notice(f"The save was not written. {hint}", "")


def _hints_for_playing(written: Written) -> Iterator[str]:
    first = written.files[0]
    if suffix_of(first.name) == "sav":
        if not is_loadable(first.name):
            yield "The game needs a name of at most 8 letters and digits. Rename it to play it."
        return
    if not is_loadable(first.name):
        yield "The game loads only CIVIL0 to CIVIL9. Rename both files to play this save."
    yield from dosbox_hints(written)
    if not any(suffix_of(file.name) == "map" for file in written.files):
        yield f"This save has no MAP. To play it, copy its MAP to {partner_name(first.name)}."
    archive = zip_around(first)
    if archive and (steps := js_dos.steps_after_editing(archive)):
        yield steps
