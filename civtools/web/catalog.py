"""The saves that the editor can access: those in the place that it opened, and dropped ones."""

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

NEW_GAME = "new/New game"
_DROPPED = "dropped"
_BACKUP = "backup"
_SAVE_SUFFIXES = (".SVE", ".MAP", ".sve", ".map")


class _FolderState(NamedTuple):
    """Everything that determines which saves a folder contains.

    names: the files of each folder under it.
    others: the size and modification time of each file that may be a zip.
    links: the target of each symbolic link.
    """

    names: dict[str, list[str]]
    others: dict[str, tuple[int, int]]
    links: dict[str, str]


class _Listing(NamedTuple):
    """A place's saves by key, and the state of its folder when they were listed."""

    state: _FolderState | None
    saves: dict[str, Path]


class SaveCatalog:
    """The saves in `place`, and the dropped saves, which are stored in `scratch`.

    Requests identify a save by its key, so they can never specify a path. A key is `./NAME` for a
    save in the place, `backup/NAME` for a backup, and `dropped/NUMBER/NAME` for a dropped save.
    """

    def __init__(self, place: Path | None, scratch: Path) -> None:
        self._scratch = scratch
        self._allowed_paths = _allowed_paths(place)
        # The folder or zip that names are relative to, and the save if the place is just one save.
        self._root = place
        self._only_save = None
        if place is not None and not holds_saves(place):
            self._only_save = locate(place).path
            self._root = self._only_save.parent
        self._listed = _Listing(None, {})
        self._is_listing_checked = False

    def files(self) -> dict[str, Path]:
        """Return the saves by key. A link that points outside the place is skipped."""
        files = dict(self._listing().saves)
        for file in find_saves(self._scratch):
            files[f"{_DROPPED}/{file.relative_to(self._scratch).as_posix()}"] = file
        return files

    def names(self) -> dict[str, str]:
        """Return the names of the saves and backups by key, for a list to choose from."""
        names = {"": "Choose a save"}
        for key in (*self.files(), *self.backups()):
            names[key] = title_of(key) + (" (dropped)" if is_dropped(key) else "")
        return names

    def invalidate(self) -> None:
        """Make the next call scan the place again. Until then, all calls share one scan."""
        self._is_listing_checked = False

    def _listing(self) -> _Listing:
        if self._root is None or self._is_listing_checked:
            return self._listed
        self._is_listing_checked = True
        if self._only_save is not None:
            self._listed = _Listing(None, self._saves_in_place(None))
        elif (state := _scan(zip_around(self._root) or self._root)) != self._listed.state:
            self._listed = _Listing(state, self._saves_in_place(state))
        return self._listed

    def _saves_in_place(self, state: _FolderState | None) -> dict[str, Path]:
        assert self._root is not None
        try:
            found = list(find_saves(self._only_save or self._root))
        except CivError:
            # The place itself was renamed or deleted. The open game must stay usable.
            return {}
        # Resolving each path is slow, and only a link or a junction can point outside.
        is_plain = state and not state.links and all(map(self._is_allowed, map(Path, state.names)))
        depth = len(self._root.parts)
        return {
            "./" + "/".join(file.parts[depth:]): file
            for file in found
            if is_plain or self._is_save_inside(file)
        }

    def backups(self) -> dict[str, Path]:
        """Return the backups' SVEs by key, newest first."""
        if self._root is None:
            return {}
        home = _nearest_on_disk(self._root)
        state = self._listing().state
        if state and home == self._root and home.is_dir():
            found = [
                Path(folder, name)
                for folder, names in state.names.items()
                for name in names
                if ".bak" in name
            ]
        else:
            # The backups of a zip or a single save are next to it, and start with its name.
            own_file = _nearest_on_disk(self._only_save or self._root)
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
        """Return whether both files of a save are inside the place, or would be if written."""
        return all(self._is_allowed(file) for file in _files_on_disk(pair))

    def path(self, key: str) -> Path:
        """Return the path of the save or backup with a key."""
        files = self.backups() if _is_backup_key(key) else self.files()
        if key not in files:
            raise CivError(f"{title_of(key)} no longer exists", "no-such-file")
        return files[key]

    def location(self, key: str) -> Path | None:
        """Return where a key's file is, or where it was before it was renamed or deleted."""
        if key == NEW_GAME:
            # It has no file yet, and is saved to one of the place's slots.
            key = "./CIVIL0.SVE"
        with suppress(CivError):
            return self.path(key)
        if self._root is None or not key.startswith("./"):
            return None
        file = self._root / _safe_path(title_of(key))
        with suppress(CivError):
            if holds_saves(file.parent) and self.is_inside(pair_to_write(file)):
                return file
        return None

    def key_of(self, file: Path) -> str:
        """Return the key of a save in the catalog."""
        self.invalidate()
        return next(key for key, each in self.files().items() if each == file)

    def stamps(self) -> dict[str, str]:
        """Return a stamp for each save in the place, which changes when the save is written."""
        archives = cache(archive_at)
        zips = cache(zip_around)
        stamps = {}
        for key, file in self._listing().saves.items():
            try:
                stamps[title_of(key)] = str(os.stat(file).st_mtime_ns)
            except OSError:
                # The zip's own timestamp changes whenever any of its saves does.
                with suppress(CivError):
                    if archive := zips(file.parent):
                        member = file.parts[len(archive.parts) :]
                        stamps[title_of(key)] = str(archives(archive).checksum(member))
        return stamps

    def add(self, files: dict[str, bytes]) -> list[str]:
        """Store dropped files in a folder of their own, and return the keys of their saves.

        An SVE or MAP whose other half was dropped alone earlier goes into that folder instead.
        """
        folder = self._folder_with_partner(files)
        with os_errors(self._scratch, "store the dropped files"):
            if folder is None:
                folder = self._scratch / str(len(os.listdir(self._scratch)) + 1)
                folder.mkdir()
            for name, data in files.items():
                target = folder / _safe_path(name)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as file:
                    file.write(data)
        keys = [key for key, file in self.files().items() if file.is_relative_to(folder)]
        if not keys:
            raise _nothing_to_open(folder)
        return keys

    def _folder_with_partner(self, files: dict[str, bytes]) -> Path | None:
        """Return the latest drop that consists only of the other half of a single file."""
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


def _scan(root: Path) -> _FolderState:
    """Return the state of a folder or a single file, without opening any file."""
    state = _FolderState({}, {}, {})
    if not root.is_dir():
        _note_other_file(state, str(root))
        return state
    folders = [str(root)]
    for folder in folders:
        names = state.names[folder] = []
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                    continue
                names.append(entry.name)
                if entry.is_symlink():
                    state.links[entry.path] = os.path.realpath(entry.path)
                if not entry.name.endswith(_SAVE_SUFFIXES) and not suffix_of(entry.name):
                    _note_other_file(state, entry.path)
    return state


def _note_other_file(state: _FolderState, file: str) -> None:
    with suppress(OSError):
        status = os.stat(file)
        state.others[file] = (status.st_size, status.st_mtime_ns)


def _nothing_to_open(folder: Path) -> CivError:
    cause = "no save was found in those files. Drop an SVE with its MAP, a zip or a js-dos bundle"
    for file in folder.iterdir():
        if file.is_file() and holds_saves(file):
            cause = f"{file.name}: {no_saves_in(file).cause}"
    return CivError(cause, "no-such-file")


def _is_plain_backup(file: Path) -> bool:
    """Return whether a file is a backup's SVE, and neither it nor its MAP is a link."""
    if not is_backup(file.name) or suffix_of(file.name) != "sve":
        return False
    with suppress(CivError):
        pair = SaveFiles.at(Folder(file.parent), file.name)
        return file.is_file() and not (pair.path.is_symlink() or pair.map_path.is_symlink())
    return False


def has_own_file(key: str) -> bool:
    """Return whether a game can be saved to its source file. A backup or a new game cannot."""
    return key != NEW_GAME and not _is_backup_key(key)


def _is_backup_key(key: str) -> bool:
    """Return whether a key refers to a backup."""
    return key.startswith(_BACKUP)


def is_dropped(key: str) -> bool:
    """Return whether a key refers to a dropped save."""
    return key.startswith(_DROPPED)


def title_of(key: str) -> str:
    """Return the name in a key, as the page shows it."""
    parts_before_name = 2 if is_dropped(key) else 1
    return key.split("/", parts_before_name)[-1]


def _nearest_on_disk(path: Path) -> Path:
    """Return a path if it exists, or else the zip or folder that contains it."""
    return next(each for each in (path, *path.parents) if each.exists())


def _allowed_paths(place: Path | None) -> list[Path]:
    """Return the folders and files that the editor may read and write."""
    if place is None:
        return []
    if holds_saves(place):
        return [_nearest_on_disk(place).resolve()]
    return _files_on_disk(locate(place))


def _files_on_disk(pair: SaveFiles) -> list[Path]:
    return [pair.place.on_disk(pair.sve), pair.place.on_disk(pair.map)]


def _safe_path(name: str) -> Path:
    """Return a dropped file's name as a relative path that cannot escape its folder."""
    path = Path()
    for part in PurePosixPath(name).parts:
        if part.strip("./"):
            path /= part.replace("\\", "_").replace(":", "_")
    return path
