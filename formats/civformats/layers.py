"""The layout of the world in the MAP's picture: a 4 x 4 grid of 80 x 50 layers."""

from civformats.declare import Member, Number, Part, flags, u8
from civformats.sve import HEIGHT, WIDTH

PICTURE_WIDTH, PICTURE_HEIGHT = 320, 200
PICTURE_SIZE = PICTURE_WIDTH * PICTURE_HEIGHT


def _origin(column: int, row: int) -> int:
    return row * HEIGHT * PICTURE_WIDTH + column * WIDTH


_OCCUPIER = Number(1, parts={"slot": Part(7, "civ"), "unit_flag": Part(8)})
_WORKS = flags(1, "city irrigation mine road")
_WORKS2 = flags(1, "railroad fortress pollution")

# A tile is a record with one field in each layer.
LAYERS = {
    "terrain": Member(_origin(0, 0), u8("terrain"), "the terrain; 1 is ocean"),
    "claim": Member(
        _origin(1, 0), u8("nibble"), "1..7 the claiming slot, 8..15 a city site's score"
    ),
    "occupier": Member(_origin(2, 0), _OCCUPIER, "the last civ here, and whether a unit remains"),
    "minimap": Member(
        _origin(3, 0), u8("minimap"), "the player's small map: 0 unseen, 1 sea, 2 land"
    ),
    "continent": Member(
        _origin(0, 1), u8("nibble"), "continent or ocean number; any extra ones share 15"
    ),
    "site_score": Member(_origin(1, 1), u8("nibble"), "the initial value of claim"),
    "works": Member(_origin(0, 2), _WORKS, "a city, and improvements"),
    "works2": Member(_origin(0, 3), _WORKS2, "more improvements, and pollution"),
    "seen_works": Member(_origin(1, 2), _WORKS, "works as the player last saw it"),
    "seen_works2": Member(_origin(1, 3), _WORKS2, "works2 as the player last saw it"),
}

# Screen graphics that happened to be in the buffer.
LEFTOVER_ORIGINS = tuple(_origin(column, row) for row in (1, 2, 3) for column in (2, 3))


def _row_starts(origin: int) -> range:
    return range(origin, origin + HEIGHT * PICTURE_WIDTH, PICTURE_WIDTH)


def read_layer(pixels: bytes | bytearray, origin: int) -> bytes:
    """Return one layer, row by row."""
    return b"".join(pixels[start : start + WIDTH] for start in _row_starts(origin))


def write_layer(pixels: bytearray, origin: int, layer: bytes) -> None:
    """Replace one layer."""
    for row, start in enumerate(_row_starts(origin)):
        pixels[start : start + WIDTH] = layer[row * WIDTH : (row + 1) * WIDTH]
