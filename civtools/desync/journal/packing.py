"""A state as one compressed run of bytes, for the journal and for the wire."""

import json
import zlib

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.formats.state import State, state_from_files

_SHAPES = ([".json"], [".bin"], [".SVE"], [".SVE", ".MAP"])
_HEADER_ROOM = 200
PACKED_LIMIT = limits.STATE_BYTES + limits.MIB


def pack(state: State) -> bytes:
    files = state.files()
    header = json.dumps({suffix: len(data) for suffix, data in files.items()}).encode()
    # The fastest level: this runs inside a game's tick.
    return zlib.compress(b"".join((header, b"\n", *files.values())), 1)


def unpack(packed: bytes) -> State:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(packed, limits.STATE_BYTES + _HEADER_ROOM)
        start = data.index(b"\n", 0, _HEADER_ROOM) + 1
        sizes = json.loads(data[:start])
        files = {}
        for suffix, size in sizes.items() if list(sizes) in _SHAPES else ():
            files[suffix] = data[start : start + size]
            start += size
    except (zlib.error, ValueError, TypeError, AttributeError):
        raise CivError("a packed state is damaged", "bad-format") from None
    if not files or not inflater.eof or start != len(data):
        raise CivError("a packed state is damaged, or larger than the limit", "bad-format")
    return state_from_files(files)
