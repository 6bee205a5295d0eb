"""The `map` command: the world, in the terminal or as a picture."""

from pathlib import Path
from typing import get_args

import click

from civtools.analysis.scene import Layer, map
from civtools.cli.options import force_option, json_option, output_option, save_argument
from civtools.cli.views.map import show_world
from civtools.cli.views.plain import print_results, show
from civtools.cli.views.screen import Screen
from civtools.common.files import require_suffix
from civtools.maps.pictures.paintable import to_paintable_png
from civtools.maps.pictures.poster import to_png
from civtools.storage.written import write_file


@click.command("map")
@save_argument
@click.option(
    "--layer",
    type=click.Choice(get_args(Layer), case_sensitive=False),
    default="terrain",
    show_default=True,
    help="What the land shows.",
)
@click.option("--civ", help="The civ to centre on, and whose exploring to show (the human's).")
@click.option("--center", "--centre", metavar="CIV|CITY|X,Y", help="What to put in the middle.")
@output_option("X.png", "Draw a picture, not in the terminal.")
@click.option("--paintable", is_flag=True, help="With -o: one pixel a tile, for `new --map`.")
@force_option
@json_option
def command(
    file: Path,
    layer: Layer,
    civ: str | None,
    center: str | None,
    output: Path | None,
    paintable: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Draw the world, in the terminal or as a picture.

    \b
    Example:
      civtools map DEMO.SVE --layer owners -o world.png
    """
    if paintable and (not output or civ or center or layer != "terrain"):
        raise click.UsageError("--paintable needs -o X.png, and draws the whole terrain alone.")
    scene = map(file, layer, civ=civ, center=center)
    if output:
        picture = to_paintable_png(scene) if paintable else to_png(scene)
        show(write_file(require_suffix(output, ".png"), picture, force=force), as_json)
    elif as_json:
        print_results(scene)
    else:
        show_world(Screen(), scene)
