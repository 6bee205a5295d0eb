"""The stages that give the land its terrain: temperature, climate, erosion and the poles."""

from collections.abc import Iterable, Mapping

from civformats.sve import HEIGHT, WIDTH
from civtools.model.ids import Terrain
from civtools.model.tables import SPIRAL
from civtools.rules.world.draft import Draft, WorldSettings

_EQUATOR = 25
_DIAGONALS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
# Comparing with an enum's member is slow, and finding a save's settings makes 27 worlds.
_OCEAN, _MOUNTAINS = int(Terrain.OCEAN), int(Terrain.MOUNTAINS)

_AFTER_ANY_RAIN: dict[int, Terrain] = {
    Terrain.DESERT: Terrain.PLAINS,
    Terrain.PLAINS: Terrain.GRASSLAND,
    Terrain.HILLS: Terrain.FOREST,
}
_AFTER_WEAR: dict[int, Terrain] = {
    Terrain.DESERT: Terrain.PLAINS,
    Terrain.PLAINS: Terrain.HILLS,
    Terrain.TUNDRA: Terrain.HILLS,
    Terrain.HILLS: Terrain.MOUNTAINS,
    Terrain.ARCTIC: Terrain.MOUNTAINS,
    Terrain.GRASSLAND: Terrain.FOREST,
    Terrain.FOREST: Terrain.JUNGLE,
    Terrain.JUNGLE: Terrain.SWAMP,
    Terrain.SWAMP: Terrain.GRASSLAND,
}


def apply_temperature(draft: Draft, settings: WorldSettings) -> None:
    """Turn heights into terrain. Lowland terrain depends on the distance from the equator."""
    for x in range(WIDTH):
        for y in range(HEIGHT):
            height = draft[x, y]
            if height == 0:
                draft[x, y] = Terrain.OCEAN
            elif height == 1:
                cold = abs(y + draft.rng.roll(8) - 29) + 1 - settings.temperature
                draft[x, y] = _lowland(cold)
            elif height == 2:
                draft[x, y] = Terrain.HILLS
            else:
                draft[x, y] = Terrain.MOUNTAINS


def _lowland(cold: int) -> Terrain:
    if cold < 6:
        return Terrain.DESERT
    if cold < 18:
        return Terrain.PLAINS
    return Terrain.TUNDRA


def apply_climate(draft: Draft, settings: WorldSettings) -> None:
    """Blow a wind east and then west along each row. It gathers water at sea and rains on land."""
    for y in range(HEIGHT):
        latitude = abs(_EQUATOR - y)

        eastward = [(x, y) for x in range(WIDTH)]
        most_water = abs(12 - latitude) + 4 * settings.climate
        changes = _AFTER_ANY_RAIN | {Terrain.TUNDRA: Terrain.ARCTIC}
        _blow(draft, settings, eastward, most_water, changes)

        most_water = latitude // 2 + settings.climate
        wetland = Terrain.JUNGLE if latitude < 10 else Terrain.SWAMP
        changes = _AFTER_ANY_RAIN | {Terrain.MOUNTAINS: Terrain.FOREST, Terrain.GRASSLAND: wetland}
        _blow(draft, settings, reversed(eastward), most_water, changes)


def _blow(
    draft: Draft,
    settings: WorldSettings,
    way: Iterable[tuple[int, int]],
    most_water: int,
    changes: Mapping[int, Terrain],
) -> None:
    water = 0
    for place in way:
        terrain = draft[place]
        if terrain == _OCEAN:
            if water < most_water:
                water += 1
        elif water > 0:
            water -= draft.rng.roll(7 - 2 * settings.climate)
            draft[place] = changes.get(terrain, terrain)
            if terrain == _MOUNTAINS:
                water -= 3
            elif terrain == Terrain.GRASSLAND and terrain in changes:
                water = -2


def erode(draft: Draft, settings: WorldSettings) -> None:
    """Erode random pairs of adjacent tiles. An older world gets more erosion."""
    for _ in range(400 * (settings.age + 1)):
        x, y = draft.draw_tile()
        _wear(draft, x, y)
        dx, dy = SPIRAL[1 + draft.rng.roll(8)]
        if 0 <= x + dx < WIDTH and 0 <= y + dy < HEIGHT:
            _wear(draft, x + dx, y + dy)


def _wear(draft: Draft, x: int, y: int) -> None:
    terrain = draft[x, y]
    if terrain != _MOUNTAINS:
        draft[x, y] = _AFTER_WEAR.get(terrain, terrain)
    elif all(draft[x + dx, y + dy] != _OCEAN for dx, dy in _DIAGONALS):
        draft[x, y] = Terrain.OCEAN


def lay_poles(draft: Draft, settings: WorldSettings) -> None:
    """Make the first and last rows Arctic, and scatter Tundra on and beside them."""
    for x in range(WIDTH):
        draft[x, 0] = draft[x, HEIGHT - 1] = Terrain.ARCTIC
    for _ in range(20):
        for y in (0, 1, HEIGHT - 2, HEIGHT - 1):
            draft[draft.rng.roll(WIDTH), y] = Terrain.TUNDRA
