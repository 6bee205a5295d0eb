"""The run-length coding of a Windows SAV, and recognizing one by its first bytes.

This imports no layout, so that telling another game's `.sav` from ours takes no time.
"""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress

from civformats.errors import FormatError

VERSION, VERSION_WITHOUT_MASK = -2, -1
# The game's buffer holds one image, and the file must fit in it too.
IMAGE_SIZE = 107_194
# The game takes any file of this length for an uncoded SVE and picture.
UNCODED_SIZE = 101_856

_LITERAL, _LONGEST_PACKET = 0x80, 0x7F
_RUN = re.compile(rb"(.)\1{2,}", re.DOTALL)
# turn, human, human_mask, map_seed, year, difficulty and active_mask.
_HEADER = struct.Struct("<hhHHhhH")
_CIV_SLOTS, _DIFFICULTIES, _YEARS = range(8), range(5), range(-4000, 4001)


def starts_like_sav(start: bytes, file_size: int) -> bool:
    """Return whether a file starts like a SAV in any of its forms."""
    if file_size == UNCODED_SIZE and has_header(start):
        return True
    image = b""
    with suppress(FormatError):
        for packet in packets(start[: 4 * _LONGEST_PACKET], IMAGE_SIZE):
            if len(image := image + packet) > 2 * _HEADER.size:
                break
    return has_header(image)


def has_header(image: bytes) -> bool:
    """Return whether most of an image's first fields are valid. A known version counts double."""
    version = version_of(image)
    header = image[2 if version < 0 else 0 :][: _HEADER.size].ljust(_HEADER.size, b"\0")
    _, human, mask, _, year, difficulty, active = _HEADER.unpack(header)
    valid = [
        human in _CIV_SLOTS,
        mask.bit_count() == 1 and mask <= 0xFF,
        year != 0 and year in _YEARS,
        difficulty in _DIFFICULTIES,
        active % 2 == 1 and active <= 0xFF,
    ]
    return sum(valid) + 2 * (version in (VERSION, VERSION_WITHOUT_MASK)) >= len(valid) - 1


def version_of(image: bytes) -> int:
    """Return an image's first word. In the DOS layout, that is the turn."""
    return int.from_bytes(image[:2], "little", signed=True)


def packets(data: bytes, limit: int) -> Iterator[bytes]:
    """Yield the output of each packet, until the next one would exceed `limit` bytes in all."""
    offset = 0
    while offset < len(data) and limit:
        control = data[offset]
        count = control & _LONGEST_PACKET
        if count > limit:
            return
        start = offset + 1
        offset = start + (count if control & _LITERAL else 1)
        if offset > len(data):
            raise FormatError("it is cut short, in the middle of a run")
        limit -= count
        yield data[start:offset] if control & _LITERAL else data[start:offset] * count


def pack(data: bytes) -> bytes:
    """Write each run of three or more equal bytes as repeats, and all other bytes as literals."""
    coded = bytearray()
    end = 0
    for run in _RUN.finditer(data):
        _add_literals(coded, data[end : run.start()])
        end = run.end()
        for left in range(end - run.start(), 0, -_LONGEST_PACKET):
            coded += bytes([min(left, _LONGEST_PACKET)]) + run[1]
    _add_literals(coded, data[end:])
    return bytes(coded)


def _add_literals(coded: bytearray, data: bytes) -> None:
    for start in range(0, len(data), _LONGEST_PACKET):
        piece = data[start : start + _LONGEST_PACKET]
        coded += bytes([_LITERAL | len(piece)]) + piece
