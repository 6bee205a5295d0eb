"""The map as a PNG, with names and a legend."""

import io
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis.scene import Scene
from civtools.common.wording import printable
from civtools.model.save import City
from civtools.render.pictures import art, palette
from civtools.render.pictures.ground import MAP_HEIGHT, corner, draw_ground
from civtools.render.pictures.labels import place_labels
from civtools.render.pictures.legend import legend_rows
from civtools.render.pictures.palette import INK, PAPER, Color
from civtools.render.pictures.sprites import TILE, Pen, sprite, stamp

# In pixels.
_NAME_SIZE = 16
_NAME_PADDING = 2
_LEGEND_MARGIN = 20
_LEGEND_ROW = 36
# The title takes the first of four rows.
_LEGEND_HEIGHT = 4 * _LEGEND_ROW + _LEGEND_MARGIN

_TILES_PER_COORDINATE = 10


def to_png(scene: Scene) -> bytes:
    """Draw a map as a picture, with names and a legend."""
    image = draw_ground(scene, margin_below=_LEGEND_HEIGHT)
    pen = ImageDraw.Draw(image)
    if scene.is_numbered:
        _draw_numbers(pen, scene)
    _draw_coordinates(pen, scene)
    _draw_units(image, scene)
    _draw_cities(image, pen, scene)
    _draw_names(pen, scene)
    _draw_legend(image, pen, scene)
    return png_bytes(image)


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """Load the font that comes with civtools.

    Pillow's own has no accents and no Cyrillic, and no other is on every machine.
    """
    file = files("civtools.render.pictures") / "font" / "DejaVuSans.ttf"
    return ImageFont.truetype(io.BytesIO(file.read_bytes()), size)


def png_bytes(image: Image.Image) -> bytes:
    """Encode a picture as a PNG file."""
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _middle(tile_corner: tuple[int, int]) -> tuple[float, float]:
    left, top = tile_corner
    return left + TILE / 2, top + TILE / 2


def _write_in_tile(pen: Pen, at: tuple[int, int], text: str, color: Color, size: int) -> None:
    pen.text(_middle(at), text, color, font(size), "mm", stroke_width=0.3, stroke_fill=color)


def _draw_numbers(pen: Pen, scene: Scene) -> None:
    for place, number in scene.numbers.items():
        ink = palette.ink_on(palette.of_number(scene.layer, number))
        _write_in_tile(pen, corner(scene, place), str(number), ink, size=11)


def _draw_coordinates(pen: Pen, scene: Scene) -> None:
    def write(number: int, at: tuple[int, int]) -> None:
        pen.text(_middle(at), str(number), PAPER, font(12), "mm", stroke_width=2, stroke_fill=INK)

    for x in range(0, WIDTH, _TILES_PER_COORDINATE):
        write(x, (scene.column(x) * TILE, 0))
    for y in range(_TILES_PER_COORDINATE, HEIGHT, _TILES_PER_COORDINATE):
        write(y, (0, y * TILE))


def _draw_units(image: Image.Image, scene: Scene) -> None:
    """Draw the first unit on each tile that has no city."""
    taken = {city.position for city in scene.cities}
    for unit in scene.units:
        if unit.position in taken:
            continue
        taken.add(unit.position)
        color = palette.of_civ(unit.civ.slot)
        stamp(image, sprite(art.of_unit(unit.type), color), corner(scene, unit.position))


def _draw_cities(image: Image.Image, pen: Pen, scene: Scene) -> None:
    for city in scene.cities:
        color = palette.of_civ(city.owner)
        at = corner(scene, city.position)
        stamp(image, sprite(art.of_city(city.has_palace), color), at)
        _write_in_tile(pen, at, str(city.size), palette.ink_on(color), size=13)


def _draw_names(pen: Pen, scene: Scene) -> None:
    name_font = font(_NAME_SIZE)

    def width_of_name(city: City) -> float:
        return name_font.getlength(printable(city.title)) + 2 * _NAME_PADDING

    boxes = place_labels(scene, width_of_name, height=_NAME_SIZE + 3)
    for city in scene.cities:
        box = boxes[city.slot]
        at = (box.x + _NAME_PADDING, box.y)
        pen.text(at, printable(city.title), PAPER, name_font, stroke_width=2.5, stroke_fill=INK)


def _draw_legend(image: Image.Image, pen: Pen, scene: Scene) -> None:
    pen.rectangle((0, MAP_HEIGHT, image.width, image.height), fill=INK)
    title_top = MAP_HEIGHT + 12
    pen.text((_LEGEND_MARGIN, title_top), printable(scene.title), PAPER, font(24))
    entry_font = font(17)
    for row, entries in enumerate(legend_rows(scene), start=1):
        left = _LEGEND_MARGIN
        top = title_top + row * _LEGEND_ROW + 2
        for entry in entries:
            text = printable(entry.text)
            stamp(image, entry.sample, (left, top))
            pen.text((left + TILE + 8, top + TILE / 2), text, PAPER, entry_font, "lm")
            left += TILE + 32 + round(entry_font.getlength(text))
