"""The survey of a world: continent numbers, and the AI's scores for city sites.

The game surveys a world once, when it generates it. An edit of the terrain must redo the survey.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import compress, count

from civformats.sve import CONTINENTS, HEIGHT, WIDTH
from civtools.common.errors import OutOfRangeError
from civtools.model.geometry import Position
from civtools.model.ids import Terrain
from civtools.model.prices import CITY_TILES, SHIELD_TERRAINS, TERRAIN_STATS
from civtools.model.save import SaveData
from civtools.rules.arithmetic import clamp, divide

LOWEST_SCORE = 8
# All further continents and seas share this number.
LAST_NUMBER = CONTINENTS - 1
_OCEAN, _TUNDRA = bytes([Terrain.OCEAN]), bytes([Terrain.TUNDRA])
_RUNS = {True: re.compile(_OCEAN + b"+"), False: re.compile(b"[^" + _OCEAN + b"]+")}
_SITES = (Terrain.PLAINS, Terrain.GRASSLAND, Terrain.RIVER)
# The game gives the first entry the most weight. It meant the center, which is the last entry.
_WEIGHTS = [
    (dy * WIDTH + dx, 4 if index == 0 else 2 if index <= 8 else 1)
    for index, (dx, dy) in enumerate(CITY_TILES)
]

# A continent or a sea, as slices of a map layer.
Region = list[slice]


def bare_terrain(save: SaveData) -> bytes:
    """Return the terrain as the survey sees it. The poles are added later, so they count as sea."""
    terrain = save.tiles.layer("terrain")
    north, south = (terrain[y * WIDTH :][:WIDTH].replace(_TUNDRA, _OCEAN) for y in (1, HEIGHT - 2))
    return _OCEAN * WIDTH + north + terrain[2 * WIDTH : -2 * WIDTH] + south + _OCEAN * WIDTH


def size_of(region: Region) -> int:
    return sum(run.stop - run.start for run in region)


def find_regions(bare: bytes, of_sea: bool) -> list[Region]:
    """Return the seas or the continents, in the order of their numbers.

    Tiles join at sides and corners, but not across the date line. Regions of equal size are ordered
    by the game's temporary labels, so those are assigned and merged here in the same way.
    """
    regions: dict[int, Region] = {}
    labels: dict[int, int] = {}
    above: list[slice] = []
    for start in range(0, len(bare), WIDTH):
        row = [slice(*run.span()) for run in _RUNS[of_sea].finditer(bare, start, start + WIDTH)]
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


def score_sites(save: SaveData, places: Iterable[Position]) -> dict[Position, int]:
    """Score these tiles as sites for a city, and return the scores that have changed."""
    bare, changed = bare_terrain(save), {}

    @cache
    def worth(index: int) -> int:
        tile, terrain = save.tiles[Position.of_index(index)], bare[index]
        if terrain not in TERRAIN_STATS:
            raise OutOfRangeError(f"tile {tile.position} has an invalid terrain ({terrain})")
        return TERRAIN_STATS[terrain].worth[tile.special] + 2 * (
            terrain in SHIELD_TERRAINS and tile.has_shield
        )

    for place in places:
        tile, index, score = save.tiles[place], place.y * WIDTH + place.x, 0
        if bare[index] in _SITES and 2 <= place.x < WIDTH - 2 and 2 <= place.y < HEIGHT - 2:
            total = sum(weight * worth(index + offset) for offset, weight in _WEIGHTS)
            total -= 16 * (bare[index] in SHIELD_TERRAINS and not tile.has_shield)
            score = LOWEST_SCORE + clamp(divide(total - 120, 8), 1, 15) // 2
        if score != tile.site_score:
            tile.site_score = changed[place] = score
    return changed


def count_sites(save: SaveData) -> None:
    """Store how many scored tiles each continent has."""
    sites = Counter(compress(save.tiles.layer("continent"), save.tiles.layer("site_score")))
    save.game.continent_sites = [sites[number] for number in range(CONTINENTS)]
