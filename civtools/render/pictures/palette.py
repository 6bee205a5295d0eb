"""The colours of civs, terrain and layers."""

from civtools.analysis.scene import Layer
from civtools.model.ids import Terrain
from civtools.rules.survey import LOWEST_SCORE

Color = tuple[int, int, int]

CIVS: tuple[Color, ...] = (
    (214, 48, 49),
    (250, 250, 245),
    (40, 200, 90),
    (70, 115, 255),
    (255, 214, 40),
    (60, 225, 230),
    (250, 110, 210),
    (172, 174, 190),
)
UNKNOWN: Color = (120, 60, 140)
INK: Color = (20, 24, 32)
PAPER: Color = (240, 240, 235)
UNEXPLORED: Color = (14, 16, 22)
DEEP_SEA: Color = (36, 72, 112)
SHALLOWS: Color = (62, 112, 152)
WATER: Color = (72, 138, 200)


TERRAIN: dict[int, Color] = {
    Terrain.OCEAN: DEEP_SEA,
    Terrain.FOREST: (78, 124, 76),
    Terrain.SWAMP: (104, 132, 116),
    Terrain.PLAINS: (176, 180, 108),
    Terrain.TUNDRA: (168, 176, 160),
    Terrain.RIVER: (126, 164, 98),
    Terrain.GRASSLAND: (126, 164, 98),
    Terrain.JUNGLE: (58, 118, 88),
    Terrain.HILLS: (148, 148, 96),
    Terrain.MOUNTAINS: (136, 124, 112),
    Terrain.DESERT: (222, 200, 142),
    Terrain.ARCTIC: (228, 234, 238),
}
_POOR_SITE, _BEST_SITE = (70, 50, 110), (255, 235, 90)

CONTINENTS: tuple[Color, ...] = (
    (150, 150, 150), (230, 159, 0), (86, 180, 233), (0, 158, 115), (240, 228, 66),
    (204, 121, 167), (213, 94, 0), (150, 130, 220), (160, 200, 90), (250, 170, 150),
    (90, 200, 190), (190, 150, 100), (120, 160, 200), (220, 110, 120), (200, 200, 160),
    (210, 210, 215),
)  # fmt: skip


def of_civ(slot: int) -> Color:
    return CIVS[slot] if 0 <= slot < len(CIVS) else UNKNOWN


def of_terrain(pixel: int) -> Color:
    return TERRAIN.get(pixel, UNKNOWN)


def of_number(layer: Layer, number: int) -> Color:
    """Find the colour of an owner, a continent or a site score."""
    if layer == "sites":
        return mix(_POOR_SITE, _BEST_SITE, min(number - LOWEST_SCORE, 7) / 7)
    return of_civ(number) if layer == "owners" else CONTINENTS[number % len(CONTINENTS)]


def mix(color: Color, other: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


def ink_on(color: Color) -> Color:
    return INK if 3 * color[0] + 6 * color[1] + color[2] > 1250 else PAPER


def css(color: Color) -> str:
    return "#{:02x}{:02x}{:02x}".format(*color)
