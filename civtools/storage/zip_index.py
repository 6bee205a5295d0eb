"""A zip's list of members, which is read once for all the saves in it."""

from __future__ import annotations

import io
import re
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from civtools.common import limits
from civtools.common.errors import CivError, error_context
from civtools.common.files import os_errors, require_within

# The folders that lead to a file, and then its name.
Steps = tuple[str, ...]

_ENCRYPTED = 0x1
# For the other methods, Python cannot stop unpacking at a limit.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# Before a member's data: a signature, and at the end the lengths of its name and its extra fields.
_MEMBER_HEADER = struct.Struct("<4s22xHH")
_MEMBER_SIGNATURE = b"PK\x03\x04"
_ARCHIVES_KEPT = 16
_known: dict[Path, Archive] = {}


class _BoundedReader(io.BufferedReader):
    """A file that refuses too long a list of members, which zipfile reads in one go."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > limits.ZIP_INDEX_BYTES:
            cause = f"its list of members is past the limit of {limits.ZIP_INDEX_BYTES:,} bytes"
            raise CivError(cause, "too-large")
        return super().read(size)


@contextmanager
def _opened(archive: Path) -> Iterator[io.BufferedReader]:
    with error_context(archive), os_errors(archive, "read it"):
        try:
            with _BoundedReader(io.FileIO(archive)) as file:
                yield file
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise CivError(f"damaged zip: {error or 'it is cut short'}", "bad-format") from None


@contextmanager
def reading_zip(archive: Path) -> Iterator[zipfile.ZipFile]:
    """Open a zip, and turn whatever is wrong with it into an error that names it."""
    with _opened(archive) as file, zipfile.ZipFile(file) as opened:
        yield opened


def steps_of(member: zipfile.ZipInfo) -> Steps:
    """Split a member's name into its folders and its file. No step may lead out of the zip."""
    # Windows PowerShell writes backslashes.
    return tuple(step for step in re.split(r"[/\\]", member.filename) if step.strip("."))


def archive_at(path: Path) -> Archive:
    """Give a zip's list of members as it is now.

    Parsing it anew for each save would take 40 seconds for 500 of them.
    """
    known = _known.get(path)
    if known is not None and known.is_current():
        return known
    if len(_known) >= _ARCHIVES_KEPT:
        _known.clear()
    archive = _known[path] = Archive(path)
    return archive


class Archive:
    """A zip's members, as they were when this was made."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with _opened(path) as file, zipfile.ZipFile(file) as opened:
            files = [each for each in opened.infolist() if not each.filename.endswith(("/", "\\"))]
            self._list_start = opened.start_dir
            self._list_bytes = self._bytes_of_list(file)
        self.members = [steps for steps in map(steps_of, files) if steps]
        self._headers = {steps_of(file): file for file in files}

    def _bytes_of_list(self, file: io.BufferedReader) -> bytes:
        file.seek(self._list_start)
        return file.read(limits.ZIP_INDEX_BYTES)

    def is_current(self) -> bool:
        """Tell whether the zip still has this list. That goes by bytes, as dates can mislead."""
        with _opened(self.path) as file:
            return self._bytes_of_list(file) == self._list_bytes

    def checksum(self, member: Steps) -> int | None:
        """Give the CRC of a member, if there is one of that name."""
        header = self._headers.get(member)
        return header.CRC if header else None

    @cached_property
    def _folders(self) -> set[Steps]:
        return {member[:depth] for member in self.members for depth in range(len(member))}

    def folder_named(self, steps: Sequence[str]) -> Steps:
        """Find a folder in any letter case. One that is not there keeps the given spelling."""
        wanted = [step.casefold() for step in steps]
        found = [each for each in self._folders if [step.casefold() for step in each] == wanted]
        return found[0] if len(found) == 1 else tuple(steps)

    def members_below(self, steps: Sequence[str]) -> list[Steps]:
        """List the files in a folder and below it."""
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
        """List a folder's files that have a name, in any letter case."""
        return self._spellings.get((*folder, name.casefold()), [])

    def read(self, member: Steps) -> bytes | None:
        """Unpack a file, within the limit for a save's. None if there is none of that name."""
        header = self._headers.get(member)
        if header is None:
            return None
        with error_context(self.path.joinpath(*member)):
            require_within(header.file_size, limits.SAVE_FILE_BYTES)
            if header.flag_bits & _ENCRYPTED:
                raise CivError("it has a password; unpack it first", "bad-format")
            if header.compress_type not in _METHODS:
                raise CivError("it is packed in a rare way; unpack it first", "bad-format")
        with _opened(self.path) as file:
            file.seek(header.header_offset)
            start = file.read(_MEMBER_HEADER.size).ljust(_MEMBER_HEADER.size)
            signature, *lengths = _MEMBER_HEADER.unpack(start)
            if signature != _MEMBER_SIGNATURE:
                raise zipfile.BadZipFile("a member is not where its list says")
            file.seek(sum(lengths), io.SEEK_CUR)
            # This checks the member's CRC. A ZipFile would parse the whole list first.
            return zipfile.ZipExtFile(file, "r", header).read(limits.SAVE_FILE_BYTES + 1)
