"""A picture of the terrain with one pixel per tile, which `new` can read."""

from PIL import Image

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis import palette
from civtools.analysis.scene import Scene
from civtools.editing.new.picture import PAINTS
from civtools.maps.pictures.poster import png_bytes


def to_paintable_png(scene: Scene) -> bytes:
    """Return a PNG with one pixel per tile, starting at x = 0, and one color per terrain."""
    pixels = bytearray()
    for terrain in scene.terrain.values():
        pixels.extend(PAINTS.get(terrain, palette.UNKNOWN))
    return png_bytes(Image.frombytes("RGB", (WIDTH, HEIGHT), bytes(pixels)))
