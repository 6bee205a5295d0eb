"""The saves that the editor can access: those in the place that it opened, and dropped ones."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.model.calendar import year_text
from civtools.save import Save, load_quietly
from civtools.storage.discovery import (
    find_saves,
    holds_saves,
    locate,
    pair_to_write,
    zip_around,
)
from civtools.storage.names import backups_among, is_backup, is_main_file, suffix_of
from civtools.storage.pair import Contents, SaveFiles
from civtools.storage.places import Folder
from civtools.storage.zip_index import archive_at
from civtools.web.drops import Drops, safe_path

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
        self.drops = Drops(scratch)
        self._allowed_paths = _allowed_paths(place)
        # The folder or zip that names are relative to, and the save if the place is just one save.
        self._root = place
        self._only_save = None
        if place is not None and not holds_saves(place):
            self._only_save = locate(place).path
            self._root = self._only_save.parent
        self._listed = _Listing(None, {})
        self._is_listing_checked = False
        # The civ and year of the saves in the place, by name and stamp.
        self._summaries: dict[tuple[str, str], str] = {}

    def files(self) -> dict[str, Path]:
        """Return the saves by key, starting with the last dropped. Links to outside are skipped."""
        dropped = {self._dropped_key(file): file for file in self.drops.saves()}
        return dropped | self._listing().saves

    def _dropped_key(self, file: Path) -> str:
        return f"{_DROPPED}/{file.relative_to(self.drops.root).as_posix()}"

    def labels(self) -> dict[str, str]:
        """Return the name, civ and year of each save and backup by key, to choose from."""
        stamps = self.stamps()
        labels = {"": "Choose a save"}
        for key, file in self.files().items():
            name = title_of(key)
            if is_dropped(key):
                note = "older copy" if self.is_older_copy(key) else "added"
                labels[key] = f"{name} ({note}): {_summary_of_file(file)}"
                continue
            version = name, stamps.get(name, "")
            if version not in self._summaries:
                self._summaries[version] = _summary_of_file(file)
            labels[key] = f"{name}: {self._summaries[version]}"
        return labels | {key: f"{title_of(key)} (backup)" for key in self.backups()}

    def is_older_copy(self, key: str) -> bool:
        """Return whether the file, zip or folder of a dropped save has been dropped again since."""
        if not is_dropped(key):
            return False
        file = self.drops.root / key.removeprefix(f"{_DROPPED}/")
        return self.drops.newest_copy(file) != file

    def load(self, key: str) -> Save:
        """Load the save or backup with a key. An error's cause names the file."""
        file = self.path(key)
        try:
            return load_quietly(file)
        except CivError as error:
            raise CivError(f"{title_of(key)} cannot be read: {error.cause}", error.code) from None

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
        if is_main_file(file.name):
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
        files = self.backups() if is_backup_key(key) else self.files()
        if key not in files:
            raise CivError(f"{title_of(key)} no longer exists", "no-such-file")
        return files[key]

    def location(self, key: str) -> Path | None:
        """Return where the game with a key is saved by default.

        That is its own file, even if that has been renamed or deleted. For a backup it is the
        original, and for a dropped save its place in the newest copy of what it came in.
        """
        if key == NEW_GAME:
            # It has no file yet, and is saved to one of the place's slots.
            key = "./CIVIL0.SVE"
        with suppress(CivError):
            file = self.path(key)
            if is_backup_key(key):
                return self._original_of(file)
            return self.drops.newest_copy(file) if is_dropped(key) else file
        if self._root is None or not key.startswith("./"):
            return None
        file = self._root / safe_path(title_of(key))
        with suppress(CivError):
            if holds_saves(file.parent) and self.is_inside(pair_to_write(file)):
                return file
        return None

    def _original_of(self, backup: Path) -> Path:
        """Return the save that a backup was made from. A zip's backups are next to the zip."""
        (name,) = backups_among([backup.name])
        for file in self._listing().saves.values():
            if name.original.casefold().endswith(file.name.casefold()):
                with suppress(CivError):
                    pair = locate(file)
                    if pair.place.home == backup.parent and name in pair.place.backups_of(pair.sve):
                        return pair.path
        return backup.with_name(name.original)

    def key_of(self, file: Path) -> str | None:
        """Return the key of a save, or None if it is not in the catalog."""
        return next((key for key, each in self.files().items() if each == file), None)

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

    def add(self, files: dict[str, bytes], number: int | None = None) -> list[str]:
        """Store dropped files, and return the keys of their saves."""
        return [self._dropped_key(file) for file in self.drops.add(files, number)]


def summary_of(contents: Contents) -> str:
    """Return the player's civ and the year of a save, or what else its files contain."""
    if contents.sve is None:
        return "free" if contents.map is None else "only a MAP"
    try:
        save = Save.from_bytes(contents.sve)
    except CivError:
        return "unreadable"
    return f"{save.civs.title_of(save.game.human)}, {year_text(save.game.year)}"


def _summary_of_file(file: Path) -> str:
    try:
        return summary_of(pair_to_write(file).contents())
    except CivError:
        return "unreadable"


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


def _is_plain_backup(file: Path) -> bool:
    """Return whether a file is a backup's SVE, and neither it nor its MAP is a link."""
    if not is_backup(file.name) or not is_main_file(file.name):
        return False
    with suppress(CivError):
        pair = SaveFiles.at(Folder(file.parent), file.name)
        return file.is_file() and not any(path.is_symlink() for path in pair.paths)
    return False


def is_backup_key(key: str) -> bool:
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
    return [pair.place.on_disk(name) for name in pair.names]
