"""The MAP's run-length coding: `0x90 n` means that the previous byte occurs n times in all."""

import re

from civformats.errors import FormatError

_MARK = b"\x90"
_RUN_OR_MARK = re.compile(rb"(.)\1{3,254}|\x90", re.DOTALL)
_ESCAPE = re.compile(rb"\x90(.?)", re.DOTALL)


def encode(data: bytes) -> bytes:
    """Compress runs of equal bytes."""
    return _RUN_OR_MARK.sub(_encode_run, data)


def _encode_run(match: re.Match[bytes]) -> bytes:
    run = match[0]
    literal = _MARK + b"\0" if run[:1] == _MARK else run[:1]
    return literal if len(run) == 1 else literal + _MARK + bytes([len(run)])


def decode(data: bytes, limit: int) -> bytes:
    """Unpack runs, and stop as soon as the result is longer than `limit`."""
    first, *rest = _ESCAPE.split(data)
    out = bytearray(first)
    for count, literals in zip(rest[::2], rest[1::2], strict=True):
        if count == b"\0":
            out += _MARK
        elif count and out:
            out += out[-1:] * (count[0] - 1)
        else:
            raise FormatError("a run of pixels has no value or no length")
        out += literals
        if len(out) > limit:
            break
    return bytes(out)
