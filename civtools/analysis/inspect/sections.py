"""Reading the rows of each section of `inspect` from a save."""

from itertools import permutations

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
from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.names import Names
from civtools.model.save import City, Civ, Unit
from civtools.model.spaceship import Spaceship
from civtools.rules.economy.economy import figures_of
from civtools.rules.turn import settlers
from civtools.save import Save


def _name(names: Names, value_type: str, number: int) -> str:
    """Name a number. One that has no name gets a question mark."""
    return names[value_type].names.get(number) or f"{number}?"


def _nations_in_play(save: Save) -> list[Civ]:
    return [civ for civ in save.civs if civ.in_play and not civ.is_barbarian]


def game_row(save: Save) -> GameRow:
    """Gather the facts of the game as a whole."""
    game = save.game
    return GameRow(
        date=year_text(game.year),
        year=game.year,
        turn=game.turn,
        difficulty=_name(Names(save), "difficulty", game.difficulty),
        human=save.civs.title_of(game.human),
        human_slot=game.human,
        edition=game.edition,
        has_map=game.has_map,
        map_is_damaged=save.damaged_map is not None,
    )


def civ_rows(save: Save) -> list[CivRow]:
    """List the civs in play, with the barbarians."""
    names = Names(save)
    return [_civ_row(civ, names) for civ in save.civs if civ.in_play]


def _civ_row(civ: Civ, names: Names) -> CivRow:
    cities = civ.cities
    return CivRow(
        slot=civ.slot,
        name=civ.title,
        leader=civ.leader,
        color=civ.color,
        human=civ.is_human,
        rank=civ.rank,
        cities=len(cities),
        population=sum(city.size for city in cities),
        units=len(civ.units),
        advances=len(civ.advances),
        treasury=civ.treasury,
        government=_name(names, "government", civ.government),
        capital=", ".join(city.title for city in cities if city.has_palace),
        start_x=civ.start_x,
        vendettas=[other.title for other in civ.vendettas],
    )


def city_rows(save: Save) -> list[CityRow]:
    """List the cities, by owner."""
    names = Names(save)
    cities = sorted(save.cities, key=lambda city: city.owner)
    return [_city_row(city, names) for city in cities]


def _city_row(city: City, names: Names) -> CityRow:
    row = CityRow(
        slot=city.slot,
        name=city.title,
        owner=city.save.civs.title_of(city.owner),
        owner_slot=city.owner,
        position=city.position,
        size=city.size,
        capital=city.has_palace,
        production=_name(names, "production", city.production),
        buildings=[tables.BUILDINGS[building] for building in city.buildings],
        disorder=city.disorder,
    )
    figures = figures_of(city)
    if figures is None:
        return row
    return row._replace(
        food_surplus=figures.food_surplus,
        shield_surplus=figures.shield_surplus,
        trade=figures.trade,
        turns_to_grow=figures.turns_to_grow,
        turns_to_finish=figures.turns_to_finish,
        disorder_due=figures.disorder,
    )


def economy_rows(save: Save) -> list[EconomyRow]:
    """List each civ's rates and sums. It has no sums if a city's cannot be worked out."""
    return [_economy_row(civ) for civ in _nations_in_play(save)]


def _economy_row(civ: Civ) -> EconomyRow:
    row = EconomyRow(
        civ=civ.title,
        civ_slot=civ.slot,
        treasury=civ.treasury,
        tax_rate=civ.tax_rate,
        luxury_rate=civ.luxury_rate,
        science_rate=civ.science_rate,
    )
    cities = []
    for city in civ.cities:
        figures = figures_of(city)
        if figures is None:
            return row
        cities.append(figures)
    return row._replace(
        food_surplus=sum(city.food_surplus for city in cities),
        shield_surplus=sum(city.shield_surplus for city in cities),
        trade=sum(city.trade for city in cities),
        corruption=sum(city.corruption for city in cities),
        gold=sum(city.gold for city in cities),
        upkeep=sum(city.upkeep for city in cities),
        bulbs=sum(city.bulbs for city in cities),
        disorder=sum(city.disorder for city in cities),
    )


def spaceship_rows(save: Save) -> list[SpaceshipRow]:
    """List the spaceships that are launched or have a part."""
    rows = []
    for civ in _nations_in_play(save):
        ship = Spaceship.of(civ)
        if not ship.is_launched and not ship.has_parts:
            continue
        row = SpaceshipRow(
            civ=civ.title,
            civ_slot=civ.slot,
            launched=ship.is_launched,
            structurals=ship.structurals,
            components=ship.components,
            modules=ship.modules,
            launch_year=None,
            arrival_year=None,
        )
        if ship.is_launched:
            row = row._replace(launch_year=civ.spaceship_launch, arrival_year=civ.spaceship_arrival)
        rows.append(row)
    return rows


def unit_rows(save: Save) -> list[UnitRow]:
    """List the units by civ, with the defenders that are packed into cities."""
    names = Names(save)
    rows = [_unit_row(unit, names) for unit in save.units]
    for city in save.cities:
        for index, packed in enumerate(city.garrison):
            if packed != tables.NO_GARRISON:
                rows.append(_packed_defender_row(city, index, packed))
    return sorted(rows, key=lambda row: row.civ_slot)


def _unit_row(unit: Unit, names: Names) -> UnitRow:
    status = [flag for flag in ("veteran", "fortified", "sentry") if getattr(unit, flag)]
    if unit.work:
        status.append(_name(names, "work", unit.work))
    return UnitRow(
        civ=unit.civ.title,
        civ_slot=unit.civ.slot,
        slot=unit.slot,
        type=unit.title,
        position=unit.position,
        home=_name(names, "city_or_none", unit.home),
        status=status,
        path=f"civs.{unit.civ.slot}.units.{unit.slot}",
        turns_left=_turns_of_work_left(unit),
    )


def _turns_of_work_left(unit: Unit) -> int | None:
    if unit.save.has_map and unit.position.on_map and settlers.is_working(unit):
        return settlers.turns_left(unit)
    return None


def _packed_defender_row(city: City, index: int, packed: int) -> UnitRow:
    status = ["packed"]
    if packed & tables.GARRISON_VETERAN:
        status = ["veteran", "packed"]
    return UnitRow(
        civ=city.save.civs.title_of(city.owner),
        civ_slot=city.owner,
        slot=None,
        type=city.save.unit_types.title_of(packed & tables.GARRISON_TYPE),
        position=city.position,
        home=city.title,
        status=status,
        path=f"cities.{city.slot}.garrison.{index}",
    )


def relation_rows(save: Save) -> list[RelationRow]:
    """List how each civ regards each other one."""
    rows = []
    for civ, other in permutations(_nations_in_play(save), 2):
        relation = civ.diplomacy[other.slot]
        row = RelationRow(
            civ=civ.title,
            civ_slot=civ.slot,
            toward=other.title,
            toward_slot=other.slot,
            state=relation.state,
            vendetta=relation.vendetta,
            embassy=relation.embassy,
        )
        rows.append(row)
    return rows


def advances_rows(save: Save) -> list[AdvancesRow]:
    """List each civ's advances, by name."""
    rows = []
    for civ in _nations_in_play(save):
        advances = sorted(tables.ADVANCES[advance] for advance in civ.advances)
        rows.append(AdvancesRow(civ.title, civ.slot, advances))
    return rows


def wonder_rows(save: Save) -> list[WonderRow]:
    """List the wonders that were built, also those that are destroyed."""
    names = Names(save)
    rows = []
    for wonder, title in tables.WONDERS.items():
        site = save.wonders[wonder]
        if site == tables.NONE:
            continue
        city = save.cities.get(site)
        owner = save.civs.title_of(city.owner) if city else None
        rows.append(WonderRow(title, _name(names, "wonder_site", site), owner))
    return rows
