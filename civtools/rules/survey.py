"""The survey of a world: continent numbers, and the AI's scores for city sites.

The game surveys a world once, when it generates it. An edit of the terrain must redo the survey.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress, count

from civformats.sve import CONTINENTS, HEIGHT, WIDTH
from civtools.common.errors import OutOfRangeError
from civtools.model.geometry import Position
from civtools.model.ids import Terrain
from civtools.model.prices import CITY_TILES, SHIELD_TERRAINS, TERRAIN_STATS
from civtools.model.save import SaveData
from civtools.model.tile import has_shield, patterns
from civtools.rules.arithmetic import clamp, divide

LOWEST_SCORE = 8
# All further continents and seas share this number.
LAST_NUMBER = CONTINENTS - 1
_OCEAN, _TUNDRA = bytes([Terrain.OCEAN]), bytes([Terrain.TUNDRA])
_IS_SEA = bytes(terrain == _OCEAN[0] for terrain in range(256))
_IS_LAND = bytes(not is_sea for is_sea in _IS_SEA)
_RUN = re.compile(b"\1+")
_SITES = bytes([Terrain.PLAINS, Terrain.GRASSLAND, Terrain.RIVER])
_SHIELD_TERRAINS = bytes(SHIELD_TERRAINS)
# The game gives the first entry the most weight. It meant the center, which is the last entry.
_WEIGHTS = [
    (dy * WIDTH + dx, 4 if index == 0 else 2 if index <= 8 else 1)
    for index, (dx, dy) in enumerate(CITY_TILES)
]
# The worth of an invalid terrain, which makes any total negative.
_INVALID = -(1 << 16)

# A continent or a sea, as slices of a map layer.
Region = Sequence[slice]


def bare_terrain(save: SaveData) -> bytes:
    """Return the terrain as the survey sees it. The poles are added later, so they count as sea."""
    terrain = save.tiles.layer("terrain")
    north, south = (terrain[y * WIDTH :][:WIDTH].replace(_TUNDRA, _OCEAN) for y in (1, HEIGHT - 2))
    return _OCEAN * WIDTH + north + terrain[2 * WIDTH : -2 * WIDTH] + south + _OCEAN * WIDTH


def size_of(region: Region) -> int:
    return sum(run.stop - run.start for run in region)


def find_regions(bare: bytes, of_sea: bool) -> Sequence[Region]:
    """Return the seas or the continents, in the order of their numbers.

    Tiles join at sides and corners, but not across the date line. Regions of equal size are ordered
    by the game's temporary labels, so those are assigned and merged here in the same way.
    """
    return _regions_in(bare.translate(_IS_SEA if of_sea else _IS_LAND))


# Play never moves a coast, so all saves of a game have the same continents and the same seas.
@lru_cache(maxsize=2)
def _regions_in(marks: bytes) -> Sequence[Region]:
    regions: dict[int, list[slice]] = {}
    labels: dict[int, int] = {}
    above: list[slice] = []
    for start in range(0, len(marks), WIDTH):
        row = [slice(*run.span()) for run in _RUN.finditer(marks, start, start + WIDTH)]
        for run in row:
            label, region = None, [run]
            for other in above:
                touches = other.start + WIDTH <= run.stop and run.start <= other.stop + WIDTH
                if touches and labels[other.start] != label:
                    if label is not None:
                        region += regions.pop(label)
                    label = labels[other.start]
                    labels |= {each.start: label for each in region}
            if label is None:
                label = labels[run.start] = next(free for free in count(1) if free not in regions)
            regions.setdefault(label, []).extend(region)
        above = row
    return [
        regions[label]
        for label in sorted(regions, key=lambda each: (-size_of(regions[each]), each))
    ]


def number_continents(save: SaveData) -> None:
    """Number the continents and seas from largest to smallest, and store their sizes."""
    bare, numbers = bare_terrain(save), bytearray(WIDTH * HEIGHT)
    for of_sea, sizes in ((False, save.game.continent_size), (True, save.game.ocean_size)):
        regions = find_regions(bare, of_sea)
        for number, region in enumerate(regions, start=1):
            for run in region:
                numbers[run] = bytes([min(number, LAST_NUMBER)]) * size_of([run])
        for number in range(LAST_NUMBER):
            sizes[number] = size_of(regions[number - 1]) if 0 < number <= len(regions) else 0
        sizes[LAST_NUMBER] = 1
    save.tiles.set_layer("continent", bytes(numbers))


def score_sites(save: SaveData, places: Iterable[Position] | None = None) -> dict[Position, int]:
    """Score some tiles, or all, as sites for a city. Return the scores that have changed."""
    bare, stored, changed = bare_terrain(save), save.tiles.layer("site_score"), {}
    worth = _worth_of_tiles(save, bare)
    for index in range(len(bare)) if places is None else (at.index_in_layer for at in places):
        score = _site_score(index, bare, worth) if bare[index] in _SITES else 0
        if score != stored[index]:
            place = Position.of_index(index)
            save.tiles[place].site_score = changed[place] = score
    return changed


def _worth_of_tiles(save: SaveData, bare: bytes) -> list[int]:
    """Return what each tile adds to the score of a site near it."""
    plain, special = (
        {int(terrain): stats.worth[is_special] for terrain, stats in TERRAIN_STATS.items()}
        for is_special in (False, True)
    )
    worth = [plain.get(terrain, _INVALID) for terrain in bare]
    for place in patterns(save)[0]:
        worth[place.index_in_layer] = special.get(bare[place.index_in_layer], _INVALID)
    for index, terrain in enumerate(bare):
        if terrain in _SHIELD_TERRAINS and has_shield(Position.of_index(index)):
            worth[index] += 2
    return worth


def _site_score(index: int, bare: bytes, worth: list[int]) -> int:
    place = Position.of_index(index)
    if not (2 <= place.x < WIDTH - 2 and 2 <= place.y < HEIGHT - 2):
        return 0
    total = sum([weight * worth[index + offset] for offset, weight in _WEIGHTS])
    if total < 0:
        culprit = next(index + offset for offset, _ in _WEIGHTS if worth[index + offset] < 0)
        where = Position.of_index(culprit)
        raise OutOfRangeError(f"tile {where} has an invalid terrain ({bare[culprit]})")
    if bare[index] in _SHIELD_TERRAINS and not has_shield(place):
        total -= 16
    return LOWEST_SCORE + clamp(divide(total - 120, 8), 1, 15) // 2


def count_sites(save: SaveData) -> None:
    """Store how many scored tiles each continent has."""
    sites = Counter(compress(save.tiles.layer("continent"), save.tiles.layer("site_score")))
    save.game.continent_sites = [sites[number] for number in range(CONTINENTS)]
