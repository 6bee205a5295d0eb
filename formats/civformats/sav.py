"""The SAV file of Civilization for Windows: the variables and the picture, run-length coded.

Honza Havlicek found the coding. The layout follows the work of wicanr2, Onur Buyukcaglar (Civ64)
and darekry (CivLin).
"""

from contextlib import suppress
from typing import NamedTuple

from civformats.corruption import describe_line_conversion
from civformats.editions import ENGLISH, WINDOWS, recognised_edition
from civformats.errors import FormatError
from civformats.layers import PICTURE_SIZE
from civformats.matching import matching_fields
from civformats.sav_coding import (
    IMAGE_SIZE,
    UNCODED_SIZE,
    VERSION,
    VERSION_WITHOUT_MASK,
    has_header,
    pack,
    packets,
    starts_like_sav,
    version_of,
)

_WORD = 2
_IMAGE_SIZES = (IMAGE_SIZE, IMAGE_SIZE - _WORD, UNCODED_SIZE)
_EMPTY_PACKET = b"\0\0"


class Image(NamedTuple):
    """A decoded SAV. `variables` has the Windows layout. The game ignores the `rest`."""

    variables: bytes
    pixels: bytes
    rest: bytes = b""


def is_sav(data: bytes) -> bool:
    """Return whether a whole file is a SAV, even a damaged one."""
    if not starts_like_sav(data, len(data)):
        return False
    return len(data) == UNCODED_SIZE or recognised_edition(data) is None


def decode(data: bytes) -> Image:
    """Decode a SAV in any form that the game loads. The end of an older, longer save is ignored."""
    if not is_sav(data):
        if recognised_edition(data):
            raise FormatError("this is a DOS save or the start of one, not a Windows save")
        raise FormatError(
            "this is not a save of Civilization for Windows; it may be another game's"
            if data
            else "the file is empty"
        )
    try:
        return _split(_unpack(data))
    except FormatError as error:
        # The game never shortens a file, so a coded save can have the uncoded form's length.
        if len(data) == UNCODED_SIZE and has_header(data):
            return _split(data)
        cause = describe_line_conversion(data) or error
        raise FormatError(f"this Windows save is damaged: {cause}") from None


def _unpack(data: bytes) -> bytes:
    # The longest sensible coding has a packet for each byte.
    image = b"".join(packets(data[: 2 * IMAGE_SIZE], IMAGE_SIZE))
    if len(image) not in _IMAGE_SIZES or not has_header(image):
        raise _wrong_size(image)
    return image


def _wrong_size(image: bytes) -> FormatError:
    return FormatError(
        f"it unpacks to {len(image):,} bytes instead of {IMAGE_SIZE:,}, "
        "so it is cut short or partly overwritten"
    )


def _split(image: bytes) -> Image:
    """Divide an image by its first word, as the game does."""
    version = version_of(image)
    size = (ENGLISH if version >= 0 else WINDOWS).layout.size
    if version == VERSION_WITHOUT_MASK:
        size -= _WORD
    end = size + PICTURE_SIZE
    if len(image) < end:
        raise _wrong_size(image)
    if version >= 0:
        return Image(_widen(image[:size]), image[size:end])
    return Image(image[:size].ljust(WINDOWS.layout.size, b"\0"), image[size:end], image[end:])


def _widen(sve: bytes) -> bytes:
    """Move each byte of an English SVE to its place in the Windows layout."""
    variables = blank_variables()
    for old, new in matching_fields(ENGLISH.layout, WINDOWS.layout):
        variables[new.offset : new.offset + old.field.size] = sve[old.span]
    return bytes(variables)


def blank_variables() -> bytearray:
    """Return the variables of a SAV with the current version, and zeros in every other field."""
    return bytearray(_word(VERSION).ljust(WINDOWS.layout.size, b"\0"))


def _word(number: int) -> bytes:
    return number.to_bytes(_WORD, "little", signed=True)


def encode(image: Image, loaded: bytes = b"") -> bytes:
    """Code an image as the game does. Return the `loaded` file if it is safe and has that image."""
    with suppress(FormatError):
        is_safe = len(loaded) != UNCODED_SIZE and len(loaded) <= IMAGE_SIZE
        if is_safe and _join(image) == _unpack(loaded):
            return loaded
    data = pack(_join(image))
    if len(data) > IMAGE_SIZE:
        raise FormatError(f"the game is too random to compress to {IMAGE_SIZE:,} bytes")
    return data + _EMPTY_PACKET if len(data) == UNCODED_SIZE else data


def _join(image: Image) -> bytes:
    variables, version = image.variables, version_of(image.variables)
    if version == VERSION_WITHOUT_MASK and not any(variables[-_WORD:]):
        return variables[:-_WORD] + image.pixels + (image.rest if len(image.rest) == _WORD else b"")
    return _word(min(version, VERSION)) + variables[_WORD:] + image.pixels


def proposed_name(leader: str, year: int) -> str:
    """Return the file name that the game proposes, such as HAM1000B.SAV."""
    letters = "".join(each for each in leader[:3] if each.isascii() and each.isalnum())
    return f"{letters.upper()}{abs(year)}{'B' if year < 0 else 'A'}.SAV"
