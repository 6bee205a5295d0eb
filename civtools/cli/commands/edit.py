from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from civtools.cli.options import FILE, all_option, keep, print_json, save_argument, writing_options
from civtools.cli.views.changes import show_diff
from civtools.cli.views.screen import Screen
from civtools.common.errors import concerning
from civtools.common.wording import counted
from civtools.jobs.edit import edit as whole
from civtools.jobs.edit.session import Edited
from civtools.jobs.patch.patch import patch, read_edits
from civtools.model.loading import load
from civtools.model.save import Save


def _edits_a_save(edit: Callable[..., Edited]) -> Callable[..., None]:
    """Make a command of a function that takes the save and the command's own parameters."""

    @wraps(edit)
    def command(
        file: Path,
        output: Path | None,
        in_place: bool,
        force: bool,
        as_json: bool,
        everything: bool,
        **parameters: Any,
    ) -> None:
        save = load(file)
        with concerning(file):
            edited = edit(save, **parameters)
        outcome, diff = keep(edited.after, output, in_place, force), edited.diff
        if as_json:
            changes = [change.to_json() for change in diff.changes]
            print_json({"changes": changes, "notes": edited.remarks, **outcome._asdict()})
            return
        screen = Screen()
        screen.say(f"{file}: {counted(len(diff.changes), 'change')}", "bold")
        show_diff(screen, diff._replace(notes=edited.remarks), everything, edited=True)
        screen.say()
        screen.say_all(outcome.lines)

    return save_argument(writing_options(all_option(command)))


@click.command("patch")
@_edits_a_save
@click.argument("edits", metavar="PATH=VALUE...", nargs=-1)
@click.option("--from", "lists", metavar="FILE", type=FILE, multiple=True, help="One edit a line.")
@click.option("--raw", is_flag=True, help="Take any value that fits, and set that field alone.")
def patch_command(save: Save, edits: tuple[str, ...], lists: tuple[Path, ...], raw: bool) -> Edited:
    """Set fields: all of them, or none. What must change with a field changes too.

    \b
    Example:
      civtools patch DEMO.SVE civs.Greeks.treasury=900 -o EDIT.SVE
    """
    if not edits and not lists:
        raise click.UsageError("Give at least one PATH=VALUE, or --from FILE.")
    return patch(save, [*(edit for file in lists for edit in read_edits(file)), *edits], raw=raw)


@click.command("recount")
@_edits_a_save
def recount_command(save: Save) -> Edited:
    """Refresh the cached counters and ranks, as the next turn would.

    \b
    Example:
      civtools recount DEMO.SVE -o NEXT.SVE
    """
    return whole.recount(save)


@click.group("edit")
def edit_command() -> None:
    """Make a larger edit, and keep the save consistent.

    \b
    Example:
      civtools edit give-city DEMO.SVE Sparta Romans
    """


@edit_command.command("give-city")
@_edits_a_save
@click.argument("city")
@click.argument("civ")
def give_city(save: Save, city: str, civ: str) -> Edited:
    """Give a city, with the units in it, to another civ.

    \b
    Example:
      civtools edit give-city DEMO.SVE Sparta Romans
    """
    return patch(save, {f"cities.{save.cities[city].slot}.owner": civ})


@edit_command.command("move-palace")
@_edits_a_save
@click.argument("city")
def move_palace(save: Save, city: str) -> Edited:
    """Make a city its owner's only capital.

    \b
    Example:
      civtools edit move-palace DEMO.SVE Sparta
    """
    return patch(save, {f"cities.{save.cities[city].slot}.buildings.Palace": True})


@edit_command.command("add-unit")
@_edits_a_save
@click.argument("civ")
@click.argument("kind", metavar="TYPE")
@click.argument("place", metavar="X,Y")
def add_unit(save: Save, civ: str, kind: str, place: str) -> Edited:
    """Put a new unit on the map.

    \b
    Example:
      civtools edit add-unit DEMO.SVE Romans Legion 21,20
    """
    return patch(save, {f"civs.{save.civs[civ].slot}.units.new": f"{kind}@{place}"})


@edit_command.command("move-unit")
@_edits_a_save
@click.argument("civ")
@click.argument("unit", type=int)
@click.argument("place", metavar="X,Y")
def move_unit(save: Save, civ: str, unit: int, place: str) -> Edited:
    """Move a unit. A ship takes its cargo along.

    \b
    Example:
      civtools edit move-unit DEMO.SVE Romans 0 21,20
    """
    return patch(save, {f"civs.{save.civs[civ].slot}.units.{unit}.position": place})


@edit_command.command("remove-unit")
@_edits_a_save
@click.argument("civ")
@click.argument("unit", type=int)
def remove_unit(save: Save, civ: str, unit: int) -> Edited:
    """Remove a unit, with the cargo that it leaves without a ship.

    \b
    Example:
      civtools edit remove-unit DEMO.SVE Romans 0
    """
    return patch(save, {f"civs.{save.civs[civ].slot}.units.{unit}.type": "none"})


@edit_command.command("reveal-map")
@_edits_a_save
@click.argument("civ", default="human")
def reveal_map(save: Save, civ: str) -> Edited:
    """Show a civ the whole world.

    \b
    Example:
      civtools edit reveal-map DEMO.SVE
    """
    return patch(save, {f"tiles.*.explored.{save.civs[civ].slot}": True})


@edit_command.command("free-slot")
@_edits_a_save
@click.argument("civ")
@click.option("--heir", metavar="CIV", help="Who gets its cities. Without one, they are removed.")
def free_slot(save: Save, civ: str, heir: str | None) -> Edited:
    """Take a civ out of the game, which frees its slot for rebels.

    \b
    Example:
      civtools edit free-slot DEMO.SVE Egyptians --heir Romans
    """
    return whole.free_slot(save, civ, heir)


@edit_command.command("seat-human")
@_edits_a_save
@click.argument("civ")
@click.option("--redraw", is_flag=True, help="Also redraw the minimap and the works last seen.")
def seat_human(save: Save, civ: str, redraw: bool) -> Edited:
    """Let the human play another civ, or the barbarians.

    \b
    Example:
      civtools edit seat-human DEMO.SVE Greeks --redraw
    """
    seated = patch(save, {"game.human": civ})
    return seated._replace(after=whole.redraw_view(seated.after).after) if redraw else seated
