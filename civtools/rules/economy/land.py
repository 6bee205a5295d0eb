"""A city's 21 tiles: what each yields, and whether it can be worked."""

from typing import Literal, NamedTuple

from civformats.sve import HEIGHT, WIDTH
from civtools.common.errors import OutOfRangeError
from civtools.model.geometry import Position
from civtools.model.ids import Wonder
from civtools.model.prices import CENTRE, CITY_TILES, SHIELD_TERRAINS, TERRAIN_STATS, Yields
from civtools.model.save import City, SaveData, Tile
from civtools.rules.economy.context import CityContext

Obstacle = Literal["unexplored", "foreign unit", "other city"]
NOTHING = Yields(0, 0, 0)
_UNIT_FLAG, _SLOT = 8, 7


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


def survey_plots(context: CityContext) -> list[Plot]:
    """Return the city's tiles, in the order of the bits of `workers`."""
    taken, has_colossus = _taken_by_others(context.city), context.has_here(Wonder.COLOSSUS)
    return [
        Plot(
            place,
            _yields(context, context.save.tiles[place], has_colossus) if place.on_map else NOTHING,
            _obstacle(context, place, index != CENTRE and place in taken),
        )
        for index, place in enumerate(_area(context.city))
    ]


def _yields(context: CityContext, tile: Tile, has_colossus: bool) -> Yields:
    if tile.terrain not in TERRAIN_STATS:
        raise OutOfRangeError(f"tile {tile.position} has an unknown terrain ({tile.terrain})")
    ground, celebrating = TERRAIN_STATS[tile.terrain], context.city.celebrating
    parts = zip(
        ground.yields[tile.special],
        ground.works,
        (tile.irrigation, tile.mine, tile.road),
        strict=True,
    )
    food, shields, trade = (max(base + bonus * present, 0) for base, bonus, present in parts)
    if tile.terrain in SHIELD_TERRAINS and not tile.has_shield:
        shields = 0
    values = [food, shields, trade + (has_colossus and trade > 0)]
    if tile.railroad:
        values = [value + value // 2 for value in values]
    if context.is_despotic and not celebrating:
        values = [value - (value > 2) for value in values]
    if context.is_representative or (celebrating and not context.is_despotic):
        values[2] += values[2] > 0
    return Yields(*((value + 1) // 2 if tile.pollution else value for value in values))


def _taken_by_others(city: City) -> set[Position]:
    taken = set()
    for other in city.save.cities:
        if other.slot != city.slot and abs(other.x - city.x) <= 4 and abs(other.y - city.y) <= 4:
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
