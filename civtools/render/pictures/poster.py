"""The map as a PNG, with names and a legend."""

import io
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from civformats.sve import HEIGHT, WIDTH
from civtools.analysis.scene import Scene
from civtools.common.wording import counted, printable
from civtools.model import tables
from civtools.model.ids import Terrain
from civtools.render.pictures import ground, palette, sprites
from civtools.render.pictures.ground import SIZE, corner, stamp
from civtools.render.pictures.labels import place_labels
from civtools.render.pictures.palette import INK, PAPER, Color
from civtools.render.pictures.sprites import TILE, Pen

_NAME_SIZE = 16
_LEGEND_ROW = 36
_LEGEND_ROWS = 4

Key = tuple[Image.Image, str]


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font has no accents and no Cyrillic, and no other is on every machine."""
    file = files("civtools.render.pictures") / "font" / "DejaVuSans.ttf"
    return ImageFont.truetype(io.BytesIO(file.read_bytes()), size)


def _write_in_tile(pen: Pen, at: tuple[int, int], text: str, color: Color, size: int) -> None:
    middle = at[0] + TILE / 2, at[1] + TILE / 2
    pen.text(middle, text, color, font(size), "mm", stroke_width=0.3, stroke_fill=color)


def png_bytes(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def to_png(scene: Scene) -> bytes:
    """Draw a map as a picture, with names and a legend."""
    image = ground.draw_ground(scene, margin_below=_LEGEND_ROW * _LEGEND_ROWS + 20)
    pen = ImageDraw.Draw(image)
    if scene.is_numbered:
        for place, number in scene.numbers.items():
            ink = palette.ink_on(palette.of_number(scene.layer, number))
            _write_in_tile(pen, corner(scene, place), str(number), ink, 11)
    _draw_coordinates(pen, scene)
    for unit in scene.units:
        stamp(image, sprites.unit(palette.of_civ(unit.civ.slot)), corner(scene, unit.position))
    for city in scene.cities:
        color, at = palette.of_civ(city.owner), corner(scene, city.position)
        stamp(image, sprites.city(color, city.has_palace), at)
        _write_in_tile(pen, at, str(city.size), palette.ink_on(color), 13)
    lettering = font(_NAME_SIZE)
    boxes = place_labels(
        scene, lambda city: lettering.getlength(printable(city.title)) + 4, _NAME_SIZE + 3
    )
    for city in scene.cities:
        box = boxes[city.slot]
        pen.text(
            (box.x + 2, box.y),
            printable(city.title),
            PAPER,
            lettering,
            stroke_width=2.5,
            stroke_fill=INK,
        )
    _draw_legend(image, pen, scene)
    return png_bytes(image)


def _draw_coordinates(pen: Pen, scene: Scene) -> None:
    columns = [((scene.column(x) * TILE, 0), x) for x in range(0, WIDTH, 10)]
    for (x, y), number in [*columns, *(((0, y * TILE), y) for y in range(10, HEIGHT, 10))]:
        middle = x + TILE / 2, y + TILE / 2
        pen.text(middle, str(number), PAPER, font(12), "mm", stroke_width=2, stroke_fill=INK)


def _swatch(color: Color, *shapes: Image.Image) -> Image.Image:
    swatch = Image.new("RGBA", (TILE, TILE), color)
    for shape in shapes:
        swatch.alpha_composite(shape)
    return swatch


def _civ_keys(scene: Scene) -> Iterator[Key]:
    for slot in scene.owners[: len(palette.CIVS)]:
        cities = counted(sum(city.owner == slot for city in scene.cities), "city")
        human = "human, " * (slot == scene.save.game.human)
        yield (
            sprites.city(palette.of_civ(slot), False),
            f"{scene.save.civs.title_of(slot)} ({human}{cities})",
        )


def _ground_keys(scene: Scene) -> Iterator[Key]:
    if scene.is_numbered:
        for number in sorted({*scene.numbers.values()}):
            yield _swatch(palette.of_number(scene.layer, number)), str(number)
        return
    river = sprites.spokes(((-1, 0), (1, 0)), palette.WATER, 18)
    for pixel, name in tables.TERRAIN.items():
        shape = river if pixel == Terrain.RIVER else sprites.shape(name)
        yield _swatch(palette.of_terrain(pixel), shape), name


def _sign_keys() -> Iterator[Key]:
    grass, gray = palette.of_terrain(Terrain.RIVER), palette.CIVS[-1]
    yield _swatch(grass, sprites.city(gray, True)), "Capital"
    yield _swatch(grass, sprites.city(gray, False)), "City, with its size"
    yield _swatch(grass, sprites.unit(gray)), "Units"
    for name, color in (("Road", ground.ROAD), ("Railroad", ground.RAILROAD)):
        yield _swatch(grass, sprites.spokes(((-1, 0), (1, 0)), color, 8)), name
    for mark in ground.MARKS:
        yield _swatch(grass, sprites.shape(mark)), "Resource" if mark == "special" else mark.title()
    yield _swatch(palette.DEEP_SEA, sprites.shape("fish")), "Fish"


def _draw_legend(image: Image.Image, pen: Pen, scene: Scene) -> None:
    top = SIZE[1] + 12
    pen.rectangle((0, SIZE[1], *image.size), fill=INK)
    pen.text((20, top), printable(scene.title), PAPER, font(24))
    for row, keys in enumerate((_civ_keys(scene), _ground_keys(scene), _sign_keys()), start=1):
        x, y = 20, top + row * _LEGEND_ROW + 2
        for sprite, text in keys:
            stamp(image, sprite, (x, y))
            pen.text((x + TILE + 8, y + TILE / 2), printable(text), PAPER, font(17), "lm")
            x += TILE + 32 + round(font(17).getlength(printable(text)))
