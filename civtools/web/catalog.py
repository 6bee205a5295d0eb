"""The saves that the editor can reach: those in its place, and those that were dropped on it."""

import os
from contextlib import suppress
from pathlib import Path, PurePosixPath

from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.storage.finding import find_saves, holds_saves, locate
from civtools.storage.names import suffix_of
from civtools.storage.pair import Pair

_DROPPED = "dropped"


class SaveCatalog:
    """The list of the saves in `place`, and of the dropped ones, which are kept in `scratch`.

    Requests name a save by a key of `files`, and so can never spell a path of their own. A key is
    `./NAME` for a save in the place, and `dropped/NUMBER/NAME` for a dropped one.
    """

    def __init__(self, place: Path | None, scratch: Path) -> None:
        self._place = place
        self._scratch = scratch
        self._allowed_paths = _allowed_paths(place)

    def files(self) -> dict[str, Path]:
        """List the saves by their keys. A link that leads out of the place is left out."""
        files = {}
        for name, file in self._files_in_place().items():
            if self._is_save_inside(file):
                files[f"./{name}"] = file
        for file in find_saves(self._scratch):
            files[f"{_DROPPED}/{file.relative_to(self._scratch).as_posix()}"] = file
        return files

    def _files_in_place(self) -> dict[str, Path]:
        place = self._place
        if place is None:
            return {}
        if holds_saves(place):
            return {file.relative_to(place).as_posix(): file for file in find_saves(place)}
        file = locate(place).path
        return {file.name: file}

    def _is_save_inside(self, file: Path) -> bool:
        if suffix_of(file.name) == "sve":
            with suppress(CivError):
                return self.is_inside(locate(file))
        return self._is_allowed(file)

    def _is_allowed(self, file: Path) -> bool:
        target = Path(os.path.realpath(file))
        return any(target.is_relative_to(allowed) for allowed in self._allowed_paths)

    def is_inside(self, pair: Pair) -> bool:
        """Tell whether both files of a pair lie in the place, or would."""
        return all(self._is_allowed(file) for file in _files_on_disk(pair))

    def path(self, key: str) -> Path:
        """Find the save that has a key."""
        file = self.files().get(key)
        if file is None:
            raise CivError(f"{title_of(key)} is no longer there", "no-such-file")
        return file

    def key_of(self, file: Path) -> str:
        """Find the key of a save that is in the catalog."""
        return next(key for key, each in self.files().items() if each == file)

    def add(self, files: dict[str, bytes]) -> list[str]:
        """Keep dropped files, apart from those dropped before. Return the keys of their saves."""
        earlier_drops = len(os.listdir(self._scratch))
        folder = self._scratch / str(earlier_drops + 1)
        with os_errors(folder, "keep the files"):
            folder.mkdir()
            for name, data in files.items():
                target = folder / _harmless_path(name)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as file:
                    file.write(data)
        return [key for key, file in self.files().items() if file.is_relative_to(folder)]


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


def _files_on_disk(pair: Pair) -> list[Path]:
    return [pair.place.on_disk(pair.sve), pair.place.on_disk(pair.map)]


def _harmless_path(name: str) -> Path:
    """Turn a dropped file's name into a relative path that cannot lead out of its folder."""
    path = Path()
    for part in PurePosixPath(name).parts:
        if part.strip("./"):
            path /= part.replace("\\", "_").replace(":", "_")
    return path
