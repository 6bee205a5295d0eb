"""Taking a state out of what it is packed in, within the limits."""

import base64
import codecs
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO

from civtools.common import limits
from civtools.common.errors import CivError

# The first bytes of each compression, by its module. Some builds of Python lack bz2 or lzma.
_COMPRESSIONS = {
    "gzip": re.compile(rb"\x1f\x8b\x08"),
    "bz2": re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
    "lzma": re.compile(rb"\xfd7zXZ\0"),
}
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz")
WRAPPER_SUFFIXES = (*COMPRESSION_SUFFIXES, ".b64", ".base64")
_ZIP_OPENINGS = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_INDEX_ENTRY = b"PK\x01\x02"
_BASE64 = re.compile(rb"[A-Za-z0-9+/\r\n]{8,}+=?=?\s*")
_DOCUMENT_OPENINGS = (b'{"', b"{\n", b"[{", b"<?xml")


def is_zip(data: bytes) -> bool:
    """Tell whether some content starts as a zip does."""
    return data.startswith(_ZIP_OPENINGS)


def is_packed(data: bytes) -> bool:
    """Tell whether some content starts as a zip or a compressed file does."""
    return is_zip(data) or any(opening.match(data) for opening in _COMPRESSIONS.values())


@contextmanager
def _unpacking(what: str) -> Iterator[None]:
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


def _from_base64(data: bytes) -> bytes | None:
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
                cause = f"it unpacks to more than the limit of {limits.STATE_BYTES:,} bytes"
                raise CivError(cause, "too-large")
        return b"".join(pieces)

    def unwrap(self, data: bytes) -> bytes | None:
        """Take off one compression, or base64. None if there is neither."""
        for module, opening in _COMPRESSIONS.items():
            if opening.match(data):
                with (
                    _unpacking("compression"),
                    import_module(module).open(io.BytesIO(data)) as file,
                ):
                    return self._read(file)
        return _from_base64(data)

    def members(self, data: bytes) -> dict[str, bytes]:
        """Read a zip's files. A folder that holds them all is left out of their names."""
        # Counted roughly first, as opening a zip reads its whole index.
        if data.count(_ZIP_INDEX_ENTRY) > 2 * limits.STATE_MEMBERS:
            raise _too_many_members()
        found = {}
        with _unpacking("zip"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            infos = [info for info in archive.infolist() if _is_file(info)]
            self._members_read += len(infos)
            if self._members_read > limits.STATE_MEMBERS:
                raise _too_many_members()
            folder = _shared_folder(infos)
            for info in infos:
                # Other methods unpack without a bound.
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise CivError(f"{info.filename} in it is packed in a rare way", "bad-format")
                with archive.open(info) as file:
                    found[info.filename.removeprefix(folder)] = self._read(file)
        if len(found) < len(infos):
            raise CivError("a name stands twice in its zip", "bad-format")
        return found


def zip_of(files: dict[str, bytes]) -> bytes:
    """Pack the files of one tick, so that they can be kept and sent as one."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data)
    return packed.getvalue()
