"""A save's tables on the screen."""

from collections.abc import Callable
from typing import Any

from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.inspect.rows import (
    AdvancesRow,
    CityRow,
    CivRow,
    EconomyRow,
    RelationRow,
    Section,
    SpaceshipRow,
    UnitRow,
    WonderRow,
)
from civtools.cli.views.screen import Cell, Screen, civ_text
from civtools.common.wording import listed
from civtools.model.calendar import year_text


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
        ("Slot", "City", "Owner", "At", "Size", "Yields", "Production"),
        (
            (
                row.slot,
                row.name + "*" * row.capital + "!" * row.disorder,
                civ_text(row.owner, row.owner_slot),
                str(row.position),
                row.size,
                "" if row.trade is None else f"{row.food_surplus}/{row.shield_surplus}/{row.trade}",
                row.production + (f" ({row.turns_to_finish})" if row.turns_to_finish else ""),
            )
            for row in rows
        ),
    )
    screen.say()
    screen.say("*: capital, !: disorder. Yields: spare food/spare shields/trade. (Turns)", "dim")
    if due := [row.name for row in rows if row.disorder_due and not row.disorder]:
        screen.say(f"Disorder is due in {listed(due)}.", "red")
    if built := [row for row in rows if row.buildings]:
        screen.heading("Buildings")
        screen.say_all((f"{row.name}: {', '.join(row.buildings)}" for row in built), indent=2)


def _economy(screen: Screen, rows: list[EconomyRow]) -> None:
    sums = ("shield_surplus", "trade", "gold", "upkeep", "bulbs", "disorder")
    screen.table(
        ("Civ", "Gold", "T/L/S", "Shields", "Trade", "Tax", "Upkeep", "Bulbs", "Disorder"),
        (
            (
                civ_text(row.civ, row.civ_slot),
                row.treasury,
                f"{row.tax_rate}/{row.luxury_rate}/{row.science_rate}",
                *("?" if row.trade is None else getattr(row, name) for name in sums),
            )
            for row in rows
        ),
    )
    screen.say()
    screen.say("T/L/S: tenths for tax, luxuries and science. Only the human pays upkeep.", "dim")


def _spaceships(screen: Screen, rows: list[SpaceshipRow]) -> None:
    screen.table(
        ("Civ", "Structurals", "Components", "Modules", "Launch", "Arrival"),
        (
            (
                civ_text(row.civ, row.civ_slot),
                row.structurals,
                row.components,
                row.modules,
                *("-" if year is None else year_text(year) for year in row[-2:]),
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
                "" if row.slot is None else row.slot,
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
    "economy": _economy,
    "spaceships": _spaceships,
}
