"""The icons of the special resources, and of what tiles and cities give."""

from civtools.analysis.palette import GOLD, INK, PAPER, WATER
from civtools.maps.pictures.shapes import Ellipse, Icon, disc, line, solid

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
    "trade": (disc(48, 48, 37, GOLD, outline=8), line("48,32 48,64", 9)),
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
