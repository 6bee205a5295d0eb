"""The MAP file: tagged blocks, one of which holds the picture."""

from typing import NamedTuple

from construct import Bytes, ConstructError, GreedyBytes, Int8ul, Int16ul, Prefixed, Struct

from civformats import lzw, rle
from civformats.declare import is_padding
from civformats.errors import FormatError
from civformats.layers import LAYERS, PICTURE_HEIGHT, PICTURE_SIZE, PICTURE_WIDTH, read_layer

BLOCK = Struct("tag" / Bytes(2), "body" / Prefixed(Int16ul, GreedyBytes))
IMAGE = Struct("width" / Int16ul, "height" / Int16ul, "widest" / Int8ul, "codes" / GreedyBytes)

_PLAIN, _PACKED = b"X0", b"X1"
_KNOWN_TAGS = (_PLAIN, _PACKED, b"M0", b"E0")
_BLOCK_HEAD = 4
_GAME_WIDEST = 11
_HIGHEST_TERRAIN = 15
_LOW_HALF = bytes(value & 15 for value in range(256))
_HIGH_HALF = bytes(value >> 4 for value in range(256))


class Picture(NamedTuple):
    """A MAP's pixels, with the other blocks (palettes) that came before and after them."""

    pixels: bytes
    before: bytes = b""
    after: bytes = b""


def looks_like_map(data: bytes) -> bool:
    """Return whether data starts with the tag of a MAP block."""
    return data[:2] in _KNOWN_TAGS


def is_unpacked(data: bytes) -> bool:
    """Return whether a file has a map's uncompressed pixels, as some tools write them."""
    if len(data) != PICTURE_SIZE or looks_like_map(data):
        return False
    return 0 < max(read_layer(data, LAYERS["terrain"].offset)) <= _HIGHEST_TERRAIN


def decode(data: bytes) -> Picture:
    """Decode a MAP file."""
    if not looks_like_map(data):
        raise FormatError("it does not start with a Civilization MAP header")
    pictures: list[Picture] = []
    offset = 0
    try:
        while offset < len(data) and not (pictures and is_padding(data[offset:])):
            block = BLOCK.parse(data[offset : offset + _BLOCK_HEAD + 0xFFFF])
            if not block.tag.isalnum():
                raise FormatError(f"it has stray bytes starting at offset {offset:,}")
            end = offset + _BLOCK_HEAD + len(block.body)
            if block.tag in (_PLAIN, _PACKED):
                if pictures:
                    raise FormatError("it contains more than one picture")
                pictures.append(Picture(_unpack(block.tag, block.body), data[:offset], data[end:]))
            offset = end
    except ConstructError:
        raise FormatError(f"the block at offset {offset:,} is cut short") from None
    if not pictures:
        raise FormatError("it contains no picture")
    return pictures[0]


def _unpack(tag: bytes, body: bytes) -> bytes:
    image = IMAGE.parse(body)
    if (image.width, image.height) != (PICTURE_WIDTH, PICTURE_HEIGHT):
        raise FormatError(f"its picture is {image.width} x {image.height}, but a map is 320 x 200")
    if not lzw.FIRST_WIDTH <= image.widest <= lzw.WIDEST:
        raise FormatError(f"its code width of {image.widest} bits is not supported")
    size = PICTURE_SIZE // 2 if tag == _PACKED else PICTURE_SIZE
    # Run-length coding at worst doubles its input.
    data = rle.decode(lzw.decode(image.codes, image.widest, limit=2 * size), limit=size)
    if len(data) != size:
        amount = "more" if len(data) > size else "fewer"
        raise FormatError(f"it unpacks to {amount} pixels than a map has")
    if tag == _PLAIN:
        return data
    pixels = bytearray(PICTURE_SIZE)
    pixels[::2], pixels[1::2] = data.translate(_LOW_HALF), data.translate(_HIGH_HALF)
    return bytes(pixels)


def encode(picture: Picture) -> bytes:
    """Compress a picture as the game does, and keep its other blocks around it."""
    if len(picture.pixels) != PICTURE_SIZE:
        raise FormatError(f"a map has {PICTURE_SIZE:,} pixels, not {len(picture.pixels):,}")
    codes = lzw.encode(rle.encode(picture.pixels), _GAME_WIDEST)
    body = IMAGE.build(
        {"width": PICTURE_WIDTH, "height": PICTURE_HEIGHT, "widest": _GAME_WIDEST, "codes": codes}
    )
    if len(body) > 0xFFFF:
        raise FormatError("the map is too random to compress within the limit of 65,535 bytes")
    return picture.before + bytes(BLOCK.build({"tag": _PLAIN, "body": body})) + picture.after
