"""The places that hold the files of saves: what all share, and a folder on disk."""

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
from civtools.storage.swapping import Swap, swap_files

# Contents by name. None stands for a file that is not there.
Files = Mapping[str, bytes | None]


class SaveContainer(ABC):
    """One folder's files. Names are matched in any letter case, as DOS does."""

    # The folder on disk that takes the backups.
    home: Path
    is_in_zip = False

    def __init__(self, path: Path) -> None:
        self.path = path

    @abstractmethod
    def names(self) -> list[str]:
        """List the files."""

    @abstractmethod
    def read(self, name: str) -> bytes:
        """Read a file, within the limit for a save's."""

    @abstractmethod
    def replace(self, new: Files, old: Files) -> None:
        """Put all of `new` in or none, in the order of `old`, and only while that still holds."""

    @abstractmethod
    def on_disk(self, name: str) -> Path:
        """Find the file on disk that holds a name's bytes, with links followed."""

    def short_name(self, name: str) -> str:
        """Give the name that a file's backups start with, as a rule."""
        return name

    def full_name(self, name: str) -> str:
        """Give a name for a file's backups that no other file's can have."""
        return name

    def namesakes(self, name: str) -> list[str]:
        """List the short names of the other files whose backups could be taken for this one's."""
        return [each for each in self.names_like(name) if each != name]

    def names_like(self, name: str) -> list[str]:
        """List the files that have a name, in any letter case."""
        folded = name.casefold()
        return [each for each in self.names() if each.casefold() == folded]

    def backups_of(self, *names: str) -> list[BackupName]:
        """Return the backups of the named files, in any letter case, by rising number."""
        forms = (self.short_name, self.full_name)
        spellings = {form(name).casefold() for name in names for form in forms}
        backups = backups_among(Folder(self.home).names())
        return [backup for backup in backups if backup.original.casefold() in spellings]

    def stamp_copy(self, name: str, copy: Path) -> None:
        """Give a copy of a file the file's own mode and date."""
        # FAT drives and some network shares have no permissions to set.
        with suppress(OSError):
            shutil.copystat(self.on_disk(name), copy)

    def find(self, name: str) -> str | None:
        """Find a file in whatever letter case it has."""
        found = sorted(self.names_like(name))
        if found.count(name) == 1:
            return name
        if not found:
            return None
        if len(found) == 1:
            return found[0]
        clash = "differ only in letter case" if len(set(found)) > 1 else "have one name"
        raise CivError(f"{join_and(found)} {clash}; rename one", "bad-name", file=self.path / name)


class Folder(SaveContainer):
    """A folder on disk. It takes its own backups."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.home = path

    def names(self) -> list[str]:
        """List the files. A folder that is not there has none."""
        with os_errors(self.path, "read the folder"):
            if not self.path.is_dir():
                return []
            return os.listdir(self.path)

    def find(self, name: str) -> str | None:
        """Find a file in whatever letter case it has, trying the given one first."""
        file = self.path / name
        # Listing a folder once for each of its saves would take quadratic time.
        if not os.path.lexists(file):
            return super().find(name)
        if file.is_symlink():
            return name
        # Many drives find a file in any letter case. Only on Windows has its real path its own.
        if os.name != "nt" and os.path.lexists(self.path / name.swapcase()):
            return super().find(name)
        return self.on_disk(name).name

    def read(self, name: str) -> bytes:
        """Read a file, within the limit for a save's."""
        return read_file(self.path / name, limits.SAVE_FILE_BYTES)

    def on_disk(self, name: str) -> Path:
        """Find the file that a name leads to, with links followed."""
        return Path(os.path.realpath(self.path / name))

    def replace(self, new: Files, old: Files) -> None:
        """Swap the files one by one, and put them all back if one fails."""
        swaps = [Swap(self.on_disk(name), data, new.get(name, data)) for name, data in old.items()]
        swap_files(swaps, are_backed_up=True)


class ListedFolder(Folder):
    """A folder as it was listed once, to look up many names. It must not be used for writing."""

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for name in self.names():
            spellings[name.casefold()].append(name)
        return spellings

    def names_like(self, name: str) -> list[str]:
        """List the files that had a name, in any letter case."""
        return self._spellings.get(name.casefold(), [])
