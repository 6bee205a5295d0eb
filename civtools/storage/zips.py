"""Saves inside a zip, such as a bug report's attachment or a js-dos bundle."""

from __future__ import annotations

import os
import struct
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import IO

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import read_file
from civtools.storage.places import Files, Folder, SaveContainer
from civtools.storage.swap import ChangedError, Swap, swap_files
from civtools.storage.zip_index import archive_at, open_zip, steps_of

_UTF8_NAME = 0x800
_READABLE_FILE = 0o100644 << 16
# An extra field starts with its id and its length.
_EXTRA_HEADER = struct.Struct("<HH")
# Zip64, NTFS, Unix, extended timestamp and old Unix: these store a member's size or date.
_OUTDATED_EXTRAS = (0x0001, 0x000A, 0x000D, 0x5455, 0x5855)
# This field has a version, the CRC of the name in the header, and then the name in UTF-8.
_UNICODE_PATH, _UNICODE_PATH_HEADER = 0x7075, struct.Struct("<BI")
_HEADER_FIELDS = (
    *("filename", "orig_filename", "date_time", "compress_type", "comment", "extra", "flag_bits"),
    *("create_system", "create_version", "extract_version", "reserved", "volume"),
    *("internal_attr", "external_attr", "CRC", "compress_size", "file_size"),
)


class ZipFolder(SaveContainer):
    """A folder in a zip.

    Its backups are stored next to the zip, so that the zip gains no unexpected members.
    """

    is_in_zip = True

    def __init__(self, archive: Path, steps: tuple[str, ...]) -> None:
        super().__init__(archive.joinpath(*steps))
        self.archive = archive
        self.steps = steps
        self.home = archive.parent

    def short_name(self, name: str) -> str:
        """Join the zip's name, the folders and a file's name with dots."""
        return ".".join((self.archive.name, *self.steps, name))

    def full_name(self, name: str) -> str:
        """Join the zip's name, the folders and a file's name with URL-encoded slashes."""
        steps = [step.replace("%", "%25") for step in (*self.steps, name)]
        return "%2F".join((self.archive.name, *steps))

    def namesakes(self, name: str) -> list[str]:
        """Return the short names that a file shares with other members, or with similar zips."""
        own = self.short_name(name)
        members = [each for each in archive_at(self.archive).members if each != (*self.steps, name)]
        others = [".".join((self.archive.name, *steps)) for steps in members]
        for file in Folder(self.home).namesakes(self.archive.name):
            others.append(".".join((file, *self.steps, name)))
        others += Folder(self.home).names()
        return [each for each in others if each.casefold() == own.casefold()]

    def _members(self, opened: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
        """Return this folder's files with their names. A zip can contain the same name twice."""
        members = []
        for member in opened.infolist():
            steps = steps_of(member)
            if steps and steps[:-1] == self.steps and not member.is_dir():
                members.append((steps[-1], member))
        return members

    def names(self) -> list[str]:
        """Return the names of the files."""
        return [file[-1] for file in archive_at(self.archive).members if file[:-1] == self.steps]

    def names_like(self, name: str) -> list[str]:
        """Return the files that match a name in any letter case."""
        return archive_at(self.archive).names_like(self.steps, name)

    def read(self, name: str) -> bytes:
        """Unpack a file, up to the size limit for a save."""
        return archive_at(self.archive).read((*self.steps, name)) or b""

    def on_disk(self, name: str) -> Path:
        """Return the zip itself, following links."""
        return Path(os.path.realpath(self.archive))

    def stamp_copy(self, name: str, copy: Path) -> None:
        """Set a copy's mode from the zip, and its modification time from the member."""
        super().stamp_copy(name, copy)
        date_time = archive_at(self.archive).date_time((*self.steps, name))
        # The weekday and the day of the year are ignored, and -1 lets the system decide on daylight
        # saving.
        moment = time.mktime((*date_time, 0, 0, -1))
        with suppress(OSError):
            os.utime(copy, (moment, moment))

    def replace(self, new: Files, old: Files) -> None:
        """Rebuild the zip with the changed files, and replace it in one step."""
        before = read_file(self.archive, limits.ZIP_BYTES)
        archive = archive_at(self.archive)
        if any(archive.read((*self.steps, name)) != data for name, data in old.items()):
            raise ChangedError
        changed = {name: data for name, data in new.items() if data != old[name]}
        # Use a file to save memory. Running out of memory would also close a buffer that zipfile is
        # using.
        with tempfile.TemporaryFile() as file:
            with open_zip(self.archive) as opened:
                self._rebuild(opened, memoryview(before), changed, file)
            file.seek(0)
            after = file.read()
        swap_files([Swap(self.on_disk(""), before, after)])

    def _rebuild(
        self, opened: zipfile.ZipFile, data: memoryview, new: Files, file: IO[bytes]
    ) -> None:
        """Write the new zip. Other members are copied without unpacking, so they stay identical."""
        replaced = {member: name for name, member in self._members(opened) if name in new}
        starts = sorted(member.header_offset for member in opened.infolist())
        # zipfile has no public name for the offset at which the last member ends.
        ends = dict(pairwise([*starts, opened.start_dir]))
        if len(ends) != len(starts):
            raise CivError("damaged zip: its members overlap", "bad-format")
        file.write(data[: min(starts, default=0)])
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as rebuilt:
            rebuilt.comment = opened.comment
            for member in opened.infolist():
                if member in replaced:
                    content = new[replaced[member]]
                    if content is not None:
                        rebuilt.writestr(_updated_header(member), content)
                else:
                    start = member.header_offset
                    _copy_member(rebuilt, file, member, data[start : ends[start]])
            for name, content in new.items():
                if name not in replaced.values() and content is not None:
                    rebuilt.writestr(self._new_member(opened, name), content)

    def _new_member(self, opened: zipfile.ZipFile, name: str) -> zipfile.ZipInfo | str:
        """Return a header or name for a new file, with the same folder bytes as its neighbours."""
        neighbours = self._members(opened)
        if not neighbours or not name.isascii():
            return "/".join((*self.steps, name))
        neighbours_name, neighbour = neighbours[0]
        member = _updated_header(neighbour)
        folder = neighbour.orig_filename.removesuffix(neighbours_name)
        member.filename = member.orig_filename = folder + name
        member.compress_type = zipfile.ZIP_DEFLATED
        member.comment = b""
        member.extra = _unicode_path_beside(neighbour, member.orig_filename, name)
        member.external_attr = _READABLE_FILE
        return member


class _ExactZipInfo(zipfile.ZipInfo):
    """A member's header that keeps the bytes of its name.

    zipfile rewrites every non-ASCII name as UTF-8, which garbles one in a DOS code page. It accepts
    `metadata_encoding` only for reading, so this overrides a private method.
    """

    is_utf8: bool

    @classmethod
    def of(cls, member: zipfile.ZipInfo) -> _ExactZipInfo:
        """Copy a member's header."""
        kept = cls()
        for field in _HEADER_FIELDS:
            setattr(kept, field, getattr(member, field))
        kept.is_utf8 = bool(member.flag_bits & _UTF8_NAME)
        return kept

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        if self.is_utf8:
            return self.orig_filename.encode("utf-8"), self.flag_bits | _UTF8_NAME
        return self.orig_filename.encode("cp437"), self.flag_bits & ~_UTF8_NAME


def _copy_member(
    rebuilt: zipfile.ZipFile, file: IO[bytes], member: zipfile.ZipInfo, packed: memoryview
) -> None:
    """Add a member by copying its compressed bytes from another zip.

    The public API can only unpack and recompress. That would change the member's bytes, fail on an
    encrypted one, and unpack data of any size. So this uses `filelist` and `start_dir`.
    """
    kept = _ExactZipInfo.of(member)
    kept.header_offset = file.tell()
    file.write(packed)
    rebuilt.filelist.append(kept)
    rebuilt.start_dir = file.tell()


def _updated_header(member: zipfile.ZipInfo) -> zipfile.ZipInfo:
    updated = _ExactZipInfo.of(member)
    now = time.localtime()
    updated.date_time = (now.tm_year, now.tm_mon, now.tm_mday, now.tm_hour, now.tm_min, now.tm_sec)
    kept = (each for each in _extra_fields(member) if each[0] not in _OUTDATED_EXTRAS)
    updated.extra = b"".join(_EXTRA_HEADER.pack(kind, len(data)) + data for kind, data in kept)
    return updated


def _extra_fields(member: zipfile.ZipInfo) -> Iterator[tuple[int, bytes]]:
    """Yield the id and the data of each of a member's extra fields."""
    rest = member.extra
    while len(rest) >= _EXTRA_HEADER.size:
        kind, length = _EXTRA_HEADER.unpack_from(rest)
        end = _EXTRA_HEADER.size + length
        yield kind, rest[_EXTRA_HEADER.size : end]
        rest = rest[end:]


def _unicode_path_beside(neighbour: zipfile.ZipInfo, stored_name: str, name: str) -> bytes:
    """Return the Unicode Path field for a new file, if its neighbour's folder is named by one."""
    field = dict(_extra_fields(neighbour)).get(_UNICODE_PATH)
    if field is None or neighbour.flag_bits & _UTF8_NAME:
        return b""
    path = field[_UNICODE_PATH_HEADER.size :]
    folder = path[: max(path.rfind(b"/"), path.rfind(b"\\")) + 1]
    data = (
        _UNICODE_PATH_HEADER.pack(1, zlib.crc32(stored_name.encode("cp437")))
        + folder
        + name.encode()
    )
    return _EXTRA_HEADER.pack(_UNICODE_PATH, len(data)) + data
