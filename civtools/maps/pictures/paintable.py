"""The terrain alone, at one pixel a tile, for `new` to read back."""

from PIL import Image

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis.scene import Scene
from civtools.editing.new.picture import PAINTS
from civtools.maps.pictures import palette
from civtools.maps.pictures.poster import png_bytes


def to_paintable_png(scene: Scene) -> bytes:
    """Draw the terrain from column 0 on, in colours that each stand for one terrain."""
    pixels = bytearray()
    for terrain in scene.terrain.values():
        pixels.extend(PAINTS.get(terrain, palette.UNKNOWN))
    return png_bytes(Image.frombytes("RGB", (WIDTH, HEIGHT), bytes(pixels)))
