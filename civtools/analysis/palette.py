"""The map's colors for civs, terrain and layers."""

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
GOLD: Color = (255, 205, 60)
UNEXPLORED: Color = (14, 16, 22)
DEEP_SEA: Color = (36, 72, 112)
SHALLOWS: Color = (62, 112, 152)
SHORE: Color = (214, 204, 160)
WATER: Color = (72, 138, 200)
# Land that has no value in a layer fades toward this color.
FADED_LAND: Color = (150, 150, 145)
# The opacity of a layer's color over the terrain.
TINT_SHARE = 0.8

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
_POOR_SITE: Color = (70, 50, 110)
_BEST_SITE: Color = (255, 235, 90)
_SITE_SCORE_SPAN = 7

CONTINENTS: tuple[Color, ...] = (
    (150, 150, 150), (230, 159, 0), (86, 180, 233), (0, 158, 115), (240, 228, 66),
    (204, 121, 167), (213, 94, 0), (150, 130, 220), (160, 200, 90), (250, 170, 150),
    (90, 200, 190), (190, 150, 100), (120, 160, 200), (220, 110, 120), (200, 200, 160),
    (210, 210, 215),
)  # fmt: skip


def of_civ(slot: int) -> Color:
    """Return a civ's color. A damaged save may refer to a slot that does not exist."""
    if 0 <= slot < len(CIVS):
        return CIVS[slot]
    return UNKNOWN


def of_terrain(pixel: int) -> Color:
    """Return the color of a terrain, given its value in the MAP."""
    return TERRAIN.get(pixel, UNKNOWN)


def of_number(layer: str, number: int) -> Color:
    """Return the color of a continent or a site score."""
    if layer == "sites":
        above_lowest = min(number - LOWEST_SCORE, _SITE_SCORE_SPAN)
        return mix(_POOR_SITE, _BEST_SITE, above_lowest / _SITE_SCORE_SPAN)
    return CONTINENTS[number % len(CONTINENTS)]


def mix(color: Color, other: Color, share: float) -> Color:
    """Return a color blended with another. `share` runs from 0 (none of it) to 1."""
    channels = zip(color, other, strict=True)
    red, green, blue = (round(start + (end - start) * share) for start, end in channels)
    return red, green, blue


def text_color_on(color: Color) -> Color:
    """Return the text color, dark or light, that is easier to read on a background."""
    red, green, blue = color
    brightness = (3 * red + 6 * green + blue) / 10
    if brightness > 125:
        return INK
    return PAPER


def css(color: Color) -> str:
    """Return a color as `#rrggbb`."""
    return "#{:02x}{:02x}{:02x}".format(*color)
