"""Reading terrain from an image that was painted in any program."""

import io
from collections import Counter
from math import dist
from pathlib import Path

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

Color = tuple[int, ...]


def read_terrain(file: Path) -> tuple[bytes, list[str]]:
    """Return the terrain layer for an image of any size, and remarks on how it was adapted."""
    return terrain_of_points(*_sample(file))


def terrain_of_points(size: tuple[int, int], channels: bytes) -> tuple[bytes, list[str]]:
    """Return what `read_terrain` does, for the RGB bytes of an image resized to `GRID`.

    Each tile gets the terrain that covers most of it. Blending colors would give the wrong terrain
    along every coast.
    """
    colors_by_tile: list[list[Color]] = [[] for _ in range(WIDTH * HEIGHT)]
    for index in range(len(channels) // 3):
        y, x = divmod(index, GRID[0])
        tile_index = y // _POINTS_PER_TILE * WIDTH + x // _POINTS_PER_TILE
        colors_by_tile[tile_index].append(tuple(channels[3 * index : 3 * index + 3]))
    colors = {color for tile in colors_by_tile for color in tile}
    nearest = {color: _nearest_terrain(color) for color in colors}
    terrain = bytearray()
    guessed: Counter[int] = Counter()
    for tile in colors_by_tile:
        commonest, _ = Counter(nearest[color] for color in tile).most_common(1)[0]
        terrain.append(commonest)
        if PAINTS[commonest] not in tile:
            guessed[commonest] += 1

    remarks = []
    if size != (WIDTH, HEIGHT):
        remarks.append(f"The image was scaled from {size[0]} x {size[1]} to {WIDTH} x {HEIGHT}.")
    if guessed:
        kinds = join_and(
            f"{count:,} {tables.TERRAIN[kind]}" for kind, count in guessed.most_common()
        )
        remarks.append(f"Tiles in other colors became the closest terrain: {kinds}.")
    return bytes(terrain), remarks


def _nearest_terrain(color: Color) -> int:
    return min(PAINTS, key=lambda terrain: dist(PAINTS[terrain], color))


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
            points = upright.resize(GRID, Image.Resampling.NEAREST).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = f"cannot read the image: {error}"
        raise CivError(cause, "bad-format", file=file) from None
    sea = Image.new("RGBA", GRID, PAINTS[Terrain.OCEAN])
    return upright.size, Image.alpha_composite(sea, points).convert("RGB").tobytes()
