"""The `patch` command."""

from pathlib import Path

import click

from civtools.cli.editing import edits_a_save
from civtools.cli.options import FILE
from civtools.editing.patch.patch import patch
from civtools.editing.patch.patch_file import read_edits
from civtools.editing.session import Edited


@click.command("patch")
@edits_a_save
@click.argument("edits", metavar="PATH=VALUE...", nargs=-1)
@click.option(
    "--from",
    "lists",
    metavar="FILE",
    type=FILE,
    multiple=True,
    help="Read edits from a file: one per line, or a table from `inspect --csv`.",
)
@click.option("--raw", is_flag=True, help="Accept any value that fits, and change no other field.")
def command(file: Path, edits: tuple[str, ...], lists: tuple[Path, ...], raw: bool) -> Edited:
    """Set values, such as a civ's gold or a city's size.

    Related fields are updated too. If any edit is refused, none is made. PATH+=VALUE adds to a
    number, a set of flags or a list of routes, and PATH-=VALUE subtracts or removes.

    \b
    Example:
      civtools patch DEMO.SVE civs.Greeks.treasury=900 human.gold+=50 -o CIVIL1.SVE
    """
    if not edits and not lists:
        raise click.UsageError("Give at least one PATH=VALUE, or --from FILE.")
    listed_edits = [edit for each in lists for edit in read_edits(each)]
    return patch(file, [*listed_edits, *edits], raw=raw)
