"""The MAP's LZW: low bit first, no clear or end code, and a table that resets when it is full."""

from collections.abc import Iterator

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


def _unpack_codes(data: bytes, width: int) -> list[int]:
    """Return the codes of one width. Eight codes fill exactly `width` bytes."""
    mask, shifts = (1 << width) - 1, range(0, 8 * width, width)
    groups = [int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)]
    return [group >> shift & mask for group in groups for shift in shifts][: 8 * len(data) // width]


def _codes_by_table(data: bytes, widest: int) -> Iterator[list[int]]:
    """Yield the codes between resets. Each adds an entry, so 256 have 9 bits, 512 have 10, etc."""
    start = 0
    while start < len(data):
        codes = []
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
        for free, code in enumerate(codes[1:], start=_FIRST_FREE):
            if code > free:
                raise FormatError("its compressed data contains an invalid code")
            # The encoder may use an entry one step before the decoder can have completed it.
            word = table[code] if code < free else previous + previous[:1]
            table.append(previous + word[:1])
            previous = word
        out += b"".join(map(table.__getitem__, codes))
        if len(out) > limit:
            raise FormatError("it unpacks to more pixels than a map has")
    return bytes(out)
