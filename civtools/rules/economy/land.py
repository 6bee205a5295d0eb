"""A city's 21 tiles: what each gives, and whether it can be worked."""

from typing import Literal, NamedTuple

from civformats.sve import HEIGHT, WIDTH
from civtools.common.errors import OutOfRangeError
from civtools.model.geometry import Position
from civtools.model.ids import Wonder
from civtools.model.prices import CENTRE, CITY_TILES, GROUNDS, PATTERNED, Yields
from civtools.model.save import City, SaveData, Tile
from civtools.rules.economy.context import CityContext

Obstacle = Literal["unexplored", "foreign unit", "other city"]
NOTHING = Yields(0, 0, 0)
_UNIT_FLAG, _SLOT = 8, 7


class Plot(NamedTuple):
    """The game forgets to wrap `position` here, so beyond the date line a tile gives nothing."""

    position: Position
    yields: Yields
    obstacle: Obstacle | None


def _area(city: City) -> list[Position]:
    x, y = city.position
    return [Position(x + dx, y + dy) for dx, dy in CITY_TILES]


def survey_plots(setting: CityContext) -> list[Plot]:
    """Work out the city's tiles, in the order of the bits of `workers`."""
    taken, has_colossus = _taken_by_others(setting.city), setting.has_here(Wonder.COLOSSUS)
    return [
        Plot(
            place,
            _yields(setting, setting.save.tiles[place], has_colossus) if place.on_map else NOTHING,
            _obstacle(setting, place, index != CENTRE and place in taken),
        )
        for index, place in enumerate(_area(setting.city))
    ]


def _yields(setting: CityContext, tile: Tile, has_colossus: bool) -> Yields:
    if tile.terrain not in GROUNDS:
        raise OutOfRangeError(f"there is no terrain {tile.terrain}, as at {tile.position}")
    ground, celebrating = GROUNDS[tile.terrain], setting.city.celebrating
    parts = zip(
        ground.yields[tile.special],
        ground.works,
        (tile.irrigation, tile.mine, tile.road),
        strict=True,
    )
    food, shields, trade = (max(base + bonus * present, 0) for base, bonus, present in parts)
    if tile.terrain in PATTERNED and not tile.has_shield:
        shields = 0
    values = [food, shields, trade + (has_colossus and trade > 0)]
    if tile.railroad:
        values = [value + value // 2 for value in values]
    if setting.is_despotic and not celebrating:
        values = [value - (value > 2) for value in values]
    if setting.is_representative or (celebrating and not setting.is_despotic):
        values[2] += values[2] > 0
    return Yields(*((value + 1) // 2 if tile.pollution else value for value in values))


def _taken_by_others(city: City) -> set[Position]:
    taken = set()
    for other in city.save.cities:
        if other.slot != city.slot and abs(other.x - city.x) <= 4 and abs(other.y - city.y) <= 4:
            area = _area(other)
            taken |= {area[index] for index in (CENTRE, *other.workers)}
    return taken


def _obstacle(setting: CityContext, place: Position, is_taken: bool) -> Obstacle | None:
    civ = setting.civ
    if not civ.is_barbarian and not _explored_bits(setting.save, place) >> civ.slot & 1:
        return "unexplored"
    if stranger_on(setting, place) is not None:
        return "foreign unit"
    return "other city" if is_taken else None


def stranger_on(setting: CityContext, place: Position) -> int | None:
    """Find the civ whose unit the map shows on a tile, unless it is the city's own."""
    pixel = setting.save.tiles.peek("occupier", place)
    return pixel & _SLOT if pixel & _UNIT_FLAG and pixel & _SLOT != setting.civ.slot else None


def _explored_bits(save: SaveData, place: Position) -> int:
    """Beyond the ends of `explored`, the game reads what lies next to it in its memory."""
    members, index = save.edition.layout.members, HEIGHT * place.x + place.y

    if index < 0:
        return save.game.city_site_y[256 + index]
    if index >= WIDTH * HEIGHT:
        return save.sve[members["spaceship"].offset + index - WIDTH * HEIGHT]
    return save.sve[members["explored"].offset + index]
