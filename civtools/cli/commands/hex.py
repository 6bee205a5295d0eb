from pathlib import Path

import click

from civformats.layers import PICTURE_WIDTH
from civtools.cli.options import json_option, print_json, save_argument
from civtools.common.errors import concerning
from civtools.common.naming import as_integer
from civtools.common.wording import printable
from civtools.desync.diff.changes import brief
from civtools.jobs.hex import Labelled, label_all, label_offset, label_path
from civtools.model.loading import load

_BYTES_PER_LINE = 8


@click.command("hex")
@save_argument
@click.argument("place", metavar="[PATH|OFFSET]", required=False)
@json_option
def hex_command(file: Path, place: str | None, as_json: bool) -> None:
    """Show bytes with their fields. An offset is decimal, or hex after 0x.

    \b
    Example:
      civtools hex DEMO.SVE 0x0144
    """
    save = load(file)
    with concerning(file):
        if place is None:
            rows = label_all(save)
        elif (offset := as_integer(place)) is not None:
            rows = [label_offset(save, offset)]
        else:
            rows = label_path(save, place)
    if as_json:
        print_json({"fields": [row.to_json() for row in rows]})
    else:
        click.echo("\n".join(map(_lines, rows)))


def _lines(row: Labelled) -> str:
    lines = []
    label = printable(f"{row.path} = {brief(row.value, max(42 - len(row.path), 16))}")
    for start in range(0, len(row.data), _BYTES_PER_LINE):
        offset = row.offset + start
        where = (
            f"pixel {offset % PICTURE_WIDTH},{offset // PICTURE_WIDTH}"
            if row.in_map
            else f"0x{offset:04X}"
        )
        data = row.data[start : start + _BYTES_PER_LINE].hex(" ")
        lines.append(f"{f'{where}  {data}':<33}{'' if start else label}".rstrip())
    return "\n".join(lines)
