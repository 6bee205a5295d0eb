from pathlib import Path

import click

from civtools.cli.editing import edits_a_save
from civtools.jobs.edit import edit
from civtools.jobs.edit.session import Edited


@click.group("edit")
def command() -> None:
    """Make a larger edit, and keep the save consistent.

    \b
    Example:
      civtools edit give-city DEMO.SVE Sparta Romans
    """


@command.command("give-city")
@edits_a_save
@click.argument("city")
@click.argument("civ")
def give_city(file: Path, city: str, civ: str) -> Edited:
    """Give a city, with the units in it, to another civ.

    \b
    Example:
      civtools edit give-city DEMO.SVE Sparta Romans
    """
    return edit.give_city(file, city, civ)


@command.command("move-palace")
@edits_a_save
@click.argument("city")
def move_palace(file: Path, city: str) -> Edited:
    """Make a city its owner's only capital.

    \b
    Example:
      civtools edit move-palace DEMO.SVE Sparta
    """
    return edit.move_palace(file, city)


@command.command("add-unit")
@edits_a_save
@click.argument("civ")
@click.argument("kind", metavar="TYPE")
@click.argument("place", metavar="X,Y")
def add_unit(file: Path, civ: str, kind: str, place: str) -> Edited:
    """Put a new unit on the map.

    \b
    Example:
      civtools edit add-unit DEMO.SVE Romans Legion 21,20
    """
    return edit.add_unit(file, civ, kind, place)


@command.command("move-unit")
@edits_a_save
@click.argument("civ")
@click.argument("unit", type=int)
@click.argument("place", metavar="X,Y")
def move_unit(file: Path, civ: str, unit: int, place: str) -> Edited:
    """Move a unit. A ship takes its cargo along.

    \b
    Example:
      civtools edit move-unit DEMO.SVE Romans 0 21,20
    """
    return edit.move_unit(file, civ, unit, place)


@command.command("remove-unit")
@edits_a_save
@click.argument("civ")
@click.argument("unit", type=int)
def remove_unit(file: Path, civ: str, unit: int) -> Edited:
    """Remove a unit, with the cargo that it leaves without a ship.

    \b
    Example:
      civtools edit remove-unit DEMO.SVE Romans 0
    """
    return edit.remove_unit(file, civ, unit)


@command.command("reveal-map")
@edits_a_save
@click.argument("civ", default="human")
def reveal_map(file: Path, civ: str) -> Edited:
    """Show a civ the whole world.

    \b
    Example:
      civtools edit reveal-map DEMO.SVE
    """
    return edit.reveal_map(file, civ)


@command.command("free-slot")
@edits_a_save
@click.argument("civ")
@click.option("--heir", metavar="CIV", help="Who gets its cities. Without one, they are removed.")
def free_slot(file: Path, civ: str, heir: str | None) -> Edited:
    """Take a civ out of the game, which frees its slot for rebels.

    \b
    Example:
      civtools edit free-slot DEMO.SVE Egyptians --heir Romans
    """
    return edit.free_slot(file, civ, heir)


@command.command("seat-human")
@edits_a_save
@click.argument("civ")
@click.option("--redraw", is_flag=True, help="Also redraw the minimap and the works last seen.")
def seat_human(file: Path, civ: str, redraw: bool) -> Edited:
    """Let the human play another civ, or the barbarians.

    \b
    Example:
      civtools edit seat-human DEMO.SVE Greeks --redraw
    """
    return edit.seat_human(file, civ, redraw=redraw)
