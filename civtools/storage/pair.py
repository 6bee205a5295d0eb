"""The files of a save, and their location."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.storage.lock import folder_lock
from civtools.storage.names import PENDING, partner_name, possible_partners, suffix_of
from civtools.storage.places import Folder, SaveContainer

_READ_ATTEMPTS = 10


class Contents(NamedTuple):
    """The bytes of a save's files. None means that a file is missing. A SAV counts as the SVE."""

    sve: bytes | None
    map: bytes | None


class SaveFiles(NamedTuple):
    """The location of a save's SVE and MAP. An existing file has its actual letter case here.

    A Windows save is one file. Its name is in `sve`, and `map` is None.
    """

    place: SaveContainer
    sve: str
    map: str | None

    @classmethod
    def at(cls, place: SaveContainer, name: str) -> SaveFiles:
        """Return the save that an SVE, MAP or SAV file belongs to."""
        given = place.find(name) or name
        if suffix_of(name) == "sav":
            return cls(place, sve=given, map=None)
        other = _find_partner(place, given)
        if suffix_of(name) == "sve":
            return cls(place, sve=given, map=other)
        return cls(place, sve=other, map=given)

    @property
    def path(self) -> Path:
        """The path of the SVE, which may lead through a zip."""
        return self.place.path / self.sve

    @property
    def names(self) -> list[str]:
        """The names of its files, starting with the SVE."""
        return [self.sve] if self.map is None else [self.sve, self.map]

    @property
    def paths(self) -> list[Path]:
        """The paths of its files, starting with the SVE."""
        return [self.place.path / name for name in self.names]

    @property
    def map_path(self) -> Path:
        """The path of the file that has the map."""
        return self.paths[-1]

    def is_same(self, other: SaveFiles) -> bool:
        """Return whether two locations refer to the same save."""
        own_file = self.place.on_disk(self.sve)
        other_file = other.place.on_disk(other.sve)
        if not (own_file.exists() and other_file.exists() and own_file.samefile(other_file)):
            return False
        if self.place.is_in_zip or other.place.is_in_zip:
            return self.place.full_name(self.sve) == other.place.full_name(other.sve)
        return True

    def contents(self) -> Contents:
        """Read both files as they are now."""
        return Contents(self._read(self.sve), self._read(self.map) if self.map else None)

    def _read(self, name: str) -> bytes | None:
        found = self.place.find(name)
        if not found:
            return None
        return self.place.read(found)

    @property
    def marker(self) -> Path:
        """A file that exists while the save is being replaced, and stays if that is interrupted.

        It contains the SVE that is being written. Releases 0.2.0 and 0.3.0 left it empty.
        """
        target = self.place.on_disk(self.sve)
        return target.with_name(f"{target.name}{PENDING}")

    def is_interrupted(self) -> bool:
        """Return whether a write was killed, and the game has not saved to this slot since.

        A killed write leaves the old SVE, which has a backup, or all or part of the new one.
        Any other SVE was written later, together with its MAP.
        """
        if not os.path.exists(self.marker):
            return False
        current = self._read(self.sve) or b""
        backups = self.place.backups_of(self.sve)
        if not backups or Folder(self.marker.parent).read(self.marker.name).startswith(current):
            return True
        return any(Folder(self.place.home).read(backup.name) == current for backup in backups)

    def require_whole(self) -> None:
        """Raise an error if the last write was interrupted."""
        if self.is_interrupted():
            risk = "the SVE and MAP may not match" if self.map else "the file may be incomplete"
            cause = f"the last write was cut off, so {risk}"
            raise CivError(cause, "cut-off", file=self.path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait until no other civtools process is writing in the folder, and hold its lock."""
        with ExitStack() as stack:
            try:
                stack.enter_context(folder_lock(self.marker.parent))
            except OSError as error:
                cause = f"could not write in its folder: {error.strerror or error}"
                raise CivError(cause, "io-error", file=self.path) from None
            yield


def _find_partner(place: SaveContainer, name: str) -> str:
    """Return the name of the save's other file. Only one of the two may have `.txt` added."""
    usual, other = possible_partners(name)
    if found := place.find(usual):
        return found
    found = place.find(other)
    if found and place.find(name) and not place.find(partner_name(found)):
        return found
    return usual


class Origin(NamedTuple):
    """Where a save was loaded from, and what the files contained then."""

    pair: SaveFiles
    contents: Contents


def read_pair(pair: SaveFiles) -> Contents:
    """Read a consistent snapshot of both files, even while another process is writing."""
    for _ in range(_READ_ATTEMPTS):
        if os.path.exists(pair.marker):
            # Wait for a writer that is still running. A read-only folder cannot be locked.
            with ExitStack() as stack:
                with suppress(CivError):
                    stack.enter_context(pair.locked())
                pair.require_whole()
                return pair.contents()
        first = pair.contents()
        if not os.path.exists(pair.marker) and pair.contents() == first:
            return first
    raise CivError("another program keeps changing this save", "changed", file=pair.path)
