"""Unpacking a state from gzip, bzip2, xz, zlib, base64 and zip, within the limits."""

import base64
import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO, Any, NamedTuple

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


COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz")
WRAPPER_SUFFIXES = (*COMPRESSION_SUFFIXES, ".zlib", ".b64", ".base64")
_ZIP_OPENINGS = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_INDEX_ENTRY = b"PK\x01\x02"
_BASE64 = re.compile(rb"[A-Za-z0-9+/\r\n]{8,}+=?=?\s*")
_DOCUMENT_OPENINGS = (b'{"', b"{\n", b"[{", b"<?xml")


def is_zip(data: bytes) -> bool:
    """Tell whether some content starts as a zip does."""
    return data.startswith(_ZIP_OPENINGS)


def is_packed(data: bytes) -> bool:
    """Tell whether some content starts as a zip or a compressed file does."""
    return is_zip(data) or is_compressed(data)


@contextmanager
def unpacking(what: str) -> Iterator[None]:
    """Pass on whatever goes wrong in unpacking as a `CivError`."""
    try:
        yield
    except CivError:
        raise
    except MemoryError:
        raise CivError(f"its {what} asks for more memory than the limit", "too-large") from None
    # The libraries have errors of their own, with no common base.
    except Exception as error:
        cause = f"its {what} is damaged or cut short: {error or type(error).__name__}"
        raise CivError(cause, "bad-format") from None


def from_base64(data: bytes) -> bytes | None:
    """Decode base64 that holds a packed file or a document. Anything else gives None."""
    text = data.removeprefix(codecs.BOM_UTF8)
    if not _BASE64.fullmatch(text):
        return None
    try:
        inner = base64.b64decode(b"".join(text.split()), validate=True)
    except ValueError:
        return None
    # Any word passes for base64, so what comes out must be known by its own start.
    if is_packed(inner) or inner.startswith(_DOCUMENT_OPENINGS):
        return inner
    return None


def _is_file(info: zipfile.ZipInfo) -> bool:
    return not info.is_dir() and not info.filename.startswith("__MACOSX/")


def _shared_folder(infos: list[zipfile.ZipInfo]) -> str:
    tops = {info.filename.partition("/")[0] for info in infos}
    if len(tops) == 1:
        return f"{tops.pop()}/"
    return ""


def member_names(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """List a zip's files. A folder that holds them all is left out of their names."""
    infos = [info for info in archive.infolist() if _is_file(info)]
    folder = _shared_folder(infos)
    by_name = {info.filename.removeprefix(folder): info for info in infos}
    if len(by_name) < len(infos):
        raise CivError("a name stands twice in its zip", "bad-format")
    return by_name


def _too_many_members() -> CivError:
    return CivError(f"it has more than the limit of {limits.STATE_MEMBERS:,} files", "too-large")


class Unpacker:
    """Takes the wrappers off one state. All that comes out of them counts against one limit."""

    def __init__(self) -> None:
        self._bytes_read = 0
        self._members_read = 0

    def _read(self, file: IO[bytes]) -> bytes:
        pieces = []
        while piece := file.read(limits.MIB):
            pieces.append(piece)
            self._bytes_read += len(piece)
            if self._bytes_read > limits.STATE_BYTES:
                raise too_large()
        return b"".join(pieces)

    def unwrap(self, data: bytes) -> Unpacked | None:
        """Take off one compression, or base64. None if there is neither."""
        if is_zip(data):
            return None
        if unpacked := decompress(data, room=limits.STATE_BYTES - self._bytes_read):
            self._bytes_read += len(unpacked.content)
            return unpacked
        content = from_base64(data)
        return None if content is None else Unpacked(content)

    def members(self, data: bytes) -> dict[str, bytes]:
        """Read a zip's files."""
        # Counted roughly first, as opening a zip reads its whole index.
        if data.count(_ZIP_INDEX_ENTRY) > 2 * limits.STATE_MEMBERS:
            raise _too_many_members()
        found = {}
        with unpacking("zip"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            infos = member_names(archive)
            self._members_read += len(infos)
            if self._members_read > limits.STATE_MEMBERS:
                raise _too_many_members()
            for name, info in infos.items():
                # Other methods unpack without a bound.
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise CivError(f"{info.filename} in it is packed in a rare way", "bad-format")
                with archive.open(info) as file:
                    found[name] = self._read(file)
        return found


def zip_of(files: dict[str, bytes]) -> bytes:
    """Pack the files of one tick, so that they can be kept and sent as one."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data)
    return packed.getvalue()
