"""Checking that the MAP agrees with the SVE."""

from collections.abc import Iterator

from civtools.model.geometry import Position
from civtools.model.ids import Domain, Terrain
from civtools.model.save import City, SaveData, Unit
from civtools.rules.log import has_city_loss
from civtools.validation.finding import Finding

# The game's own bugs cause a few mismatches, mostly in one file. Another turn's MAP causes many in
# both: real saves that are 9 turns apart differ in almost half of their positions.
_FEWEST_ON_EACH_SIDE = 2
_FEWEST_IN_ALL = 5
_SHARE_OF_PLACES = 0.15


def verify_map(save: SaveData) -> Iterator[Finding]:
    """Find cities and units that only one of the two files has."""
    if save.damaged_map:
        message = f"The MAP is damaged, so only the SVE was checked: {save.damaged_map.cause}"
        yield Finding("unreadable", ("game", "has_map"), message)
        return
    if not save.has_map:
        yield Finding("no-map", ("game", "has_map"), "There is no MAP, so only the SVE was checked")
        return
    cities = {city.position: city for city in save.cities if city.position.on_map}
    units: dict[Position, list[Unit]] = {}
    for unit in save.units:
        if (position := unit.position).on_map:
            units.setdefault(position, []).append(unit)
    city_tiles = set(save.tiles.flagged("works", "city"))
    flags = set(save.tiles.flagged("occupier", "unit_flag"))

    sve_only = len(cities.keys() - city_tiles) + len(units.keys() - flags)
    map_only = len(city_tiles - cities.keys()) + len(flags - units.keys())
    many = max(_FEWEST_IN_ALL, _SHARE_OF_PLACES * (len(cities) + len(units)))
    if min(sve_only, map_only) >= _FEWEST_ON_EACH_SIDE and sve_only + map_only >= many:
        message = (
            f"The MAP is from another game or turn: it lacks {sve_only} of the SVE's cities and "
            f"stacks, and shows {map_only} that the SVE lacks"
        )
        yield Finding("map-mismatch", ("game", "turn"), message)
        return

    # The game's own bugs with flags and marks all start with a captured or destroyed city.
    after_city_loss = has_city_loss(save)
    yield from _verify_on_land(save, units)
    for position, city in cities.items():
        if position not in city_tiles:
            message = f"{city.title} is not on the map at {position}"
            yield Finding("city-without-tile", ("tiles", str(position), "city"), message)
        elif save.civs.get(city.owner):
            yield from _verify_mark(city, after_city_loss)
            yield from _verify_explored(city, after_city_loss)
    for position in sorted(city_tiles - cities.keys()):
        message = f"The map shows a city at {position}, but there is none"
        yield Finding("tile-without-city", ("tiles", str(position), "city"), message)
    for position in sorted(flags - units.keys()):
        marked = save.civs[save.tiles[position].occupier_slot]
        message = f"The map shows a unit at {position}, but there is none"
        finding = Finding("ghost-flag", ("tiles", str(position), "occupier"), message)
        yield finding.by_game_if(after_city_loss and not (marked.is_barbarian or marked.is_human))
    for position, stack in units.items():
        civs = [unit.civ.slot for unit in stack]
        marked_right = position in cities or save.tiles[position].occupier_slot in civs
        if position not in flags or not marked_right:
            owner = stack[0].civ
            message = f"The map does not show the {owner.possessive} unit at {position}"
            finding = Finding("missing-flag", ("tiles", str(position), "occupier"), message)
            yield finding.by_game_if(after_city_loss and position not in flags)


def _verify_mark(city: City, after_city_loss: bool) -> Iterator[Finding]:
    owner, marked = city.save.civs[city.owner], city.save.civs[city.tile.occupier_slot]
    if marked is owner:
        return
    if city.tile.unit_flag:
        has_left_its_mark = bool(marked.units.at(city.position))
    else:
        has_left_its_mark = marked.is_barbarian or bool(marked.units.free_slots_at(city.position))
    message = (
        f"{city.title} is owned by the {owner.title}, but its tile is marked for the {marked.title}"
    )
    finding = Finding("city-mark", ("tiles", str(city.position), "occupier"), message)
    yield finding.by_game_if(after_city_loss and has_left_its_mark)


def _verify_explored(city: City, after_city_loss: bool) -> Iterator[Finding]:
    owner = city.save.civs[city.owner]
    if not owner.is_barbarian and owner.slot not in city.tile.explored:
        message = f"The {owner.title} have not explored the tile of their own city, {city.title}"
        address = ("tiles", str(city.position), "explored", owner.slot)
        finding = Finding("city-unexplored", address, message)
        yield finding.by_game_if(after_city_loss and not owner.is_human)


def _verify_on_land(save: SaveData, units_by_tile: dict[Position, list[Unit]]) -> Iterator[Finding]:
    for city in save.cities:
        if city.position.on_map and city.tile.is_ocean:
            message = f"{city.title} is on an ocean tile, at {city.position}"
            yield Finding("city-at-sea", ("cities", city.slot), message)
    terrain, ocean = save.tiles.layer("terrain"), int(Terrain.OCEAN)
    at_sea = [
        unit
        for position, units in units_by_tile.items()
        if terrain[position.index_in_layer] == ocean
        for unit in units
        if unit.has_known_type
    ]
    at_sea.sort(key=lambda unit: unit.offset)
    for civ in save.civs:
        afloat = [unit for unit in at_sea if unit.civ is civ]
        decks = {unit.position for unit in afloat if unit.moves_on(Domain.SEA)}
        for unit in afloat:
            if unit.moves_on(Domain.LAND) and unit.position not in decks and not unit.tile.city:
                message = (
                    f"The {civ.possessive} {unit.title} at {unit.position} is at sea with no ship"
                )
                yield Finding("unit-adrift", ("civs", civ.slot, "units", unit.slot), message)
