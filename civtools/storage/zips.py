"""Saves inside a zip, such as a bug report's attachment or a js-dos bundle."""

from __future__ import annotations

import io
import os
import re
import time
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import os_errors, read_file, require_within
from civtools.storage.places import Files, SaveContainer
from civtools.storage.swapping import ChangedError, Swap, swap_files

_UTF8_NAME = 0x800
_ENCRYPTED = 0x1
# For the other methods, Python cannot stop unpacking at a limit.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class _Bounded(io.BufferedReader):
    """Refuses a list of members that is too long to parse, which zipfile reads in one go."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > limits.ZIP_INDEX_BYTES:
            cause = f"its list of members is past the limit of {limits.ZIP_INDEX_BYTES:,} bytes"
            raise CivError(cause, "too-large")
        return super().read(size)


@contextmanager
def _reading(archive: Path) -> Iterator[zipfile.ZipFile]:
    with concerning(archive), os_errors(archive, "read it"):
        try:
            with _Bounded(io.FileIO(archive)) as file, zipfile.ZipFile(file) as opened:
                yield opened
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise CivError(f"damaged zip: {error or 'it is cut short'}", "bad-format") from None


def _steps(member: zipfile.ZipInfo) -> tuple[str, ...]:
    """Windows PowerShell writes backslashes. No step may lead out of the zip."""
    return tuple(step for step in re.split(r"[/\\]", member.filename) if step.strip("."))


class Archive:
    """A zip's members, as they were when this was made."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with _reading(path) as opened:
            files = [each for each in opened.infolist() if not each.filename.endswith(("/", "\\"))]
        self.members = [steps for steps in map(_steps, files) if steps]

    def folder(self, steps: Sequence[str]) -> ZipFolder:
        """Find a folder in any letter case. One that is not there is empty."""
        wanted = [step.casefold() for step in steps]
        starts = (member[: len(steps)] for member in self.members if len(member) > len(steps))
        found = {start for start in starts if [step.casefold() for step in start] == wanted}
        return ZipFolder(self.path, found.pop() if len(found) == 1 else tuple(steps))


class ZipFolder(SaveContainer):
    """Its backups lie beside the zip, so that the zip gains no member that nobody asked for."""

    def __init__(self, archive: Path, steps: tuple[str, ...]) -> None:
        super().__init__(archive.joinpath(*steps))
        self.archive, self.steps = archive, steps
        self.home = archive.parent
        self.prefix = "".join(f"{step}." for step in (archive.name, *steps))

    def _members(self, opened: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
        files = ((_steps(each), each) for each in opened.infolist() if not each.is_dir())
        return [(steps[-1], each) for steps, each in files if steps and steps[:-1] == self.steps]

    def names(self) -> list[str]:
        with _reading(self.archive) as opened:
            return [name for name, _ in self._members(opened)]

    def read(self, name: str) -> bytes:
        with _reading(self.archive) as opened:
            return self._read(opened, name) or b""

    def _read(self, opened: zipfile.ZipFile, name: str) -> bytes | None:
        member = dict(self._members(opened)).get(name)
        if member is None:
            return None
        with concerning(self.path / name):
            require_within(member.file_size, limits.SAVE_FILE_BYTES)
            if member.flag_bits & _ENCRYPTED or member.compress_type not in _METHODS:
                how = (
                    "has a password" if member.flag_bits & _ENCRYPTED else "is packed in a rare way"
                )
                raise CivError(f"it {how}; unpack it first", "bad-format")
        with opened.open(member) as file:
            return file.read(limits.SAVE_FILE_BYTES + 1)

    def on_disk(self, name: str) -> Path:
        return Path(os.path.realpath(self.archive))

    def stamp_copy(self, name: str, copy: Path) -> None:
        super().stamp_copy(name, copy)
        with _reading(self.archive) as opened:
            moment = time.mktime((*dict(self._members(opened))[name].date_time, 0, 0, -1))
        with suppress(OSError):
            os.utime(copy, (moment, moment))

    def replace(self, new: Files, old: Files) -> None:
        before = read_file(self.archive, limits.ZIP_BYTES)
        with _reading(self.archive) as opened:
            if any(self._read(opened, name) != data for name, data in old.items()):
                raise ChangedError
            after = self._rebuilt(opened, before, {n: new[n] for n in new if new[n] != old[n]})
        swap_files([Swap(self.on_disk(""), before, after)])

    def _rebuilt(self, opened: zipfile.ZipFile, data: bytes, new: Files) -> bytes:
        """The other members are copied still packed, so they stay the same to the byte."""
        own = {member: name for name, member in self._members(opened) if name in new}
        starts = sorted(member.header_offset for member in opened.infolist())
        ends = dict(pairwise([*starts, opened.start_dir]))
        if len(ends) != len(starts):
            raise CivError("damaged zip: its members overlap", "bad-format")
        file = io.BytesIO()
        file.write(data[: min(starts, default=0)])
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as rebuilt:
            rebuilt.comment = opened.comment
            for member in opened.infolist():
                if member not in own:
                    _carry_over(
                        rebuilt, member, data[member.header_offset : ends[member.header_offset]]
                    )
                elif (content := new[own[member]]) is not None:
                    rebuilt.writestr(_renewed(member), content)
            for name, content in new.items():
                if name not in own.values() and content is not None:
                    rebuilt.writestr("/".join((*self.steps, name)), content)
        return file.getvalue()


class _Kept(zipfile.ZipInfo):
    """zipfile would recode a name that is in a DOS code page, and so rename its member."""

    is_utf8: bool

    @classmethod
    def of(cls, member: zipfile.ZipInfo) -> _Kept:
        kept = cls()
        for field in zipfile.ZipInfo.__slots__:
            if hasattr(member, field):
                setattr(kept, field, getattr(member, field))
        kept.is_utf8 = bool(member.flag_bits & _UTF8_NAME)
        return kept

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        name = self.orig_filename.encode("utf-8" if self.is_utf8 else "cp437")
        return name, self.flag_bits & ~_UTF8_NAME | _UTF8_NAME * self.is_utf8


def _carry_over(rebuilt: zipfile.ZipFile, member: zipfile.ZipInfo, packed: bytes) -> None:
    assert rebuilt.fp is not None
    kept = _Kept.of(member)
    kept.header_offset = rebuilt.fp.tell()
    rebuilt.fp.write(packed)
    rebuilt.filelist.append(kept)
    rebuilt.start_dir = rebuilt.fp.tell()


def _renewed(member: zipfile.ZipInfo) -> zipfile.ZipInfo:
    renewed = _Kept.of(member)
    # The extra fields would still tell the old size and date.
    renewed.date_time, renewed.extra = time.localtime()[:6], b""
    return renewed
