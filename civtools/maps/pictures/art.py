"""The map's art: every icon, as shapes on a tile of 96 x 96.

The PNG, the GIF, the report and the editor all use these. To add an icon, add an entry to one of
the tables here or in `unit_art`. The art is original, and must never be copied from the game.
"""

from collections.abc import Sequence
from typing import NamedTuple

from civtools.analysis.palette import GOLD, INK, PAPER, SHORE, WATER, Color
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
from civtools.model.prices import TERRAIN_STATS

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
IMPROVEMENTS: dict[str, Icon] = {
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

MARKS: dict[str, Icon] = {**IMPROVEMENTS, "shield": SHIELD, "hut": HUT}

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


_FISH = (170, 210, 235)
_HIDE = (150, 88, 44)
_LEAF = (30, 120, 60)
_COAL = (44, 44, 52)
_SKIN = (240, 200, 160)

# Keyed by the game's name for the resource.
RESOURCES: dict[str, Icon] = {
    "Fish": (
        Ellipse((44, 48), (18, 10), fill=_FISH),
        solid("56,48 74,36 74,60", _FISH),
        disc(35, 46, 2.5),
    ),
    # The head of a deer.
    "Game": (
        line("42,44 28,32 26,16", 5, PAPER),
        line("33,36 40,20", 5, PAPER),
        line("54,44 68,32 70,16", 5, PAPER),
        line("63,36 56,20", 5, PAPER),
        solid("24,44 72,44 61,54 54,78 42,78 35,54", (205, 140, 75), outline=3),
    ),
    "Oil": (
        solid("48,18 65,50 67,62 60,74 48,78 36,74 29,62 31,50", INK),
        line("39,56 39,63 44,68", 4, PAPER),
    ),
    "Horses": (
        solid("44,18 50,26 63,31 71,48 71,76 37,76 49,51 30,59 22,50 39,28", _HIDE, outline=3),
        disc(43, 38, 3),
    ),
    "Gems": (
        solid("34,28 62,28 76,44 48,76 20,44", (240, 90, 170), outline=3),
        line("25,44 71,44", 3, PAPER),
        line("40,44 48,68 56,44", 3, PAPER),
    ),
    "Coal": (
        solid("20,72 25,52 38,46 43,30 60,30 66,48 76,56 76,72", _COAL, outline=3),
        line("48,37 56,37", 4, PAPER),
        line("31,58 38,54", 4, PAPER),
    ),
    # Three ingots.
    "Gold": (
        solid("22,60 43,60 47,78 17,78", GOLD, outline=3),
        solid("53,60 74,60 79,78 49,78", GOLD, outline=3),
        solid("38,41 58,41 63,59 33,59", GOLD, outline=3),
    ),
    # A palm by a pool.
    "Oasis": (
        Ellipse((48, 70), (30, 11), fill=WATER),
        line("44,66 48,32", 6, _HIDE),
        line("24,40 34,28 48,31 62,28 72,40", 8, _LEAF),
        line("38,17 48,31 60,17", 7, _LEAF),
    ),
    "Seals": (
        solid("16,58 28,65 50,54 54,34 64,27 78,36 70,44 70,62 78,73 18,73", (96, 108, 128), 3),
        disc(66, 35, 2.5),
    ),
}


def _citizen(clothes: tuple[int, int, int]) -> Icon:
    body = solid("14,92 20,66 36,58 60,58 76,66 82,92", clothes, outline=4)
    return body, disc(48, 38, 22, _SKIN, outline=4), disc(40, 34, 3), disc(56, 34, 3)


_SMILE = line("38,45 44,50 52,50 58,45", 4)
_PLAIN_MOUTH = line("41,48 55,48", 4)

# The city screen's icons: the three yields, and the kinds of citizen.
CITY_SCREEN: dict[str, Icon] = {
    # An apple.
    "food": (disc(48, 54, 35, (235, 80, 60), outline=8), line("48,26 58,8", 9, _LEAF)),
    "shields": (solid("16,12 80,12 80,56 48,88 16,56", (150, 200, 255), outline=8),),
    "trade": (
        solid("4,48 34,14 34,36 62,36 62,14 92,48 62,82 62,60 34,60 34,82", GOLD, outline=7),
    ),
    "gold": (disc(48, 48, 37, GOLD, outline=8), line("48,32 48,64", 9)),
    # A light bulb.
    "science": (
        solid("35,60 61,60 58,90 38,90", (150, 155, 170), outline=7),
        disc(48, 38, 30, (255, 245, 170), outline=7),
    ),
    "luxuries": (solid("26,16 70,16 90,40 48,88 6,40", (240, 130, 220), outline=7),),
    "score": (solid("48,6 60,35 91,37 67,58 75,89 48,72 21,89 29,58 5,37 36,35", GOLD, outline=6),),
    # A tower.
    "city": (
        solid("14,88 14,14 32,14 32,30 40,30 40,14 56,14 56,30 64,30 64,14 82,14 82,88", SHORE, 6),
        solid("38,88 38,60 58,60 58,88"),
    ),
    # A sword.
    "attack": (
        solid("88,8 84,30 42,72 24,54 66,12", PAPER, outline=6),
        line("16,48 48,80", 10, (190, 120, 50)),
        line("30,66 12,84", 12, (190, 120, 50)),
    ),
    "moves": (solid("8,36 50,36 50,12 90,48 50,84 50,60 8,60", (120, 210, 140), outline=7),),
    "happy": (*_citizen((80, 200, 120)), _SMILE),
    "content": (*_citizen((110, 160, 230)), _PLAIN_MOUTH),
    "unhappy": (*_citizen((225, 70, 60)), line("38,51 44,46 52,46 58,51", 4)),
    "Taxman": (*_citizen((130, 130, 140)), _PLAIN_MOUTH, disc(72, 74, 17, GOLD, outline=4)),
    "Scientist": (
        *_citizen(PAPER),
        _PLAIN_MOUTH,
        solid("66,52 78,52 78,66 91,90 53,90 66,66", (90, 220, 200), outline=4),
    ),
    "Entertainer": (
        *_citizen((200, 110, 220)),
        _SMILE,
        solid("26,26 14,6 38,14 48,2 58,14 82,6 70,26", (200, 110, 220), outline=4),
    ),
}


def of_terrain(terrain: int) -> Icon:
    """Return the icon of a terrain, which may be empty."""
    return TERRAIN.get(terrain, ())


def of_resource(terrain: int) -> Icon:
    """Return the icon of a terrain's special resource, which is empty if it has no effect."""
    if terrain not in TERRAIN_STATS:
        return ()
    return RESOURCES.get(TERRAIN_STATS[terrain].resource, ())


def of_unit(unit_type: int) -> Icon:
    """Return the icon of a unit type."""
    return UNITS.get(unit_type, PLAIN_UNIT)


def with_badges(icon: Icon, badges: Sequence[str]) -> Icon:
    """Return the icon of a city or a unit with badges added."""
    under = [shape for name in badges if name in UNDER for shape in BADGES[name]]
    over = [shape for name in badges if name not in UNDER for shape in BADGES[name]]
    return (*under, *icon, *over)
