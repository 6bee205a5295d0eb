"""Reading terrain from an image that was painted in any program."""

import io
from collections import Counter
from collections.abc import Iterable
from colorsys import rgb_to_hsv
from math import dist
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from civformats.sve import HEIGHT, WIDTH
from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import read_file
from civtools.common.wording import join_and
from civtools.model import tables
from civtools.model.ids import Terrain

# The colors are easy to distinguish, and each is a natural choice for its terrain.
PAINTS: dict[int, tuple[int, int, int]] = {
    Terrain.OCEAN: (0, 64, 192),
    Terrain.FOREST: (0, 112, 0),
    Terrain.SWAMP: (64, 128, 128),
    Terrain.PLAINS: (176, 176, 64),
    Terrain.TUNDRA: (192, 192, 192),
    Terrain.RIVER: (0, 192, 255),
    Terrain.GRASSLAND: (64, 208, 64),
    Terrain.JUNGLE: (0, 176, 128),
    Terrain.HILLS: (144, 96, 48),
    Terrain.MOUNTAINS: (96, 96, 96),
    Terrain.DESERT: (255, 232, 112),
    Terrain.ARCTIC: (255, 255, 255),
}
SUFFIXES = (".png", ".bmp", ".gif", ".jpg", ".jpeg")
# An image is sampled at this many points per tile, in each direction.
_POINTS_PER_TILE = 4
GRID = (WIDTH * _POINTS_PER_TILE, HEIGHT * _POINTS_PER_TILE)

# The terrains that a color can become, by the hue in degrees at which its range ends.
_TERRAINS_BY_HUE = {
    40: (Terrain.HILLS, Terrain.DESERT),
    70: (Terrain.PLAINS, Terrain.DESERT),
    170: (Terrain.GRASSLAND, Terrain.FOREST, Terrain.JUNGLE),
    270: (Terrain.OCEAN,),
    360: (Terrain.HILLS, Terrain.MOUNTAINS),
}
_GRAYS = (Terrain.MOUNTAINS, Terrain.TUNDRA, Terrain.ARCTIC)
# These are on the scale of one channel, 0 to 255.
_MAX_CHROMA_OF_GRAY = 19
_LIGHTEST_BLACK = 48
_MAX_COMPRESSION_ERROR = 24
_SHADE_WIDTH = 64
# An image has at most this many color groups, and one more for each terrain that they lack.
_MAIN_GROUPS = 12

Color = tuple[int, ...]


class ColorGroup(NamedTuple):
    """Similar colors of an image: the commonest of them, and the terrain that they suggest."""

    color: Color
    terrain: int


class Picture(NamedTuple):
    """An image as a map. `tiles` has an index into `groups` for each tile."""

    groups: list[ColorGroup]
    tiles: bytes
    remarks: list[str]


def read_terrain(file: Path) -> tuple[bytes, list[str]]:
    """Return the terrain layer for an image of any size, and remarks on how it was adapted."""
    picture = classify_points(*_sample(file))
    return bytes(picture.groups[index].terrain for index in picture.tiles), picture.remarks


def classify_points(size: tuple[int, int], channels: bytes) -> Picture:
    """Return the map for the RGB bytes of an image of some `size` that was resized to `GRID`.

    Each tile gets the terrain that covers most of it. Blending colors would give the wrong terrain
    along every coast.
    """
    points = [tuple(channels[start : start + 3]) for start in range(0, len(channels), 3)]
    terrains = _terrains_of(Counter(points))
    colors_by_tile: list[list[Color]] = [[] for _ in range(WIDTH * HEIGHT)]
    for index, color in enumerate(points):
        y, x = divmod(index, GRID[0])
        colors_by_tile[y // _POINTS_PER_TILE * WIDTH + x // _POINTS_PER_TILE].append(color)
    tiles = []
    guessed: Counter[int] = Counter()
    for colors in colors_by_tile:
        terrain = mode(terrains[color] for color in colors)
        tiles.append(
            ColorGroup(mode(each for each in colors if terrains[each] == terrain), terrain)
        )
        if PAINTS[terrain] not in colors:
            guessed[terrain] += 1

    remarks = []
    if size != (WIDTH, HEIGHT):
        remarks.append(f"The image was scaled from {size[0]} x {size[1]} to {WIDTH} x {HEIGHT}.")
    if guessed:
        kinds = join_and(
            f"{count:,} {tables.TERRAIN[kind]}" for kind, count in guessed.most_common()
        )
        remarks.append(f"Tiles in other colors were classified by hue: {kinds}.")
    return Picture(*_grouped(tiles), remarks)


def _terrains_of(counts: Counter[Color]) -> dict[Color, int]:
    """Return the terrain of each color of an image, given how often each occurs."""
    terrains = {color: _terrain_of(color) for color in counts}
    areas: Counter[int] = Counter()
    for color, terrain in terrains.items():
        areas[terrain] += counts[color]
    # A bright blue that makes up most of the water is the sea, unless it is exactly River's color.
    if areas[Terrain.RIVER] > areas[Terrain.OCEAN]:
        for color, terrain in terrains.items():
            if terrain == Terrain.RIVER and color != PAINTS[terrain]:
                terrains[color] = Terrain.OCEAN
    return terrains


def _terrain_of(color: Color) -> int:
    """Return the terrain whose paint a color is, or else the closest terrain of its hue."""
    closest = _closest(color, PAINTS)
    if dist(PAINTS[closest], color) <= _MAX_COMPRESSION_ERROR:
        return closest
    if max(color) - min(color) <= _MAX_CHROMA_OF_GRAY:
        return Terrain.OCEAN if max(color) <= _LIGHTEST_BLACK else _closest(color, _GRAYS)
    hue = 360 * rgb_to_hsv(*color)[0]
    return _closest(color, next(kinds for end, kinds in _TERRAINS_BY_HUE.items() if hue <= end))


def _closest(color: Color, terrains: Iterable[int]) -> int:
    return min(terrains, key=lambda terrain: dist(PAINTS[terrain], color))


def _grouped(tiles: list[ColorGroup]) -> tuple[list[ColorGroup], bytes]:
    """Merge similar colors of one terrain. Return the groups, and the index of each tile's."""
    groups: list[ColorGroup] = []
    indexes = {}
    for tile, _ in Counter(tiles).most_common():
        distances = {
            index: dist(group.color, tile.color)
            for index, group in enumerate(groups)
            if group.terrain == tile.terrain
        }
        is_distinct = min(distances.values(), default=0) > _SHADE_WIDTH
        if not distances or (is_distinct and len(groups) < _MAIN_GROUPS):
            distances[len(groups)] = 0
            groups.append(tile)
        indexes[tile] = min(distances, key=distances.__getitem__)
    return groups, bytes(indexes[tile] for tile in tiles)


def _sample(file: Path) -> tuple[tuple[int, int], bytes]:
    """Return an image's size, and the colors at a few points per tile. Transparency is ocean."""
    from PIL import Image, ImageOps

    data = read_file(file, limits.PICTURE_BYTES)
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "BMP", "GIF", "JPEG")) as image:
            if image.width * image.height > limits.PICTURE_PIXELS:
                cause = f"the image has over {limits.PICTURE_PIXELS:,} pixels. Scale it down first"
                raise CivError(cause, "too-large", file=file)
            upright = ImageOps.exif_transpose(image)
            points = upright.resize(GRID, Image.Resampling.NEAREST)
            if points.mode.startswith("I"):
                # Pillow converts 16-bit gray by clipping, which makes nearly all of it white.
                points = points.convert("I").point(lambda gray: gray * (1 / 257))
            points = points.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = f"cannot read the image: {error}"
        raise CivError(cause, "bad-format", file=file) from None
    sea = Image.new("RGBA", GRID, PAINTS[Terrain.OCEAN])
    return upright.size, Image.alpha_composite(sea, points).convert("RGB").tobytes()
