"""The map as a PNG, with names and a legend."""

import io
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis import palette
from civtools.analysis.palette import INK, PAPER, Color
from civtools.analysis.scene import Scene, territories
from civtools.common.wording import printable
from civtools.maps.pictures import art
from civtools.maps.pictures.badges import badges_of_city, stacks_of
from civtools.maps.pictures.borders import draw_borders
from civtools.maps.pictures.ground import MAP_HEIGHT, MAP_WIDTH, corner, draw_ground
from civtools.maps.pictures.labels import place_labels
from civtools.maps.pictures.legend import LegendEntry, legend_rows
from civtools.maps.pictures.sprites import TILE, Pen, sprite, stamp
from civtools.model.save import City

# In pixels.
_NAME_SIZE = 16
_NAME_PADDING = 2
_LEGEND_MARGIN = 20
_LEGEND_ROW = 36
_LEGEND_FONT_SIZE = 17
_CITY_SIZE = 30

_TILES_PER_COORDINATE = 10


def to_png(scene: Scene) -> bytes:
    """Return a map as a PNG, with city names and a legend."""
    legend = [line for row in legend_rows(scene) for line in _wrapped(row)]
    # The title takes one more row.
    image = draw_ground(scene, margin_below=(len(legend) + 1) * _LEGEND_ROW + _LEGEND_MARGIN)
    pen = ImageDraw.Draw(image)
    if scene.layer == "owners":
        owners = territories((city.position, city.owner) for city in scene.cities)
        draw_borders(pen, scene, owners, TILE)
    if scene.is_numbered:
        _draw_numbers(pen, scene)
    _draw_coordinates(pen, scene)
    _draw_units(image, scene)
    _draw_cities(image, pen, scene)
    _draw_names(pen, scene)
    _draw_legend(image, pen, scene.title, legend)
    return png_bytes(image)


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """Return the font that is bundled with civtools.

    Pillow's default font lacks accents and Cyrillic, and no system font is installed everywhere.
    """
    file = files("civtools.maps.pictures") / "font" / "DejaVuSans.ttf"
    return ImageFont.truetype(io.BytesIO(file.read_bytes()), size)


def png_bytes(image: Image.Image) -> bytes:
    """Return a picture as the bytes of a PNG file."""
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
        ink = palette.text_color_on(palette.of_number(scene.layer, number))
        _write_in_tile(pen, corner(scene, place), str(number), ink, size=11)


def _draw_coordinates(pen: Pen, scene: Scene) -> None:
    def write(number: int, at: tuple[int, int]) -> None:
        pen.text(_middle(at), str(number), PAPER, font(12), "mm", stroke_width=2, stroke_fill=INK)

    for x in range(0, WIDTH, _TILES_PER_COORDINATE):
        write(x, (scene.column(x) * TILE, 0))
    for y in range(_TILES_PER_COORDINATE, HEIGHT, _TILES_PER_COORDINATE):
        write(y, (0, y * TILE))


def _draw_units(image: Image.Image, scene: Scene) -> None:
    """Draw one unit for each tile that has no city."""
    cities = {city.position for city in scene.cities}
    for place, (unit, badges) in stacks_of(scene.units).items():
        if place not in cities:
            icon = art.with_badges(art.of_unit(unit.type), badges)
            stamp(image, sprite(icon, palette.of_civ(unit.civ.slot)), corner(scene, place))


def _draw_cities(image: Image.Image, pen: Pen, scene: Scene) -> None:
    places_with_units = {unit.position for unit in scene.units}
    overhang = (_CITY_SIZE - TILE) // 2
    for city in scene.cities:
        color = palette.of_civ(city.owner)
        left, top = corner(scene, city.position)
        icon = art.with_badges(art.CITY, badges_of_city(city, places_with_units))
        stamp(image, sprite(icon, color, _CITY_SIZE), (left - overhang, top - overhang))
        _write_in_tile(pen, (left, top), str(city.size), palette.text_color_on(color), size=13)


def _draw_names(pen: Pen, scene: Scene) -> None:
    name_font = font(_NAME_SIZE)

    def width_of_name(city: City) -> float:
        return name_font.getlength(printable(city.title)) + 2 * _NAME_PADDING

    boxes = place_labels(scene, width_of_name, height=_NAME_SIZE + 3)
    for city in scene.cities:
        box = boxes[city.slot]
        at = (box.x + _NAME_PADDING, box.y)
        pen.text(at, printable(city.title), PAPER, name_font, stroke_width=2.5, stroke_fill=INK)


def _width_of(entry: LegendEntry) -> int:
    return TILE + 32 + round(font(_LEGEND_FONT_SIZE).getlength(printable(entry.text)))


def _wrapped(entries: list[LegendEntry]) -> list[list[LegendEntry]]:
    """Split a row of the legend into lines that fit the picture."""
    lines: list[list[LegendEntry]] = []
    room = 0
    for entry in entries:
        if _width_of(entry) > room:
            lines.append([])
            room = MAP_WIDTH - _LEGEND_MARGIN
        lines[-1].append(entry)
        room -= _width_of(entry)
    return lines


def _draw_legend(image: Image.Image, pen: Pen, title: str, lines: list[list[LegendEntry]]) -> None:
    pen.rectangle((0, MAP_HEIGHT, image.width, image.height), fill=INK)
    title_top = MAP_HEIGHT + 12
    pen.text((_LEGEND_MARGIN, title_top), printable(title), PAPER, font(24))
    for row, entries in enumerate(lines, start=1):
        left = _LEGEND_MARGIN
        top = title_top + row * _LEGEND_ROW + 2
        for entry in entries:
            stamp(image, entry.sample, (left, top))
            at = (left + TILE + 8, top + TILE / 2)
            pen.text(at, printable(entry.text), PAPER, font(_LEGEND_FONT_SIZE), "lm")
            left += _width_of(entry)
