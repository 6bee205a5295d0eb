"""The stage that lets rivers run from the hills."""

from civformats.sve import WIDTH
from civtools.model.geometry import SIDES
from civtools.model.ids import Terrain
from civtools.model.tables import SPIRAL
from civtools.rules.world.draft import Draft, WorldSettings

_MOST_TRIES = 256
_SHORTEST_RIVER = 5
_BEND_BIT = 8


def run_rivers(draft: Draft, settings: WorldSettings) -> None:
    """Start rivers in the hills, and keep those that are long and reach the sea or a river."""
    missing = 6 + 2 * (settings.land + settings.climate)
    for _ in range(_MOST_TRIES):
        # With no Hills left, the game would search for ever.
        if not missing or Terrain.HILLS not in draft.tiles:
            return
        before = draft.copy()
        source = _draw_source(draft)
        if _flow(draft, source):
            _grow_jungle(draft, source)
            missing -= 1
        else:
            draft.tiles = before.tiles
            draft.river_bends = before.river_bends


def _draw_source(draft: Draft) -> tuple[int, int]:
    hills = int(Terrain.HILLS)
    while True:
        place = draft.draw_tile()
        if draft[place] == hills:
            return place


def _flow(draft: Draft, source: tuple[int, int]) -> bool:
    """Lay a river's course, and tell whether the game keeps it."""
    x, y = source
    direction = draft.dice.roll(4)
    length = 0
    while True:
        draft[x, y] = Terrain.RIVER
        is_mouth = any(draft[x + dx, y + dy] == Terrain.OCEAN for dx, dy in SIDES)
        upstream = direction ^ 2
        direction = (direction + draft.dice.roll(2) - length % 2) % 4
        if upstream > direction:
            draft.river_bends[y * WIDTH + x] = _BEND_BIT
        dx, dy = SIDES[direction]
        x += dx
        y += dy
        length += 1
        if is_mouth or draft[x, y] == Terrain.RIVER:
            return length >= _SHORTEST_RIVER
        if draft[x, y] == Terrain.MOUNTAINS:
            return False


def _grow_jungle(draft: Draft, source: tuple[int, int]) -> None:
    x, y = source
    for dx, dy in SPIRAL[1:22]:
        if draft[x + dx, y + dy] == Terrain.FOREST:
            draft[x + dx, y + dy] = Terrain.JUNGLE
