from pathlib import Path

import click

from civtools.cli.editing import edits_a_save
from civtools.editing.session import Edited
from civtools.jobs import edit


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


@command.command("survey")
@edits_a_save
def survey(
    file: Path,
) -> Edited:
    """Number the continents and score the city sites anew.

    \b
    Example:
      civtools edit survey DEMO.SVE
    """
    return edit.survey(file)


@command.command("found-city")
@edits_a_save
@click.argument("civ")
@click.argument("place", metavar="X,Y")
@click.option("--size", type=int, default=1, show_default=True)
@click.option("--name", help="Else its tribe's next one.")
def found_city(file: Path, civ: str, place: str, size: int, name: str | None) -> Edited:
    """Found a city, as Settlers would.

    \b
    Example:
      civtools edit found-city DEMO.SVE Romans 21,18 --size 3
    """
    return edit.found_city(file, civ, place, size=size, name=name)


@command.command("move-city")
@edits_a_save
@click.argument("city")
@click.argument("place", metavar="X,Y")
def move_city(file: Path, city: str, place: str) -> Edited:
    """Move a city, with the units in it.

    \b
    Example:
      civtools edit move-city DEMO.SVE Ostia 10,21
    """
    return edit.move_city(file, city, place)


@command.command("remove-city")
@edits_a_save
@click.argument("city")
def remove_city(file: Path, city: str) -> Edited:
    """Take a city off the map.

    \b
    Example:
      civtools edit remove-city DEMO.SVE Ostia
    """
    return edit.remove_city(file, city)


@command.command("add-civ")
@edits_a_save
@click.argument("tribe")
@click.argument("place", metavar="X,Y")
def add_civ(file: Path, tribe: str, place: str) -> Edited:
    """Start a tribe in its free slot, with Settlers.

    \b
    Example:
      civtools edit add-civ DEMO.SVE Mongols 60,36
    """
    return edit.add_civ(file, tribe, place)


@command.command("add-hut")
@edits_a_save
@click.argument("place", metavar="X,Y")
def add_hut(file: Path, place: str) -> Edited:
    """Put a hut where the map's seed allows one.

    \b
    Example:
      civtools edit add-hut DEMO.SVE 19,6
    """
    return edit.add_hut(file, place)


@command.command("remove-hut")
@edits_a_save
@click.argument("place", metavar="X,Y")
def remove_hut(file: Path, place: str) -> Edited:
    """Take a hut away.

    \b
    Example:
      civtools edit remove-hut DEMO.SVE 19,6
    """
    return edit.remove_hut(file, place)


@command.command("complete-spaceship")
@edits_a_save
@click.argument("civ", default="human")
def complete_spaceship(file: Path, civ: str) -> Edited:
    """Give a civ a whole spaceship, ready to launch.

    \b
    Example:
      civtools edit complete-spaceship DEMO.SVE
    """
    return edit.complete_spaceship(file, civ)
