"""A state as one compressed run of bytes, for the journal and for the wire."""

import json
import zlib

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.compare_options import DEFAULT_OPTIONS, CompareOptions
from civtools.desync.formats.registry import state_from_files
from civtools.desync.formats.state import State

_HEADER_ROOM = 200
PACKED_LIMIT = limits.STATE_BYTES + limits.MIB


def pack(state: State) -> bytes:
    """Compress a line of JSON with the sizes of a state's files, and then the files."""
    header = json.dumps({suffix: len(data) for suffix, data in state.files.items()}).encode()
    # The fastest level, to keep up with a game's ticks.
    return zlib.compress(b"".join((header, b"\n", *state.files.values())), 1)


def unpack(packed: bytes, options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Read what `pack` has made, which may come from a stranger."""
    if state := state_from_files(unpack_files(packed), options):
        return state
    raise CivError("a packed state is damaged", "bad-format")


def unpack_files(packed: bytes) -> dict[str, bytes]:
    """Give the files of a packed state, without reading them."""
    decompressor = zlib.decompressobj()
    try:
        data = decompressor.decompress(packed, limits.STATE_BYTES + _HEADER_ROOM)
        position = data.index(b"\n", 0, _HEADER_ROOM) + 1
        sizes = json.loads(data[:position])
        files = {}
        for suffix, size in sizes.items():
            files[suffix] = data[position : position + size]
            position += size
    except (zlib.error, ValueError, TypeError, AttributeError):
        raise CivError("a packed state is damaged", "bad-format") from None
    if not decompressor.eof or position != len(data):
        raise CivError("a packed state is damaged, or larger than the limit", "bad-format")
    return files
