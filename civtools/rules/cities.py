"""Rules for cities: capitals, changes of owner and destruction."""

from civformats.history import NOBODY, Kind
from civformats.sve import CIV_SLOTS, CONTINENTS
from civtools.model import tables
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.ids import Building, Domain, Terrain, Wonder
from civtools.model.save import City, Civ, SaveData
from civtools.rules import stacks
from civtools.rules.events import CityRef, CivRef, Razed, SpaceshipScrapped, Undefined, UnitRef
from civtools.rules.great_library import OVERFLOW_EFFECT, will_overflow
from civtools.rules.log import log_city
from civtools.rules.sight import refresh
from civtools.rules.simulation import Simulation
from civtools.rules.units import remove_all, remove_unit

_SMALL_SEA = 256
_FOUND_CITY_GOAL = 0


def central_city(civ: Civ, excluding: City | None = None) -> City | None:
    """Return the civ's city with the smallest total distance to its other cities."""
    cities = [city for city in civ.cities if not excluding or city.slot != excluding.slot]
    if not cities:
        return None
    places = [city.position for city in cities]
    return min(cities, key=lambda city: sum(map(city.position.distance, places)))


def make_capital(city: City) -> None:
    city.buildings.add(Building.PALACE)
    city.save.civs[city.owner].start_x = city.x


def drop_settling_goals(civ: Civ, position: Position) -> None:
    """Cancel the AI's plans to found a city near one that it now owns."""
    for index, place in enumerate(zip(civ.goal_x, civ.goal_y, strict=True)):
        if civ.goal_kind[index] == _FOUND_CITY_GOAL and position.distance(place) <= 4:
            civ.goal_kind[index] = tables.NO_GOAL


def site_flags(city: City) -> tuple[bool, bool]:
    """Return `river` and `coastal`. For a computer civ, a small sea does not count as coast."""
    save = city.save
    near = [save.tiles[place] for place in city.position.around()]
    seas = [save.game.ocean_size[tile.continent % CONTINENTS] for tile in near if tile.is_ocean]
    has_river = any(tile.terrain in (Terrain.RIVER, Terrain.MOUNTAINS) for tile in near)
    return has_river, any(city.owner == save.game.human or size > _SMALL_SEA for size in seas)


def transfer_city(city: City, civ: Civ) -> None:
    city.owner = civ.slot
    stacks.mark(city.tile, civ)


def scrap_spaceship(simulation: Simulation, civ: Civ) -> None:
    flags = simulation.save.game.spaceship_flags
    ship = 1 << civ.slot | 1 << civ.slot + CIV_SLOTS
    if flags.bits & ship and not civ.is_barbarian:
        simulation.emit(SpaceshipScrapped(CivRef.of(civ)))
    flags.bits &= ~ship
    civ.spaceship_arrival = tables.NONE
    civ.spaceship.fill_bytes(tables.NO_PART)


def raze(simulation: Simulation, city: City, attacker: Civ) -> None:
    """Destroy a city, with its wonders and the units that it supports."""
    save, before = simulation.save, CityRef.of(city)
    owner = save.civs[city.owner]
    log_city(Kind.CITY_FOUNDED, NOBODY, city)
    if city.production >= 0:
        owner.units_building.add(city.production, -1)
    owner.add("city_count", -1)
    had_library = save.wonders[Wonder.GREAT_LIBRARY] == city.slot
    wonders = dismantle(city, in_sight=attacker.is_human)
    supported = remove_all(simulation, owner, lambda unit: unit.home == city.slot)
    unrelated = _remove_wrong_stack(simulation, city, owner)
    release_claims(save, city.position, past_the_poles=True)
    simulation.emit(Razed(before, wonders, supported, unrelated))
    if had_library and will_overflow(save):
        situation = "The Great Library is destroyed"
        simulation.emit(Undefined("library", situation, "nothing is overwritten", OVERFLOW_EFFECT))


def dismantle(city: City, in_sight: bool) -> list[str]:
    """Free a city's slot, clear all references to it except units', and return the lost wonders."""
    save, tile = city.save, city.tile
    city.status = tables.FREE_CITY
    tile.works = tile.works2 = 0
    if in_sight or save.game.human in tile.explored:
        refresh(tile)
    for other in save.cities.slots():
        for index, partner in enumerate(other.routes):
            if partner == city.slot:
                other.routes[index] = tables.NONE
    lost = [wonder for wonder in tables.WONDERS if save.wonders[wonder] == city.slot]
    for wonder in lost:
        save.wonders[wonder] = tables.WONDER_DESTROYED
    return [tables.WONDERS[wonder] for wonder in lost]


def _remove_wrong_stack(simulation: Simulation, city: City, owner: Civ) -> list[UnitRef]:
    """Remove the ships and aircraft of an unrelated stack, which is a bug in the game.

    It means to remove those in the city, but looks up the attacking unit's slot number among the
    owner's units.
    """
    top = stacks.top_unit(city.tile)
    removed = []
    for unit in stacks.walk_stack(owner.units[top.slot]) if top else ():
        if not unit.moves_on(Domain.LAND):
            removed += [UnitRef.of(unit)] if unit.in_use else []
            remove_unit(simulation, unit)
    return removed


def release_claims(save: SaveData, center: Position, past_the_poles: bool) -> None:
    for index, place in enumerate(center.spiral(slice(None))):
        city = save.cities.nearest(place) if index >= CITY_AREA.stop else None
        unclaimed = city is None or place.distance(city.position) > 3
        if unclaimed and (past_the_poles or place.on_map):
            save.tiles.poke("claim", place, save.tiles.peek("site_score", place))
