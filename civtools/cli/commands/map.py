from pathlib import Path
from typing import get_args

import click

from civtools.cli.options import (
    announce,
    force_option,
    json_option,
    output_option,
    print_json,
    save_argument,
)
from civtools.cli.views.map import show_world, world_rows
from civtools.cli.views.screen import Screen
from civtools.common.errors import concerning
from civtools.common.files import require_suffix, write_file
from civtools.jobs.map import Layer, Scene, left_edge_for
from civtools.model.loading import load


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
@force_option
@json_option
def map_command(
    file: Path,
    layer: Layer,
    civ: str | None,
    center: str | None,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Draw the world, in the terminal or as a picture.

    \b
    Example:
      civtools map DEMO.SVE --layer owners -o world.png
    """
    save = load(file)
    with concerning(file):
        subject = center or civ
        scene = Scene(
            save, layer, civ or "human", left_edge_for(save, subject) if subject else None
        )
    if output:
        from civtools.render.pictures.poster import draw_poster

        write_file(require_suffix(output, ".png"), draw_poster(scene), force=force)
        announce(output, as_json)
    elif as_json:
        rows = ["".join(glyph[0] for glyph in row) for row in world_rows(scene)]
        print_json({"layer": layer, "left": scene.left, "rows": rows})
    else:
        show_world(Screen(), scene)
