"""Terrain as a picture of one pixel a tile, to be painted in any program."""

import io
from collections import Counter
from math import dist
from pathlib import Path

from civformats.sve import HEIGHT, WIDTH
from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import read_file
from civtools.common.wording import listed
from civtools.model import tables
from civtools.model.ids import Terrain

# Far apart, and each near what one would paint that terrain with.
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
SUFFIXES = (".png", ".bmp", ".gif")


def read_terrain(file: Path) -> tuple[bytes, list[str]]:
    """Read a picture as a terrain layer, and say where a colour had to be taken for the nearest."""
    from PIL import Image

    data = read_file(file, limits.PICTURE_BYTES)
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "BMP", "GIF")) as image:
            if image.size != (WIDTH, HEIGHT):
                cause = (
                    f"it is {image.width} x {image.height} pixels, and a map is {WIDTH} x {HEIGHT}"
                )
                raise CivError(cause, "bad-format", file=file)
            sea = Image.new("RGBA", image.size, PAINTS[Terrain.OCEAN])
            channels = Image.alpha_composite(sea, image.convert("RGBA")).convert("RGB").tobytes()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise CivError(
            f"it cannot be read as a picture: {error}", "bad-format", file=file
        ) from None
    colors = [tuple(channels[at : at + 3]) for at in range(0, len(channels), 3)]
    nearest = {
        color: min(PAINTS, key=lambda each: dist(PAINTS[each], color)) for color in {*colors}
    }
    guessed = Counter(nearest[color] for color in colors if PAINTS[nearest[color]] != color)
    kinds = listed(
        f"{count:,} for {tables.TERRAIN[terrain]}" for terrain, count in guessed.most_common()
    )
    remarks = []
    if guessed:
        remarks.append(f"Pixels in no terrain's own colour were taken for the nearest: {kinds}.")
    return bytes(map(nearest.__getitem__, colors)), remarks
