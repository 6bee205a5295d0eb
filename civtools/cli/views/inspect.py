"""A save's tables on the screen."""

from collections.abc import Callable
from typing import Any

from civtools.analysis.inspect.inspect import Inspection
from civtools.analysis.inspect.names import Section
from civtools.analysis.inspect.rows import (
    AdvancesRow,
    CityRow,
    CivRow,
    EconomyRow,
    GameRow,
    RelationRow,
    SpaceshipRow,
    UnitRow,
    WonderRow,
)
from civtools.cli.views.outlook import show_findings, show_sites
from civtools.cli.views.screen import Cell, Screen, civ_text
from civtools.common.wording import join_and, join_counts, pluralize
from civtools.model.calendar import year_text
from civtools.model.tables import BARBARIANS


def show_inspection(screen: Screen, inspection: Inspection) -> None:
    """Print the facts of the game, and the section that was asked for or else a summary."""
    screen.say(inspection.headline, "bold")
    screen.say(_introduction(inspection.game))
    screen.say()
    if inspection.findings:
        show_findings(screen, inspection.findings, inspection.rows)
        return
    if inspection.whole_civ:
        _show_whole_civ(screen, inspection.whole_civ)
        return
    rows = inspection.rows
    if rows:
        show_section = _VIEWS[inspection.section]
        show_section(screen, rows)
    else:
        screen.say(f"There are no {inspection.section or 'civs'} to show.")


def _show_whole_civ(screen: Screen, sections: dict[Section, list[Any]]) -> None:
    if not sections["civs"]:
        screen.say("That civ is not in the game.")
        return
    _summary(screen, sections["civs"])
    for section, rows in sections.items():
        if not rows:
            continue
        screen.heading("Leader and capital" if section == "civs" else section.title())
        if section == "units":
            screen.say(join_counts(row.type for row in rows))
        else:
            _VIEWS[section](screen, rows)


def _introduction(game: GameRow) -> str:
    sentences = [f"The human plays the {game.human}."]
    if game.edition != "english":
        sentences.append(f"This is the {game.edition.title()} edition.")
    if game.map_is_damaged:
        sentences.append("The MAP is damaged.")
    elif not game.has_map:
        sentences.append("The MAP is missing.")
    return " ".join(sentences)


def _summary(screen: Screen, rows: list[CivRow]) -> None:
    headers = ("Slot", "Civ", "Rank", "Cities", "Gold", "Government", "Vendetta against")
    screen.table(headers, map(_summary_cells, rows))
    screen.say()
    screen.say("Rank 7 is the strongest.", "dim")


def _summary_cells(row: CivRow) -> list[Cell]:
    name = row.name
    if row.human:
        name += " (human)"
    rank: Cell = row.rank
    if row.slot == BARBARIANS:
        rank = ""
    return [
        row.slot,
        civ_text(name, row.slot),
        rank,
        row.cities,
        row.treasury,
        row.government,
        ", ".join(row.vendettas),
    ]


def _civs(screen: Screen, rows: list[CivRow]) -> None:
    headers = ("#", "Civ", "Leader", "Capital", "Pop.", "Units", "Adv.", "Start X")
    screen.table(headers, map(_civ_cells, rows))


def _civ_cells(row: CivRow) -> list[Cell]:
    return [
        row.slot,
        civ_text(row.name, row.slot),
        row.leader,
        row.capital,
        row.population,
        row.units,
        row.advances,
        row.start_x,
    ]


def _cities(screen: Screen, rows: list[CityRow]) -> None:
    headers = ("Slot", "City", "Owner", "At", "Size", "Yields", "Production")
    screen.table(headers, map(_city_cells, rows))
    screen.say()
    screen.say("*: capital, !: disorder. Yields: spare food/spare shields/trade. (Turns)", "dim")
    about_to_riot = [row.name for row in rows if row.disorder_due and not row.disorder]
    if about_to_riot:
        screen.say(f"Disorder is due in {join_and(about_to_riot)}.", "red")
    buildings = [f"{row.name}: {', '.join(row.buildings)}" for row in rows if row.buildings]
    if buildings:
        screen.heading("Buildings")
        screen.say_all(buildings, indent=2)


def _city_cells(row: CityRow) -> list[Cell]:
    name = row.name
    if row.capital:
        name += "*"
    if row.disorder:
        name += "!"
    yields = ""
    if row.trade is not None:
        yields = f"{row.food_surplus}/{row.shield_surplus}/{row.trade}"
    production = row.production
    if row.turns_to_finish:
        production += f" ({row.turns_to_finish})"
    owner = civ_text(row.owner, row.owner_slot)
    return [row.slot, name, owner, str(row.position), row.size, yields, production]


def _economy(screen: Screen, rows: list[EconomyRow]) -> None:
    headers = ("Civ", "Gold", "T/L/S", "Shields", "Trade", "Tax", "Upkeep", "Bulbs", "Disorder")
    screen.table(headers, map(_economy_cells, rows))
    screen.say()
    screen.say("T/L/S: tenths for tax, luxuries and science. Only the human pays upkeep.", "dim")


def _economy_cells(row: EconomyRow) -> list[Cell]:
    cells: list[Cell] = [
        civ_text(row.civ, row.civ_slot),
        row.treasury,
        f"{row.tax_rate}/{row.luxury_rate}/{row.science_rate}",
    ]
    for total in (row.shield_surplus, row.trade, row.gold, row.upkeep, row.bulbs, row.disorder):
        cells.append("?" if total is None else total)
    return cells


def _spaceships(screen: Screen, rows: list[SpaceshipRow]) -> None:
    headers = ("Civ", "Structurals", "Components", "Modules", "Launch", "Arrival")
    screen.table(headers, map(_spaceship_cells, rows))


def _spaceship_cells(row: SpaceshipRow) -> list[Cell]:
    return [
        civ_text(row.civ, row.civ_slot),
        row.structurals,
        row.components,
        row.modules,
        _year_or_dash(row.launch_year),
        _year_or_dash(row.arrival_year),
    ]


def _year_or_dash(year: int | None) -> str:
    if year is None:
        return "-"
    return year_text(year)


def _units(screen: Screen, rows: list[UnitRow]) -> None:
    screen.table(("Civ", "Slot", "Unit", "At", "Home", "Status"), map(_unit_cells, rows))


def _unit_cells(row: UnitRow) -> list[Cell]:
    status = ", ".join(row.status)
    if row.turns_left:
        status += f" ({pluralize(row.turns_left, 'turn')} left)"
    return [
        civ_text(row.civ, row.civ_slot),
        "" if row.slot is None else row.slot,
        row.type,
        str(row.position),
        row.home,
        status,
    ]


def _diplomacy(screen: Screen, rows: list[RelationRow]) -> None:
    _relation_grid(screen, rows)
    screen.say()
    screen.say("Each row is how that civ regards the others. -: no contact, !: vendetta", "dim")
    for row in rows:
        if row.vendetta:
            screen.say(f"The {row.civ} hold a vendetta against the {row.toward}.")
        if row.embassy:
            screen.say(f"The {row.civ} have an embassy with the {row.toward}.")


def _relation_grid(screen: Screen, rows: list[RelationRow]) -> None:
    civs = {row.civ_slot: row.civ for row in rows}
    others = dict(sorted({row.toward_slot: row.toward for row in rows}.items()))
    relations = {(row.civ_slot, row.toward_slot): _relation_text(row) for row in rows}
    short_names = [name[:7] for name in others.values()]
    lines: list[list[Cell]] = []
    for slot, name in civs.items():
        cells = [relations.get((slot, other), "") for other in others]
        lines.append([civ_text(name, slot), *cells])
    screen.table(["", *short_names], lines)


def _relation_text(row: RelationRow) -> str:
    text = row.state
    if row.state == "no contact":
        text = "-"
    if row.vendetta:
        text += "!"
    return text


def _advances(screen: Screen, rows: list[AdvancesRow]) -> None:
    for row in rows:
        screen.say(f"{row.civ} ({len(row.advances)})", "bold")
        screen.say(", ".join(row.advances) or "none", indent=2)


def _wonders(screen: Screen, rows: list[WonderRow]) -> None:
    lines = [(row.wonder, row.city, row.owner or "") for row in rows]
    screen.table(("Wonder", "City", "Owner"), lines)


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
    "sites": show_sites,
}
