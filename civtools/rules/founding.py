"""Founding a city, as Settlers do."""

from civformats.history import Kind
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.geometry import CITY_AREA
from civtools.model.ids import Advance, Building, UnitId, Wonder
from civtools.model.prices import VALID_TERRAINS
from civtools.model.save import City, Civ, SaveData, Tile
from civtools.rules.cities import drop_settling_goals, site_flags
from civtools.rules.log import log_city
from civtools.rules.sight import refresh
from civtools.rules.survey import LOWEST_SCORE

NO_SITE = 0xFF
_SPARE_NAMES = range(224, 256)
_NAME_BYTES = 12
_TRIBES_BY_NAME_BLOCK = dict(enumerate(tables.TRIBES))
_WATCHED_TILES = slice(0, 25)


def found(civ: Civ, tile: Tile, size: int = 1, name_id: int | None = None) -> City:
    """Found a city in the first free slot, by default with the tribe's next name.

    Unlike the game, write no claims beyond the poles.
    """
    save = civ.save
    city = next((city for city in save.cities.slots() if not city.in_use), None)
    if city is None:
        raise CivError("cannot found a city: all city slots are in use")
    # Unlike this, the game also counts free city slots that the civ once owned.
    is_first = not civ.cities
    if name_id is None:
        name_id = _next_name(civ)
    drop_settling_goals(civ, tile.position)
    city.clear()
    city.position, city.size, city.owner, city.name_id = tile.position, size, civ.slot, name_id
    city.routes.fill_bytes(0xFF)
    city.garrison.fill_bytes(tables.NO_GARRISON)
    city.production = defender_to_build(civ)
    city.buildings = []
    if is_first:
        city.buildings = [Building.PALACE]
    _trim_name(save, name_id)
    log_city(Kind.CITY_FOUNDED, civ.slot, city)
    settle_site(city)
    _reveal_to_player(city)
    return city


def defender_to_build(civ: Civ) -> UnitId:
    """Return the unit that a new city starts to build."""
    if civ.knows(Advance.CONSCRIPTION):
        return UnitId.RIFLEMEN
    return UnitId.MUSKETEERS if civ.knows(Advance.GUNPOWDER) else UnitId.MILITIA


def first_name_of(tribe: int) -> int:
    """Return the id of a tribe's first city name."""
    return list(tables.TRIBES).index(tribe) * tables.NAMES_PER_TRIBE


def tribe_that_named(name_id: int) -> int | None:
    """Return the tribe that a city name belongs to, if any."""
    return _TRIBES_BY_NAME_BLOCK.get(name_id // tables.NAMES_PER_TRIBE)


def _next_name(civ: Civ) -> int:
    sites, in_use = list(civ.save.game.city_site_x), {city.name_id for city in civ.save.cities}
    first = first_name_of(civ.tribe) if civ.tribe in tables.TRIBES else _SPARE_NAMES[0]
    order = (*range(first, first + tables.NAMES_PER_TRIBE), *_SPARE_NAMES, *range(len(sites)))
    name_id: int = min(
        (each for each in order if each not in in_use), key=lambda each: sites[each] != NO_SITE
    )
    return name_id


def _trim_name(save: SaveData, name_id: int) -> None:
    offset, table, _ = save.edition.layout.members["city_names"]
    name = slice(
        offset + name_id * table.item.size, offset + name_id * table.item.size + _NAME_BYTES
    )
    save.sve[name] = save.sve[name].rstrip(b" ").ljust(_NAME_BYTES, b"\0")


def settle_site(city: City) -> None:
    """Put a city on the map at its position: set the tile improvements, flags and claims."""
    save, tile = city.save, city.tile
    save.game.city_site_x[city.name_id], save.game.city_site_y[city.name_id] = city.position
    tile.mine = tile.fortress = False
    tile.city = tile.road = True
    tile.irrigation |= tile.terrain in VALID_TERRAINS["irrigation"]
    if city.owner == save.game.human:
        refresh(tile)
    city.river, city.coastal = site_flags(city)
    for place in city.position.around(CITY_AREA):
        save.tiles[place].claim = city.owner
    for place in city.position.around(slice(CITY_AREA.stop, None)):
        save.tiles[place].claim = min(save.tiles[place].claim, LOWEST_SCORE)


def _reveal_to_player(city: City) -> None:
    save, human = city.save, city.save.game.human
    if city.owner == human:
        return
    apollo = save.cities.get(save.wonders[Wonder.APOLLO_PROGRAM])
    has_apollo = apollo is not None and apollo.owner == human
    watched = {*city.position.around(_WATCHED_TILES)}
    if has_apollo or any(each.owner == human and each.position in watched for each in save.cities):
        city.seen_size = 1
        refresh(city.tile)
    if has_apollo:
        city.tile.explored.add(human)
