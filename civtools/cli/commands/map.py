"""The `map` command."""

from pathlib import Path
from typing import get_args

import click

from civtools.analysis.scene import Layer, map
from civtools.cli.options import force_option, output_option, save_argument
from civtools.cli.printer import Printer, reporting
from civtools.common.files import require_suffix
from civtools.storage.written import write_file


@click.command("map")
@save_argument
@click.option(
    "--layer",
    type=click.Choice(get_args(Layer), case_sensitive=False),
    default="terrain",
    show_default=True,
    help="What to show on the land.",
)
@click.option("--civ", help="Center on this civ, and show what it has explored. Default: yours.")
@click.option("--center", "--centre", metavar="CIV|CITY|X,Y", help="Put this in the middle.")
@output_option("X.png", "Write a picture instead of printing the map.")
@click.option("--paintable", is_flag=True, help="With -o: one pixel per tile, for `new --map`.")
@force_option
@reporting()
def command(
    file: Path,
    layer: Layer,
    civ: str | None,
    center: str | None,
    output: Path | None,
    paintable: bool,
    force: bool,
    printer: Printer,
) -> None:
    """Draw the world in the terminal or as a picture.

    \b
    Example:
      civtools map DEMO.SVE --layer owners -o world.png
    """
    if paintable and not output:
        raise click.UsageError("--paintable writes a picture, so it needs -o X.png.")
    if paintable and (civ or center or layer != "terrain"):
        raise click.UsageError(
            "--paintable draws only the terrain, so it does not take --layer, --civ or --center."
        )
    scene = map(file, layer, civ=civ, center=center)
    if output is None:
        printer.show(scene)
        return
    # Pillow is slow to import.
    from civtools.maps.pictures.png import to_paintable_png, to_png

    picture = to_paintable_png(scene) if paintable else to_png(scene)
    printer.show(write_file(require_suffix(output, ".png"), picture, force=force))
