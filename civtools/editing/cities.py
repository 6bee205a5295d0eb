"""Founding, moving, resizing, giving away, renaming and removing cities."""

from collections.abc import Iterable

from civtools.common.errors import CivError, MissingMapError, OutOfRangeError, refusing_damage
from civtools.editing.tiles import require_land, reveal_city, show_change
from civtools.editing.units import (
    add_unit,
    discharge,
    enlist,
    require_alive,
    require_no_strangers,
    require_room,
    restack,
)
from civtools.model import tables
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.ids import Building, Domain, UnitId, Wonder
from civtools.model.names import Names
from civtools.model.prices import CENTRE
from civtools.model.save import City, Civ, SaveData, Tile
from civtools.rules import founding, stacks
from civtools.rules.cities import central_city, dismantle, hand_over, make_capital, release_claims
from civtools.rules.economy.context import CityContext
from civtools.rules.economy.economy import Economy
from civtools.rules.economy.land import survey_plots
from civtools.rules.economy.production import is_built_already, product_name, product_of
from civtools.rules.economy.workers import assign_workers
from civtools.rules.great_library import prevent_overflow
from civtools.rules.simulation import Simulation
from civtools.rules.survey import LOWEST_SCORE
from civtools.rules.units import nearest_city, unpack_garrison

# What a city releases and what another claims can overlap up to this distance.
_CLAIMS_MEET = 7


def move_palace(city: City) -> None:
    """Make a city its owner's only capital."""
    for other in city.save.civs[city.owner].capitals:
        other.buildings.discard(Building.PALACE)
    make_capital(city)


def call_out_garrison(city: City) -> None:
    """Turn a city's packed defenders into units.

    Only the human's cities keep defenders packed, so a computer owner would lose them.
    """
    if city.packed_defenders:
        owner = city.save.civs[city.owner]
        require_room(owner, len(city.packed_defenders))
        unpack_garrison(Simulation(city.save), city)
        restack(owner, city.position)


def require_fit_for_library(owner: int) -> None:
    """Refuse an owner with whom the Great Library would hang the game."""
    if owner == tables.BARBARIANS:
        raise CivError("the Great Library hangs the game in barbarian hands")


def give_city(city: City, heir: Civ) -> None:
    """Hand a city to another civ.

    The units in it go along. Those that it supports elsewhere stay with their civ.
    """
    save = city.save
    if city.owner == heir.slot:
        return
    require_alive(heir)
    if save.wonders[Wonder.GREAT_LIBRARY] == city.slot:
        require_fit_for_library(heir.slot)
    former = save.civs.get(city.owner)
    defenders = []
    if former:
        defenders = former.units.at(city.position)
    require_room(heir, len(defenders) + len(city.packed_defenders))
    records = [(unit.type, unit.status, unit.moves) for unit in defenders]
    for unit in defenders:
        discharge(unit)
    if former:
        _pass_on_palace(city, former)
    hand_over(city, heir)
    for type_id, status, moves in records:
        unit = enlist(heir, type_id, city.tile)
        unit.status, unit.moves = status, moves
    if not heir.is_human:
        call_out_garrison(city)
    if former:
        _rehome_units(former, city)
        for tile in (save.tiles[place] for place in city.position.around(CITY_AREA)):
            if tile.claim == former.slot and not former.is_barbarian:
                tile.claim = heir.slot
    stacks.settle(city.tile)
    reveal_city(city)
    show_change(city.tile)


def _rehome_units(civ: Civ, lost: City) -> None:
    cities = civ.cities
    for unit in civ.units:
        if unit.home == lost.slot:
            home = nearest_city(cities, unit.position)
            unit.home = home.slot if home else tables.NONE


def found_city(civ: Civ, tile: Tile, size: int = 1) -> City:
    """Found a city as Settlers would, and do what their being there would have done."""
    require_alive(civ)
    _require_site(civ, tile)
    if not 1 <= size <= tables.LARGEST_SIZE:
        raise CivError(f"a city's size is 1..{tables.LARGEST_SIZE}, not {size}", "bad-value")
    city = founding.found(civ, tile, size)
    _move_in(city)
    return city


def _require_site(civ: Civ, tile: Tile) -> None:
    require_land(tile)
    if other := civ.save.cities.at(tile.position):
        raise CivError(f"{other.title} stands at {tile.position}")
    require_no_strangers(civ, tile.position)


def _move_in(city: City) -> None:
    owner = city.save.civs[city.owner]
    stacks.mark(city.tile, owner)
    reveal_city(city)
    show_change(city.tile)
    city.workers.bits = city.specialists = 0
    place_workers(city)


def move_city(city: City, tile: Tile) -> None:
    """Move a city, with the units in it. Its roads and irrigation stay behind."""
    save, old, owner = city.save, city.position, city.save.civs[city.owner]
    if tile.position == old:
        return
    _require_site(owner, tile)
    garrison = owner.units.at(old)
    if not any(save.tiles[place].is_ocean for place in tile.position.around()):
        for ship in (unit for unit in garrison if unit.moves_on(Domain.SEA)):
            raise CivError(
                f"{city.title} has a {ship.title}, and {tile.position} is not on the coast"
            )
    city.position = tile.position
    for unit in garrison:
        unit.position = tile.position
    if old.on_map:
        save.tiles[old].city = False
        _vacate(save, old)
    founding.settle_site(city)
    if city.has_palace:
        owner.start_x = city.x
    restack(owner, city.position)
    _move_in(city)


def _vacate(save: SaveData, place: Position) -> None:
    release_claims(save, place, past_the_poles=False)
    for neighbour in (
        city for city in save.cities if place.distance(city.position) <= _CLAIMS_MEET
    ):
        for tile in (save.tiles[each] for each in neighbour.position.around(CITY_AREA)):
            if not 0 < tile.claim < LOWEST_SCORE and save.civs.get(neighbour.owner):
                tile.claim = neighbour.owner
    stacks.settle(save.tiles[place])
    show_change(save.tiles[place])


def remove_city(city: City) -> None:
    """Take a city off the map. Its land units stay, and its ships and wonders are lost."""
    save, owner = city.save, city.save.civs.get(city.owner)
    if owner:
        call_out_garrison(city)
        _pass_on_palace(city, owner)
        for unit in owner.units.at(city.position):
            if unit.has_known_type and unit.moves_on(Domain.SEA):
                discharge(unit)
    had_library = save.wonders[Wonder.GREAT_LIBRARY] == city.slot
    dismantle(city, in_sight=False)
    if had_library:
        prevent_overflow(save)
    for civ in save.civs:
        _rehome_units(civ, city)
    _vacate(save, city.position)


def _pass_on_palace(city: City, owner: Civ) -> None:
    if city.has_palace:
        city.buildings.discard(Building.PALACE)
        if not owner.capitals and (seat := central_city(owner, leaving_out=city)):
            make_capital(seat)


def resize_city(city: City, size: int) -> None:
    """Change a city's size, and let its workers follow as the game would."""
    if size < city.size:
        # Specialists leave first. A large city has them only because it has run out of tiles.
        city.specialist_count = max(city.specialist_count - (city.size - size), 0)
    city.size = size
    place_workers(city)


def place_workers(city: City) -> None:
    """Make the workers add up. Where the sums cannot be done, 0 leaves the choice to the game."""
    city.specialist_count = min(city.specialist_count, max(city.size, 0))
    city.workers.add(CENTRE)
    if len(city.workers) > city.size + 1:
        city.workers = [CENTRE]
    try:
        setting = CityContext(city)
        staff = assign_workers(setting, survey_plots(setting))
    except (OutOfRangeError, MissingMapError):
        staff = None
    if staff and CENTRE in staff.worked:
        city.workers.bits, city.specialists = staff.workers_field, staff.specialists_field
    else:
        city.workers.bits = city.specialists = 0


def stop_building(cities: Iterable[City], production: int) -> list[str]:
    """Give cities something else to do, as what they build is there already. Return what to say."""
    remarks = []
    for city in (city for city in cities if city.production == production):
        words = Names(city.save)["production"].names
        city.production = founding.defender_to_build(city.save.civs[city.owner])
        remarks.append(
            f"{city.title} was building {words[production]}, and turns to {words[city.production]}."
        )
    return remarks


def rename_city(city: City, name: str) -> None:
    """Give a city another name, and no other city with it."""
    save = city.save
    if name == city.name:
        return
    if any(other.name_id == city.name_id and other.slot != city.slot for other in save.cities):
        # The name belongs to another city too, which must keep it.
        taken = {other.name_id for other in save.cities}
        taken |= {entry.fields().get("name_id") for entry in save.history}
        spare = [name_id for name_id in range(256) if name_id not in taken]
        if not spare:
            raise CivError(f"{city.title} shares its name with another city, and none is spare")
        city.name_id = spare[-1]
    save.city_names[city.name_id] = name


def add_building(city: City, building: int) -> None:
    """Give a city a building. A Palace moves there."""
    if not Building.PALACE <= building < Building.SS_STRUCTURAL:
        raise CivError(f"no city holds {tables.BUILDINGS.get(building, building)}", "bad-value")
    if building == Building.PALACE:
        move_palace(city)
    else:
        city.buildings.add(Building(building))


def finish_product(city: City) -> list[str]:
    """Give a city what it is building, for the shields that it has. Return what to say."""
    with refusing_damage():
        product = product_of(city)
    name = product_name(city)
    if is_built_already(city):
        raise CivError(f"{city.title} is building {name}, which has been built already")
    if isinstance(product, Building) and product >= Building.SS_STRUCTURAL:
        with refusing_damage():
            city.shields = max(city.shields, Economy(city).figures.cost)
        return [f"{city.title} has the shields for its {name}. The game fits it on next turn."]
    city.shields = 0
    if isinstance(product, UnitId):
        remarks = _finish_unit(city, product)
    elif isinstance(product, Wonder):
        remarks = _finish_wonder(city, product)
    else:
        remarks = _finish_building(city, product)
    return [f"{city.title} builds {name}.", *remarks]


def _finish_unit(city: City, unit_type: UnitId) -> list[str]:
    unit = add_unit(city.save.civs[city.owner], unit_type, city.tile)
    unit.veteran = Building.BARRACKS in city.buildings
    if unit_type != UnitId.SETTLERS:
        return []
    if city.size <= 1:
        return [f"{city.title} keeps its last citizen."]
    resize_city(city, city.size - 1)
    return []


def _finish_building(city: City, building: Building) -> list[str]:
    add_building(city, building)
    return stop_building([city], city.production)


def _finish_wonder(city: City, wonder: Wonder) -> list[str]:
    if wonder == Wonder.GREAT_LIBRARY:
        require_fit_for_library(city.owner)
    city.save.wonders[wonder] = city.slot
    remarks = stop_building(city.save.cities, city.production)
    if wonder == Wonder.DARWINS_VOYAGE:
        remarks.append("Its two advances are not granted.")
    return remarks
