"""The work of Settlers: how long it takes, and what it does to a tile."""

from enum import IntEnum
from typing import NamedTuple

from civtools.model.geometry import Position
from civtools.model.ids import Advance, Terrain, UnitId
from civtools.model.save import Civ, Tile, Unit
from civtools.model.tables import NO_ORDER

# Settlers and global warming turn these into each other. No other terrain ever changes.
CHANGEABLE_TERRAIN = frozenset(
    {
        Terrain.DESERT,
        Terrain.PLAINS,
        Terrain.GRASSLAND,
        Terrain.FOREST,
        Terrain.SWAMP,
        Terrain.JUNGLE,
    }
)


class Order(IntEnum):
    """The values of a unit's `work`."""

    ROAD = 0x01
    IRRIGATION = 0x20
    MINE = 0x40
    CLEAN_UP = 0x41
    FORTRESS = 0x60


class _Job(NamedTuple):
    """Irrigating or mining one terrain. If it `makes` another terrain, it leaves no improvement."""

    turns: int
    makes: Terrain | None = None


_IRRIGATING: dict[int, _Job] = {
    Terrain.FOREST: _Job(5, Terrain.PLAINS),
    Terrain.SWAMP: _Job(15, Terrain.GRASSLAND),
    Terrain.PLAINS: _Job(5),
    Terrain.RIVER: _Job(5),
    Terrain.GRASSLAND: _Job(5),
    Terrain.JUNGLE: _Job(15, Terrain.GRASSLAND),
    Terrain.HILLS: _Job(10),
    Terrain.DESERT: _Job(5),
}
_MINING: dict[int, _Job] = {
    Terrain.SWAMP: _Job(15, Terrain.FOREST),
    Terrain.PLAINS: _Job(15, Terrain.FOREST),
    Terrain.GRASSLAND: _Job(10, Terrain.FOREST),
    Terrain.JUNGLE: _Job(15, Terrain.FOREST),
    Terrain.HILLS: _Job(10),
    Terrain.MOUNTAINS: _Job(10),
    Terrain.DESERT: _Job(5),
}
# All other terrain costs one move.
_MOVE_COSTS: dict[int, int] = {
    Terrain.FOREST: 2,
    Terrain.SWAMP: 2,
    Terrain.JUNGLE: 2,
    Terrain.HILLS: 2,
    Terrain.MOUNTAINS: 3,
    Terrain.ARCTIC: 2,
}


def is_working(unit: Unit) -> bool:
    """Return whether a unit is Settlers that are improving their tile."""
    return unit.type == UnitId.SETTLERS and bool(unit.work) and unit.goto_x == NO_ORDER


def turns_left(unit: Unit) -> int | None:
    """Return the turns until Settlers finish, or None if their order cannot be carried out."""
    turns = _turns_of_work(unit.work, unit.tile, unit.civ)
    if turns is None:
        return None
    return max(turns - unit.fuel, 1)


def _turns_of_work(order: int, tile: Tile, civ: Civ) -> int | None:
    move_cost = _MOVE_COSTS.get(tile.terrain, 1)
    match order:
        case Order.ROAD if _can_lay_road(tile, civ):
            return 4 * move_cost if tile.road else 2 * move_cost
        case Order.IRRIGATION if _can_irrigate(tile):
            return _IRRIGATING[tile.terrain].turns
        case Order.MINE if tile.terrain in _MINING and not tile.mine:
            return _MINING[tile.terrain].turns
        case Order.FORTRESS if civ.knows(Advance.CONSTRUCTION):
            if not (tile.fortress or tile.city):
                return move_cost + 4
        case Order.CLEAN_UP if tile.pollution:
            return 4
    return None


def _can_lay_road(tile: Tile, civ: Civ) -> bool:
    if tile.terrain == Terrain.RIVER and not civ.knows(Advance.BRIDGE_BUILDING):
        return False
    if tile.railroad:
        return False
    return not tile.road or (civ.knows(Advance.RAILROAD) and not tile.city)


def _can_irrigate(tile: Tile) -> bool:
    if tile.terrain not in _IRRIGATING or tile.irrigation:
        return False
    if _IRRIGATING[tile.terrain].makes or tile.terrain == Terrain.RIVER:
        return True
    return any(_has_water(tile.save.tiles[place]) for place in _sides(tile.position))


def _sides(place: Position) -> list[Position]:
    return [each for each in place.around() if each.x == place.x or each.y == place.y]


def _has_water(tile: Tile) -> bool:
    return tile.terrain in (Terrain.OCEAN, Terrain.RIVER) or (tile.irrigation and not tile.city)


def work_a_turn(unit: Unit) -> str | None:
    """Let Settlers work for a turn. If they finish, return a description of the result."""
    left = turns_left(unit)
    if left is None:
        return None
    if left > 1:
        unit.fuel += 1
        return None
    order = Order(unit.work)
    unit.work = unit.fuel = 0
    return _finish(order, unit.tile)


def _finish(order: Order, tile: Tile) -> str:
    match order:
        case Order.ROAD if tile.road:
            tile.railroad = True
            return "a railroad"
        case Order.ROAD:
            tile.road = True
            return "a road"
        case Order.IRRIGATION:
            tile.irrigation, tile.mine = True, False
            return _change_terrain(tile, _IRRIGATING[tile.terrain]) or "irrigation"
        case Order.MINE:
            tile.irrigation, tile.mine = False, True
            return _change_terrain(tile, _MINING[tile.terrain]) or "a mine"
        case Order.FORTRESS:
            tile.fortress = True
            return "a fortress"
        case Order.CLEAN_UP:
            tile.pollution = False
            tile.save.game.add("polluted_tiles", -1)
            return "a pollution cleanup"


def _change_terrain(tile: Tile, job: _Job) -> str | None:
    if job.makes is None:
        return None
    tile.terrain = job.makes
    tile.irrigation = tile.mine = False
    return f"the change to {job.makes.title}"


def could_become(terrain: int) -> set[int]:
    """Return every terrain that Settlers can eventually turn a terrain into, including itself."""
    reachable = [terrain]
    for start in reachable:
        for jobs in (_IRRIGATING, _MINING):
            made = jobs.get(start, _Job(0)).makes
            if made is not None and made not in reachable:
                reachable.append(made)
    return set(reachable)
