"""The saves that the editor can reach: those in its place, and those that were dropped on it."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.storage.discovery import (
    find_saves,
    holds_saves,
    locate,
    no_saves_in,
    pair_to_write,
    zip_around,
)
from civtools.storage.names import is_backup, possible_partners, suffix_of
from civtools.storage.pair import SaveFiles
from civtools.storage.places import Folder
from civtools.storage.zip_index import archive_at
from civtools.web.folder_state import FolderState, state_of

NEW_GAME = "new/New game"
_DROPPED = "dropped"
_BACKUP = "backup"


class _Listing(NamedTuple):
    """The saves of a place by their keys, and the state in which its folder had them."""

    state: FolderState | None
    saves: dict[str, Path]


class SaveCatalog:
    """The list of the saves in `place`, and of the dropped ones, which are kept in `scratch`.

    Requests name a save by its key, and so can never spell a path of their own. A key is `./NAME`
    for a save in the place, `backup/NAME` for a backup, and `dropped/NUMBER/NAME` for a dropped
    save.
    """

    def __init__(self, place: Path | None, scratch: Path) -> None:
        self._scratch = scratch
        self._allowed_paths = _allowed_paths(place)
        # The folder or zip that names start from, and the one save in it if that is the place.
        self._root = place
        self._only_save = None
        if place is not None and not holds_saves(place):
            self._only_save = locate(place).path
            self._root = self._only_save.parent
        self._listed = _Listing(None, {})
        self._is_listing_checked = False

    def files(self) -> dict[str, Path]:
        """List the saves by their keys. A link that leads out of the place is left out."""
        files = dict(self._listing().saves)
        for file in find_saves(self._scratch):
            files[f"{_DROPPED}/{file.relative_to(self._scratch).as_posix()}"] = file
        return files

    def forget(self) -> None:
        """Have the next question look at the place again. Until then, one look serves for all."""
        self._is_listing_checked = False

    def _listing(self) -> _Listing:
        if self._root is None or self._is_listing_checked:
            return self._listed
        self._is_listing_checked = True
        if self._only_save is not None:
            self._listed = _Listing(None, self._saves_in_place(None))
        elif (state := state_of(zip_around(self._root) or self._root)) != self._listed.state:
            self._listed = _Listing(state, self._saves_in_place(state))
        return self._listed

    def _saves_in_place(self, state: FolderState | None) -> dict[str, Path]:
        assert self._root is not None
        try:
            found = list(find_saves(self._only_save or self._root))
        except CivError:
            # The place itself has been renamed or deleted. The open game must go on.
            return {}
        # Following each path takes long, and only a link or a junction can lead out.
        is_plain = state and not state.links and all(map(self._is_allowed, map(Path, state.names)))
        depth = len(self._root.parts)
        return {
            "./" + "/".join(file.parts[depth:]): file
            for file in found
            if is_plain or self._is_save_inside(file)
        }

    def backups(self) -> dict[str, Path]:
        """List the SVEs of the backups by their keys, the latest first."""
        if self._root is None:
            return {}
        home = nearest_on_disk(self._root)
        state = self._listing().state
        if state and home == self._root and home.is_dir():
            found = [
                Path(folder, name)
                for folder, names in state.names.items()
                for name in names
                if ".bak" in name
            ]
        else:
            # The backups of a zip or of a lone save lie beside it, under its name.
            own_file = nearest_on_disk(self._only_save or self._root)
            home = own_file.parent
            start = own_file.name.casefold()
            found = [each for each in home.glob("*.bak*") if each.name.casefold().startswith(start)]
        backups = [file for file in found if _is_plain_backup(file)]
        backups.sort(key=lambda file: file.stat().st_ctime_ns, reverse=True)
        return {f"{_BACKUP}/{file.relative_to(home).as_posix()}": file for file in backups}

    def _is_save_inside(self, file: Path) -> bool:
        if suffix_of(file.name) == "sve":
            with suppress(CivError):
                return self.is_inside(locate(file))
        return self._is_allowed(file)

    def _is_allowed(self, file: Path) -> bool:
        target = Path(os.path.realpath(file))
        return any(target.is_relative_to(allowed) for allowed in self._allowed_paths)

    def is_inside(self, pair: SaveFiles) -> bool:
        """Tell whether both files of a pair lie in the place, or would."""
        return all(self._is_allowed(file) for file in _files_on_disk(pair))

    def path(self, key: str) -> Path:
        """Find the save or the backup that has a key."""
        files = self.backups() if is_backup_key(key) else self.files()
        if key not in files:
            raise CivError(f"{title_of(key)} is no longer there", "no-such-file")
        return files[key]

    def location(self, key: str) -> Path | None:
        """Find where a key's file lies, or lay before it was renamed or deleted."""
        if key == NEW_GAME:
            # It lies nowhere yet, and goes into the slots of the place.
            key = "./CIVIL0.SVE"
        with suppress(CivError):
            return self.path(key)
        if self._root is None or not key.startswith("./"):
            return None
        file = self._root / _harmless_path(title_of(key))
        with suppress(CivError):
            if holds_saves(file.parent) and self.is_inside(pair_to_write(file)):
                return file
        return None

    def key_of(self, file: Path) -> str:
        """Find the key of a save that is in the catalog."""
        self.forget()
        return next(key for key, each in self.files().items() if each == file)

    def stamps(self) -> dict[str, str]:
        """Give each save in the place a text that changes when the save is written."""
        archives = cache(archive_at)
        zips = cache(zip_around)
        stamps = {}
        for key, file in self._listing().saves.items():
            try:
                stamps[title_of(key)] = str(os.stat(file).st_mtime_ns)
            except OSError:
                # The zip's own date changes with any one of its saves.
                with suppress(CivError):
                    if archive := zips(file.parent):
                        member = file.parts[len(archive.parts) :]
                        stamps[title_of(key)] = str(archives(archive).checksum(member))
        return stamps

    def add(self, files: dict[str, bytes]) -> list[str]:
        """Keep dropped files, apart from those dropped before. Return the keys of their saves.

        A file that completes the lone half of a pair, which was dropped before, joins that.
        """
        folder = self._folder_with_partner(files)
        with os_errors(self._scratch, "keep the files"):
            if folder is None:
                folder = self._scratch / str(len(os.listdir(self._scratch)) + 1)
                folder.mkdir()
            for name, data in files.items():
                target = folder / _harmless_path(name)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as file:
                    file.write(data)
        keys = [key for key, file in self.files().items() if file.is_relative_to(folder)]
        if not keys:
            raise _nothing_to_open(folder)
        return keys

    def _folder_with_partner(self, files: dict[str, bytes]) -> Path | None:
        """Find the latest drop that is just the other half of a lone file."""
        name = next(iter(files), "")
        if len(files) != 1 or not suffix_of(name) or "/" in name:
            return None
        partners = [partner.casefold() for partner in possible_partners(name)]
        for number in sorted(map(int, os.listdir(self._scratch)), reverse=True):
            folder = self._scratch / str(number)
            held = os.listdir(folder)
            if len(held) == 1 and held[0].casefold() in partners:
                return folder
        return None


def _nothing_to_open(folder: Path) -> CivError:
    cause = "there is no save in that: drop an SVE with its MAP, a zip or a js-dos bundle"
    for file in folder.iterdir():
        if file.is_file() and holds_saves(file):
            cause = f"{file.name}: {no_saves_in(file).cause}"
    return CivError(cause, "no-such-file")


def _is_plain_backup(file: Path) -> bool:
    """Tell whether a file is the SVE of a backup, and neither half is a link to somewhere else."""
    if not is_backup(file.name) or suffix_of(file.name) != "sve":
        return False
    with suppress(CivError):
        pair = SaveFiles.at(Folder(file.parent), file.name)
        return file.is_file() and not (pair.path.is_symlink() or pair.map_path.is_symlink())
    return False


def has_own_file(key: str) -> bool:
    """Tell whether a game can be saved where it came from. A backup or a new game cannot."""
    return key != NEW_GAME and not is_backup_key(key)


def is_backup_key(key: str) -> bool:
    """Tell whether a key is that of a backup."""
    return key.startswith(_BACKUP)


def is_dropped(key: str) -> bool:
    """Tell whether a key is that of a dropped save."""
    return key.startswith(_DROPPED)


def title_of(key: str) -> str:
    """Give the name in a key, as the page shows it."""
    parts_before_name = 2 if is_dropped(key) else 1
    return key.split("/", parts_before_name)[-1]


def nearest_on_disk(path: Path) -> Path:
    """Give a path itself if it exists, or else the zip or the folder around it."""
    return next(each for each in (path, *path.parents) if each.exists())


def _allowed_paths(place: Path | None) -> list[Path]:
    """List the folders and files that the editor may read and write."""
    if place is None:
        return []
    if holds_saves(place):
        return [nearest_on_disk(place).resolve()]
    return _files_on_disk(locate(place))


def _files_on_disk(pair: SaveFiles) -> list[Path]:
    return [pair.place.on_disk(pair.sve), pair.place.on_disk(pair.map)]


def _harmless_path(name: str) -> Path:
    """Turn a dropped file's name into a relative path that cannot lead out of its folder."""
    path = Path()
    for part in PurePosixPath(name).parts:
        if part.strip("./"):
            path /= part.replace("\\", "_").replace(":", "_")
    return path
