"""The bonus for a civ whose start is poorer than the best one."""

from collections.abc import Iterable, Mapping

from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Terrain, UnitId
from civtools.model.save import Civ, Tile
from civtools.rules.advances import grant, open_advances, tribe_of
from civtools.rules.sight import create_and_look
from civtools.rules.simulation import Simulation

_WORTH_OF_SETTLERS = 3


def grant_start_bonus(simulation: Simulation, starts: Mapping[Civ, Position]) -> None:
    """Compensate each civ for a poor start, with extra Settlers and advances."""
    tiles = {civ: simulation.save.tiles[place] for civ, place in starts.items()}
    qualities = {civ: _start_quality(tile, tiles.values()) for civ, tile in tiles.items()}
    for civ, quality in qualities.items():
        gap = max(qualities.values()) - quality
        if gap > _WORTH_OF_SETTLERS:
            create_and_look(simulation, civ, UnitId.SETTLERS, tiles[civ])
            gap -= _WORTH_OF_SETTLERS
        for _ in range(gap):
            grant(simulation, civ, _draw_advance(simulation, civ), tables.OWN_RESEARCH)


def _start_quality(start: Tile, all_starts: Iterable[Tile]) -> int:
    land = start.save.game.continent_size[start.continent]
    return _isolation_bonus(start, all_starts) + _terrain_bonus(start) + min(land // 100, 2)


def _isolation_bonus(start: Tile, all_starts: Iterable[Tile]) -> int:
    distances = [
        start.position.distance(other.position)
        for other in all_starts
        if other is not start and other.continent == start.continent
    ]
    if not distances:
        return 4
    return min(min(distances) // 10, 2)


def _terrain_bonus(start: Tile) -> int:
    near = [start.save.tiles[place].terrain for place in start.position.around(slice(0, 9))]
    if near.count(Terrain.RIVER) >= 2:
        return 2
    if near.count(Terrain.GRASSLAND) >= 3:
        return 1
    return 0


def _draw_advance(simulation: Simulation, civ: Civ) -> int:
    draws = {}
    for advance in open_advances(civ):
        worth, bonus = tables.ADVANCE_VALUES[advance]
        draws[advance] = simulation.rng.roll(4 * (worth + bonus * tribe_of(civ).civilized))
    return max(draws, key=draws.__getitem__)
