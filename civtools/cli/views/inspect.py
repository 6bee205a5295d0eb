"""A save's tables on the screen."""

from collections.abc import Callable
from typing import Any

from civtools.cli.views.screen import Cell, Screen, civ_text
from civtools.jobs.inspect.inspect import Inspection
from civtools.jobs.inspect.rows import (
    AdvancesRow,
    CityRow,
    CivRow,
    RelationRow,
    Section,
    UnitRow,
    WonderRow,
)


def show_inspection(screen: Screen, inspection: Inspection) -> None:
    game = inspection.game
    screen.say(inspection.headline, "bold")
    remarks = [f" This is the {game.edition.title()} edition."] * (game.edition != "english")
    remarks += [f" The MAP is {'damaged' if game.map_is_damaged else 'missing'}."] * (
        not game.has_map
    )
    screen.say(f"The human plays the {game.human}.{''.join(remarks)}")
    screen.say()
    if rows := inspection.rows:
        _VIEWS[inspection.section](screen, rows)
    else:
        screen.say(f"There are no {inspection.section or 'civs'} to show.")


def _civ_cell(row: CivRow) -> Cell:
    return civ_text(row.name + " (human)" * row.human, row.slot)


def _summary(screen: Screen, rows: list[CivRow]) -> None:
    screen.table(
        ("Slot", "Civ", "Rank", "Cities", "Gold", "Government", "Vendetta against"),
        (
            (
                row.slot,
                _civ_cell(row),
                row.rank if row.slot else "",
                row.cities,
                row.treasury,
                row.government,
                ", ".join(row.vendettas),
            )
            for row in rows
        ),
    )
    screen.say()
    screen.say("Rank 7 is the strongest.", "dim")


def _civs(screen: Screen, rows: list[CivRow]) -> None:
    screen.table(
        ("#", "Civ", "Leader", "Capital", "Pop.", "Units", "Adv.", "Start X"),
        (
            (
                row.slot,
                civ_text(row.name, row.slot),
                row.leader,
                row.capital,
                row.population,
                row.units,
                row.advances,
                row.start_x,
            )
            for row in rows
        ),
    )


def _cities(screen: Screen, rows: list[CityRow]) -> None:
    screen.table(
        ("Slot", "City", "Owner", "At", "Size", "Building", ""),
        (
            (
                row.slot,
                row.name,
                civ_text(row.owner, row.owner_slot),
                str(row.position),
                row.size,
                row.production,
                ", ".join(flag for flag in ("capital", "disorder") if getattr(row, flag)),
            )
            for row in rows
        ),
    )


def _units(screen: Screen, rows: list[UnitRow]) -> None:
    screen.table(
        ("Civ", "Slot", "Unit", "At", "Home", "Status"),
        (
            (
                civ_text(row.civ, row.civ_slot),
                row.slot,
                row.type,
                str(row.position),
                row.home,
                ", ".join(row.status),
            )
            for row in rows
        ),
    )


def _diplomacy(screen: Screen, rows: list[RelationRow]) -> None:
    civs = {row.civ_slot: row.civ for row in rows}
    cells = {
        (row.civ_slot, row.toward_slot): row.state.replace("no contact", "-") + "!" * row.vendetta
        for row in rows
    }
    screen.table(
        ("", *(name[:7] for name in civs.values())),
        ((civ_text(name, a), *(cells.get((a, b), "") for b in civs)) for a, name in civs.items()),
    )
    screen.say()
    screen.say("Each row is how that civ regards the others. -: no contact, !: vendetta", "dim")
    for row in rows:
        if row.vendetta:
            screen.say(f"The {row.civ} hold a vendetta against the {row.toward}.")
        if row.embassy:
            screen.say(f"The {row.civ} have an embassy with the {row.toward}.")


def _advances(screen: Screen, rows: list[AdvancesRow]) -> None:
    for row in rows:
        screen.say(f"{row.civ} ({len(row.advances)})", "bold")
        screen.say(", ".join(row.advances) or "none", indent=2)


def _wonders(screen: Screen, rows: list[WonderRow]) -> None:
    screen.table(("Wonder", "City", "Owner"), ((r.wonder, r.city, r.owner or "") for r in rows))


_VIEWS: dict[Section | None, Callable[[Screen, list[Any]], None]] = {
    None: _summary,
    "civs": _civs,
    "cities": _cities,
    "units": _units,
    "diplomacy": _diplomacy,
    "advances": _advances,
    "wonders": _wonders,
}
