from pathlib import Path

import click

from civtools.cli.options import json_option, print_json, save_argument
from civtools.cli.views.screen import Cell, Screen, civ_text
from civtools.jobs import inspect as overview
from civtools.jobs.inspect import Row
from civtools.model.loading import load


@click.command("inspect")
@save_argument
@click.argument(
    "section", type=click.Choice(overview.SECTIONS, case_sensitive=False), required=False
)
@json_option
def inspect_command(file: Path, section: str | None, as_json: bool) -> None:
    """Show a game on one screen, or one section of it.

    \b
    Example:
      civtools inspect DEMO.SVE cities
    """
    save = load(file)
    game, rows = overview.game(save), overview.SECTIONS[section or "civs"](save)
    if as_json:
        print_json({"game": game, section or "civs": rows})
        return
    screen = Screen()
    screen.say(f"{file.name}: {game['date']}, turn {game['turn']}, {game['difficulty']}", "bold")
    remarks = [" This is the French edition."] * (save.edition.name == "french")
    remarks += [" The MAP is missing."] * (not save.has_map)
    screen.say(f"The human plays the {game['human']}.{''.join(remarks)}")
    screen.say()
    if rows:
        _VIEWS[section](screen, rows)
    else:
        screen.say(f"There are no {section or 'civs'} to show.")


def _civ_cell(row: Row) -> Cell:
    return civ_text(row["name"] + " (human)" * row["human"], row["slot"])


def _summary(screen: Screen, rows: list[Row]) -> None:
    screen.table(
        ("Slot", "Civ", "Rank", "Cities", "Gold", "Government", "Vendetta against"),
        (
            (
                row["slot"],
                _civ_cell(row),
                row["rank"] if row["slot"] else "",
                *(row[key] for key in ("cities", "treasury", "government")),
                ", ".join(row["vendettas"]),
            )
            for row in rows
        ),
    )
    screen.say()
    screen.say("Rank 7 is the strongest.", "dim")


def _civs(screen: Screen, rows: list[Row]) -> None:
    keys = ("leader", "capital", "population", "units", "advances", "start_x")
    screen.table(
        ("#", "Civ", "Leader", "Capital", "Pop.", "Units", "Adv.", "Start X"),
        (
            (row["slot"], civ_text(row["name"], row["slot"]), *map(row.__getitem__, keys))
            for row in rows
        ),
    )


def _cities(screen: Screen, rows: list[Row]) -> None:
    screen.table(
        ("Slot", "City", "Owner", "At", "Size", "Building", ""),
        (
            (
                row["slot"],
                row["name"],
                civ_text(row["owner"], row["owner_slot"]),
                *(row[key] for key in ("position", "size", "production")),
                ", ".join(flag for flag in ("capital", "disorder") if row[flag]),
            )
            for row in rows
        ),
    )


def _units(screen: Screen, rows: list[Row]) -> None:
    screen.table(
        ("Civ", "Slot", "Unit", "At", "Home", "Status"),
        (
            (
                civ_text(row["civ"], row["civ_slot"]),
                *(row[key] for key in ("slot", "type", "position", "home")),
                ", ".join(row["status"]),
            )
            for row in rows
        ),
    )


def _diplomacy(screen: Screen, rows: list[Row]) -> None:
    civs = {row["civ_slot"]: row["civ"] for row in rows}
    cells = {
        (row["civ_slot"], row["toward_slot"]): row["state"].replace("no contact", "-")
        + "!" * row["vendetta"]
        for row in rows
    }
    screen.table(
        ("", *(name[:7] for name in civs.values())),
        ((civ_text(name, a), *(cells.get((a, b), "") for b in civs)) for a, name in civs.items()),
    )
    screen.say()
    screen.say("Each row is how that civ regards the others. -: no contact, !: vendetta", "dim")
    for row in rows:
        if row["vendetta"]:
            screen.say(f"The {row['civ']} hold a vendetta against the {row['toward']}.")
        if row["embassy"]:
            screen.say(f"The {row['civ']} have an embassy with the {row['toward']}.")


def _advances(screen: Screen, rows: list[Row]) -> None:
    for row in rows:
        screen.say(f"{row['civ']} ({len(row['advances'])})", "bold")
        screen.say(", ".join(row["advances"]) or "none", indent=2)


def _wonders(screen: Screen, rows: list[Row]) -> None:
    screen.table(
        ("Wonder", "City", "Owner"), ((r["wonder"], r["city"], r["owner"] or "") for r in rows)
    )


_VIEWS = {
    None: _summary,
    "civs": _civs,
    "cities": _cities,
    "units": _units,
    "diplomacy": _diplomacy,
    "advances": _advances,
    "wonders": _wonders,
}
