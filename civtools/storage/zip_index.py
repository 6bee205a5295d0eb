"""A zip's list of members, which is parsed once for all the saves in it."""

from __future__ import annotations

import io
import re
import threading
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from civtools.common import limits
from civtools.common.errors import CivError, error_context
from civtools.common.files import os_errors, require_within

# The folders that lead to a file, and then its name.
Steps = tuple[str, ...]

_ENCRYPTED = 0x1
# For other methods, Python cannot limit the size of the unpacked data.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ARCHIVES_KEPT = 16
_known: dict[Path, Archive] = {}


class _ZipSource(io.RawIOBase):
    """A zip's bytes or file, as a stream that opens the file for each read.

    A `ZipFile` on top of it can be cached without keeping the file open, which on Windows would
    prevent replacing it. While `reads` is a list, the offset and data of each read are added to it.
    """

    def __init__(self, source: Path | bytes) -> None:
        self._source = source
        self._position = 0
        self.reads: list[tuple[int, bytes]] | None = []

    def open(self) -> BinaryIO:
        """Open the file as it is now."""
        if isinstance(self._source, bytes):
            return io.BytesIO(self._source)
        return self._source.open("rb")

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            with self.open() as file:
                offset += file.seek(0, io.SEEK_END)
        elif whence == io.SEEK_CUR:
            offset += self._position
        if offset < 0:
            raise OSError("an offset is before the start of the file")
        self._position = offset
        return offset

    def read(self, size: int = -1) -> bytes:
        # zipfile reads the whole list of members at once.
        if size > limits.ZIP_INDEX_BYTES:
            cause = f"the list of members exceeds the limit of {limits.ZIP_INDEX_BYTES:,} bytes"
            raise CivError(cause, "too-large")
        with self.open() as file:
            file.seek(self._position)
            data = file.read(size)
        if self.reads is not None:
            self.reads.append((self._position, data))
        self._position += len(data)
        return data


@contextmanager
def _zip_errors(archive: Path | None) -> Iterator[None]:
    with error_context(archive), os_errors(archive, "read it"):
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise CivError(
                f"damaged zip: {str(error) or 'it is cut short'}", "bad-format"
            ) from None


@contextmanager
def open_zip(archive: Path) -> Iterator[zipfile.ZipFile]:
    """Open a zip, and report any problem with it as a `CivError` that names it."""
    with _zip_errors(archive), zipfile.ZipFile(_ZipSource(archive)) as opened:
        yield opened


def steps_of(member: zipfile.ZipInfo) -> Steps:
    """Split a member's name into folders and file, dropping steps that would leave the zip."""
    # Windows PowerShell writes backslashes.
    return tuple(step for step in re.split(r"[/\\]", member.filename) if step.strip("."))


def archive_at(path: Path) -> Archive:
    """Return a zip's current list of members, from the cache if possible.

    Parsing it again for each save would take 40 seconds for 500 saves.
    """
    known = _known.get(path)
    if known is not None and known.is_current():
        return known
    if len(_known) >= _ARCHIVES_KEPT:
        _known.clear()
    archive = _known[path] = Archive(path)
    return archive


class Archive:
    """A snapshot of a zip's members."""

    def __init__(self, source: Path | bytes) -> None:
        self.path = source if isinstance(source, Path) else None
        self._source = _ZipSource(source)
        # The editor's threads share an archive, and its stream has a single position.
        self._lock = threading.Lock()
        with _zip_errors(self.path):
            self._zip = zipfile.ZipFile(self._source)
        self._index_reads, self._source.reads = self._source.reads or [], None
        files = [each for each in self._zip.infolist() if not each.filename.endswith(("/", "\\"))]
        self.members = [steps for steps in map(steps_of, files) if steps]
        self._headers = {steps_of(file): file for file in files}

    def is_current(self) -> bool:
        """Return whether the zip still has this list. It compares bytes, as dates can mislead."""
        with _zip_errors(self.path), self._source.open() as file:
            for offset, data in self._index_reads:
                file.seek(offset)
                if file.read(len(data)) != data:
                    return False
            end = max(offset + len(data) for offset, data in self._index_reads)
            return file.seek(0, io.SEEK_END) == end

    def checksum(self, member: Steps) -> int | None:
        """Return the CRC of a member, or None if it is missing."""
        header = self._headers.get(member)
        return header.CRC if header else None

    def date_time(self, member: Steps) -> tuple[int, int, int, int, int, int]:
        """Return when a member was modified, from the year to the second."""
        return self._headers[member].date_time

    @cached_property
    def _folders(self) -> set[Steps]:
        return {member[:depth] for member in self.members for depth in range(len(member))}

    def folder_named(self, steps: Sequence[str]) -> Steps:
        """Return a folder in its actual letter case. A missing one keeps the given spelling."""
        wanted = [step.casefold() for step in steps]
        found = [each for each in self._folders if [step.casefold() for step in each] == wanted]
        return found[0] if len(found) == 1 else tuple(steps)

    def members_below(self, steps: Sequence[str]) -> list[Steps]:
        """Return the files in a folder and its subfolders."""
        folder = self.folder_named(steps)
        if folder not in self._folders:
            return []
        depth = len(folder)
        return [file for file in self.members if len(file) > depth and file[:depth] == folder]

    @cached_property
    def _spellings(self) -> dict[Steps, list[str]]:
        spellings = defaultdict(list)
        for *folder, name in self.members:
            spellings[(*folder, name.casefold())].append(name)
        return spellings

    def names_like(self, folder: Steps, name: str) -> list[str]:
        """Return a folder's files that match a name in any letter case."""
        return self._spellings.get((*folder, name.casefold()), [])

    def read(self, member: Steps) -> bytes | None:
        """Unpack a file, up to the size limit for a save. Return None if it is missing."""
        header = self._headers.get(member)
        if header is None:
            return None
        with error_context((self.path or Path()).joinpath(*member)):
            require_within(header.file_size, limits.SAVE_FILE_BYTES)
            if header.flag_bits & _ENCRYPTED:
                raise CivError("this file needs a password; unpack it first", "bad-format")
            if header.compress_type not in _METHODS:
                cause = "unsupported zip compression (not stored or deflate); unpack it first"
                raise CivError(cause, "bad-format")
        with _zip_errors(self.path), self._lock, self._zip.open(header) as file:
            return file.read(limits.SAVE_FILE_BYTES + 1)
