"""City edits: founding, moving, resizing, transferring, renaming, removing and production."""

from collections.abc import Iterable, Sequence

from civtools.common.errors import CivError, MissingMapError, OutOfRangeError, damage_errors
from civtools.editing.tiles import require_land, reveal_city, show_change
from civtools.editing.units import (
    add_unit,
    delete_unit,
    place_new_unit,
    require_alive,
    require_no_foreign_units,
    require_room,
    restack,
)
from civtools.model import tables
from civtools.model.geometry import CITY_AREA, Position
from civtools.model.ids import Building, Domain, UnitId, Wonder
from civtools.model.names import Names
from civtools.model.prices import CENTRE
from civtools.model.save import City, Civ, SaveData, Tile, Unit
from civtools.rules import founding, stacks
from civtools.rules.cities import (
    central_city,
    dismantle,
    make_capital,
    release_claims,
    transfer_city,
)
from civtools.rules.economy.context import CityContext
from civtools.rules.economy.economy import Economy
from civtools.rules.economy.land import survey_plots
from civtools.rules.economy.production import is_built_already, product_name, product_of
from civtools.rules.economy.workers import assign_workers
from civtools.rules.great_library import prevent_overflow
from civtools.rules.simulation import Simulation
from civtools.rules.survey import LOWEST_SCORE
from civtools.rules.units import nearest_city, unpack_garrison

# Two cities can claim the same tiles if they are at most this far apart.
_CLAIM_OVERLAP_DISTANCE = 7


def move_palace(city: City) -> None:
    """Make a city its owner's only capital."""
    for other in city.save.civs[city.owner].capitals:
        other.buildings.discard(Building.PALACE)
    make_capital(city)


def unpack_defenders(city: City, indexes: Sequence[int] = (0, 1)) -> list[Unit]:
    """Turn the packed defenders at some `indexes` of a city's `garrison` into units.

    Only the human player's cities store packed defenders, so an AI owner would lose them.
    """
    packed = [index for index in indexes if city.garrison[index] != tables.NO_GARRISON]
    if not packed:
        return []
    owner = city.save.civs[city.owner]
    require_room(owner, len(packed))
    unpacked = unpack_garrison(Simulation(city.save), city, packed)
    restack(owner, city.position)
    return unpacked


def require_safe_library_owner(owner: int) -> None:
    """Refuse an owner whose Great Library would hang the game."""
    if owner == tables.BARBARIANS:
        raise CivError("the game would hang if the barbarians owned the Great Library")


def give_city(city: City, heir: Civ) -> None:
    """Transfer a city to another civ.

    The units in it change owner too. Units that it supports elsewhere stay with their civ.
    """
    save = city.save
    if city.owner == heir.slot:
        return
    require_alive(heir)
    if save.wonders[Wonder.GREAT_LIBRARY] == city.slot:
        require_safe_library_owner(heir.slot)
    former = save.civs.get(city.owner)
    defenders = []
    if former:
        defenders = former.units.at(city.position)
    require_room(heir, len(defenders) + len(city.packed_defenders))
    records = [(unit.type, unit.status, unit.moves) for unit in defenders]
    for unit in defenders:
        delete_unit(unit)
    if former:
        _pass_on_palace(city, former)
    transfer_city(city, heir)
    for type_id, status, moves in records:
        unit = place_new_unit(heir, type_id, city.tile)
        unit.status, unit.moves = status, moves
    if not heir.is_human:
        unpack_defenders(city)
    if former:
        _rehome_units(former, city)
        for tile in (save.tiles[place] for place in city.position.around(CITY_AREA)):
            if tile.claim == former.slot and not former.is_barbarian:
                tile.claim = heir.slot
    stacks.update_occupier(city.tile)
    reveal_city(city)
    show_change(city.tile)


def _rehome_units(civ: Civ, lost: City) -> None:
    cities = civ.cities
    for unit in civ.units:
        if unit.home == lost.slot:
            home = nearest_city(cities, unit.position)
            unit.home = home.slot if home else tables.NONE


def found_city(civ: Civ, tile: Tile, size: int = 1, name: str | None = None) -> City:
    """Found a city as Settlers would, and reveal the land around it."""
    require_alive(civ)
    _require_site(civ, tile)
    if not 1 <= size <= tables.LARGEST_SIZE:
        raise CivError(
            f"a city's size must be in the range 1..{tables.LARGEST_SIZE}, not {size}", "bad-value"
        )
    city = founding.found(civ, tile, size, _unused_name_id(civ.save, name))
    if name is not None:
        rename_city(city, name)
    _move_in(city)
    return city


def _unused_name_id(save: SaveData, name: str | None) -> int | None:
    """Return the entry of `city_names` that has a name, so that it is not given out again."""
    in_use = {city.name_id for city in save.cities}
    entries = enumerate(save.read("city_names"))
    return next((index for index, text in entries if text == name and index not in in_use), None)


def _require_site(civ: Civ, tile: Tile) -> None:
    require_land(tile)
    if other := civ.save.cities.at(tile.position):
        raise CivError(f"tile {tile.position} is occupied by {other.title}")
    require_no_foreign_units(civ, tile.position)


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
                f"{city.title} has a {ship.title}, so it must stay on the coast, "
                f"but {tile.position} is inland"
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
        city for city in save.cities if place.distance(city.position) <= _CLAIM_OVERLAP_DISTANCE
    ):
        for tile in (save.tiles[each] for each in neighbour.position.around(CITY_AREA)):
            if not 0 < tile.claim < LOWEST_SCORE and save.civs.get(neighbour.owner):
                tile.claim = neighbour.owner
    stacks.update_occupier(save.tiles[place])
    show_change(save.tiles[place])


def remove_city(city: City) -> None:
    """Remove a city from the map. Its land units remain, but its ships and wonders are lost."""
    save, owner = city.save, city.save.civs.get(city.owner)
    if owner:
        unpack_defenders(city)
        _pass_on_palace(city, owner)
        for unit in owner.units.at(city.position):
            if unit.has_known_type and unit.moves_on(Domain.SEA):
                delete_unit(unit)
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
        if not owner.capitals and (capital := central_city(owner, excluding=city)):
            make_capital(capital)


def resize_city(city: City, size: int) -> None:
    """Change a city's size, and reassign its workers as the game would."""
    if size < city.size:
        # Remove specialists first: a large city has them only because it has run out of tiles.
        city.specialist_count = max(city.specialist_count - (city.size - size), 0)
    city.size = size
    place_workers(city)


def place_workers(city: City) -> None:
    """Assign workers to match a city's size. On failure, store 0 so that the game does it."""
    city.specialist_count = min(city.specialist_count, max(city.size, 0))
    city.workers.add(CENTRE)
    if len(city.workers) > city.size + 1:
        city.workers = [CENTRE]
    try:
        context = CityContext(city)
        assignment = assign_workers(context, survey_plots(context))
    except (OutOfRangeError, MissingMapError):
        assignment = None
    if assignment and CENTRE in assignment.worked:
        city.workers.bits, city.specialists = assignment.workers_field, assignment.specialists_field
    else:
        city.workers.bits = city.specialists = 0


def stop_building(cities: Iterable[City], production: int) -> list[str]:
    """Switch the cities that are building `production` to a defender. Return remarks."""
    remarks = []
    for city in (city for city in cities if city.production == production):
        names = Names(city.save)["production"].names
        city.production = founding.defender_to_build(city.save.civs[city.owner])
        old, new = names[production], names[city.production]
        remarks.append(f"{city.title} switched production from {old} to {new}.")
    return remarks


def rename_city(city: City, name: str) -> None:
    """Rename a city, without affecting another city that shares its name."""
    save = city.save
    if name == city.name:
        return
    if any(other.name_id == city.name_id and other.slot != city.slot for other in save.cities):
        # Another city shares this entry of the name table, and must keep its name.
        taken = {other.name_id for other in save.cities}
        taken |= {entry.fields().get("name_id") for entry in save.history}
        unused = [name_id for name_id in range(256) if name_id not in taken]
        if not unused:
            raise CivError(
                f"cannot rename {city.title}: another city shares its name, "
                "and the name table is full"
            )
        city.name_id = unused[-1]
    save.city_names[city.name_id] = name


def add_building(city: City, building: int) -> None:
    """Add a building to a city. Adding a Palace moves the capital."""
    if not Building.PALACE <= building < Building.SS_STRUCTURAL:
        raise CivError(
            f"{tables.BUILDINGS.get(building, building)} is not a city building", "bad-value"
        )
    if building == Building.PALACE:
        move_palace(city)
    else:
        city.buildings.add(Building(building))


def finish_product(city: City) -> list[str]:
    """Complete a city's production, using up its shields. Return remarks."""
    with damage_errors():
        product = product_of(city)
    name = product_name(city)
    if is_built_already(city):
        raise CivError(f"cannot finish {name} in {city.title}: it is already built")
    if isinstance(product, Building) and product >= Building.SS_STRUCTURAL:
        with damage_errors():
            city.shields = max(city.shields, Economy(city).figures.cost)
        return [f"{city.title} now has enough shields to complete its {name} next turn."]
    city.shields = 0
    if isinstance(product, UnitId):
        remarks = _finish_unit(city, product)
    elif isinstance(product, Wonder):
        remarks = _finish_wonder(city, product)
    else:
        remarks = _finish_building(city, product)
    return [f"{city.title} completed {name}.", *remarks]


def _finish_unit(city: City, unit_type: UnitId) -> list[str]:
    unit = add_unit(city.save.civs[city.owner], unit_type, city.tile)
    unit.veteran = Building.BARRACKS in city.buildings
    if unit_type != UnitId.SETTLERS:
        return []
    if city.size <= 1:
        return [f"{city.title} kept its last citizen."]
    resize_city(city, city.size - 1)
    return []


def _finish_building(city: City, building: Building) -> list[str]:
    add_building(city, building)
    return stop_building([city], city.production)


def _finish_wonder(city: City, wonder: Wonder) -> list[str]:
    if wonder == Wonder.GREAT_LIBRARY:
        require_safe_library_owner(city.owner)
    city.save.wonders[wonder] = city.slot
    remarks = stop_building(city.save.cities, city.production)
    if wonder == Wonder.DARWINS_VOYAGE:
        remarks.append("The two free advances from Darwin's Voyage were not granted.")
    return remarks
