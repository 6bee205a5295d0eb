"""The game's world generator. One seed and four settings determine every tile."""

from civformats.sve import HEIGHT, WIDTH
from civtools.model.geometry import SIDES
from civtools.model.ids import Terrain
from civtools.model.tables import SPIRAL
from civtools.rules.world.climate import apply_climate, apply_temperature, erode, lay_poles
from civtools.rules.world.draft import Draft, WorldSettings

_MOST_TRIES = 256
_SHORTEST_RIVER = 5
_BEND_BIT = 8


def raise_land(draft: Draft, settings: WorldSettings) -> None:
    """Add patches of land until there is enough. Overlapping patches make higher land."""
    raised = 0
    while raised < 640 + 320 * settings.land:
        patch = _draw_patch(draft)
        for place in patch:
            draft[place] += 1
        raised += len(patch)
    _join_corners(draft)


def _draw_patch(draft: Draft) -> set[tuple[int, int]]:
    roll = draft.rng.roll
    x = roll(72) + 4
    y = roll(34) + 8
    patch = set()
    for _ in range(roll(64) + 1):
        patch |= {(x, y), (x + 1, y), (x, y + 1)}
        dx, dy = SIDES[roll(4)]
        x += dx
        y += dy
        if not (3 <= x <= 76 and 3 <= y <= 45):
            break
    return patch


def _join_corners(draft: Draft) -> None:
    """Fill the gaps where two land tiles touch only at a corner."""
    x = 1
    while x < WIDTH - 1:
        y = 1
        while y < HEIGHT - 1:
            if _touches_at_a_corner(draft, x, y):
                draft[x + 1, y] = draft[x, y + 1] = draft[x + 1, y + 1] = 1
                # The game continues in the previous column.
                x -= 1
            else:
                y += 1
        x += 1


def _touches_at_a_corner(draft: Draft, x: int, y: int) -> bool:
    """Return whether a block of 2 x 2 tiles is land on one diagonal and ocean on the other."""
    falling = {draft[x, y] > 0, draft[x + 1, y + 1] > 0}
    rising = {draft[x + 1, y] > 0, draft[x, y + 1] > 0}
    return falling.isdisjoint(rising)


def run_rivers(draft: Draft, settings: WorldSettings) -> None:
    """Start rivers in the hills, and keep the long ones that reach the ocean or another river."""
    missing = 6 + 2 * (settings.land + settings.climate)
    for _ in range(_MOST_TRIES):
        # With no Hills left, the game would search forever.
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
    """Lay a river's course, and return whether the game keeps it."""
    x, y = source
    direction = draft.rng.roll(4)
    length = 0
    while True:
        draft[x, y] = Terrain.RIVER
        is_mouth = any(draft[x + dx, y + dy] == Terrain.OCEAN for dx, dy in SIDES)
        upstream = direction ^ 2
        direction = (direction + draft.rng.roll(2) - length % 2) % 4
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


STAGES = (raise_land, apply_temperature, apply_climate, erode, run_rivers, lay_poles)


def generate(seed: int, settings: WorldSettings) -> Draft:
    """Generate a world. Its random generator is left in the state that then places the civs."""
    draft = Draft(seed)
    for stage in STAGES:
        stage(draft, settings)
    return draft
