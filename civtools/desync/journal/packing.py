"""A state as one compressed run of bytes, for the journal and for the wire."""

import json
import zlib

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.registry import PLAIN, state_from_files
from civtools.desync.formats.state import State

_HEADER_ROOM = 200
PACKED_LIMIT = limits.STATE_BYTES + limits.MIB


def pack(state: State) -> bytes:
    files = state.files
    header = json.dumps({suffix: len(data) for suffix, data in files.items()}).encode()
    # The fastest level: this runs inside a game's tick.
    return zlib.compress(b"".join((header, b"\n", *files.values())), 1)


def unpack(packed: bytes, compare_options: CompareOptions = PLAIN) -> State:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(packed, limits.STATE_BYTES + _HEADER_ROOM)
        start = data.index(b"\n", 0, _HEADER_ROOM) + 1
        sizes = json.loads(data[:start])
        files = {}
        for suffix, size in sizes.items():
            files[suffix] = data[start : start + size]
            start += size
    except (zlib.error, ValueError, TypeError, AttributeError):
        raise CivError("a packed state is damaged", "bad-format") from None
    state = (
        state_from_files(files, compare_options) if inflater.eof and start == len(data) else None
    )
    if state is None:
        raise CivError("a packed state is damaged, or larger than the limit", "bad-format")
    return state
