"""The arguments that commands share, and the writing that they ask for."""

import json
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from civtools.common.wording import printable
from civtools.model.save import Save

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)
DIFFERENT = 1

save_argument = click.argument("file", metavar="SAVE", type=FILE)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
all_option = click.option("--all", "everything", is_flag=True, help="List every change.")
force_option = click.option("--force", is_flag=True, help="Replace an existing file.")
ignore_option = click.option(
    "--ignore", metavar="PATH", multiple=True, help="Leave this path out; * stands for all."
)


def output_option(metavar: str, purpose: str, required: bool = False) -> Callable[[F], F]:
    return click.option(
        "-o", "--output", metavar=metavar, type=FILE, help=purpose, required=required
    )


def writing_options(command: F) -> F:
    in_place = click.option("--in-place", is_flag=True, help="Replace SAVE, and keep a backup.")
    output = output_option("OUT.SVE", "Write the result here, with its MAP.")
    return output(in_place(force_option(json_option(command))))


def print_json(document: object) -> None:
    # In batches: all the pieces of a long diff at once take more memory than the rest together.
    pieces = json.JSONEncoder(indent=2).iterencode(document)
    while batch := "".join(islice(pieces, 10_000)):
        click.echo(batch, nl=False)
    click.echo()


class Outcome(NamedTuple):
    """What became of a changed save."""

    written: list[str]
    backups: list[str]

    @property
    def lines(self) -> list[str]:
        if not self.written:
            return ["Nothing was written. Add -o OUT.SVE or --in-place to keep the result."]
        backups = [f"The old game is kept as {' and '.join(self.backups)}."] if self.backups else []
        return [f"Wrote {' and '.join(self.written)}.", *backups]


def keep(save: Save, output: Path | None, in_place: bool, force: bool) -> Outcome:
    if output and in_place:
        raise click.UsageError("Give -o or --in-place, not both.")
    if not output and not in_place:
        return Outcome([], [])
    files, backups = save.write(output, force=force) if output else save.write_in_place()
    return Outcome(list(map(str, files)), list(map(str, backups)))


def announce(file: Path, as_json: bool) -> None:
    if as_json:
        print_json({"written": [str(file)]})
    else:
        click.echo(printable(f"Wrote {file}."))
