"""Finding and unpacking a compressed stream: gzip, bzip2, xz or zlib."""

import re
import zlib
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError

# A stream is looked for behind a header of up to so many bytes.
LONGEST_HEADER = 256
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class Compression(NamedTuple):
    """One way to compress: its first bytes, and how to make its decompressor.

    is_sure: whether these bytes, at a file's start, can be nothing else.
    """

    opening: re.Pattern[bytes]
    decompressor: Callable[[], Any]
    is_sure: bool = True


# Some builds of Python lack bz2 or lzma, so they are imported when they are met.
COMPRESSIONS = (
    Compression(re.compile(rb"\x1f\x8b\x08"), lambda: zlib.decompressobj(_GZIP_WINDOW)),
    Compression(
        re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
        lambda: import_module("bz2").BZ2Decompressor(),
    ),
    Compression(
        re.compile(rb"\xfd7zXZ\0"),
        lambda: import_module("lzma").LZMADecompressor(memlimit=2 * limits.STATE_BYTES),
    ),
    Compression(re.compile(rb"\x78[\x01\x5e\x9c\xda]"), zlib.decompressobj, is_sure=False),
)


class Unpacked(NamedTuple):
    """What a stream unpacks to, and the bytes that stand before and after it."""

    content: bytes
    header: bytes = b""
    trailer: bytes = b""


def is_compressed(data: bytes) -> bool:
    """Tell whether some content surely starts as a compressed file does."""
    return any(each.is_sure and each.opening.match(data) for each in COMPRESSIONS)


def too_large() -> CivError:
    """Make the error for a state that unpacks to too much."""
    return CivError(
        f"it unpacks to more than the limit of {limits.STATE_BYTES:,} bytes", "too-large"
    )


def decompress(data: bytes, room: int) -> Unpacked | None:
    """Unpack the first stream in some content, to at most `room` bytes. None if it has none."""
    starts = []
    for compression in COMPRESSIONS:
        for match in compression.opening.finditer(data, 0, LONGEST_HEADER + 10):
            starts.append((match.start(), compression))
    for start, compression in sorted(starts, key=lambda each: each[0]):
        try:
            return _unpack_from(data, start, compression, room)
        except CivError as error:
            # Anywhere else, what does not unpack was no stream, and is taken as it is.
            if error.code == "too-large" or (start == 0 and compression.is_sure):
                raise
    return None


def _unpack_from(data: bytes, start: int, compression: Compression, room: int) -> Unpacked:
    """Unpack the stream at an offset, and those of its kind that follow it at once."""
    pieces: list[bytes] = []
    rest = data[start:]
    while compression.opening.match(rest):
        if len(pieces) >= limits.STATE_MEMBERS:
            raise CivError(f"it has more than {limits.STATE_MEMBERS:,} streams", "too-large")
        decompressor = compression.decompressor()
        try:
            piece = _drain(decompressor, rest, room)
        except CivError:
            raise
        # The libraries have errors of their own, with no common base.
        except Exception as error:
            cause = f"its compression is damaged or cut short: {error}"
            raise CivError(cause, "bad-format") from None
        pieces += piece
        room -= sum(map(len, piece))
        rest = decompressor.unused_data
    return Unpacked(b"".join(pieces), data[:start], rest)


def _drain(decompressor: Any, data: bytes, room: int) -> list[bytes]:
    """Unpack one stream bit by bit, so that a huge one is refused before it fills the memory."""
    pieces = []
    while not decompressor.eof:
        piece = decompressor.decompress(data, limits.MIB)
        data = getattr(decompressor, "unconsumed_tail", b"")
        if not piece and not decompressor.eof:
            raise EOFError("it ends too early")
        pieces.append(piece)
        room -= len(piece)
        if room < 0:
            raise too_large()
    return pieces
