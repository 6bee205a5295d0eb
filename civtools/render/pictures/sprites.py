"""The small shapes on a tile. Each is drawn large and shrunk once, for smooth edges."""

from collections.abc import Callable
from functools import cache

from PIL import Image, ImageDraw

from civtools.render.pictures.palette import INK, PAPER, Color

TILE = 24
_FINE = 4
_SIDE = TILE * _FINE

Pen = ImageDraw.ImageDraw
Steps = tuple[tuple[int, int], ...]


def _sprite(draw: Callable[[Pen], None]) -> Image.Image:
    image = Image.new("RGBA", (_SIDE, _SIDE))
    draw(ImageDraw.Draw(image))
    return image.resize((TILE, TILE), Image.Resampling.LANCZOS)


def _forest(pen: Pen) -> None:
    for x, y in ((30, 14), (66, 24), (42, 46)):
        pen.polygon([(x, y), (x - 16, y + 38), (x + 16, y + 38)], fill=(38, 84, 52))


def _jungle(pen: Pen) -> None:
    for x, y in ((28, 32), (66, 38), (44, 68)):
        pen.ellipse((x - 17, y - 15, x + 17, y + 15), fill=(30, 88, 62))


def _swamp(pen: Pen) -> None:
    for x, y in ((30, 42), (64, 74)):
        pen.line([(x - 18, y), (x + 18, y)], fill=(52, 86, 96), width=5)
        for lean in (-10, 0, 10):
            pen.line([(x + lean // 2, y), (x + lean, y - 18)], fill=(52, 86, 70), width=4)


def _hills(pen: Pen) -> None:
    for x, y in ((36, 26), (60, 52)):
        pen.arc((x - 26, y, x + 26, y + 48), 190, 350, fill=(98, 94, 58), width=7)


def _mountains(pen: Pen) -> None:
    pen.polygon([(48, 12), (8, 82), (88, 82)], fill=(98, 88, 82))
    pen.polygon([(48, 12), (56, 82), (88, 82)], fill=(72, 64, 62))
    pen.polygon([(48, 12), (35, 35), (48, 31), (61, 35)], fill=(240, 240, 240))


def _specks(color: Color) -> Callable[[Pen], None]:
    def draw(pen: Pen) -> None:
        for x, y in ((24, 28), (66, 42), (38, 72)):
            pen.line([(x - 8, y), (x + 8, y)], fill=color, width=4)

    return draw


def _resource(pen: Pen) -> None:
    pen.polygon([(74, 4), (92, 22), (74, 40), (56, 22)], fill=(255, 170, 60), outline=INK, width=3)


def _fish(pen: Pen) -> None:
    pen.ellipse((26, 38, 62, 58), fill=(104, 150, 186))
    pen.polygon([(56, 48), (74, 36), (74, 60)], fill=(104, 150, 186))


def _hut(pen: Pen) -> None:
    outline = [(48, 26), (72, 50), (66, 50), (66, 72), (30, 72), (30, 50), (24, 50)]
    pen.polygon(outline, fill=(200, 140, 80), outline=INK, width=4)


def _irrigation(pen: Pen) -> None:
    for y in (62, 74, 86):
        pen.line([(8, y), (40, y)], fill=(30, 96, 170), width=5)


def _mine(pen: Pen) -> None:
    pen.line([(10, 62), (34, 86)], fill=INK, width=6)
    pen.line([(34, 62), (10, 86)], fill=INK, width=6)


def _fortress(pen: Pen) -> None:
    pen.rectangle((10, 10, 86, 86), outline=(70, 60, 55), width=7)


def _pollution(pen: Pen) -> None:
    for x, y in ((36, 44), (58, 38), (52, 58)):
        pen.ellipse((x - 17, y - 17, x + 17, y + 17), fill=(70, 30, 80, 220))


_SHAPES: dict[str, Callable[[Pen], None]] = {
    "Forest": _forest,
    "Jungle": _jungle,
    "Swamp": _swamp,
    "Hills": _hills,
    "Mountains": _mountains,
    "Desert": _specks((190, 164, 104)),
    "Tundra": _specks((214, 220, 214)),
    "special": _resource,
    "fish": _fish,
    "hut": _hut,
    "irrigation": _irrigation,
    "mine": _mine,
    "fortress": _fortress,
    "pollution": _pollution,
}


@cache
def shape(name: str) -> Image.Image:
    """Blank for a name without one, such as Grassland."""
    return _sprite(_SHAPES.get(name, lambda pen: None))


@cache
def spokes(directions: Steps, color: Color, width: int) -> Image.Image:
    """Draw a road or a river: lines from the middle toward the neighbours that it joins."""
    middle = _SIDE // 2

    def draw(pen: Pen) -> None:
        radius = width // 2 if directions else width
        pen.circle((middle, middle), radius, fill=color)
        for dx, dy in directions:
            pen.line([(middle, middle), (middle + dx * _SIDE, middle + dy * _SIDE)], color, width)

    return _sprite(draw)


@cache
def city(color: Color, capital: bool) -> Image.Image:
    def draw(pen: Pen) -> None:
        if capital:
            pen.rectangle((0, 0, _SIDE - 1, _SIDE - 1), fill=PAPER, outline=INK, width=6)
            pen.rectangle((12, 12, _SIDE - 13, _SIDE - 13), fill=color, outline=INK, width=3)
        else:
            pen.ellipse((2, 2, _SIDE - 3, _SIDE - 3), fill=color, outline=INK, width=7)

    return _sprite(draw)


@cache
def unit(color: Color) -> Image.Image:
    shield = [(26, 24), (70, 24), (70, 56), (48, 78), (26, 56)]
    return _sprite(lambda pen: pen.polygon(shield, fill=color, outline=INK, width=5))
