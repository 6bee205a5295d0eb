"""Unpacking a state from gzip, bzip2, xz, zlib, base64 and zip, within the limits."""

import base64
import codecs
import io
import os
import re
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, error_context
from civtools.common.files import read_file

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz")
WRAPPER_SUFFIXES = (*COMPRESSION_SUFFIXES, ".zlib", ".b64", ".base64")
_LONGEST_HEADER = 256
_INPUT_CHUNK = 64 * 1024
# More output than this goes to disk, so that a bomb is refused before it fills the memory.
_OUTPUT_IN_MEMORY = 64 * limits.MIB
_ZIP_INDEX_ENTRY = b"PK\x01\x02"
_BASE64 = re.compile(rb"[A-Za-z0-9+/\r\n]{8,}+=?=?\s*")
_DOCUMENT_OPENINGS = (b'{"', b"{\n", b"[{", b"<?xml")


class _Compression(NamedTuple):
    """A compression method. It `is_certain` if a file that starts this way can be nothing else."""

    opening: re.Pattern[bytes]
    decompressor: Callable[[], Any]
    is_certain: bool = True


# Some builds of Python lack bz2 or lzma, so those are imported on first use.
_COMPRESSIONS = (
    _Compression(re.compile(rb"\x1f\x8b\x08"), lambda: zlib.decompressobj(16 + zlib.MAX_WBITS)),
    _Compression(
        re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
        lambda: import_module("bz2").BZ2Decompressor(),
    ),
    _Compression(
        re.compile(rb"\xfd7zXZ\0"),
        lambda: import_module("lzma").LZMADecompressor(memlimit=2 * limits.STATE_BYTES),
    ),
    _Compression(re.compile(rb"\x78[\x01\x5e\x9c\xda]"), zlib.decompressobj, is_certain=False),
)


class Unpacked(NamedTuple):
    """The content of a stream, and the bytes before and after it."""

    content: bytes
    header: bytes = b""
    trailer: bytes = b""


def is_zip(data: bytes) -> bool:
    """Return whether some content starts like a zip."""
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_packed(data: bytes) -> bool:
    """Return whether some content starts like a zip or a compressed file."""
    return is_zip(data) or any(
        each.is_certain and each.opening.match(data) for each in _COMPRESSIONS
    )


@contextmanager
def unpacking(what: str) -> Iterator[None]:
    """Convert the errors of unpacking to `CivError`."""
    try:
        yield
    except CivError:
        raise
    except MemoryError:
        raise CivError(f"its {what} needs more memory than is available", "too-large") from None
    # The libraries' errors have no common base class.
    except Exception as error:
        cause = f"its {what} is damaged or cut short: {error or type(error).__name__}"
        raise CivError(cause, "bad-format") from None


def member_names(archive: zipfile.ZipFile, folder: str = "") -> dict[str, zipfile.ZipInfo]:
    """Return the files in a zip's folder by name. The default is one that contains them all."""
    files = files_in(archive)
    if not folder and len(tops := {name.partition("/")[0] for name in files}) == 1:
        return {name.removeprefix(f"{min(tops)}/"): info for name, info in files.items()}
    return {name[len(folder) :]: info for name, info in files.items() if name.startswith(folder)}


def files_in(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Return a zip's files by their full names, without the metadata that macOS adds."""
    infos = [info for info in archive.infolist() if not info.is_dir()]
    if len({info.filename for info in infos}) < len(infos):
        raise CivError("its zip has two files with the same name", "bad-format")
    return {info.filename: info for info in infos if not info.filename.startswith("__MACOSX/")}


class Unpacker:
    """Unpacks one state. Everything that it unpacks counts toward the same limits."""

    def __init__(self) -> None:
        self._bytes_unpacked = 0
        self._members_unpacked = 0

    def _require_room(self, size: int, members: int = 0) -> None:
        if self._bytes_unpacked + size > limits.BINARY_STATE_BYTES:
            cause = f"it unpacks to more than the limit of {limits.BINARY_STATE_BYTES:,} bytes"
            raise CivError(cause, "too-large")
        if self._members_unpacked + members > limits.STATE_MEMBERS:
            cause = f"it has more than the limit of {limits.STATE_MEMBERS:,} files or streams"
            raise CivError(cause, "too-large")

    def unwrap(self, data: bytes) -> Unpacked | None:
        """Remove one layer of compression or base64. Return None if there is neither."""
        if is_zip(data):
            return None
        starts = {
            match.start(): compression
            for compression in _COMPRESSIONS
            for match in compression.opening.finditer(data, 0, _LONGEST_HEADER + 10)
        }
        for start, compression in sorted(starts.items()):
            try:
                content, end = self._decompress(data, start, compression)
            except CivError as error:
                if error.code == "too-large" or (start == 0 and compression.is_certain):
                    raise
                continue
            # A stream in the middle of a file, such as a thumbnail, is not the state.
            if start == 0 or end == len(data):
                self._bytes_unpacked += len(content)
                return Unpacked(content, data[:start], data[end:])
        return _from_base64(data)

    def _decompress(self, data: bytes, position: int, method: _Compression) -> tuple[bytes, int]:
        """Return the content of the consecutive streams at an offset, and where they end."""
        streams = 0
        with unpacking("compression"), tempfile.SpooledTemporaryFile(_OUTPUT_IN_MEMORY) as output:
            while method.opening.match(data, position):
                streams += 1
                stream = method.decompressor()
                while not stream.eof:
                    # zlib hands back unread input, while bz2 and lzma buffer it.
                    chunk = getattr(stream, "unconsumed_tail", b"")
                    needs_input = not chunk and getattr(stream, "needs_input", True)
                    if needs_input:
                        chunk = data[position : position + _INPUT_CHUNK]
                        position += len(chunk)
                    written = output.write(stream.decompress(chunk, limits.MIB))
                    if needs_input and not (chunk or written or stream.eof):
                        raise EOFError("it ends too early")
                    self._require_room(output.tell(), streams)
                position -= len(stream.unused_data)
            output.seek(0)
            return output.read(), position

    @contextmanager
    def open_zip(self, data: bytes) -> Iterator[zipfile.ZipFile]:
        """Open a zip. Its members are counted roughly first, as opening it reads all of them."""
        self._require_room(0, data.count(_ZIP_INDEX_ENTRY) // 2)
        with unpacking("zip"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive

    def read_members(
        self, archive: zipfile.ZipFile, infos: dict[str, zipfile.ZipInfo]
    ) -> Iterator[tuple[str, bytes]]:
        """Yield the name and content of each of some members."""
        size = sum(info.file_size for info in infos.values())
        self._require_room(size, len(infos))
        self._bytes_unpacked += size
        self._members_unpacked += len(infos)
        for name, info in infos.items():
            # zipfile cannot bound the output of other methods.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                cause = f"{name} has an unsupported compression method"
                raise CivError(cause, "bad-format", hint="use stored or deflate")
            with archive.open(info) as file:
                yield name, file.read(info.file_size + 1)

    def extract(self, data: bytes, folder: str, target: Path) -> int:
        """Write a zip, or one folder of it, with its files' times. Return the number of files."""
        with self.open_zip(data) as archive:
            members = member_names(archive, folder)
            if not members:
                raise CivError("there is no such file", "no-such-file")
            for name, content in self.read_members(archive, members):
                file = target / name
                if not file.resolve().is_relative_to(target.resolve()):
                    raise CivError(f"its member {name} has an unsafe name", "bad-format")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
                written = time.mktime((*members[name].date_time, 0, 0, -1))
                os.utime(file, (written, written))
        return len(members)


def _from_base64(data: bytes) -> Unpacked | None:
    text = data.removeprefix(codecs.BOM_UTF8)
    if not _BASE64.fullmatch(text):
        return None
    try:
        inner = base64.b64decode(b"".join(text.split()), validate=True)
    except ValueError:
        return None
    # Any word is valid base64, so the content must be recognizable by its own start.
    return Unpacked(inner) if is_packed(inner) or inner.startswith(_DOCUMENT_OPENINGS) else None


def follow_path(path: Path) -> tuple[bytes, str]:
    """Read the last file on a path that may lead through zips. Return the rest of the path too."""
    if os.path.exists(path):
        return read_file(path, limits.BINARY_STATE_BYTES), ""
    file = next((parent for parent in path.parents if os.path.isfile(parent)), path)
    data = read_file(file, limits.BINARY_STATE_BYTES)
    rest = "".join(f"{step}/" for step in path.relative_to(file).parts)
    unpacker = Unpacker()
    while rest and is_zip(data):
        with error_context(path), unpacker.open_zip(data) as archive:
            files = files_in(archive)
            names = [name for name in files if rest.startswith(f"{name}/")]
            names += [name for name in files if rest.lower().startswith(f"{name.lower()}/")]
            if not names:
                break
            ((name, data),) = unpacker.read_members(archive, {names[0]: files[names[0]]})
        rest = rest[len(name) + 1 :]
    return data, rest


def read_path(path: Path) -> bytes:
    """Read a file, which may be inside one or more zips."""
    data, rest = follow_path(path)
    if rest:
        raise CivError("there is no such file", "no-such-file", file=path)
    return data


def zip_of(files: dict[str, bytes]) -> bytes:
    """Pack the files of one tick, so that they can be stored and sent as one."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data)
    return packed.getvalue()
