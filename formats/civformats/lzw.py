"""The MAP's LZW: low bit first, no clear or end code, and a table that resets when it is full."""

from collections.abc import Iterator, Sequence
from struct import unpack_from

from civformats.errors import FormatError

FIRST_WIDTH = 9
# The game uses 11. A table of 12 bits can unpack to 7 MB, and each further bit quadruples that.
WIDEST = 12
_UNUSED = 256
_FIRST_FREE = 257
_LITERALS = [bytes([value]) for value in range(256)]


def encode(data: bytes, widest: int) -> bytes:
    """Compress data, with codes of at most `widest` bits."""
    out = bytearray()
    bits = filled = 0
    for code, width in _choose_codes(data, widest):
        bits |= code << filled
        filled += width
        while filled >= 8:
            out.append(bits & 0xFF)
            bits >>= 8
            filled -= 8
    if filled:
        out.append(bits)
    return bytes(out)


def _choose_codes(data: bytes, widest: int) -> Iterator[tuple[int, int]]:
    if not data:
        return
    table: dict[int, int] = {}
    width = FIRST_WIDTH
    code = data[0]
    for byte in data[1:]:
        extended = code << 8 | byte
        if extended in table:
            code = table[extended]
            continue
        yield code, width
        free = _FIRST_FREE + len(table)
        width += free >> width
        if width > widest:
            table.clear()
            width = FIRST_WIDTH
        else:
            table[extended] = free
        code = byte
    yield code, width


def _unpack_codes(data: bytes, width: int) -> Sequence[int]:
    """Return the codes of one width, by widening them all to 16 bits at once.

    Eight codes fill exactly `width` bytes. Each such group is padded to 16 bytes, and then the
    first code of every group is moved into place, then the second, and so on.
    """
    starts = range(0, len(data), width)
    padded = b"".join([data[start : start + width].ljust(16, b"\0") for start in starts])
    groups = int.from_bytes(padded, "little")
    first_codes = int.from_bytes(((1 << width) - 1).to_bytes(16, "little") * len(starts), "little")
    widened = sum((groups >> index * width & first_codes) << index * 16 for index in range(8))
    return unpack_from(f"<{8 * len(data) // width}H", widened.to_bytes(len(padded), "little"))


def _codes_by_table(data: bytes, widest: int) -> Iterator[list[int]]:
    """Yield the codes between resets. Each adds an entry, so 256 have 9 bits, 512 have 10, etc."""
    start = 0
    while start < len(data):
        codes: list[int] = []
        for width in range(FIRST_WIDTH, widest + 1):
            end = start + (width << width - 1) // 8
            codes += _unpack_codes(data[start:end], width)
            start = end
        yield codes


def decode(data: bytes, widest: int, limit: int) -> bytes:
    """Decompress data. Raise an error soon after the result exceeds `limit` bytes."""
    out = bytearray()
    for codes in filter(None, _codes_by_table(data, widest)):
        if codes[0] > 0xFF or _UNUSED in codes:
            raise FormatError("its compressed data contains an invalid code")
        table = [*_LITERALS, b""]
        previous = table[codes[0]]
        for code in codes[1:]:
            try:
                word = table[code]
            except IndexError:
                if code > len(table):
                    raise FormatError("its compressed data contains an invalid code") from None
                # The encoder may use an entry one step before the decoder can have completed it.
                word = previous + previous[:1]
            table.append(previous + _LITERALS[word[0]])
            previous = word
        out += b"".join(map(table.__getitem__, codes))
        if len(out) > limit:
            raise FormatError("it unpacks to more pixels than a map has")
    return bytes(out)
