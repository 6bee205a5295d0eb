"""Taking a state out of what it is packed in, within the limits."""

import base64
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import BinaryIO

from civtools.common import limits
from civtools.common.errors import CivError

# Each with its first bytes, and its module in the standard library.
_COMPRESSIONS = {
    "gzip": re.compile(rb"\x1f\x8b\x08"),
    "bz2": re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
    "lzma": re.compile(rb"\xfd7zXZ\0"),
}
WRAPPER_SUFFIXES = (".gz", ".bz2", ".xz", ".b64", ".base64")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_BASE64 = re.compile(rb"[A-Za-z0-9+/\r\n]{8,}+=?=?\s*")


def is_zip(data: bytes) -> bool:
    return data.startswith(_ZIP)


def is_packed(data: bytes) -> bool:
    return is_zip(data) or any(magic.match(data) for magic in _COMPRESSIONS.values())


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


class Unpacker:
    """All that comes out of one state's wrappers counts against one limit."""

    def __init__(self) -> None:
        self._room, self._members = limits.STATE_BYTES, 0

    def _read(self, file: BinaryIO) -> bytes:
        pieces = []
        while piece := file.read(limits.MIB):
            pieces.append(piece)
            self._room -= len(piece)
            if self._room < 0:
                cause = f"it unpacks to more than the limit of {limits.STATE_BYTES:,} bytes"
                raise CivError(cause, "too-large")
        return b"".join(pieces)

    def unwrap(self, data: bytes) -> bytes | None:
        """Take off one compression, or base64. None if there is neither."""
        for module, magic in _COMPRESSIONS.items():
            if magic.match(data):
                with (
                    _unpacking("compression"),
                    import_module(module).open(io.BytesIO(data)) as file,
                ):
                    return self._read(file)
        if _BASE64.fullmatch(text := data.removeprefix(b"\xef\xbb\xbf")):
            # Any word passes for base64, so what comes out must be known by its own start.
            with suppress(ValueError):
                inner = base64.b64decode(b"".join(text.split()), validate=True)
                return (
                    inner
                    if is_packed(inner) or inner.startswith((b'{"', b"{\n", b"[{", b"<?xml"))
                    else None
                )
        return None

    def members(self, data: bytes) -> dict[str, bytes]:
        """Read a zip's files. A folder that holds them all is left out of their names."""
        import zipfile

        if data.count(b"PK\x01\x02") > 2 * limits.STATE_MEMBERS:
            self._members = limits.STATE_MEMBERS + 1
        self._require_few()
        with _unpacking("zip"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            infos = [
                i
                for i in archive.infolist()
                if not (i.is_dir() or i.filename.startswith("__MACOSX/"))
            ]
            self._members += len(infos)
            self._require_few()
            tops = {info.filename.partition("/")[0] for info in infos}
            top = f"{tops.pop()}/" if len(tops) == 1 else ""
            found = {}
            for info in infos:
                # Other methods unpack without a bound.
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise CivError(f"{info.filename} in it is packed in a rare way", "bad-format")
                with archive.open(info) as file:
                    found[info.filename.removeprefix(top)] = self._read(file)  # type: ignore[arg-type]
        if len(found) < len(infos):
            raise CivError("a name stands twice in its zip", "bad-format")
        return found

    def _require_few(self) -> None:
        if self._members > limits.STATE_MEMBERS:
            raise CivError(
                f"it has more than the limit of {limits.STATE_MEMBERS:,} files", "too-large"
            )


def zip_of(files: dict[str, bytes]) -> bytes:
    """Pack the files of one tick, so that they can be kept and sent as one."""
    import zipfile

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data)
    return packed.getvalue()
