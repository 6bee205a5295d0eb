"""A city's 21 tiles: what each yields, and whether it can be worked."""

from functools import cache
from typing import Literal, NamedTuple

from civformats.sve import HEIGHT, WIDTH
from civtools.common.errors import OutOfRangeError
from civtools.model.geometry import Position
from civtools.model.ids import Terrain, Wonder
from civtools.model.prices import CENTRE, CITY_TILES, SHIELD_TERRAINS, TERRAIN_STATS, Yields
from civtools.model.save import City, SaveData, Tile
from civtools.rules.economy.context import CityContext

Obstacle = Literal["unexplored", "foreign unit", "other city"]
NOTHING = Yields(0, 0, 0)
_UNIT_FLAG, _SLOT = 8, 7
# Cities that are further apart than this share no tile.
_OVERLAP = 4


class Plot(NamedTuple):
    """One of a city's tiles.

    The game does not wrap `position` here, so a tile beyond the date line yields nothing.
    """

    position: Position
    yields: Yields
    obstacle: Obstacle | None


def _area(city: City) -> list[Position]:
    x, y = city.position
    return [Position(x + dx, y + dy) for dx, dy in CITY_TILES]


class _Modifiers(NamedTuple):
    """What changes the yields of all of a city's tiles."""

    colossus: bool
    despotism_penalty: bool
    trade_bonus: bool


def survey_plots(context: CityContext) -> list[Plot]:
    """Return the city's tiles, in the order of the bits of `workers`."""
    taken, celebrating = _taken_by_others(context.city), context.city.celebrating
    modifiers = _Modifiers(
        colossus=context.has_here(Wonder.COLOSSUS),
        despotism_penalty=context.is_despotic and not celebrating,
        trade_bonus=context.is_representative or (celebrating and not context.is_despotic),
    )
    return [
        Plot(
            place,
            _yields(context.save.tiles[place], modifiers) if place.on_map else NOTHING,
            _obstacle(context, place, index != CENTRE and place in taken),
        )
        for index, place in enumerate(_area(context.city))
    ]


def _yields(tile: Tile, modifiers: _Modifiers) -> Yields:
    terrain = tile.terrain
    if terrain not in TERRAIN_STATS:
        raise OutOfRangeError(f"tile {tile.position} has an unknown terrain ({terrain})")
    improvements = tile.irrigation, tile.mine, tile.road, tile.railroad
    lacks_shield = terrain in SHIELD_TERRAINS and not tile.has_shield
    return _compute_yields(
        terrain, tile.special, lacks_shield, improvements, tile.pollution, modifiers
    )


@cache
def _compute_yields(
    terrain: Terrain,
    special: bool,
    lacks_shield: bool,
    improvements: tuple[bool, bool, bool, bool],
    pollution: bool,
    modifiers: _Modifiers,
) -> Yields:
    ground, (*basic, railroad) = TERRAIN_STATS[terrain], improvements
    parts = zip(ground.yields[special], ground.works, basic, strict=True)
    food, shields, trade = (max(base + bonus * present, 0) for base, bonus, present in parts)
    values = [food, 0 if lacks_shield else shields, trade + (modifiers.colossus and trade > 0)]
    if railroad:
        values = [value + value // 2 for value in values]
    if modifiers.despotism_penalty:
        values = [value - (value > 2) for value in values]
    if modifiers.trade_bonus:
        values[2] += values[2] > 0
    return Yields(*((value + 1) // 2 if pollution else value for value in values))


def _taken_by_others(city: City) -> set[Position]:
    taken, (x, y) = set(), city.position
    for column in range(x - _OVERLAP, x + _OVERLAP + 1):
        for other in city.save.cities.having("x", column):
            if other.slot != city.slot and abs(other.y - y) <= _OVERLAP:
                area = _area(other)
                taken |= {area[index] for index in (CENTRE, *other.workers)}
    return taken


def _obstacle(context: CityContext, place: Position, is_taken: bool) -> Obstacle | None:
    civ = context.civ
    if not civ.is_barbarian and not _explored_bits(context.save, place) >> civ.slot & 1:
        return "unexplored"
    if foreign_civ_on(context, place) is not None:
        return "foreign unit"
    return "other city" if is_taken else None


def foreign_civ_on(context: CityContext, place: Position) -> int | None:
    """Return the slot of the foreign civ whose unit the map shows on a tile, if any."""
    pixel = context.save.tiles.peek("occupier", place)
    return pixel & _SLOT if pixel & _UNIT_FLAG and pixel & _SLOT != context.civ.slot else None


def _explored_bits(save: SaveData, place: Position) -> int:
    """Return a tile's `explored` byte. Out of bounds, the game reads the adjacent memory."""
    members, index = save.edition.layout.members, HEIGHT * place.x + place.y

    if index < 0:
        return save.game.city_site_y[256 + index]
    if index >= WIDTH * HEIGHT:
        return save.sve[members["spaceship"].offset + index - WIDTH * HEIGHT]
    return save.sve[members["explored"].offset + index]
