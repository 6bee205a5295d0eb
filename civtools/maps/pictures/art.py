"""The map's art: every icon, as shapes on a tile of 96 x 96.

The PNG, the GIF, the report and the editor all use these. To add an icon, add an entry to one of
the tables here or in `unit_art`. The art is original, and must never be copied from the game.
"""

from collections.abc import Sequence
from typing import NamedTuple

from civtools.analysis.palette import GOLD, INK, PAPER, WATER, Color
from civtools.maps.pictures.resource_art import RESOURCES
from civtools.maps.pictures.shapes import (
    OWNER,
    Ellipse,
    Icon,
    Line,
    Polygon,
    curve,
    disc,
    line,
    solid,
    square,
)
from civtools.maps.pictures.unit_art import PLAIN_UNIT, UNITS
from civtools.model.ids import Terrain
from civtools.model.prices import GROUNDS

_STONE: Color = (205, 198, 182)


class Route(NamedTuple):
    """The style of a river, road or railroad, which connects neighboring tiles."""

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


# A terrain that is not listed is drawn only in its color, from `palette.TERRAIN`.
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
ROAD = Route((132, 94, 56), 6)
RAILROAD = Route((58, 54, 60), 7)
# A route with no neighbors is drawn as a dash, which extends this far to each side of the center.
LONE_ROUTE_REACH = 14

# Keyed by the name of the tile's flag.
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

# Marks Grassland or a River that produces a shield.
SHIELD: Icon = (solid("68,66 86,66 86,79 77,88 68,79", (206, 226, 180)),)

MARKS: dict[str, Icon] = {**WORKS, "shield": SHIELD, "hut": HUT}

CITY: Icon = (disc(48, 48, 38, OWNER, outline=6),)

# The badges of cities and units, keyed by their names in the legend. Those in `UNDER` go beneath.
BADGES: dict[str, Icon] = {
    "several units": (solid("9,2 71,2 79,10 79,70 2,70 2,9", OWNER, outline=4),),
    "fortified": (solid("2,70 16,70 16,80 80,80 80,70 94,70 94,94 2,94", _STONE, outline=4),),
    "veteran": (solid("78,2 83,13 94,14 86,22 89,34 78,28 67,34 70,22 62,14 73,13", GOLD, 3),),
    "cargo": (solid("66,66 93,66 93,93 66,93", (205, 140, 75), 4), line("68,68 91,91", 3)),
    "City Walls": (
        solid("3,3 22,3 22,10 38,10 38,3 58,3 58,10 74,10 74,3 93,3 93,93 3,93", _STONE, outline=4),
    ),
    "capital": (solid("28,21 24,2 38,11 48,2 58,11 72,2 68,21", GOLD, outline=3),),
    "garrison": (solid("68,64 94,64 94,82 81,94 68,82", PAPER, outline=4),),
}
CITY_BADGES = ("City Walls", "capital", "garrison")
UNDER = ("several units", "City Walls")


def of_terrain(terrain: int) -> Icon:
    """Return the icon of a terrain, which may be empty."""
    return TERRAIN.get(terrain, ())


def of_resource(terrain: int) -> Icon:
    """Return the icon of a terrain's special resource, which is empty if it has no effect."""
    if terrain not in GROUNDS:
        return ()
    return RESOURCES.get(GROUNDS[terrain].resource, ())


def of_unit(unit_type: int) -> Icon:
    """Return the icon of a unit type."""
    return UNITS.get(unit_type, PLAIN_UNIT)


def with_badges(icon: Icon, badges: Sequence[str]) -> Icon:
    """Return the icon of a city or a unit with badges added."""
    under = [shape for name in badges if name in UNDER for shape in BADGES[name]]
    over = [shape for name in badges if name not in UNDER for shape in BADGES[name]]
    return (*under, *icon, *over)
