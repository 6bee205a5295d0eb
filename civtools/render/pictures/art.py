"""The map's art: every icon, as shapes on a tile of 96 x 96.

The PNG, the GIF, the report and the editor all draw from here. A new icon is one entry in one of
the tables below. The art is our own, and must never be copied from the game.
"""

from typing import NamedTuple

from civtools.model.ids import Terrain
from civtools.render.pictures.palette import INK, PAPER, WATER, Color
from civtools.render.pictures.shapes import OWNER, Ellipse, Icon, Line, Polygon, curve, square


class Resource(NamedTuple):
    """A special resource: its name in the picture's legend, and its icon."""

    name: str
    icon: Icon


class Route(NamedTuple):
    """The look of a river, road or railroad, which runs from tile to neighbouring tile."""

    color: Color
    width: float


def _fir(x: int, y: int) -> Polygon:
    return Polygon(((x, y), (x - 16, y + 38), (x + 16, y + 38)), fill=(38, 84, 52))


def _treetop(x: int, y: int) -> Ellipse:
    return Ellipse((x, y), (17, 15), fill=(30, 88, 62))


def _reeds(x: int, y: int) -> Icon:
    green = (52, 86, 70)
    return (
        Line(((x - 17, y), (x + 17, y)), stroke=(52, 86, 96), width=5),
        Line(((x - 5, y), (x - 10, y - 16)), stroke=green, width=4),
        Line(((x, y), (x, y - 18)), stroke=green, width=4),
        Line(((x + 5, y), (x + 10, y - 16)), stroke=green, width=4),
    )


def _grass(x: int, y: int) -> Icon:
    olive = (147, 150, 79)
    return (
        Line(((x, y), (x, y - 12)), stroke=olive, width=4),
        Line(((x + 8, y), (x + 8, y - 9)), stroke=olive, width=4),
    )


def _hill(x: int, y: int) -> Line:
    return Line(curve((x - 24, y), (x, y - 36), (x + 24, y)), stroke=(98, 94, 58), width=7)


def _specks(color: Color) -> Icon:
    return (
        Line(((16, 28), (32, 28)), stroke=color, width=4),
        Line(((58, 42), (74, 42)), stroke=color, width=4),
        Line(((30, 72), (46, 72)), stroke=color, width=4),
    )


def _ditch(y: int) -> Line:
    return Line(((9, y), (39, y)), stroke=(30, 96, 170), width=5)


def _smog(x: int, y: int) -> Ellipse:
    return Ellipse((x, y), (17, 17), fill=(70, 30, 80))


# A terrain that is not listed has only its colour, from `palette.TERRAIN`.
TERRAIN: dict[int, Icon] = {
    Terrain.FOREST: (_fir(30, 14), _fir(66, 24), _fir(42, 46)),
    Terrain.JUNGLE: (_treetop(28, 32), _treetop(66, 38), _treetop(44, 68)),
    Terrain.SWAMP: (*_reeds(30, 42), *_reeds(64, 74)),
    Terrain.PLAINS: (*_grass(28, 40), *_grass(64, 70)),
    Terrain.HILLS: (_hill(36, 46), _hill(60, 74)),
    Terrain.MOUNTAINS: (
        Polygon(((48, 12), (8, 82), (88, 82)), fill=(98, 88, 82)),
        Polygon(((48, 12), (56, 82), (88, 82)), fill=(72, 64, 62)),
        Polygon(((48, 12), (35, 35), (48, 31), (61, 35)), fill=(240, 240, 240)),
    ),
    Terrain.DESERT: _specks((190, 164, 104)),
    Terrain.TUNDRA: _specks((214, 220, 214)),
}

RIVER = Route(WATER, 17)
ROAD = Route((118, 82, 48), 8)
RAILROAD = Route((44, 40, 44), 11)
# A route that joins no neighbour is a dash, which reaches this far to each side of the middle.
LONE_ROUTE_REACH = 14

# By the name of the tile's flag.
WORKS: dict[str, Icon] = {
    "irrigation": (_ditch(62), _ditch(74), _ditch(86)),
    "mine": (
        Line(((10, 62), (34, 86)), stroke=INK, width=6),
        Line(((34, 62), (10, 86)), stroke=INK, width=6),
    ),
    "fortress": (Polygon(square(margin=11), stroke=(70, 60, 55), width=7),),
    "pollution": (_smog(36, 44), _smog(58, 38), _smog(52, 58)),
}

HUT: Icon = (
    Polygon(
        ((48, 26), (72, 50), (66, 50), (66, 72), (30, 72), (30, 50), (24, 50)),
        fill=(200, 140, 80),
        stroke=INK,
        width=4,
    ),
)

# By the terrain that the resource lies on. Any other terrain has the plain one.
RESOURCES: dict[int, Resource] = {
    Terrain.OCEAN: Resource(
        "Fish",
        (
            Ellipse((44, 48), (18, 10), fill=(104, 150, 186)),
            Polygon(((56, 48), (74, 36), (74, 60)), fill=(104, 150, 186)),
        ),
    ),
}
PLAIN_RESOURCE = Resource(
    "Resource",
    (Polygon(((74, 6), (90, 22), (74, 38), (58, 22)), fill=(255, 170, 60), stroke=INK, width=3),),
)

CITY: Icon = (Ellipse((48, 48), (43, 43), fill=OWNER, stroke=INK, width=8),)
CAPITAL: Icon = (
    Polygon(square(margin=3), fill=PAPER, stroke=INK, width=6),
    Polygon(square(margin=13), fill=OWNER, stroke=INK, width=3),
)

# By the id of the unit's type. Any other type has the plain shield.
UNITS: dict[int, Icon] = {}
PLAIN_UNIT: Icon = (
    Polygon(((18, 17), (78, 17), (78, 59), (48, 85), (18, 59)), fill=OWNER, stroke=INK, width=5),
)


def of_terrain(terrain: int) -> Icon:
    """Find the icon of a terrain, which may have no shapes."""
    return TERRAIN.get(terrain, ())


def resource_on(terrain: int) -> Resource:
    """Find the special resource of a terrain."""
    return RESOURCES.get(terrain, PLAIN_RESOURCE)


def of_city(is_capital: bool) -> Icon:
    """Find the icon of a city."""
    if is_capital:
        return CAPITAL
    return CITY


def of_unit(unit_type: int) -> Icon:
    """Find the icon of a type of unit."""
    return UNITS.get(unit_type, PLAIN_UNIT)
