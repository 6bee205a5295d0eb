"""The map as a PNG, with names and a legend."""

import io
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis import palette
from civtools.analysis.palette import INK, PAPER, Color
from civtools.analysis.scene import Scene, territories
from civtools.common.wording import pluralize, printable
from civtools.editing.new.picture import PAINTS
from civtools.maps.pictures import art
from civtools.maps.pictures.badges import badges_of_city, stacks_of
from civtools.maps.pictures.ground import MAP_HEIGHT, MAP_WIDTH, corner, draw_borders, draw_ground
from civtools.maps.pictures.shapes import Icon
from civtools.maps.pictures.sprites import TILE, paste_sprite, route_sprite, sprite
from civtools.maps.pictures.unit_art import PLAIN_UNIT
from civtools.model import tables
from civtools.model.ids import Terrain
from civtools.model.prices import TERRAIN_STATS
from civtools.model.save import City

# In pixels.
_NAME_SIZE = 16
_NAME_PADDING = 2
_LEGEND_MARGIN = 20
_LEGEND_ROW = 36
_LEGEND_FONT_SIZE = 17
_CITY_SIZE = 30

_TILES_PER_COORDINATE = 10


_WEST_TO_EAST = ((-1, 0), (1, 0))
_GRASS = palette.of_terrain(Terrain.GRASSLAND)


# In pixels.
_GAP_BESIDE_CITY = 3
_GAP_AT_EDGE = 2


class LegendEntry(NamedTuple):
    """A sample tile and its meaning."""

    sample: Image.Image
    text: str


class Box(NamedTuple):
    """A rectangle in the picture, in pixels from its top left corner."""

    x: float
    y: float
    width: float
    height: float

    def overlap(self, other: "Box") -> float:
        """Return the area that two boxes share."""
        if other.y >= self.y + self.height or self.y >= other.y + other.height:
            return 0
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(across, 0) * max(down, 0)


def to_png(scene: Scene) -> bytes:
    """Return a map as a PNG, with city names and a legend."""
    legend = [line for row in legend_rows(scene) for line in _wrap_legend(row)]
    # The title takes one more row.
    image = draw_map(scene, margin_below=(len(legend) + 1) * _LEGEND_ROW + _LEGEND_MARGIN)
    _draw_legend(image, ImageDraw.Draw(image), scene.title, legend)
    return png_bytes(image)


def draw_map(scene: Scene, margin_below: int = 0) -> Image.Image:
    """Return a picture of the map with its cities, units and names."""
    image = draw_ground(scene, margin_below)
    draw = ImageDraw.Draw(image)
    if scene.layer == "owners":
        owners = territories((city.position, city.owner) for city in scene.cities)
        draw_borders(draw, scene, owners, TILE)
    if scene.is_numbered:
        _draw_numbers(draw, scene)
    _draw_coordinates(draw, scene)
    _draw_units(image, scene)
    _draw_cities(image, draw, scene)
    _draw_names(draw, scene)
    return image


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
    # Given a format instead of a name, Pillow would import five of its plugins.
    file.name = "picture.png"
    # The default level takes twice as long, for a file that is a tenth smaller.
    image.save(file, compress_level=2)
    return file.getvalue()


def _center(tile_corner: tuple[int, int]) -> tuple[float, float]:
    left, top = tile_corner
    return left + TILE / 2, top + TILE / 2


def _write_in_tile(
    draw: ImageDraw.ImageDraw, at: tuple[int, int], text: str, color: Color, size: int
) -> None:
    draw.text(_center(at), text, color, font(size), "mm", stroke_width=0.3, stroke_fill=color)


def _draw_numbers(draw: ImageDraw.ImageDraw, scene: Scene) -> None:
    for place, number in scene.numbers.items():
        ink = palette.text_color_on(palette.of_number(scene.layer, number))
        _write_in_tile(draw, corner(scene, place), str(number), ink, size=11)


def _draw_coordinates(draw: ImageDraw.ImageDraw, scene: Scene) -> None:
    def write(number: int, at: tuple[int, int]) -> None:
        draw.text(_center(at), str(number), PAPER, font(12), "mm", stroke_width=2, stroke_fill=INK)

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
            paste_sprite(image, sprite(icon, palette.of_civ(unit.civ.slot)), corner(scene, place))


def _draw_cities(image: Image.Image, draw: ImageDraw.ImageDraw, scene: Scene) -> None:
    places_with_units = {unit.position for unit in scene.units}
    overhang = (_CITY_SIZE - TILE) // 2
    for city in scene.cities:
        color = palette.of_civ(city.owner)
        left, top = corner(scene, city.position)
        icon = art.with_badges(art.CITY, badges_of_city(city, places_with_units))
        paste_sprite(image, sprite(icon, color, _CITY_SIZE), (left - overhang, top - overhang))
        _write_in_tile(draw, (left, top), str(city.size), palette.text_color_on(color), size=13)


def _draw_names(draw: ImageDraw.ImageDraw, scene: Scene) -> None:
    name_font = font(_NAME_SIZE)

    def width_of_name(city: City) -> float:
        return name_font.getlength(printable(city.title)) + 2 * _NAME_PADDING

    boxes = place_labels(scene, width_of_name, height=_NAME_SIZE + 3)
    for city in scene.cities:
        box = boxes[city.slot]
        at = (box.x + _NAME_PADDING, box.y)
        draw.text(at, printable(city.title), PAPER, name_font, stroke_width=2.5, stroke_fill=INK)


def _width_of(entry: LegendEntry) -> int:
    return TILE + 32 + round(font(_LEGEND_FONT_SIZE).getlength(printable(entry.text)))


def _wrap_legend(entries: list[LegendEntry]) -> list[list[LegendEntry]]:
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


def _draw_legend(
    image: Image.Image, draw: ImageDraw.ImageDraw, title: str, lines: list[list[LegendEntry]]
) -> None:
    draw.rectangle((0, MAP_HEIGHT, image.width, image.height), fill=INK)
    title_top = MAP_HEIGHT + 12
    draw.text((_LEGEND_MARGIN, title_top), printable(title), PAPER, font(24))
    for row, entries in enumerate(lines, start=1):
        left = _LEGEND_MARGIN
        top = title_top + row * _LEGEND_ROW + 2
        for entry in entries:
            paste_sprite(image, entry.sample, (left, top))
            at = (left + TILE + 8, top + TILE / 2)
            draw.text(at, printable(entry.text), PAPER, font(_LEGEND_FONT_SIZE), "lm")
            left += _width_of(entry)


def legend_rows(scene: Scene) -> list[list[LegendEntry]]:
    """Return the legend's rows: civs, terrain, improvements and resources, and visible units."""
    rows = (_civ_entries(scene), _ground_entries(scene), _icon_entries(), _unit_entries(scene))
    return [list(row) for row in rows]


def _sample(background: Color, icon: Image.Image | None = None) -> Image.Image:
    sample = Image.new("RGBA", (TILE, TILE), background)
    if icon is not None:
        sample.alpha_composite(icon)
    return sample


def _civ_entries(scene: Scene) -> Iterator[LegendEntry]:
    # A damaged save can have more owners than there are civs.
    for slot in scene.owners[: len(palette.CIVS)]:
        note = pluralize(sum(city.owner == slot for city in scene.cities), "city")
        if slot == scene.save.game.human:
            note = f"you, {note}"
        name = scene.save.civs.title_of(slot)
        yield LegendEntry(sprite(art.CITY, palette.of_civ(slot)), f"{name} ({note})")


def _ground_entries(scene: Scene) -> Iterator[LegendEntry]:
    if scene.is_numbered:
        return _number_entries(scene)
    return _terrain_entries()


def _number_entries(scene: Scene) -> Iterator[LegendEntry]:
    for number in sorted(set(scene.numbers.values())):
        yield LegendEntry(_sample(palette.of_number(scene.layer, number)), str(number))


def _terrain_entries() -> Iterator[LegendEntry]:
    for terrain, name in tables.TERRAIN.items():
        sample = _sample(palette.of_terrain(terrain), sprite(art.of_terrain(terrain)))
        if terrain == Terrain.RIVER:
            sample.alpha_composite(route_sprite(art.RIVER, _WEST_TO_EAST))
        yield LegendEntry(sample, name)


def _icon_entries() -> Iterator[LegendEntry]:
    yield LegendEntry(_sample(_GRASS, route_sprite(art.ROAD, _WEST_TO_EAST)), "Road")
    yield LegendEntry(_sample(_GRASS, route_sprite(art.RAILROAD, _WEST_TO_EAST)), "Railroad")
    for name, icon in art.MARKS.items():
        yield LegendEntry(_sample(_GRASS, sprite(icon)), name.title())
    terrains = {
        ground.resource: terrain for terrain, ground in TERRAIN_STATS.items() if ground.resource
    }
    for name, terrain in terrains.items():
        sample = _sample(palette.of_terrain(terrain), sprite(art.of_resource(terrain)))
        yield LegendEntry(sample, name)


def _unit_entries(scene: Scene) -> Iterator[LegendEntry]:
    yield _piece_entry(art.CITY, "City, with its size")
    for name in art.BADGES:
        piece = art.CITY if name in art.CITY_BADGES else PLAIN_UNIT
        yield _piece_entry(art.with_badges(piece, [name]), name[0].upper() + name[1:])
    for kind in sorted({unit.type for unit in scene.units if unit.has_known_type}):
        yield _piece_entry(art.of_unit(kind), scene.save.unit_types.title_of(kind))


def _piece_entry(icon: Icon, text: str) -> LegendEntry:
    return LegendEntry(_sample(_GRASS, sprite(icon, palette.CIVS[-1])), text)


def place_labels(scene: Scene, measure: Callable[[City], float], height: float) -> dict[int, Box]:
    """Return a box for each city's name, by slot. Capitals and large cities are placed first."""
    taken = [_tile_of(scene, city) for city in scene.cities]

    def covered_area(box: Box) -> float:
        return sum(box.overlap(other) for other in taken)

    boxes = {}
    for city in sorted(scene.cities, key=lambda city: (not city.has_palace, -city.size)):
        candidates = _candidates(_tile_of(scene, city), measure(city), height)
        best = min(candidates, key=covered_area)
        boxes[city.slot] = best
        taken.append(best)
    return boxes


def _tile_of(scene: Scene, city: City) -> Box:
    left, top = corner(scene, city.position)
    return Box(left, top, TILE, TILE)


def _candidates(tile: Box, width: float, height: float) -> Iterator[Box]:
    """Yield boxes around a tile in order of preference, each moved to fit inside the map."""
    centered = tile.x + (TILE - width) / 2
    flush_right = tile.x + TILE - width
    level = tile.y + (TILE - height) / 2
    below = tile.y + TILE
    above = tile.y - height
    corners = [
        (centered, below),
        (centered, above),
        (tile.x + TILE + _GAP_BESIDE_CITY, level),
        (tile.x - width - _GAP_BESIDE_CITY, level),
        (tile.x, below),
        (flush_right, below),
        (tile.x, above),
        (flush_right, above),
    ]
    for left, top in corners:
        x = min(max(left, _GAP_AT_EDGE), MAP_WIDTH - width - _GAP_AT_EDGE)
        y = min(max(top, 0), MAP_HEIGHT - height)
        yield Box(x, y, width, height)


def to_paintable_png(scene: Scene) -> bytes:
    """Return a PNG with one pixel per tile, starting at x = 0, and one color per terrain."""
    pixels = bytearray()
    for terrain in scene.terrain.values():
        pixels.extend(PAINTS.get(terrain, palette.UNKNOWN))
    return png_bytes(Image.frombytes("RGB", (WIDTH, HEIGHT), bytes(pixels)))
