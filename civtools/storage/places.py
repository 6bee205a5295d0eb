"""The base class for containers of saves, and the container for a folder on disk."""

from __future__ import annotations

import os
import shutil
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import os_errors, read_file
from civtools.common.wording import join_and
from civtools.storage.names import BackupName, backups_among
from civtools.storage.swap import Swap, swap_files

# File contents by name. None means that a file is missing.
Files = Mapping[str, bytes | None]


class SaveContainer(ABC):
    """One folder's files. Names are matched in any letter case, as DOS does."""

    # The folder on disk where backups are stored.
    home: Path
    is_in_zip = False

    def __init__(self, path: Path) -> None:
        self.path = path

    @abstractmethod
    def names(self) -> list[str]:
        """Return the names of the files."""

    @abstractmethod
    def read(self, name: str) -> bytes:
        """Read a file, up to the size limit for a save."""

    @abstractmethod
    def replace(self, new: Files, old: Files) -> None:
        """Write all of `new` or nothing, in the order of `old`, if the files still match `old`."""

    @abstractmethod
    def on_disk(self, name: str) -> Path:
        """Return the file on disk that stores a name's bytes, following links."""

    def short_name(self, name: str) -> str:
        """Return the usual prefix of a file's backups."""
        return name

    def full_name(self, name: str) -> str:
        """Return a prefix for a file's backups that no other file can share."""
        return name

    def namesakes(self, name: str) -> list[str]:
        """Return the short names of other files whose backups could be mistaken for this one's."""
        return [each for each in self.names_like(name) if each != name]

    def names_like(self, name: str) -> list[str]:
        """Return the files that match a name in any letter case."""
        folded = name.casefold()
        return [each for each in self.names() if each.casefold() == folded]

    def backups_of(self, *names: str) -> list[BackupName]:
        """Return the backups of the named files, in any letter case, by ascending number."""
        forms = (self.short_name, self.full_name)
        spellings = {form(name).casefold() for name in names for form in forms}
        backups = backups_among(Folder(self.home).names())
        return [backup for backup in backups if backup.original.casefold() in spellings]

    def stamp_copy(self, name: str, copy: Path) -> None:
        """Copy a file's mode and modification time to its copy."""
        # FAT drives and some network shares have no permissions to set.
        with suppress(OSError):
            shutil.copystat(self.on_disk(name), copy)

    def find(self, name: str) -> str | None:
        """Return a file's name in its actual letter case, or None if it is missing."""
        found = sorted(self.names_like(name))
        if found.count(name) == 1:
            return name
        if not found:
            return None
        if len(found) == 1:
            return found[0]
        clash = "differ only in letter case" if len(set(found)) > 1 else "have the same name"
        raise CivError(
            f"{join_and(found)} {clash}", "bad-name", file=self.path / name, hint="rename one"
        )


class Folder(SaveContainer):
    """A folder on disk, which also stores its backups."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.home = path

    def names(self) -> list[str]:
        """Return the names of the files. A missing folder has none."""
        with os_errors(self.path, "read the folder"):
            if not self.path.is_dir():
                return []
            return os.listdir(self.path)

    def find(self, name: str) -> str | None:
        """Return a file's name in its actual letter case, trying the given spelling first."""
        file = self.path / name
        # Listing a folder once for each of its saves would take quadratic time.
        if not os.path.lexists(file):
            return super().find(name)
        if file.is_symlink():
            return name
        # Many drives ignore case, but only on Windows does the real path have the actual case.
        if os.name == "nt":
            return self.on_disk(name).name
        return super().find(name) if os.path.lexists(self.path / name.swapcase()) else name

    def read(self, name: str) -> bytes:
        """Read a file, up to the size limit for a save."""
        return read_file(self.path / name, limits.SAVE_FILE_BYTES)

    def on_disk(self, name: str) -> Path:
        """Return the file that a name refers to, following links."""
        return Path(os.path.realpath(self.path / name))

    def replace(self, new: Files, old: Files) -> None:
        """Replace the files one by one, and restore them all if one fails."""
        swaps = [Swap(self.on_disk(name), data, new.get(name, data)) for name, data in old.items()]
        swap_files(swaps, are_backed_up=True)


class ListedFolder(Folder):
    """A folder with a cached listing, for looking up many names. Never use it for writing."""

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for name in self.names():
            spellings[name.casefold()].append(name)
        return spellings

    def names_like(self, name: str) -> list[str]:
        """Return the listed files that match a name in any letter case."""
        return self._spellings.get(name.casefold(), [])
