"""The MAP's LZW: low bit first, no clear or end code, and a table that starts over when full."""

from collections.abc import Iterator

from civformats.errors import FormatError

FIRST_WIDTH = 9
_FIRST_FREE = 257
_LITERALS = [bytes([value]) for value in range(256)]


def encode(data: bytes, widest: int) -> bytes:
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


def decode(data: bytes, widest: int, limit: int) -> bytes:
    """Refuses as soon as the result is longer than `limit`."""
    out = bytearray()
    table = [*_LITERALS, b""]
    previous = b""
    width = FIRST_WIDTH
    bits = filled = 0
    for byte in data:
        bits |= byte << filled
        filled += 8
        if filled < width:
            continue
        code = bits & (1 << width) - 1
        bits >>= width
        filled -= width
        free = len(table)
        # The encoder may use an entry one step before the decoder can have completed it.
        word = table[code] if code < free else previous + previous[:1]
        if not word or code > free:
            raise FormatError(f"its compressed pixels hold an impossible code ({code})")
        out += word
        if len(out) > limit:
            raise FormatError("it unpacks to more pixels than a map has")
        if previous:
            table.append(previous + word[:1])
            free += 1
        previous = word
        width += free >> width
        if width > widest:
            del table[_FIRST_FREE:]
            previous = b""
            width = FIRST_WIDTH
    return bytes(out)
